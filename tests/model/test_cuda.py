import signal
from itertools import chain, islice
from unittest import mock

import numpy as np
import pytest
import torch

from ctxmt.batching.tensors import collate_inputs, collate_targets
from ctxmt.decoding.beam import search
from ctxmt.decoding.forced import token_log_probabilities
from ctxmt.decoding.translator import Translator
from ctxmt.errors import UserError
from ctxmt.evaluation.contrastive import is_right
from ctxmt.model.architectures import build
from ctxmt.model.devices import default_generator, pick_device
from ctxmt.settings.evaluation import Search
from ctxmt.settings.model import Network
from ctxmt.settings.training import Training
from ctxmt.text.store import TokenStore
from ctxmt.training.feed import Pass
from ctxmt.training.focused_feed import open_feed
from ctxmt.training.learner import Learner
from ctxmt.training.replay import Replayer
from ctxmt.training.schedules import learning_rate
from toy import ARCHITECTURES, SHAPE, random_items, random_model, suite

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_gpu_agrees_with_the_cpu(name):
    model, results = random_model(ARCHITECTURES[name]), []
    items = random_items(model)
    for device in ("cpu", "cuda"):
        forced = [scores.sum() for (scores,) in token_log_probabilities(model.to(device), items)]
        results.append(forced + [found[0].log_probability for found in search(model, items, Search())])
    np.testing.assert_allclose(*results, atol=0.02)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("shape", [{}, {"positions": "relative", "norm": "rms"}])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_half_precision_agrees_with_the_cpu(name, shape, dtype):
    model = random_model(ARCHITECTURES[name], **shape)
    items = random_items(model, candidates=3)
    exact = np.concatenate([*chain(*token_log_probabilities(model, items))])
    rounded = np.concatenate([*chain(*token_log_probabilities(model.to(pick_device(), dtype), items))])
    np.testing.assert_allclose(rounded, exact, atol=0.2)
    assert all(search(model, items, Search()))


@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
def test_context_is_learnt_in_each_precision(toy, tmp_path, precision):
    recipe = {"precision": precision, "max_updates": 300}
    folder = toy.train(tmp_path / "k1", toy.k0, recipe, architecture=ARCHITECTURES["k1"], frozen=True)
    assert np.mean(list(map(is_right, suite(), Translator(folder).score(suite())))) > 0.95


def learn(toy, name, shape, replays):
    """The loss of each of 24 small updates. Shapes recur, so most are replayed."""
    frozen = name in ("k3", "residual", "cache")
    recipe = {"batch_sentences": 34, "accumulate": 2, "precision": "fp32", "clip_norm": 1}
    training = Training.parse({"architecture": ARCHITECTURES[name], "recipe": recipe, "frozen": frozen})
    network = Network(
        backbone=SHAPE | shape, architecture=training.architecture, vocabulary=toy.pipeline.vocabulary
    )
    torch.manual_seed(0)
    learner = Learner(build(network).to(pick_device()), training.recipe, frozen)
    learner.replayer = learner.replayer if replays else None
    feed, losses = open_feed(TokenStore(toy.folder / "train"), learner.model, training), []
    feed.start_epoch(0)
    for update in islice(feed.updates(), 24):
        learner.learn(update, 0.001)
        losses.append(float(learner.loss))
        learner.loss.zero_()
    assert not replays or learner.replayer.graphs
    return losses


@pytest.mark.parametrize("shape", [{}, {"positions": "relative", "norm": "rms"}, {"positions": "learned"}])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_replayed_passes_learn_the_same_as_launched_ones(toy, name, shape):
    np.testing.assert_allclose(learn(toy, name, shape, True), learn(toy, name, shape, False), rtol=0.003)


def test_a_replay_draws_new_dropout():
    device, masks = pick_device(), []
    mask, model = torch.zeros(1000, device=device), random_model(ARCHITECTURES["k1"])
    replayer = Replayer(lambda _: mask.copy_(torch.dropout(torch.ones_like(mask), 0.5, True)), device)
    items = random_items(model)
    for seed in (1, 2, 3, 2):
        default_generator(device).manual_seed(seed)
        replayer(Pass(collate_inputs(items, model.vocabulary), collate_targets(items, model.vocabulary)))
        masks.append(tuple(mask.tolist()))
    assert replayer.graphs
    assert len(set(masks)) == 3


def test_a_stopped_training_goes_on(toy, tmp_path):
    def interrupting(recipe, update, *rest):
        if update == 70:
            signal.raise_signal(signal.SIGTERM)
        return learning_rate(recipe, update, *rest)

    patch = mock.patch("ctxmt.training.loop.learning_rate", interrupting)
    settings = {"recipe": {"precision": "fp16", "max_updates": 300}, "architecture": ARCHITECTURES["k1"]}
    with patch, pytest.raises(UserError, match="stopped at update 70"):
        toy.train(tmp_path / "k1", toy.k0, frozen=True, **settings)
    folder = toy.train(tmp_path / "k1", toy.k0, frozen=True, **settings)
    assert np.mean(list(map(is_right, suite(), Translator(folder).score(suite())))) > 0.95
