"""One sentence with all that a model may read beside it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ctxmt.batching.context import MISSING
from ctxmt.text.pipeline import Ids

NOTHING: Ids = np.zeros(0, np.int32)


class Item(NamedTuple):
    source: Ids
    targets: tuple[Ids, ...] = ()  # one to learn, several to score, none to translate
    source_context: tuple[Ids, ...] = ()  # oldest first; a missing sentence is empty
    target_context: tuple[Ids, ...] = ()
    prefix: Ids = NOTHING  # given to the decoder before the target
    weights: NDArray[np.float32] | None = None  # of the target's tokens in the loss


class Lookup(Protocol):
    def __getitem__(self, index: int, /) -> Ids: ...


def look_up(sentences: Lookup, indices: Iterable[int]) -> tuple[Ids, ...]:
    return tuple(NOTHING if index == MISSING else sentences[index] for index in indices)


def join(sentences: Sequence[Ids], limit: int, separator: bool) -> Ids:
    """The last `limit` ids of the sentences end to end, closed by one end token."""
    present = [ids for ids in sentences if len(ids)]
    if not separator:
        present[:-1] = [ids[:-1] for ids in present[:-1]]
    return np.concatenate([NOTHING, *present])[-limit:]
