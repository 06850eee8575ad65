"""study.json, the resolved study in a results folder."""

from pathlib import Path
from typing import Any

from ctxmt.errors import UserError
from ctxmt.files import read_json
from ctxmt.settings.experiment import Experiment
from ctxmt.settings.idle import idle_in_pair
from ctxmt.settings.study import Study

FORMAT = 2


def stored_study(study: Study) -> dict[str, Any]:
    """Defaults are written out, and settings without effect are left out."""
    values = study.model_dump(mode="json")
    for pair, experiment in study.pairs.items():
        for *way, key in sorted((place for place, _ in idle_in_pair(experiment)), key=len, reverse=True):
            holder = values["pairs"][pair]
            for step in way:
                holder = holder[step]
            holder.pop(key, None)
    return {"format": FORMAT, **values}


def read_study(path: Path) -> Study:
    if not isinstance(values := read_json(path), dict):
        raise UserError(f"{path}: not a study")
    version = values.pop("format", 1)
    if version == 1:  # it also held an experiment's defaults at the top, which no pair used
        unused = {"extends", *Experiment.model_fields}
        values = {key: value for key, value in values.items() if key not in unused}
    elif version != FORMAT:
        raise UserError(f"{path}: the study has format {version} and this ctxmt reads {FORMAT}; update ctxmt")
    for experiment in values.get("pairs", {}).values():
        for focus in experiment.get("focus", {}).values():
            for key in ("balance", "taught"):  # options of 0.1.0, which no report reads
                focus.pop(key, None)
    return Study.parse(values, str(path))
