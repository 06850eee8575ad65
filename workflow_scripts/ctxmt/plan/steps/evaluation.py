"""Every system over the test sets and suites."""

from functools import partial
from pathlib import Path
from string.templatelib import Template

from ctxmt.plan.command import Command
from ctxmt.plan.resources import Allocation
from ctxmt.plan.step import Step, at, of_model
from ctxmt.plan.workflow import Plan
from ctxmt.settings.evaluation import ScoreStep, SystemStep
from ctxmt.systems.outputs import output_files

_Running = partial(Step, env="torch", memory=8000, minutes=120)


@Step([at.huggingface("{pair}", "{model}")], version=1, env="huggingface", minutes=120, online=True)
def download_huggingface(plan: Plan, output: Path, pair: str, model: str) -> Command:
    name = f"huggingface:{plan.pairs[pair].models[model].huggingface}"
    return Command(t"ctxmt evaluate fetch {name} -o {output}")


def _system(plan: Plan, pair: str, model: str, seed: str) -> tuple[object, list[Path], str | None]:
    """How the command names the system, the files that it consists of, and an environment of its own."""
    experiment = plan.pairs[pair]
    row = experiment.models[model]
    if row.huggingface:
        folder = plan.hub_or_local(row.huggingface)
        place = folder if isinstance(folder, Path) else plan.layout.huggingface(pair, model)
        return f"huggingface:{place}", [place], "huggingface"
    if row.kind == "outputs":
        pairs = () if plan.config.pairs else plan.pairs
        files = output_files(row, plan.file.parent, pair, experiment.tests, experiment.contrastive, pairs)
        return f"outputs:{plan.file.parent}", list(files.values()), "text"
    return plan.trained(pair, model, seed), [plan.trained(pair, model, seed)], None


def _first_pass(plan: Plan, output: Path, pair: str, model: str, seed: str) -> Template | None:
    """For a model with two passes: the same step's output for a row that makes only the first."""
    rows = plan.pairs[pair].models
    if rows[model].two_pass and not rows[model].kind:
        for name, row in rows.items():
            same = plan.trained(pair, name, seed) == plan.trained(pair, model, seed)
            if same and not (row.kind or row.reads.sentences):
                return t"--first-pass {plan.layout.evaluation(pair, name, seed, output.name)}"
    return None


def _evaluate(
    plan: Plan, action: str, options: Template, settings: SystemStep, pair: str, model: str, seed: str
) -> Command:
    system, files, env = _system(plan, pair, model, seed)
    if outside := plan.pairs[pair].models[model].outside:
        settings = settings.model_copy(update={"outside": outside, "pair": pair, "architecture": None})
    drawn = "random" in settings.contexts and plan.pairs[pair].data
    return Command(
        t"ctxmt evaluate {action} {system:incidental} {options} --settings {settings}"
        t" --pool {plan.last_data(pair, model, 'train') if drawn else None}",
        also=files,
        allocation=Allocation.for_model(plan.study.machine),
        env=env,
    )


@_Running(of_model("translations"), version=3, folder=True)
def translate(plan: Plan, output: Path, pair: str, model: str, seed: str) -> Command:
    experiment = plan.pairs[pair]
    row = experiment.models[model]
    every_context = experiment.translate_all_contexts or row.kind == "outputs"
    chosen = {
        "contexts": experiment.contexts(model) if every_context else ("true",),
        "sample": experiment.generative_sample,
    }
    sweep = None if row.kind else plan.sweep(pair)
    options = t"{plan.translated(pair, model)} --sweep {sweep} --resume-key {translate.version} -o {output}"
    options += t" {_first_pass(plan, output, pair, model, seed)}"
    settings = plan.searching(pair, model).model_copy(update=chosen)
    return _evaluate(plan, "translate", options, settings, pair, model, seed)


def _score(plan: Plan, output: Path, inputs: list[Path], pair: str, model: str, seed: str) -> Command:
    experiment, searching = plan.pairs[pair], plan.searching(pair, model)
    settings = ScoreStep(
        contexts=experiment.contexts(model),
        architecture=searching.architecture,
        two_pass=searching.two_pass,
        context_weight=searching.context_weight,
        scoring=experiment.scoring,
    )
    options = (
        t"{inputs} {_first_pass(plan, output, pair, model, seed)} --resume-key {score.version} -o {output}"
    )
    return _evaluate(plan, "score", options, settings, pair, model, seed)


@_Running(of_model("scores"), version=2, folder=True)
def score(plan: Plan, output: Path, **job: str) -> Command:
    """Contrastive scores for the suites, and the references' log-probabilities for CXMI."""
    return _score(plan, output, plan.scored(job["pair"]), **job)


@_Running(of_model("dev-scores"), version=score.version, folder=True)
def score_dev_suite(plan: Plan, output: Path, **job: str) -> Command:
    return _score(plan, output, [plan.layout.dev_suite(job["pair"])], **job)


@_Running([at.sweep("{pair}")], version=2)
def sweep_length_penalty(plan: Plan, output: Path, pair: str) -> Command:
    experiment = plan.pairs[pair]
    return Command(
        t"ctxmt evaluate sweep {plan.baseline(pair)} {plan.last_data(pair, experiment.baseline, 'dev')}"
        t" --penalties {experiment.length_penalties} --bleu {experiment.bleu}"
        t" --settings {plan.searching(pair, experiment.baseline)} -o {output}",
        allocation=Allocation.for_model(plan.study.machine),
    )


@Step(of_model("vectors.npz"), version=1, env="torch", memory=4000, minutes=30)
def embed_sentences(plan: Plan, output: Path, pair: str, model: str, seed: str) -> Command:
    corpus = plan.last_data(pair, model, "train")
    return Command(
        t"ctxmt evaluate vectors {plan.trained(pair, model, seed)} {corpus} --pool {corpus} -o {output}",
        allocation=Allocation.for_model(plan.study.machine)._replace(threads=1),
    )
