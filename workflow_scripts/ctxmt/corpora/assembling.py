"""Joining corpora, or shares of their documents, into one set."""

import logging
import random
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ctxmt.documents import Row, Size, read_rows
from ctxmt.errors import UserError
from ctxmt.settings.data import Portion
from ctxmt.suites import read_examples

log = logging.getLogger(__name__)


def fold(text: str) -> str:
    """What stays of a sentence whatever its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold())) or text


def held_out_sentences(paths: Iterable[Path]) -> set[str]:
    """Both sides of corpora and suites, contexts included, folded."""
    texts: list[str] = []
    for path in paths:
        if path.suffix == ".jsonl":
            for example in read_examples(path):
                texts += [example.source, *example.candidates]
                texts += [*(example.source_context or ()), *(example.target_context or ())]
        else:
            texts += [text for row in read_rows(path) for text in row[1:]]
    return set(map(fold, texts))


def count_overlap(training: Path, tests: Sequence[Path]) -> dict[str, int]:
    """How many sources of each test set also occur in training, but for case, spacing and punctuation."""
    sources = {test.stem: [fold(row.source) for row in read_rows(test)] for test in tests}
    wanted = {source for folded in sources.values() for source in folded}
    seen = wanted.intersection(fold(row.source) for row in read_rows(training))
    return {name: sum(source in seen for source in folded) for name, folded in sources.items()}


def _share(path: Path, portion: Portion) -> Iterator[Row]:
    if portion.share == (0, 1):
        yield from read_rows(path)
        return
    order = list(range(sum(1 for _ in groupby(read_rows(path), itemgetter(0)))))
    random.Random(0).shuffle(order)
    # Every cut leaves a document on either side, so a small share of a small corpus is not empty.
    start, stop = (
        int(edge * len(order)) if edge in (0, 1) else min(max(round(edge * len(order)), 1), len(order) - 1)
        for edge in portion.share
    )
    if start >= stop:
        raise UserError(
            f"{portion.corpus}: the share {list(portion.share)} of its {len(order)} document(s) is empty; "
            "take a larger share, or mark document boundaries (or set document_length)"
        )
    chosen = set(order[start:stop])
    for number, (_, rows) in enumerate(groupby(read_rows(path), itemgetter(0))):
        if number in chosen:
            yield from rows


def assemble(
    portions: Iterable[tuple[Path, Portion]], held_out: Container[str], sizes: dict[str, Size]
) -> Iterator[Row]:
    """Documents are numbered anew, so that no two run together. `sizes` is filled by corpus."""
    number = 0
    for path, portion in portions:
        size, dropped = sizes.setdefault(portion.corpus, Size()), 0
        for _, rows in groupby(size.count(_share(path, portion)), itemgetter(0)):
            number += 1
            for row in rows:
                if held_out and (fold(row.source) in held_out or fold(row.target) in held_out):
                    dropped += 1
                else:
                    yield Row(str(number), row.source, row.target)
        log.info("%s: %d pairs, of which %d dropped as held out", portion.corpus, size.sentences, dropped)
