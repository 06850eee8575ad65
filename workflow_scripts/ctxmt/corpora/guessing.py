"""Telling a corpus's format from its name and first lines."""

import re

from ctxmt.corpora.formats import Part
from ctxmt.errors import UserError
from ctxmt.settings.corpora import CorpusFormat

_TWO_FILES: dict[CorpusFormat, str] = {
    "sgml": r"(?is)\A<.*<seg[\s>]",
    "wit3": r"(?s)\A<.*<talkid>",
    "europarl": r"\A<(CHAPTER|SPEAKER) ",
    "eos": r"\A.* _eos ",
}
_ONE_FILE: dict[CorpusFormat, str] = {
    "tmx": r"(?s)\A<.*<tmx\b",
    "wmt-xml": r"(?s)\A<.*<dataset\b",
    "concodisco": r"(?s)\A<.*<(ParallelChunk|DOCUMENT)\b",
    "bcontrast": r'(?s)\A\{.*"utteranceID"',
    "diabla": r'(?s)\A\{.*"(utterances|translation_model)"',
    "jsonl": r'\A\{\s*"',
}


def guess_format(part: Part) -> CorpusFormat:
    file = part.files[0]
    start = file.start()
    if not start:
        raise UserError(f"{file}: the file is empty")
    two = len(part.files) == 2
    for name, pattern in (_TWO_FILES if two else _ONE_FILE).items():
        if re.search(pattern, start):
            return name
    if two:
        return "text"
    if file.suffix == ".csv":
        return "csv"
    if re.fullmatch(r"news-commentary-v[\d.]+\.\w+-\w+\.tsv", file.name):
        return "news-commentary"
    if file.suffix == ".tsv" or ("\t" in start and not start.startswith("<") and "\0" not in start):
        return "tsv"
    raise UserError(f"{file}: cannot tell the format; give the other language's file too, or --format")
