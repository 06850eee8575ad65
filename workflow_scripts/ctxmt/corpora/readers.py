"""Reading a corpus in any supported format as a stream of clean rows."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ctxmt.corpora.formats import Items, Part, dialogues, markup, parallel, sgml, tables
from ctxmt.corpora.guessing import guess_format
from ctxmt.corpora.parts import find_parts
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

    format: str = ""
    documents: int = 0
    pairs: int = 0
    source_words: int = 0
    target_words: int = 0
    longest: int = 0
    dropped: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(self.dropped.items()))
        lines = [
            f"read {_count(self.pairs, 'pair')} in {_count(self.documents, 'document')} ({self.format})",
            f"mean length: {self.pairs / self.documents:.1f} pairs a document, "
            f"{self.source_words / self.pairs:.1f} source and {self.target_words / self.pairs:.1f} target "
            f"words a sentence; longest sentence: {self.longest:,} words",
            f"dropped {_count(self.dropped.total(), 'pair')}{reasons and ': '}{reasons}",
        ]
        if self.documents == 1:
            lines.append("found no boundaries; mark them, or give --doc-ids or --document-length")
        elif self.documents == self.pairs:
            lines.append("every document has one pair, so no sentence has context")
        return "\n".join(lines)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def read_source(source: CorpusSource, root: Path, pair: str, tally: Tally | None = None) -> Iterator[Row]:
    """White space is collapsed, pairs with a blank side are dropped, and adjacent documents differ in id."""
    tally = tally or Tally()
    with ExitStack() as archives:
        parts = find_parts(source, root, pair, archives)
        tally.format = name = source.format or guess_format(parts[0])
        reader, previous = _reader(name, parts[0]), ""
        for part in parts:
            prefix = f"{PurePosixPath(part.files[0].name).stem}/" if len(parts) > 1 else ""
            previous = yield from _rows(reader(part), part, prefix, previous, source.document_length, tally)
    if not tally.pairs:
        raise UserError(f"{parts[0].files[0]}: holds no pair with text in both languages of {pair}")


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
            side = "target" if source_words else "source" if target_words else "source and target"
            tally.dropped[f"with a blank {side}"] += 1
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


def _reader(name: CorpusFormat, part: Part) -> Callable[[Part], Items]:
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
    return reader
