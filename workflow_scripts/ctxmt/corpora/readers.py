"""Reading a corpus in any supported format as a stream of clean rows."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ctxmt.corpora.formats import Items, Part, dialogues, markup, parallel, sgml, tables
from ctxmt.corpora.guessing import guess_format
from ctxmt.corpora.inputs import Input, find
from ctxmt.documents import Row
from ctxmt.errors import UserError
from ctxmt.files import MAX_LINE_BYTES
from ctxmt.settings.corpora import CorpusFormat, CorpusSource

# The reader of each format, and how many files it takes.
READERS: dict[CorpusFormat, tuple[Callable[[Part], Items], int]] = {
    "text": (parallel.read_text, 2),
    "opus": (parallel.read_text, 2),
    "eos": (parallel.read_eos, 2),
    "wit3": (parallel.read_wit3, 2),
    "europarl": (parallel.read_europarl, 2),
    "sgml": (sgml.read_sgml, 2),
    "tsv": (tables.read_tsv, 1),
    "csv": (tables.read_csv, 1),
    "jsonl": (tables.read_jsonl, 1),
    "news-commentary": (tables.read_news_commentary, 1),
    "wmt-xml": (markup.read_wmt_xml, 1),
    "concodisco": (markup.read_concodisco, 1),
    "tmx": (markup.read_tmx, 1),
    "diabla": (dialogues.read_diabla, 1),
    "bcontrast": (dialogues.read_bcontrast, 1),
}


@dataclass
class Tally:
    """What was read, and what was dropped."""

    formats: set[str] = field(default_factory=set)
    documents: int = 0
    pairs: int = 0
    source_words: int = 0
    target_words: int = 0
    longest: int = 0
    blank_source: int = 0
    blank_target: int = 0

    def __str__(self) -> str:
        return (
            f"read {self.pairs:,} pairs in {self.documents:,} documents ({', '.join(sorted(self.formats))})\n"
            f"mean length: {self.pairs / self.documents:.1f} pairs a document, "
            f"{self.source_words / self.pairs:.1f} source and {self.target_words / self.pairs:.1f} target "
            f"words a sentence; longest sentence: {self.longest:,} words\n"
            f"dropped {self.blank_source + self.blank_target:,} pairs: "
            f"{self.blank_source:,} with a blank source, {self.blank_target:,} with a blank target"
        )


def read_source(source: CorpusSource, root: Path, pair: str, tally: Tally | None = None) -> Iterator[Row]:
    """White space is collapsed, pairs with a blank side are dropped, and adjacent documents differ in id."""
    tally = tally or Tally()
    with ExitStack() as archives:
        parts = _parts(source, root, _languages(pair), archives)
        previous = ""
        for part in parts:
            items = _reader(source, part, tally)(part)
            prefix = f"{PurePosixPath(part.files[0].name).stem}/" if len(parts) > 1 else ""
            previous = yield from _rows(items, part, prefix, previous, source.document_length, tally)
    if not tally.pairs:
        raise UserError(f"{parts[0].files[0]}: holds no {pair} sentence pairs")


def _rows(
    items: Items, part: Part, prefix: str, document: str, length: int | None, tally: Tally
) -> Generator[Row, None, str]:
    """`document` is the id in use before this part. Returns the id in use after it."""
    upcoming: str | None = ""  # a document gets its id with its first pair, so empty ones leave no trace
    documents = pairs = 0
    for item in items:
        if isinstance(item, str):
            if not length:
                upcoming = item
            continue
        source_words, target_words = item[0].split(), item[1].split()
        if not (source_words and target_words):
            tally.blank_source += bool(target_words)
            tally.blank_target += bool(source_words)
            continue
        if upcoming is not None or (length and pairs % length == 0):
            documents += 1
            name = " ".join(f"{prefix}{(upcoming or '').strip() or documents}".split())
            document, upcoming = f"{name}+" if name == document else name, None
        pairs += 1
        row = Row(document, " ".join(source_words), " ".join(target_words))
        if len(row[1]) + len(row[2]) > MAX_LINE_BYTES // 8 and len("\t".join(row).encode()) >= MAX_LINE_BYTES:
            raise UserError(f"{part.files[0]}: pair {pairs} is over the limit of {MAX_LINE_BYTES} bytes")
        tally.source_words += len(source_words)
        tally.target_words += len(target_words)
        tally.longest = max(tally.longest, len(source_words), len(target_words))
        yield row
    tally.documents += documents
    tally.pairs += pairs
    return document


def _languages(pair: str) -> tuple[str, str]:
    match = re.fullmatch(r"([a-z]{2,3})-([a-z]{2,3})", pair.lower())
    if not match:
        raise UserError(f"'{pair}' is not a language pair such as en-de")
    return match[1], match[2]


def _reader(source: CorpusSource, part: Part, tally: Tally) -> Callable[[Part], Items]:
    name = source.format or guess_format(part)
    reader, count = READERS[name]
    if count != len(part.files):
        takes = "one file" if count == 1 else "a source file and a target file"
        raise UserError(f"{part.files[0]}: the format {name} takes {takes}")
    if part.doc_ids and reader is not parallel.read_text:
        raise UserError(f"{part.doc_ids}: document ids go with plain text, not with {name}")
    if name == "opus" and not part.doc_ids:
        raise UserError(f"{part.files[0]}: found no .ids file; name it with --doc-ids")
    if part.columns and name not in ("tsv", "csv", "jsonl"):
        raise UserError(f"{part.files[0]}: the format {name} has no columns to choose from")
    tally.formats.add(name)
    return reader


def _parts(source: CorpusSource, root: Path, languages: tuple[str, str], archives: ExitStack) -> list[Part]:
    """Files are matched with their other side, and their ids, in the order of their names."""

    def files(pattern: str) -> list[Input]:
        found = [file for file in find(root, pattern, archives) if not source.excludes(file.path)]
        if not found:
            raise UserError(f"{root / pattern}: every file is excluded")
        return found

    sides = [files(pattern) for pattern in source.files]
    ids = files(source.doc_ids) if source.doc_ids else []
    if len(sides) == 1:  # an archive or a folder may hold both sides, as those of OPUS do
        sources, targets, own_ids = (
            [file for file in sides[0] if file.suffix == f".{suffix}"] for suffix in (*languages, "ids")
        )
        if sources and targets:
            sides, ids = [sources, targets], ids or own_ids
    elif [side[0].suffix[1:] for side in reversed(sides)] == list(languages) and len(set(languages)) == 2:
        raise UserError(f"{sides[0][0]}: the {languages[0]} file has to come first for {'-'.join(languages)}")
    elif not ids and source.format == "opus":
        ids = files(str(PurePosixPath(source.files[0]).with_suffix(".ids")))
    for others in filter(None, (sides[-1], ids)):
        if len(others) != len(sides[0]):
            raise UserError(
                f"unequal numbers of files: {len(sides[0])} like {sides[0][0]}, {len(others)} like {others[0]}"
            )
    return [
        Part(group, languages, ids[index] if ids else None, source.columns)
        for index, group in enumerate(zip(*sides, strict=True))
    ]
