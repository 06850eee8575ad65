"""Matching a corpus's files with each other: source with target, and both with their document ids."""

import re
from contextlib import ExitStack
from pathlib import Path

from ctxmt.corpora.formats import LANGUAGE_NAMES, Part
from ctxmt.corpora.inputs import Input, find
from ctxmt.errors import UserError
from ctxmt.settings.corpora import CorpusSource


def find_parts(source: CorpusSource, root: Path, pair: str, archives: ExitStack) -> list[Part]:
    """Files are matched in the order of their names."""
    source_language, target_language = pair.split("-")
    languages = source_language, target_language

    def files(pattern: str, role: str | None = None) -> list[Input]:
        found = [file for file in find(root, pattern, archives) if not source.excludes(file.path)]
        if not found:
            raise UserError(f"{root / pattern}: every file is excluded")
        return [file for file in found if role in (None, _role(file, languages))]

    sides = [files(side) for side in source.files]
    ids = files(pattern) if (pattern := source.ids_pattern(root)) else []
    roles = [_role(file, languages) for side in sides for file in side]
    if len(sides) == 1 and set(languages) <= set(roles):  # a folder or an archive with both sides
        # Listed anew for each side: streams that share one compressed tar would keep rewinding it.
        sides = [files(source.files[0], language) for language in languages]
        if not ids and "ids" in roles:
            ids = files(source.files[0], "ids")
    elif (roles[-1], roles[0]) == languages and roles[0] != roles[-1]:
        raise UserError(f"{sides[0][0]}: for {pair}, the {languages[0]} file comes first")
    for side in sides:
        _refuse_other_languages(side[0], languages)
    for others in filter(None, (sides[-1], ids)):
        if len(others) != len(sides[0]):
            counts = f"{len(sides[0])} like {sides[0][0]}, {len(others)} like {others[0]}"
            raise UserError(f"unequal numbers of files: {counts}")
    return [
        Part(group, languages, ids[index] if ids else None, source.columns)
        for index, group in enumerate(zip(*sides, strict=True))
    ]


def _refuse_other_languages(file: Input, languages: tuple[str, str]) -> None:
    """By a name like corpus.de or corpus.de-en.tsv."""
    pairs = re.findall(r"\.([a-z]{2})-([a-z]{2})\.[a-z]+$", file.name)
    for code in (file.suffix[1:], *(pairs[0] if pairs and not _role(file, languages) else ())):
        if code in LANGUAGE_NAMES and code not in languages:
            language = LANGUAGE_NAMES[code].capitalize()
            raise UserError(f"{file}: the name says {language}, but the pair is {'-'.join(languages)}")


def _role(file: Input, languages: tuple[str, str]) -> str:
    """What a name like corpus.de-en.en, dev_en.txt, en/day1.txt or corpus.ids says the file holds."""
    if file.suffix == ".ids":
        return "ids"
    words = [Path(file.path).parent.name, *re.split(r"[._]", file.name)]
    return next((word for word in reversed(words) if word in languages), "")
