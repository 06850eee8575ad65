"""Splitting a whole corpus."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ctxmt.documents import Row
from ctxmt.errors import UserError
from ctxmt.settings.splitting import METHODS, MIN_LENGTH
from ctxmt.splitting.cuts import Cut, aligned_cut, even_cuts, synt_cut
from ctxmt.splitting.side_files import with_gaps, with_links
from ctxmt.text.tokenising import UNSPACED

MIN_LENGTH_FOR_THIRDS = 15

# The methods that a side file guides, each with its way to cut and the name of what it looks for.
_GUIDED: dict[str, tuple[Callable[[int, int, Any], Cut | None], str]] = {
    "aligned": (aligned_cut, "links"),
    "synt": (synt_cut, "pronoun with an antecedent"),
}
# A script without spaces, in a token too long for a word.
_UNSPACED = re.compile(rf"{UNSPACED.pattern}\S{{5}}")

log = logging.getLogger(__name__)


def split_rows(
    rows: Iterable[Row],
    method: str,
    *,
    min_length: int = MIN_LENGTH,
    alignments: Path | None = None,
    annotations: Path | None = None,
) -> Iterator[Row]:
    """The segments of each row, as consecutive rows of its document. Logs its counts at the end."""
    counts: Counter[str] = Counter()
    for row, guide in _with_guides(rows, method, alignments, annotations):
        source, target = row.source.split(), row.target.split()
        lengths = len(source), len(target)
        counts["pairs"] += 1
        counts["unspaced"] += _lacks_spaces(source) or _lacks_spaces(target)
        cuts = even_cuts(*lengths, 2) if len(source) >= min_length else []
        counts["split"] += bool(cuts)
        if cuts and method in _GUIDED:
            if better := _GUIDED[method][0](*lengths, guide):
                cuts = [better]
            else:
                counts["no cut" if guide else "no guide"] += 1
        yield from _segments(row.document, source, target, cuts)
        long_enough = len(source) >= max(min_length, MIN_LENGTH_FOR_THIRDS)
        if method == "multi" and long_enough and (thirds := even_cuts(*lengths, 3)):
            yield from _segments(row.document, source, target, thirds)
    _report(method, counts)


def _with_guides(
    rows: Iterable[Row], method: str, alignments: Path | None, annotations: Path | None
) -> Iterator[tuple[Row, Collection[object]]]:
    if method not in METHODS:
        raise UserError(f"unknown method '{method}'; known: {', '.join(METHODS)}")
    if method == "aligned":
        if alignments is None:
            raise UserError("aligned-split needs --alignments; `ctxmt align` makes them")
        return with_links(rows, alignments)
    if method == "synt":
        if annotations is None:
            raise UserError("synt-split needs --annotations; `ctxmt annotate` makes them")
        return with_gaps(rows, annotations)
    return ((row, ()) for row in rows)


def _segments(document: str, source: list[str], target: list[str], cuts: list[Cut]) -> Iterator[Row]:
    for start, end in pairwise([Cut(0, 0), *cuts, Cut(len(source), len(target))]):
        yield Row(
            document, " ".join(source[start.source : end.source]), " ".join(target[start.target : end.target])
        )


def _lacks_spaces(tokens: list[str]) -> bool:
    return len(tokens) < MIN_LENGTH and any(map(_UNSPACED.search, tokens))


def _report(method: str, counts: Counter[str]) -> None:
    log.info("%s-split: %d of %d pairs are split", method, counts["split"], counts["pairs"])
    if method in _GUIDED:
        log.info(
            "%d fell back to middle-split: %d with no %s, %d with no valid cut",
            counts["no guide"] + counts["no cut"],
            counts["no guide"],
            _GUIDED[method][1],
            counts["no cut"],
        )
    if counts["unspaced"]:
        log.warning(
            "warning: %d of %d pairs have text without spaces between words, which cannot be split; "
            "put spaces between its words or characters first, as a study does",
            counts["unspaced"],
            counts["pairs"],
        )
