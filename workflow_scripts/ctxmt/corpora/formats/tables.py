"""Formats with one record a pair: TSV, CSV and JSON Lines."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ctxmt.corpora.formats import LANGUAGE_NAMES, Items, Part
from ctxmt.corpora.inputs import Input, parse_json
from ctxmt.errors import UserError
from ctxmt.files import MAX_LINE_BYTES

Records = Iterator[tuple[int, list[str]]]

_DOCUMENT_ID = ("documentid", "docid", "talkid", "dialogueid")
_DOCUMENT = (*_DOCUMENT_ID, "document", "doc", "talk", "id")
_SOURCE = ("source", "src", "sourcetext", "srctext", "sourcesentence")
_TARGET = (
    "target",
    "tgt",
    "trg",
    "targettext",
    "tgttext",
    "targetsentence",
    "reference",
    "ref",
    "translation",
)
_DELIMITERS = ",;\t|"
_HEADER_ROWS = 10  # a title or notes may stand above the header
_SPREADSHEET_QUOTING = re.compile(r'"([^"]*(?:""[^"]*)+)"')


def read_tsv(part: Part) -> Items:
    """Quotes are text, unless a spreadsheet put them there. With no header: [document,] source, target."""
    file = part.files[0]
    first = file.start().partition("\n")[0].rstrip().split("\t")
    all_quoted = all(re.fullmatch('".*"', cell) for cell in first)
    if all_quoted and (len(first) > 2 or _named_columns(part, first)):
        records = _csv_records(file, "\t")
    else:
        records = ((number, line.split("\t")) for number, line in enumerate(file.lines(), 1))
    header, records = _find_header(part, records)
    if header and not all_quoted:
        records = ((number, list(map(_unquoted, cells))) for number, cells in records)
    yield from _under_header(part, header, records) if header else _by_position(part, records)


def read_csv(part: Part) -> Items:
    """Quoted as spreadsheets do. The separator is the one that gives the header."""
    file = part.files[0]
    top = file.start().splitlines()
    for delimiter in _DELIMITERS:
        rows = ((0, row) for row in csv.reader(top, delimiter=delimiter))
        if _find_header(part, rows)[0]:
            header, records = _find_header(part, _csv_records(file, delimiter))
            yield from _under_header(part, header, records)
            return
    if not _numbered(part):
        raise _no_columns(part, 1)
    yield from _by_position(part, _csv_records(file, max(_DELIMITERS, key="".join(top[:1]).count)))


def read_news_commentary(part: Part) -> Items:
    """Source and target in the order of the file's name. A row with stray tabs counts as unaligned."""
    file = part.files[0]
    step = -1 if _named_in_reverse(part) else 1
    for line in file.lines():
        cells = line.split("\t")[::step]
        if not line.strip():
            yield ""
        else:
            yield (cells[0], cells[1]) if len(cells) == 2 else (line, "")


def read_jsonl(part: Part) -> Items:
    """A record holds one pair, or a whole document as two lists of sentences."""
    file = part.files[0]
    keys: list[str] = []
    current = None
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        record = parse_json(line, file, number)
        if not isinstance(record, dict):
            raise UserError(f"{file}:{number}: expected a JSON object")
        if isinstance(record.get("translation"), dict):  # the layout of Hugging Face datasets
            record |= record.pop("translation")
        keys = keys or [list(record)[index] for index in _named_columns(part, list(record))]
        if not keys:
            raise _no_columns(part, number)
        if missing := [key for key in keys if key not in record]:
            raise UserError(f"{file}:{number}: the record has no '{missing[0]}'")
        *document, source, target = (record[key] for key in keys)
        name = _string(str(document[0]), file, number) if document else ""
        whole = isinstance(source, list) and isinstance(target, list)
        if whole and len(source) != len(target):
            raise UserError(f"{file}:{number}: {len(source)} sentences against {len(target)}")
        if whole or name != current:
            yield (current := name)
        for pair in zip(source, target, strict=True) if whole else [(source, target)]:
            yield _string(pair[0], file, number), _string(pair[1], file, number)


def _string(value: Any, file: Input, number: int) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UserError(f"{file}:{number}: expected text, found a {type(value).__name__}")
    if re.search("[\ud800-\udfff]", str(value)):
        raise UserError(f"{file}:{number}: the text holds half of a surrogate pair, which is no character")
    return str(value)


def _csv_records(file: Input, delimiter: str) -> Records:
    csv.field_size_limit(MAX_LINE_BYTES)
    lines = (line.replace("\r", " ") + "\n" for line in file.lines())
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{file}:{number}: a quote is unbalanced or not doubled ({error})") from None


