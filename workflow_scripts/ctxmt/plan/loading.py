"""Reading a study file: what it extends, the registry of public corpora, and each pair's settings."""

import difflib
from pathlib import Path
from typing import Any

from ctxmt.errors import UserError
from ctxmt.files import WORKFLOW
from ctxmt.settings.own import OwnCorpus
from ctxmt.settings.study import Experiment, Study
from ctxmt.settings.yaml_files import read_yaml

STUDIES = WORKFLOW / "config" / "studies"
Mapping = dict[str, Any]


def merge(base: Mapping, changes: Mapping) -> Mapping:
    """Mappings merge key by key; anything else is replaced, and `null` takes an inherited key away."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = merge(base[key], value)
        elif value is None and key in base:
            del merged[key]
        else:
            merged[key] = value
    return merged


def find_study(name: str, folder: Path = Path()) -> Path:
    for path in (folder / name, STUDIES / f"{name}.yaml"):
        if path.is_file():
            return path.resolve()
    known = ", ".join(sorted(path.stem for path in STUDIES.glob("*.yaml")))
    raise UserError(f"'{name}' is neither a study file nor one of: {known}")


def _is_short_form(key: object) -> bool:
    """A misspelt key goes to the form whose key it is nearest to, so that the hint is right."""
    nearest = difflib.get_close_matches(str(key), [*OwnCorpus.model_fields, *Study.model_fields], 1, 0)
    return nearest[0] in OwnCorpus.model_fields


def _refuse_unused(path: Path, study: Study) -> None:
    """A misspelt name would make a new entry, and leave the inherited one that was meant unchanged."""
    experiments, values = study.pairs.values(), read_yaml(path)
    if not {"extends", "train"} & set(values):
        return
    stages = [
        stage for experiment in experiments for model in experiment.models.values() for stage in model.stages
    ]
    used = {
        "recipes": {stage.recipe for stage in stages},
        "data": {stage.data for stage in stages}
        | {analysis.data for analysis in study.analyses.values()}
        | {experiment.subword_data for experiment in experiments},
    }
    for part in (values, *filter(None, values.get("pairs", {}).values())):
        for key, names in used.items():
            for name, entry in (part.get(key) or {}).items():
                if entry is not None and name not in names:
                    raise UserError(
                        f"{path}: {key}: nothing uses '{name}' (in use: {', '.join(sorted(names))})"
                    )


def _inherited(path: Path, descendants: tuple[Path, ...] = ()) -> Mapping:
    if path in descendants:
        raise UserError(f"{path}: the study extends itself")
    values = read_yaml(path)
    if "train" in values or "pair" in values:
        short = {key: values.pop(key) for key in list(values) if _is_short_form(key)}
        values = merge(OwnCorpus.parse(short, str(path)).expand(), values)
    if parent := values.pop("extends", None):
        base = _inherited(find_study(str(parent), path.parent), (*descendants, path))
    else:
        base = read_yaml(WORKFLOW / "config" / "corpora.yaml")
    for key in ("downloads", "corpora", "suites"):  # an entry is replaced whole: no stale checksum stays
        if isinstance(values.get(key), dict):
            base[key] = {name: entry for name, entry in base.get(key, {}).items() if name not in values[key]}
    return merge(base, values)


def load_study(path: Path, only_pairs: tuple[str, ...] = ()) -> Study:
    values = _inherited(path)
    if not isinstance(values.get("pairs"), dict) or not values["pairs"]:
        raise UserError(f"{path}: name a language pair under `pairs`, or give `pair` and `train`")
    shared = {key: values.pop(key) for key in Experiment.model_fields if key in values}
    Experiment.parse(shared, str(path))
    if missing := set(only_pairs) - set(values["pairs"]):
        raise UserError(f"{path}: no pair {', '.join(missing)}; it has {', '.join(values['pairs'])}")
    pairs = {
        pair: merge(shared, own) if isinstance(own, dict) else own or shared
        for pair, own in values["pairs"].items()
    }
    study = Study.parse(values | {"pairs": pairs}, str(path))
    _refuse_unused(path, study)
    if not only_pairs:
        return study
    kept = {pair: study.pairs[pair] for pair in only_pairs}
    analyses = {name: analysis for name, analysis in study.analyses.items() if analysis.pair in kept}
    return study.model_copy(update={"pairs": kept, "analyses": analyses})
