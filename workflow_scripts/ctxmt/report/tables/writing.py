"""Writing a table and its twin in every format."""

from dataclasses import replace
from pathlib import Path

from ctxmt.files import write_lines
from ctxmt.report import catalogue, naming
from ctxmt.report.formats import html, latex, markdown, spreadsheet
from ctxmt.report.making import draw, write_provenance
from ctxmt.report.results import Results
from ctxmt.report.table import NOT_APPLICABLE, Block, Cell, Table
from ctxmt.report.tables.twin import beside_published

_RENDERERS = {".md": markdown.render, ".tex": latex.render, ".csv": spreadsheet.render, ".html": html.render}


def _finished(table: Table, results: Results) -> Table:
    """Without empty blocks, and with the notes that hold for the whole study."""
    used = {mark for cell in table.cells() for mark in cell.marks.lstrip("*").split(",")}
    notes = [*(line for mark, line in naming.legend(results).items() if mark in used), *table.notes]
    if any(cell.spread for cell in table.cells()):
        seeds = len(results.study.seeds)
        notes.append(
            f"Means over {seeds} seeds ± half of Student's 95% interval. A test pairs the models seed by "
            "seed and gives the largest p, or 1 if the seeds disagree on the direction."
        )
    blank = Block([[Cell(naming.NOT_COMPUTED), *[NOT_APPLICABLE] * (len(table.columns) - 1)]])
    blocks = [block for block in table.blocks if block.rows] or [blank]
    return replace(table, blocks=blocks, notes=list(filter(None, [*notes, results.study.note])))


def _write(table: Table, name: str, results: Results, inputs: list[Path]) -> None:
    table = _finished(table, results)
    *formats, provenance = catalogue.table_files(results.layout, name)
    for path in formats:
        write_lines(path, _RENDERERS[path.suffix](table))
    write_provenance(provenance, results, table.caption, inputs)


def write_table(name: str, folder: Path) -> None:
    results, table, inputs = draw(catalogue.TABLES, name, folder)
    _write(table, name, results, inputs)
    for path in catalogue.published(name):
        _write(beside_published(results, table, path), name + catalogue.TWIN, results, [*inputs, path])
