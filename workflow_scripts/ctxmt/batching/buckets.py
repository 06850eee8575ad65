"""Batches of sentences of similar length."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ctxmt.batching.context import Indices

_PASSAGE = 32


def cut(order: Indices, sizes: NDArray[np.integer], limit: int) -> list[Indices]:
    """Cut `order` into runs whose sizes sum to at most `limit`. A larger item stands alone."""
    totals = sizes[order].cumsum(dtype=np.int64)
    runs, start = [], 0
    while start < len(order):
        room = limit + (totals[start - 1] if start else 0)
        stop = max(start + 1, int(totals.searchsorted(room, "right")))
        runs.append(order[start:stop])
        start = stop
    return runs


def by_length(lengths: NDArray[np.integer], limit: int) -> list[Indices]:
    return cut(lengths.argsort(kind="stable"), lengths, limit)


def by_padded_length(lengths: NDArray[np.integer], limit: int) -> Iterator[Indices]:
    """From the longest down, as many as are within the limit once they are padded."""
    order = lengths.argsort(kind="stable")
    while len(order):
        count = max(1, limit // lengths[order[-1]])
        yield order[-count:]
        order = order[:-count]


def _halved(order: Indices, sizes: NDArray[np.integer], limit: int) -> list[Indices]:
    """Halve `order` until each part, padded, is within the limit."""
    if len(order) == 1 or len(order) * sizes[order].max() <= limit:
        return [order]
    return [part for half in np.array_split(order, 2) for part in _halved(half, sizes, limit)]


def by_two_lengths(first: NDArray[np.integer], second: NDArray[np.integer], limit: int) -> list[Indices]:
    """Bands of like first lengths, each cut by the second, so that neither side is padded much."""
    sizes = np.maximum(first, second)
    bands = cut(first.argsort(kind="stable"), sizes, 3 * limit)
    return [
        batch for band in bands for batch in _halved(band[second[band].argsort(kind="stable")], sizes, limit)
    ]


def shuffled_shards(sizes: NDArray[np.integer], limit: int, generator: np.random.Generator) -> list[Indices]:
    """Passages of neighbouring sentences, drawn at random, so that a shard holds most of its own context."""
    starts = generator.permutation(np.arange(0, len(sizes), _PASSAGE))
    order = (starts[:, None] + np.arange(_PASSAGE)).ravel()
    return cut(order[order < len(sizes)], sizes, limit)


def shuffled_buckets(
    keys: NDArray[np.integer], sizes: NDArray[np.integer], limit: int, generator: np.random.Generator
) -> list[Indices]:
    """Runs of like keys, in random order."""
    order = generator.permutation(len(sizes))
    order = order[keys[order].argsort(kind="stable")]
    buckets = cut(order, sizes, limit)
    return [buckets[index] for index in generator.permutation(len(buckets))]
