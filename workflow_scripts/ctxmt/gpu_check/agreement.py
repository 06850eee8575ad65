"""A small random model must compute on the device what it computes on the CPU in fp32."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import chain

import numpy as np
import torch
from numpy.typing import ArrayLike

from ctxmt.batching.items import Item
from ctxmt.batching.tensors import Contrast, collate_inputs, collate_targets, move
from ctxmt.decoding.beam import search
from ctxmt.decoding.forced import token_log_probabilities
from ctxmt.gpu_check.toy import ARCHITECTURES, random_items, random_model
from ctxmt.model.architectures.sentence import Model
from ctxmt.model.devices import pick_device, pick_type
from ctxmt.settings.evaluation import Search
from ctxmt.settings.training import Precision, Recipe
from ctxmt.training.feed import MicroBatch
from ctxmt.training.learner import Objective

# Attention takes other kernels for T5's biases than for plain masks.
_LAYOUTS: tuple[dict[str, str], ...] = {}, {"positions": "relative", "norm": "rms"}
# In nats a token for scores, and as a share of its norm for a gradient.
_TOLERANCE = {"fp32": 0.002, "bf16": 0.2, "fp16": 0.1}


class Mismatch(Exception):
    """The device computed, but not what it should."""


def require_close(what: str, found: ArrayLike, expected: ArrayLike, tolerance: float) -> None:
    gap = np.abs(np.asarray(found, float) - np.asarray(expected, float)).max()
    if not gap <= tolerance:  # as a NaN is not
        raise Mismatch(f"{what}: off by {gap:.3g}, where {tolerance:.3g} is allowed")


def _twins(name: str, precision: Precision) -> Iterator[tuple[Model, Model]]:
    """On the CPU, and on the device."""
    device = pick_device()
    for layout in _LAYOUTS:
        model = random_model(ARCHITECTURES[name], **layout)
        yield model, deepcopy(model).to(device, pick_type(precision, device))


def scoring(name: str, precision: Precision) -> None:
    for twins in _twins(name, precision):
        items = random_items(twins[0], candidates=3)
        expected, found = (np.concatenate([*chain(*token_log_probabilities(one, items))]) for one in twins)
        require_close("a token's score", found, expected, _TOLERANCE[precision])


def beam_search(name: str, precision: Precision) -> None:
    """Rounding may lead a search elsewhere, so the CPU scores what the device has found."""
    settings = Search(max_ratio=1)
    for on_cpu, on_device in _twins(name, precision):
        items = random_items(on_cpu)
        if not all(searched := search(on_device, items, settings)):
            raise Mismatch("no output has a finite score")
        found = [hypotheses[0] for hypotheses in searched]
        outputs = [item._replace(targets=(one.ids,)) for item, one in zip(items, found, strict=True)]
        expected = [scores.mean() for (scores,) in token_log_probabilities(on_cpu, outputs)]
        means = [one.log_probability / len(one.ids) for one in found]
        require_close("an output's score", means, expected, _TOLERANCE[precision])
        if precision == "fp32":
            own = [one.log_probability / len(one.ids) for one, *_ in search(on_cpu, items, settings)]
            require_close("the score of the CPU's output", means, own, _TOLERANCE[precision])


def micro_batch(model: Model, items: list[Item]) -> MicroBatch:
    arranged = [model.arrange(item) for item in items]
    return MicroBatch(collate_inputs(arranged, model.vocabulary), collate_targets(arranged, model.vocabulary))


def _gradient(model: Model, precision: Precision) -> torch.Tensor:
    inputs, targets = micro_batch(model, random_items(model))
    others = [*range(1, len(targets.labels))]
    contrast = Contrast(*map(torch.tensor, ([2, 3, 4], [0], [1], [[True, True, False]], others)))
    batch = move(MicroBatch(inputs, targets._replace(contrast=contrast)), model.device)
    loss, *_ = Objective(model.train().requires_grad_(), Recipe(precision=precision))(batch)
    loss.backward()
    return torch.cat([value.grad.flatten() for value in model.parameters() if value.grad is not None]).cpu()


def gradients(name: str, precision: Precision) -> None:
    for on_cpu, on_device in _twins(name, "fp32"):
        expected, found = _gradient(on_cpu, "fp32"), _gradient(on_device, precision)
        require_close("the gradient", float(found.dist(expected) / expected.norm()), 0, _TOLERANCE[precision])
