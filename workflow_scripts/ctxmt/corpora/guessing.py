"""Telling a corpus's format from its name and first lines."""

import re

from ctxmt.corpora.formats import Part
from ctxmt.errors import UserError
from ctxmt.settings.corpora import CorpusFormat

_TWO_FILES: dict[CorpusFormat, str] = {
    "sgml": r"(?is)\A(?=<).*<seg[\s>]",
    "wit3": r"(?s)\A(?=<).*<talkid>",
    "europarl": r"\A<(CHAPTER|SPEAKER) ",
    "eos": " _eos ",
}
_ONE_FILE: dict[CorpusFormat, str] = {
    "tmx": r"(?s)\A(?=<).*<tmx\b",
    "wmt-xml": r"(?s)\A(?=<).*<dataset\b",
    "concodisco": r"(?s)\A(?=<).*<(ParallelChunk|DOCUMENT)\b",
    "bcontrast": r'(?s)\A\{.*"utteranceID"',
    "diabla": r'(?s)\A\{.*"(utterances|translation_model)"',
    "jsonl": r'\A\{\s*"',
    "tsv": r"\A(?!<).*\t",
}
_SUFFIXES: dict[str, CorpusFormat] = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".tmx": "tmx"}


def guess_format(part: Part) -> CorpusFormat:
    file, two = part.files[0], len(part.files) == 2
    if file.suffix in _SUFFIXES:
        if two:
            raise UserError(
                f"{file}: a {file.suffix} file holds both languages; give one file or a quoted glob, "
                "or --format text if the two are plain lines"
            )
        if file.suffix == ".tsv" and "\t" not in file.start():
            return "csv"
        if re.fullmatch(r"news-commentary-v[\d.]+\w+-\w+\.tsv", file.name):
            return "news-commentary"
        return _SUFFIXES[file.suffix]
    start = file.start()
    for name, pattern in (_TWO_FILES if two else _ONE_FILE).items():
        if re.search(pattern, start):
            return name
    if two:
        return "text"
    raise UserError(f"{file}: cannot tell the format; give the other language's file too, or --format")
