"""Splitting a whole corpus."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from ctxmt.documents import Row
from ctxmt.errors import UserError
from ctxmt.splitting.cuts import Cut, even_cuts


def split_rows(
    rows: Iterable[Row],
    method: str,
    *,
    min_length: int = 7,
    alignments: Path | None = None,
    annotations: Path | None = None,
) -> Iterator[Row]:
    if method not in ("middle", "multi"):
        raise UserError(f"unknown method '{method}'")
    for row in rows:
        source, target = row.source.split(), row.target.split()
        lengths = len(source), len(target)
        passes = [even_cuts(*lengths, 2) if len(source) >= min_length else []]
        if method == "multi" and len(source) >= max(15, min_length) and (thirds := even_cuts(*lengths, 3)):
            passes.append(thirds)
        for cuts in passes:
            for a, b in pairwise([Cut(0, 0), *cuts, Cut(*lengths)]):
                yield Row(
                    row.document, " ".join(source[a.source : b.source]), " ".join(target[a.target : b.target])
                )
