"""Making one output of the catalogue from a results folder, with its provenance beside it."""

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ctxmt.errors import UserError
from ctxmt.files import WORKFLOW, checksum, write_json
from ctxmt.provenance import circumstances
from ctxmt.report.catalogue import Output
from ctxmt.report.results import Results


def draw(outputs: dict[str, Output], name: str, folder: Path) -> tuple[Results, Any, list[Path]]:
    """The results as the output sees them, what its function makes of them, and the files that it needs."""
    if name not in outputs:
        raise UserError(f"there is no '{name}' (known: {', '.join(outputs)})")
    output = outputs[name]
    results = Results.open(folder, output.lineup)
    inputs = output.inputs(results.study, results.layout)
    if missing := [path for path in inputs if not path.exists()]:
        raise UserError(f"{name} needs {missing[0]}, which the workflow has not made yet")
    return results, resolve_name(f"ctxmt.report.{output.drawer}")(results), inputs


def write_provenance(path: Path, results: Results, caption: str, inputs: Iterable[Path]) -> None:
    root = results.layout.root
    files = (file for one in inputs for file in (sorted(one.glob("[!.]*")) if one.is_dir() else [one]))
    checksums = {
        str(file.relative_to(root if file.is_relative_to(root) else WORKFLOW)): checksum(file)
        for file in files
        if file.is_file()
    }
    record = {"caption": caption, "note": results.study.note, "settings": results.layout.study.name}
    write_json(path, record | circumstances() | {"sha256": checksums})
