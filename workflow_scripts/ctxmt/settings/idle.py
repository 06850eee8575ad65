"""Settings that have no effect in a resolved study, each with the reason."""

from collections.abc import Collection, Iterable, Iterator

from ctxmt.settings.architectures import foreign_options
from ctxmt.settings.experiment import Experiment, ModelPlan
from ctxmt.settings.study import Study
from ctxmt.settings.training import Recipe

Place = tuple[str | int, ...]  # the keys and list indices that lead to a value
Idle = Iterator[tuple[Place, str]]


def _when(condition: object, place: Place, keys: str, reason: str) -> Idle:
    """If the condition holds, these keys under `place` have no effect. Spaces part the keys."""
    return (((*place, key), reason) for key in keys.split() if condition)


def _in_model(place: Place, model: ModelPlan, experiment: Experiment) -> Idle:
    architecture, blind = model.architecture, not model.own_reads.sentences
    yield from _when(model.kind, place, "parent architecture backbone frozen stages", "it is made elsewhere")
    yield from _when(model.parent or experiment.pretrained, place, "backbone", "it keeps its parent's")
    yield from _when(model.outputs, place, "contexts", "its files say which contexts there are")
    yield from _when(blind, (*place, "architecture"), "self_at_start", "it reads no context")
    yield from _when(not model.two_pass, place, "context_weight", "it has no `two_pass`")
    for option in foreign_options(architecture.kind):
        yield (*place, "architecture", option), f"it is no option of the kind '{architecture.kind}'"
    for number, stage in enumerate(model.stages):
        unread = blind and stage.context != "true"
        yield from _when(unread, (*place, "stages", number), "context", "the model reads no context")


def _in_recipe(name: str, recipe: Recipe, experiment: Experiment) -> Idle:
    place, exponential = ("recipes", name), recipe.schedule == "exponential"
    uses = [(model, stage) for model in experiment.models.values() for stage in model.stages]
    uses = [(model, stage) for model, stage in uses if stage.recipe == name]
    yield from _when(not exponential, place, "decay", "it belongs to the schedule 'exponential'")
    yield from _when(exponential and recipe.warmup, place, "warmup", "the schedule 'exponential' has none")
    yield from _when(recipe.batch_sentences, place, "batch_tokens", "`batch_sentences` takes its place")
    if not uses:
        return
    yield from _when(all(stage.rate for _, stage in uses), place, "rate", "each stage has its own `rate`")
    unscaled = recipe.scale_by_true_context and all(stage.context == "true" for _, stage in uses)
    yield from _when(unscaled, place, "scale_by_true_context", "no stage of this recipe has `context: mix`")
    read = {key for model, _ in uses for key in model.architecture.recipe_keys}
    for key in Recipe.FOR_SOME_ARCHITECTURES:
        unread = key not in read and getattr(recipe, key) != Recipe.model_fields[key].default
        yield from _when(unread, place, key, "no architecture that is trained with this recipe takes it")


def idle_in_pair(experiment: Experiment) -> Idle:
    models = experiment.models.values()
    if experiment.pretrained:
        keys = "subwords subwords_from backbone"
        yield from _when(True, (), keys, "the pretrained model brings its own")
    else:
        keys = "tokeniser subwords subwords_from backbone"
        yield from _when(not experiment.trained_on, (), keys, "nothing is trained")
        own = all(model.backbone or model.parent or model.kind for model in models)
        yield from _when(own, (), "backbone", "each model has its own")
    suites = experiment.contrastive or experiment.dev_suite
    yield from _when(experiment.generative and not suites, (), "generative", "there is no suite")
    yield from _when(experiment.scoring != "mean" and not suites, (), "scoring", "there is no suite")
    yield from _when(not experiment.generative, (), "generative_sample", "`generative` is off")
    swept = experiment.length_penalties
    yield from _when(swept, ("search",), "length_penalty", "`length_penalties` takes its place")
    given = all(model.kind == "outputs" for model in models)
    yield from _when(
        given, (), "scoring search translate_all_contexts", "every system's files are made elsewhere"
    )
    for name, model in experiment.models.items():
        yield from _in_model(("models", name), model, experiment)
    for name, recipe in experiment.recipes.items():
        yield from _in_recipe(name, recipe, experiment)
    for name, focus in experiment.focus.items():
        keys = "share sample" if focus.selector == "pronouns" else "impersonal within"
        yield from _when(True, ("focus", name), keys, f"it is no option of the selector '{focus.selector}'")
    for name, data in experiment.data.items():
        yield from _when(not data.train, ("data", name), "cleaning unseen", "this set has no `train`")


def _unused(key: str, names: Iterable[str], used: Collection[str | None]) -> Idle:
    known = ", ".join(sorted(filter(None, set(used)))) or "none"
    return (((key, name), f"nothing uses '{name}' (in use: {known})") for name in names if name not in used)


def unused_in_pair(study: Study, pair: str) -> Idle:
    """Definitions that nothing refers to, and the settings of steps that are not run."""
    experiment = study.pairs[pair]
    stages = [stage for model in experiment.models.values() for stage in model.stages]
    analysed = [analysis.data for analysis in study.analyses.values() if analysis.pair == pair]
    # The dev set of any entry is kept out of `unseen` training data.
    unseen = any(data.unseen for data in experiment.data.values())
    held_out = [name for name, data in experiment.data.items() if data.dev and unseen]
    yield from _unused("recipes", experiment.recipes, [stage.recipe for stage in stages])
    yield from _unused("focus", experiment.focus, [stage.focus for stage in stages])
    if experiment.data:
        used = [*experiment.trained_on, *analysed, *held_out, experiment.subword_data]
        yield from _unused("data", experiment.data, used)
    splits = {stage.split for stage in stages} - {"whole"}
    yield from _when(not (splits or analysed), (), "min_split_length", "no sentence is split")
    yield from _when(not ("synt" in splits or analysed), (), "annotation", "no stage has `split: synt`")
    yield from _when(not ("aligned" in splits or study.figures), (), "alignment", "nothing is aligned")


def unused_in_study(study: Study) -> Idle:
    experiments = study.pairs.values()
    suites = [name for experiment in experiments for name in experiment.contrastive]
    corpora = [name for experiment in experiments for _, name in experiment.sources]
    corpora += [name for suite in study.suites.values() for name in suite.running_text]
    corpora += [corpus.sources_of or "" for corpus in study.corpora.values()]
    yield from _unused("corpora", study.corpora, corpora)
    yield from _unused("suites", study.suites, [*suites, *(suite.of for suite in study.suites.values())])
    sources = [source for _, source in study.sources]
    yield from _unused("generators", study.generators, [source.generated for source in sources])
    yield from _unused("downloads", study.downloads, [name for one in sources for name in one.downloads])
    repeated = len(study.seeds) > 1 and not any(experiment.trained_on for experiment in experiments)
    yield from _when(repeated, (), "seeds", "nothing is trained")
