"""One reader a format. It yields sentence pairs as they stand, and a name where a document starts."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxmt.corpora.inputs import Input

# A plain tuple, since it is built for each of tens of millions of lines. The name "" asks for a number.
Items = Iterator[str | tuple[str, str]]


class Part(NamedTuple):
    """What a reader reads: one file that holds both languages, or the source file and the target file."""

    files: tuple[Input, ...]
    languages: tuple[str, str]
    doc_ids: Input | None = None
    columns: tuple[str | int, ...] | None = None


# Enough to tell a header or a file name of the commonest languages.
LANGUAGE_NAMES = {
    "ar": "arabic",
    "cs": "czech",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "ja": "japanese",
    "ko": "korean",
    "nl": "dutch",
    "pl": "polish",
    "pt": "portuguese",
    "ru": "russian",
    "zh": "chinese",
}
