"""A table as CSV: one header and a rectangle, with each number in a field of its own."""

import csv
import io
import re

from ctxmt.documents import collapse
from ctxmt.report.table import Table

_PARTS = {"text": "", "spread": " ±", "marks": " marks", "aside": " in brackets"}
_NUMBER = re.compile(r"[+-]\d+(\.\d+)?(e[+-]\d+)?")


def _inert(text: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    text = collapse(text)
    return f"'{text}" if text.startswith(tuple("=+-@")) and not _NUMBER.fullmatch(text) else text


def render(table: Table) -> list[str]:
    rows, fields = table.rows, []
    if any(block.title for block in table.blocks):
        fields.append(["Block", *(block.title for block in table.blocks for _ in block.rows)])
    for place, column in enumerate(table.columns):
        for part, suffix in _PARTS.items():
            texts = [getattr(row[place], part) for row in rows]
            if part == "text" or any(texts):
                fields.append([column.full_title + suffix, *texts])
    fields.append(["Notes", " • ".join([table.caption, *table.notes]), *[""] * (len(rows) - 1)])
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_inert, line) for line in zip(*fields, strict=True))
    return stream.getvalue().splitlines()
