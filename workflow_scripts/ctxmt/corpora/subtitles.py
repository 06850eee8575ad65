"""Context for ContraPro and its French sibling, from OpenSubtitles2018 in the Moses layout of OPUS."""

import logging
from collections.abc import Sequence

from ctxmt.corpora.formats.parallel import aligned, opus_document
from ctxmt.corpora.inputs import Input
from ctxmt.documents import Pair, collapse
from ctxmt.errors import UserError
from ctxmt.suites import Example

log = logging.getLogger(__name__)


def add_context(
    examples: Sequence[Example], places: Sequence[tuple[str, int]], files: list[Input], size: int
) -> list[Example]:
    """`places` holds each example's document id, such as 1922_13169_3363298.de, and its segment id."""
    ids = next(file for file in files if file.suffix == ".ids")
    names = [document.partition(".")[0] for document, _ in places]
    documents = _documents(files, ids, set(names), places[0][0].partition(".")[2])
    if missing := sorted(set(names) - documents.keys()):
        raise UserError(f"{ids}: lacks {len(missing)} of the suite's documents, such as {missing[0]}")
    located = [(documents[name], segment) for name, (_, segment) in zip(names, places, strict=True)]

    def matches(base: int) -> int:
        return sum(
            0 <= segment - base < len(pairs) and _same(pairs[segment - base].source, example.source)
            for example, (pairs, segment) in zip(examples, located, strict=True)
        )

    base = max((1, 0), key=matches)  # ContraPro counts segments from 1, the French suite from 0
    found = matches(base)
    if 2 * found <= len(examples):
        raise UserError(f"{ids}: only {found} of {len(examples)} examples stand where the suite says they do")
    log.info("%d of %d examples match their line in the subtitles", found, len(examples))
    result = []
    for example, name, (pairs, segment) in zip(examples, names, located, strict=True):
        if not 0 <= segment - base < len(pairs):
            raise UserError(f"{ids}: document {name} has no segment {segment}")
        before = ([Pair("", "")] * size + pairs[: segment - base])[-size:]
        sources, targets = zip(*before, strict=True)
        result.append(example.model_copy(update={"source_context": sources, "target_context": targets}))
    return result


def _documents(
    files: list[Input], ids: Input, wanted: set[str], target_language: str
) -> dict[str, list[Pair]]:
    """Files are told by their suffix, since OPUS has dropped the year from their names."""
    languages = ids.name.split(".")[-2].split("-")
    sides = [file for file in files if file.suffix[1:] in languages]
    if len(sides) != 2 or target_language not in languages:
        raise UserError(
            f"{ids}: expected a file in '{target_language}' and one in the source language beside it"
        )
    sides.sort(key=lambda file: file.suffix[1:] == target_language)
    documents: dict[str, list[Pair]] = {}
    current, pairs = None, None
    for source, target, line in aligned(*sides, ids):
        if (path := line.partition("\t")[0]) != current:
            current, name = path, opus_document(path)
            pairs = documents.setdefault(name, []) if name in wanted else None
        if pairs is not None:
            pairs.append(Pair(collapse(source), collapse(target)))
    return documents


def _same(one: str, other: str) -> bool:
    """The suites' sentences were tokenised and put together again, so only letters and digits count."""
    return list(filter(str.isalnum, one)) == list(filter(str.isalnum, other))
