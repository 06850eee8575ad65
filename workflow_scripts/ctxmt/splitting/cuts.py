"""Where to cut a sentence pair. Lengths and positions count tokens."""

from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

MIN_SEGMENT = 3  # aligned-split and synt-split make no shorter segment


class Cut(NamedTuple):
    """The number of tokens before the cut, on each side."""

    source: int
    target: int


def even_cuts(source_length: int, target_length: int, parts: int) -> list[Cut]:
    """Equal parts, of which the last takes the remainder; no cut if a part would be empty."""
    if min(source_length, target_length) < parts:
        return []
    return [Cut(k * (source_length // parts), k * (target_length // parts)) for k in range(1, parts)]


def aligned_cut(source_length: int, target_length: int, links: Collection[tuple[int, int]]) -> Cut | None:
    """The cut nearest the middle that parts no aligned words and leaves no short segment, if any."""
    reach, lowest = [0] * source_length, [target_length] * source_length
    for i, j in links:
        reach[i], lowest[i] = max(reach[i], j + 1), min(lowest[i], j)
    # For a source cut c: the target tokens that the first segment needs, and the most that it may take.
    needed = [0, *accumulate(reach, max)]
    allowed = list(accumulate(reversed(lowest), min))[::-1]
    for c in _from_the_middle(source_length):
        if MIN_SEGMENT <= needed[c] <= min(allowed[c], target_length - MIN_SEGMENT):
            return Cut(c, needed[c])
    return None


def synt_cut(source_length: int, target_length: int, gaps: Collection[range]) -> Cut | None:
    """The cut nearest the middle that breaks a relation and leaves no short source segment, if any.

    A gap holds the source cuts that fall between the two ends of a relation.
    """
    if target_length < 2:
        return None
    for c in _from_the_middle(source_length):
        if any(c in gap for gap in gaps):
            if c == source_length // 2:
                return Cut(c, target_length // 2)
            return Cut(c, max(1, c * target_length // source_length))
    return None


def _from_the_middle(length: int) -> list[int]:
    """The cuts that leave no short segment, nearest first, and the right one of two equally near."""
    return sorted(range(MIN_SEGMENT, length - MIN_SEGMENT + 1), key=lambda c: (abs(c - length // 2), -c))
