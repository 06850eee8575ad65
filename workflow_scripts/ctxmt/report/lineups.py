"""Which models of a language pair an output shows. The first is the one that the others are held against."""

from collections.abc import Callable, Sequence

from ctxmt.settings.study import Experiment, Stage, Study

Lineup = Callable[[Experiment], list[str]]

PLAIN = "k1-low", "k3-low", "k1-high", "k3-high"
DIVIDED = "k1-dr-low", "k3-dr-low", "k1-dr-high", "k3-dr-high"
CONTROLS = "k1-control-low", "k3-control-low"
METHODS = "aligned", "synt", "multi"
RIVALS = "zhang2018", "tu2018", "concat21", "concat22"
MULTIENC = "multienc-prev", "multienc-random", "multienc-mix", "multienc-mix-adapt"


def split_by(method: str, model: str) -> str:
    return model.replace("-dr-", f"-dr-{method}-")


def _present(experiment: Experiment, names: Sequence[str]) -> list[str]:
    return [name for name in names if name in experiment.models]


def _after(baseline: str, experiment: Experiment, names: Sequence[str]) -> list[str]:
    """The pair's own baseline stands in if no model has the name of the paper's."""
    first = _present(experiment, [baseline]) or list(experiment.models)[:1]
    return list(dict.fromkeys(first + _present(experiment, names)))


def nobody(experiment: Experiment) -> list[str]:
    return []


def everyone(experiment: Experiment) -> list[str]:
    return list(experiment.models)


def baseline(experiment: Experiment) -> list[str]:
    return everyone(experiment)[:1]


def context_models(experiment: Experiment) -> list[str]:
    return [name for name, model in experiment.models.items() if model.architecture.context]


def rate_trials(experiment: Experiment) -> list[str]:
    return list(experiment.rate_trials().values())


def lupo(experiment: Experiment) -> list[str]:
    return _after("k0", experiment, PLAIN + DIVIDED + CONTROLS)


def low_resource(experiment: Experiment) -> list[str]:
    return _after("k0", experiment, PLAIN[:2] + DIVIDED[:2])


def shuffled(experiment: Experiment) -> list[str]:
    models = low_resource(experiment)
    return models if any("shuffled" in experiment.contexts(model) for model in models) else []


def splitting_methods(experiment: Experiment) -> list[str]:
    middle = _present(experiment, DIVIDED[:2])
    others = _present(experiment, [split_by(method, model) for model in middle for method in METHODS])
    return middle + others if others else []


def rivals(experiment: Experiment) -> list[str]:
    return _after("k0", experiment, RIVALS + DIVIDED[:2]) if _present(experiment, RIVALS) else []


def multienc(experiment: Experiment) -> list[str]:
    return _present(experiment, MULTIENC)


def appicharla(experiment: Experiment) -> list[str]:
    return _after("sentence", experiment, MULTIENC) if multienc(experiment) else []


def stages(experiment: Experiment, model: str) -> tuple[Stage, ...]:
    """A model's whole chain, its parents' stages first."""
    plan = experiment.models[model]
    return (stages(experiment, plan.parent) if plan.parent else ()) + plan.stages


def multienc_data(study: Study) -> dict[str, str]:
    """For each pair with multi-encoder models, the data that they end on."""
    return {
        pair: stage.data
        for pair, experiment in study.pairs.items()
        for model in multienc(experiment)[:1]
        for stage in stages(experiment, model)[-1:]
    }


def example_data(study: Study) -> tuple[str, str, bool] | None:
    """A pair and data that the study splits in the middle, and whether it aligns their words too."""
    used = [
        (pair, stage.data, stage.split)
        for pair, experiment in study.pairs.items()
        for model in experiment.models.values()
        for stage in model.stages
    ]
    analysed = [(analysis.pair, analysis.data, "middle") for analysis in study.analyses.values()]
    for pair, data, split in analysed + used:
        if split == "middle" and (pair, data, split) in used:
            return pair, data, (pair, data, "aligned") in used
    return None
