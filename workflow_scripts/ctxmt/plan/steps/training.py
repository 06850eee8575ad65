"""From token ids to model folders."""

from pathlib import Path

from ctxmt.plan.command import Command
from ctxmt.plan.resources import Allocation
from ctxmt.plan.step import Step, at, of_data
from ctxmt.plan.workflow import Plan
from ctxmt.settings.data import Part


@Step([at.pretrained("{pair}")], version=1, env="torch", memory=4000, minutes=60, folder=True, online=True)
def convert_pretrained(plan: Plan, output: Path, pair: str) -> Command:
    checkpoint = plan.hub_or_local(plan.pairs[pair].pretrained or "")
    return Command(t"ctxmt pretrained {checkpoint} --pair {pair} -o {output}")


@Step(of_data("{split}.{focus}.ids"), version=4, env="torch", memory=8000, minutes=120, folder=True)
def focus(plan: Plan, output: Path, pair: str, data: str, part: Part, split: str, focus: str) -> Command:
    """A dev set keeps its own context."""
    settings = plan.pairs[pair].focus[focus].model_copy(update={"shuffle": False} if part == "dev" else {})
    return Command(
        t"ctxmt focus {output.with_name(f'{split}.ids')} --whole {output.with_name('whole.ids')}"
        t" --model {plan.baseline(pair)} --pronouns {plan.pronouns(pair)} --settings {settings} -o {output}",
        allocation=Allocation.for_model(plan.study.machine),
    )


@Step(of_data("{split}.{focus}.signal.json"), version=1, env="torch", memory=4000, minutes=30)
def measure_signal(plan: Plan, output: Path, pair: str, split: str, focus: str, **_: str) -> Command:
    return Command(
        t"ctxmt signal {output.with_name(f'{split}.{focus}.ids')} --model {plan.baseline(pair)}"
        t" --pronouns {plan.pronouns(pair)} -o {output}",
        allocation=Allocation.for_model(plan.study.machine),
    )


@Step(
    [at.run("{pair}", "{run}")],
    version=1,
    env="torch",
    memory=16000,
    minutes=1440,
    folder=True,
    precious=True,
)
def train(plan: Plan, output: Path, pair: str, run: str) -> Command:
    """Every stage of every model. A job that was stopped resumes from the state beside its output."""
    own = plan.runs[pair, run]
    stage, experiment = own.stage, plan.pairs[pair]
    # Pronouns are the same however sentences are split, so all such stages can share one dev set.
    unsplit = stage.focus and experiment.focus[stage.focus].selector == "pronouns"
    train_ids = plan.layout.data(pair, stage.data, "train", own.ids)
    dev_ids = plan.layout.data(pair, stage.data, "dev", f"whole.{stage.focus}.ids" if unsplit else own.ids)
    start = "--parent" if own.parent or experiment.pretrained else "--text"
    return Command(
        t"ctxmt train --train {train_ids} --dev {dev_ids} {start} {plan.weights(pair, own.parent)}"
        t" --settings {own.training} --resume-key {train.version} -o {output}",
        allocation=Allocation.for_training(plan.study.machine, own.training.recipe.accumulate),
        after=plan.awaited(pair),
    )


@Step([at.model("{pair}", "{model}", "{seed}")], version=2, folder=True, local=True, precious=True)
def store_model(plan: Plan, output: Path, pair: str, model: str, seed: str) -> Command:
    return Command(
        t"ctxmt store {plan.trained(pair, model, seed)} --sweep {plan.sweep(pair)}"
        t" --settings {plan.searching(pair, model)} -o {output}"
    )
