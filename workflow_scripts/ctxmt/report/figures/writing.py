"""Writing a figure in every format."""

from pathlib import Path

from ctxmt.files import atomic
from ctxmt.report import catalogue, naming
from ctxmt.report.figures.canvas import add_notes, style
from ctxmt.report.making import draw, write_provenance


def write_figure(name: str, folder: Path) -> None:
    with style():
        results, drawing, inputs = draw(catalogue.FIGURES, name, folder)
        add_notes(drawing.figure, [*naming.legend(results).values(), results.study.note])
        *formats, provenance = catalogue.figure_files(results.layout, name)
        for path in formats:
            with atomic(path) as scratch:
                drawing.figure.savefig(scratch)
    write_provenance(provenance, results, drawing.caption, inputs)
