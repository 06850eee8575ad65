"""Where to cut a sentence pair. Lengths and positions count tokens."""

from typing import NamedTuple


class Cut(NamedTuple):
    """The number of tokens before the cut, on each side."""

    source: int
    target: int


def even_cuts(source_length: int, target_length: int, parts: int) -> list[Cut]:
    """Equal parts, of which the last takes the remainder; no cut if a part would be empty."""
    if min(source_length, target_length) < parts:
        return []
    return [Cut(k * (source_length // parts), k * (target_length // parts)) for k in range(1, parts)]
