"""Forced scoring: the log-probability of given translations."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ctxmt.batching.buckets import by_length
from ctxmt.batching.context import Indices
from ctxmt.batching.items import Item
from ctxmt.batching.tensors import collate_inputs, collate_targets, move
from ctxmt.model.architectures.sentence import Model

Scores = NDArray[np.float64]


def _batches(items: Sequence[Item], tokens: int) -> Iterator[Indices]:
    """A batch has one number of candidates, so that they can share their source's keys and values."""
    counts = np.array([len(item.targets) for item in items])
    longest = np.array(
        [max(len(item.source), len(item.prefix) + max(map(len, item.targets))) for item in items]
    )
    for count in np.unique(counts):
        alike = np.flatnonzero(counts == count)
        yield from (alike[batch] for batch in by_length(longest[alike] * count, tokens))


@torch.inference_mode()
def token_log_probabilities(model: Model, items: Sequence[Item]) -> list[list[Scores]]:
    """For each item and each of its targets, one value a token, the end token included."""
    arranged = [model.arrange(item) for item in items]
    tokens, chunk = (32_000, 8192) if model.device.type == "cuda" else (2000, 256)
    results: list[list[Scores]] = [[] for _ in items]
    for batch in _batches(arranged, tokens):
        chosen = [arranged[index] for index in batch]
        memory = model.encode(move(collate_inputs(chosen, model.vocabulary), model.device))
        targets = move(collate_targets(chosen, model.vocabulary), model.device)
        states = model.predicting_states(memory, targets)
        parts = zip(torch.split(states, chunk), torch.split(targets.labels, chunk), strict=True)
        picked = [model.backbone.log_probabilities(x).gather(1, labels[:, None]) for x, labels in parts]
        values, start = torch.cat(picked)[:, 0].cpu().double().numpy(), 0
        for index in batch:
            for target in arranged[index].targets:
                results[index].append(values[start : start + len(target)])
                start += len(target)
    return results
