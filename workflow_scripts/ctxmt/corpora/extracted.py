"""Contrastive suites as line files: a line for each candidate, and n lines of context for each of those."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import groupby, pairwise

from ctxmt.corpora.formats.parallel import aligned
from ctxmt.corpora.inputs import Input
from ctxmt.documents import collapse
from ctxmt.errors import UserError
from ctxmt.suites import Example

Context = tuple[str, ...] | None

_PRONOUNS = {"er", "sie", "es", "il", "elle", "ils", "elles"}


def read_extracted(files: list[Input], place: str) -> list[Example]:
    """The reference is the first line of each group."""
    sides = [file for file in files if re.search(r"\.(text|current)\.\w+$", file.name)]
    if len(sides) != 2:
        raise UserError(
            f"{place}: expected two files like contrapro.text.* or *.current.*, found {len(sides)}"
        )
    rows = [tuple(map(collapse, row)) for row in aligned(*sides)]
    while rows and not any(rows[-1]):
        rows.pop()
    if not rows:
        raise UserError(f"{sides[0]}: the suite is empty")
    columns = list(zip(*rows, strict=True))
    if len(set(columns[0])) > len(set(columns[1])):  # the source is the side that repeats for each candidate
        sides.reverse()
        columns.reverse()
    sources, targets = columns
    source_contexts, target_contexts = (_contexts(files, side, len(rows)) for side in sides)
    listed = next((file for file in files if file.name == "sentence_groups.txt"), None)
    keys = list(zip(sources, source_contexts, target_contexts, strict=True))
    examples = []
    for start, end in pairwise(_listed_offsets(listed, len(rows)) if listed else _offsets(keys, targets)):
        if end - start < 2 or len(set(sources[start:end])) > 1:
            raise UserError(f"{sides[0]}:{start + 1}: expected the same source for two or more candidates")
        examples.append(
            Example(
                source=sources[start],
                candidates=targets[start:end],
                source_context=source_contexts[start],
                target_context=target_contexts[start],
                pronoun=_pronoun(targets[start:end]),
            )
        )
    return examples


def _contexts(files: list[Input], side: Input, count: int) -> Sequence[Context]:
    """For each line, the fullest context that any file has: wide files are blank near a document's start."""
    best: list[tuple[str, ...]] = []
    for file in _context_files(files, side):
        lines = list(map(collapse, file.lines()))
        width, surplus = divmod(len(lines), count)
        if not width or any(lines[len(lines) - surplus :]):
            raise UserError(f"{file}: {len(lines)} lines are not a multiple of the {count} of {side}")
        found = [tuple(lines[index * width : (index + 1) * width]) for index in range(count)]
        best = [_fuller(*both) for both in zip(best or found, found, strict=True)]
    return best or [None] * count


def _context_files(files: list[Input], side: Input) -> list[Input]:
    """Beside its numbered files, the English-French release has an unnumbered one that fits nothing."""
    suite = side.name.split(".")[0]
    numbered = [file for file in files if fnmatchcase(file.name, f"{suite}.c[0-9]*.context{side.suffix}")]
    return numbered or [file for file in files if file.name == f"{suite}.context{side.suffix}"]


def _fuller(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    fuller = max(one, other, key=lambda context: sum(map(bool, context)))
    return ("",) * (max(len(one), len(other)) - len(fuller)) + fuller


def _listed_offsets(file: Input, count: int) -> list[int]:
    words = file.text().split()
    offsets = [int(word) for word in words if word.isdecimal()]
    if len(offsets) != len(words) or offsets[:1] != [0] or offsets[-1] != count:
        raise UserError(f"{file}: expected line offsets from 0 to {count}")
    return offsets


def _offsets(keys: Sequence[object], targets: Sequence[str]) -> list[int]:
    """A group ends where source or context change. But neighbouring examples can share both."""
    runs = [list(run) for _, run in groupby(range(len(keys)), keys.__getitem__)]
    usual, count = Counter(map(len, runs)).most_common(1)[0]
    regular = count >= 0.9 * len(runs) and usual > 1
    offsets = []
    for run in runs:
        if regular and len(run) % usual == 0:
            offsets += run[::usual]
            continue
        offsets.append(run[0])
        for line in run[:-1]:  # a reference that returns opens another example
            if targets[line] == targets[run[0]] and line - offsets[-1] > 1:
                offsets.append(line)
    return [*offsets, len(keys)]


def _pronoun(candidates: Sequence[str]) -> str | None:
    """The reference's pronoun at the first place where the other candidates have a different one."""
    reference, *others = (
        [word for word in re.findall(r"\w+", candidate.lower()) if word in _PRONOUNS]
        for candidate in candidates
    )
    for index, word in enumerate(reference):
        if any(other[index : index + 1] != [word] for other in others):
            return str(word)
    return None
