"""Items as padded tensors. Whatever depends on lengths is worked out here, so a GPU never has to wait."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ctxmt.batching.items import NOTHING, Item
from ctxmt.settings.model import Vocabulary
from ctxmt.text.pipeline import Ids


class Padded(NamedTuple):
    ids: Tensor  # [rows, length]
    mask: Tensor  # [rows, length], true at real tokens
    lengths: Ids
    states: Tensor | None = None  # [rows, length, width], if a frozen encoder has read them already


class Inputs(NamedTuple):
    source: Padded  # [batch, length]
    source_context: Padded  # [batch * k, length]
    target_context: Padded


class Contrast(NamedTuple):
    """Tokens whose loss only tells a few choices apart."""

    choices: Tensor
    tokens: Tensor  # indices in `Targets.labels`
    labels: Tensor  # indices in `choices`
    rivals: Tensor  # [tokens, choices]: true at the label, and at what it is told apart from
    others: Tensor  # the remaining indices in `Targets.labels`


class Targets(NamedTuple):
    inputs: Tensor  # [batch, length]: the start token, the prefix and the target but its end
    places: Tensor  # [tokens]: the flat indices in `inputs` whose predictions count
    labels: Tensor  # [tokens]
    weights: Tensor  # [tokens]
    contrast: Contrast | None = None


def pad(sentences: Sequence[Ids], prompt: Sequence[int] = ()) -> Padded:
    if prompt:
        sentences = [np.concatenate([prompt, ids]) if len(ids) else ids for ids in sentences]
    lengths = np.array([len(ids) for ids in sentences], np.int32)
    mask = np.arange(lengths.max(initial=1)) < lengths[:, None]
    ids = np.zeros(mask.shape, np.int64)
    ids[mask] = np.concatenate([NOTHING, *sentences])
    return Padded(torch.from_numpy(ids), torch.from_numpy(mask), lengths)


def shift_right(ids: Tensor, start: int) -> Tensor:
    return torch.nn.functional.pad(ids[:, :-1], (1, 0), value=start)


def collate_inputs(items: Sequence[Item], vocabulary: Vocabulary) -> Inputs:
    return Inputs(
        pad([item.source for item in items], vocabulary.prompt),
        pad([ids for item in items for ids in item.source_context], vocabulary.prompt),
        pad([ids for item in items for ids in item.target_context]),
    )


def collate_targets(items: Sequence[Item], vocabulary: Vocabulary, prefix_weight: float = 0.0) -> Targets:
    padded = pad([np.concatenate([item.prefix, item.targets[0]]) for item in items])
    weights = padded.mask.numpy().astype(np.float32)
    for row, item in zip(weights, items, strict=True):
        row[: len(item.prefix)] = prefix_weight
        if item.weights is not None:
            row[len(item.prefix) : len(item.prefix) + len(item.weights)] = item.weights
    places = torch.from_numpy(np.flatnonzero(weights))
    inputs = shift_right(padded.ids, vocabulary.start)
    return Targets(inputs, places, padded.ids.flatten()[places], torch.from_numpy(weights).flatten()[places])


def move[T](value: T, device: torch.device) -> T:
    """Send every tensor in nested named tuples to the device."""
    nested: Any = value
    if isinstance(value, Tensor):
        # A copy from pinned memory does not wait for the GPU's work in hand.
        ready = value.pin_memory() if value.is_cpu and device.type == "cuda" else value
        nested = ready.to(device, non_blocking=True)
    elif isinstance(value, tuple):
        nested = nested._make(move(part, device) for part in value)
    moved: T = nested
    return moved
