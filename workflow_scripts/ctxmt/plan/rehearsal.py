"""A study cut down so that it is quick, while every step still runs on the real files."""

from ctxmt.settings.base import Settings
from ctxmt.settings.data import Part
from ctxmt.settings.experiment import Experiment
from ctxmt.settings.study import Study
from ctxmt.settings.training import Recipe

UPDATES = 50  # with fewer, starting up would hide the speed
TRAINING_PAIRS = 20_000
HELD_OUT = 200


def _is_bound_to_outputs(experiment: Experiment) -> bool:
    """Files that were made elsewhere fit only the whole test sets and suites."""
    return any(model.kind == "outputs" for model in experiment.models.values())


def held_out_slice(experiment: Experiment) -> int | None:
    """How many pairs are taken from each corpus of a test set, once its share has been cut. None is all."""
    return None if _is_bound_to_outputs(experiment) else HELD_OUT


def data_slice(experiment: Experiment, data: str, part: Part) -> int | None:
    """Ready annotation fits only the whole set, and a focus may select nothing in a short one."""
    if part in experiment.data[data].annotations:
        return None
    stages = (stage for model in experiment.models.values() for stage in model.stages)
    focused = any(stage.focus and stage.data == data for stage in stages)
    return TRAINING_PAIRS if part == "train" or focused else HELD_OUT


def _capped[T: Settings](settings: T, key: str, most: int) -> T:
    value = getattr(settings, key)
    return settings.model_copy(update={key: most if value is None else min(value, most)})


def _brief(recipe: Recipe) -> Recipe:
    return _capped(recipe, "max_updates", UPDATES).model_copy(update={"validate_every": None})


def _rehearsed_pair(experiment: Experiment) -> Experiment:
    recipes = {name: _brief(recipe) for name, recipe in experiment.recipes.items()}
    return experiment.model_copy(update={"recipes": recipes})


def rehearsed(study: Study) -> Study:
    whole = {name for one in study.pairs.values() if _is_bound_to_outputs(one) for name in one.contrastive}
    suites = {
        name: suite if name in whole else _capped(suite, "sample", HELD_OUT)
        for name, suite in study.suites.items()
    }
    pairs = {pair: _rehearsed_pair(experiment) for pair, experiment in study.pairs.items()}
    corpora = {
        name: _capped(one, "self_translate", 5 * HELD_OUT) if one.self_translate else one
        for name, one in study.corpora.items()
    }
    note = (
        f"REHEARSAL: the data is a slice and no training went beyond {UPDATES} updates, "
        f"so these numbers are no results. {study.note}"
    )
    return study.model_copy(
        update={"corpora": corpora, "suites": suites, "pairs": pairs, "note": note.strip()}
    )