def _unquoted(cell: str) -> str:
    """Doubled quotes inside outer ones can only be a spreadsheet's doing."""
    match = _SPREADSHEET_QUOTING.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _find_header(part: Part, records: Records) -> tuple[list[str], Records]:
    """The header, or [] if there is none, and the records below it."""
    top = []
    for record in islice(records, _HEADER_ROWS):
        if _named_columns(part, record[1]):
            return record[1], records
        top.append(record)
    return [], chain(top, records)


def _key(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).casefold()


def _column_names(part: Part, side: int) -> list[str]:
    code = part.languages[side]
    name = LANGUAGE_NAMES.get(code, code)
    return [code, f"text{code}", f"{code}text", name, f"{name}text", *(_SOURCE, _TARGET)[side]]


def _named_columns(part: Part, header: Sequence[str]) -> list[int]:
    """Where [document,] source and target stand, or [] if this row does not name them."""
    keys = list(map(_key, header))
    if part.columns:
        wanted = list(map(_key, part.columns))
        return list(map(keys.index, wanted)) if set(wanted) <= set(keys) and not _numbered(part) else []

    def first(*names: str) -> list[int]:
        return [keys.index(name) for name in names if name in keys][:1]

    keys = [_key(re.sub(r"^([a-z]{2})[-_][A-Z]{2}$", r"\1", name.strip())) for name in header]  # as in en_US
    source, target = (first(*_column_names(part, side)) for side in (0, 1))
    return first(*_DOCUMENT) + source + target if source and target else []


def _numbered(part: Part) -> list[int]:
    columns = list(map(str, part.columns or ()))
    numbers = [int(column) - 1 for column in columns if re.fullmatch("[1-9][0-9]*", column)]
    return numbers if len(numbers) == len(columns) else []


def _under_header(part: Part, header: list[str], records: Records) -> Items:
    named = max(index for index, name in enumerate(header, 1) if name.strip())
    columns = _named_columns(part, header)
    for index in columns:
        if list(map(_key, header)).count(_key(header[index])) > 1:
            raise UserError(f"{part.files[0]}: two columns are named '{header[index]}'")
    # Files that were joined with cat repeat their header.
    return _pairs(part.files[0], (record for record in records if record[1] != header), columns, named)


def _by_position(part: Part, records: Records) -> Items:
    number, cells = next((record for record in records if "".join(record[1]).strip()), (1, []))
    if not cells:
        return
    columns, width = _numbered(part), len(cells)
    if not columns:
        while width > 3 and not cells[width - 1].strip():
            width -= 1
        names = {*_column_names(part, 0), *_column_names(part, 1)}
        half_a_header = any(re.fullmatch(r"\w+", cell) and _key(cell) in names for cell in cells)
        ends_in_a_score = width == 3 and re.fullmatch(r"-?\d*[.,]\d+", cells[2].strip())
        if (
            part.columns
            or width not in (2, 3)
            or half_a_header
            or ends_in_a_score
            or _key(cells[0]) in _DOCUMENT_ID
        ):
            raise _no_columns(part, number)
        columns = [1, 0] if width == 2 and _named_in_reverse(part) else list(range(width))
    yield from _pairs(part.files[0], chain([(number, cells)], records), columns, max(width, max(columns) + 1))


def _pairs(file: Input, records: Iterable[tuple[int, list[str]]], columns: list[int], width: int) -> Items:
    """Without a document column, an empty row ends a document."""
    *document, source, target = columns
    needed, current = max(columns) + 1, None
    for number, cells in records:
        if not "".join(cells).strip():
            if not document:
                yield ""
            continue
        if len(cells) < needed or "".join(cells[width:]).strip():
            raise UserError(f"{file}:{number}: expected {width} columns, found {len(cells)}")
        if document and (name := cells[document[0]].strip()) != current:
            if not name:
                raise UserError(f"{file}:{number}: the document id is blank")
            yield (current := name)
        yield cells[source], cells[target]


def _named_in_reverse(part: Part) -> bool:
    """As in news-commentary-v14.de-en.tsv, read for en-de."""
    return "-".join(reversed(part.languages)) in re.split(r"[._]", part.files[0].name)


def _no_columns(part: Part, number: int) -> UserError:
    wanted = ", ".join(map(str, part.columns)) if part.columns else "source and target"
    return UserError(
        f"{part.files[0]}:{number}: found no columns for {wanted}; "
        "name or number them with --columns [DOCUMENT,]SOURCE,TARGET"
    )
