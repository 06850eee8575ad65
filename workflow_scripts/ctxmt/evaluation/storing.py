"""A run under its model's name, with the search settings that the study chose."""

import shutil
from pathlib import Path

from ctxmt.files import atomic, read_json, write_json
from ctxmt.settings.evaluation import Search, Trial


def chosen_search(trial: Trial, sweep: Path | None) -> Search:
    winner = {"length_penalty": read_json(sweep)["length_penalty"]} if sweep else {}
    return trial.search.model_copy(update=winner)


def store_model(run: Path, trial: Trial, sweep: Path | None, output: Path) -> None:
    with atomic(output) as folder:
        shutil.copytree(run, folder, ignore=shutil.ignore_patterns(".*"))
        write_json(folder / "search.json", chosen_search(trial, sweep).model_dump())
        if trial.architecture:
            changed = {"architecture": trial.architecture.model_dump()}
            write_json(folder / "model.json", read_json(run / "model.json") | changed)
