import numpy as np
import pytest
import torch

from ctxmt.gpu_check.toy import ARCHITECTURES, SHAPE
from ctxmt.model.architectures import build
from ctxmt.settings.model import Network
from ctxmt.settings.training import Training
from ctxmt.text.store import TokenStore, write_weighted
from ctxmt.training.focused_feed import open_feed
from ctxmt.training.learner import Learner


@pytest.mark.parametrize("name", ["k1", "k3", "residual", "cache"])
@pytest.mark.parametrize("prompt", [(), (5, 6)])
def test_cached_states_give_the_same_loss_as_fresh_ones(toy, name, prompt):
    recipe = {"batch_tokens": 30, "accumulate": 2, "precision": "fp32"}
    training = Training.parse({"architecture": ARCHITECTURES[name], "recipe": recipe, "frozen": True})
    vocabulary = toy.pipeline.vocabulary.model_copy(update={"prompt": prompt})
    model = build(Network(backbone=SHAPE, architecture=training.architecture, vocabulary=vocabulary))
    for weight in model.requires_grad_(False).parameters():
        weight += 0.1 * torch.randn_like(weight)
    objective = Learner(model.requires_grad_(), training.recipe, frozen=True).objective
    feed = open_feed(TokenStore(toy.folder / "train"), model, training)
    feed.start_epoch(0)
    assert feed.members[2 * 28] is not feed.members[2 * 38]
    for step, update in zip(range(28, 39), feed.updates(28), strict=False):
        for cached, fresh in zip(update.micro_batches, feed[step].micro_batches, strict=True):
            assert cached.inputs.source_context.states is not None
            torch.testing.assert_close(objective(cached), objective(fresh))


@pytest.mark.parametrize("context", [0, 2])
def test_focused_sentences_are_encoded_once_for_all_epochs(toy, tmp_path, context):
    weights = {row: np.ones(2, np.float32) for row in range(1, 80, 2)}
    write_weighted(TokenStore(toy.folder / "train"), weights, {"other_weight": 0.1}, tmp_path / "ids")
    architecture, recipe = (
        {"kind": "residual", "context": context},
        {"batch_sentences": 8, "precision": "fp32"},
    )
    training = Training.parse({"architecture": architecture, "recipe": recipe, "frozen": True})
    network = Network(backbone=SHAPE, architecture=training.architecture, vocabulary=toy.pipeline.vocabulary)
    model, calls = build(network), []
    torch.nn.init.normal_(model.feed_forward.contract.weight)
    objective = Learner(model, training.recipe, frozen=True).objective
    feed = open_feed(TokenStore(tmp_path / "ids"), model, training)
    feed.start_epoch(0)
    next(feed.updates())
    feed.start_epoch(1)
    model.backbone.encoder.register_forward_hook(lambda *_: calls.append(1))
    cached = [objective(update.micro_batches[0]) for update in feed.updates()]
    assert not calls
    torch.testing.assert_close(cached, [objective(feed[step].micro_batches[0]) for step in range(len(feed))])
