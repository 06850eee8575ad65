"""How a model was trained, as its folder records it."""

from pathlib import Path
from typing import Any

from ctxmt.files import read_json
from ctxmt.report.results import Results

Stage = dict[str, Any]


def read_stages(model: Path) -> list[Stage]:
    """Its parents' stages come first. A pretrained model as it is has none."""
    return list(read_json(model / "provenance.json")["stages"])


def context_hours(stages: list[Stage]) -> float:
    own = (stage for stage in stages if stage["settings"]["architecture"]["kind"] != "sentence")
    return float(sum(stage["seconds"] for stage in own) / 3600)


def own_stages(results: Results, pair: str, model: str, seed: int) -> list[Stage]:
    """Without those of its parents."""
    stages = read_stages(results.layout.model(pair, model, seed))
    return stages[len(stages) - len(results.study.pairs[pair].models[model].stages) :]
