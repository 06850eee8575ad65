"""The tables that every study gets, whatever its models are called."""

from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from ctxmt.files import read_json
from ctxmt.report.naming import NOT_COMPUTED, marks, pair_title, suite_title
from ctxmt.report.results import Results
from ctxmt.report.systems import System, systems
from ctxmt.report.table import NOT_APPLICABLE, Block, Cell, Column, Table, number
from ctxmt.report.tables.parts import differs, name_cell, signature_notes

# A column's cell, from a system and the name of a test set or suite.
_Columns = dict[Column, Callable[[System, str | None], Cell]]


def _bleu(system: System, test: str | None) -> Cell:
    return number(system.bleu(test), marks="*" * differs(system.bootstrap(system.baseline, test), 0.05))


def _p(system: System, other: System, suite: str | None) -> Cell:
    if system == other or not other.exists:
        return NOT_APPLICABLE
    if not (verdict := system.mcnemar(other, suite)):
        return Cell(NOT_COMPUTED)
    return Cell("<0.001" if verdict.p < 0.001 else f"{verdict.p:.3f}")


def _control(system: System) -> System:
    return system.peer(f"{system.model}-no-context")


def _suite_columns(results: Results) -> _Columns:
    """Only those that the study has a use for."""
    experiments = [results.study.pairs[pair] for pair in results.models]
    if not any(experiment.contrastive for experiment in experiments):
        return {Column("Accuracy"): lambda one, suite: number(None)}
    columns: _Columns = {
        Column("Accuracy"): lambda one, suite: number(one.accuracy(suite)),
        Column("Shuffled"): lambda one, suite: number(one.under("shuffled").accuracy(suite)),
    }
    if any(experiment.generative for experiment in experiments):
        columns[Column("Generative")] = lambda one, suite: number(one.measure("generative_accuracy", suite))
    columns[Column("baseline", "p against")] = lambda one, suite: _p(one, one.baseline, suite)
    columns[Column("shuffled", "p against")] = lambda one, suite: _p(one, one.under("shuffled"), suite)
    if any(_control(one).exists for pair in results.models for one in systems(results, pair)):
        columns[Column("no context", "p against")] = lambda one, suite: _p(one, _control(one), suite)
    return columns


def summary(results: Results) -> Table:
    on_tests: _Columns = {
        Column("BLEU"): _bleu,
        Column("d-BLEU"): lambda one, test: number(one.measure("d_bleu", test)),
        Column("chrF"): lambda one, test: number(one.measure("chrf", test)),
    }
    on_suites = _suite_columns(results)

    def block(pair: str, test: str | None, suite: str | None) -> Block:
        rows = [
            [name_cell(results, one.model, pair)]
            + [cell(one, test) for cell in on_tests.values()]
            + [cell(one, suite) for cell in on_suites.values()]
            for one in systems(results, pair)
        ]
        return Block(
            rows,
            ", ".join(filter(None, [pair_title(pair), test, suite and suite_title(results.study, suite)])),
        )

    blocks = [
        block(pair, test, suite)
        for pair in results.models
        for test, suite in zip_longest(
            results.study.pairs[pair].tests or [None], results.study.pairs[pair].contrastive
        )
    ]
    notes = ["The first model is the baseline. *: BLEU differs from its BLEU (p < 0.05, paired bootstrap)."]
    if len(on_suites) > 1:
        notes.append(
            "Shuffled: accuracy with the context of other examples. p: McNemar's test on accuracy, two-sided."
        )
    if Column("Generative") in on_suites:
        sizes = {results.study.pairs[pair].generative_sample for pair in results.models}
        notes.append(
            "Generative: the share of the model's own translations that hold the right pronoun"
            + "".join(f", on a sample of {size:,} examples" for size in sorted(filter(None, sizes)))
            + "."
        )
    return Table(
        "Every model of the study: translation quality on the test set, and accuracy (%) on the "
        "contrastive suite.",
        [Column("Model"), *on_tests, *on_suites],
        blocks,
        notes + signature_notes(results, bleu="BLEU", d_bleu="d-BLEU", chrf="chrF"),
    )


def cxmi(results: Results) -> Table:
    contexts = {"none": "no context", "shuffled": "shuffled context"}

    def row(system: System, test: str) -> list[Cell]:
        gains = [number(system.under(context).measure("cxmi", test), "+z.4f") for context in contexts]
        return [name_cell(results, system.model, system.pair), *gains]

    return Table(
        "CXMI: what the true context adds to the log-probability of a reference token, in nats.",
        [Column("Model"), *(Column(title, "Gain over") for title in contexts.values())],
        [
            Block([row(system, test) for system in systems(results, pair)], f"{pair_title(pair)}, {test}")
            for pair in results.models
            for test in results.study.pairs[pair].tests
        ],
        [
            "A model that uses its context gains over both. A gain over no context alone shows only that the "
            "model is used to having some."
        ],
    )


def data(results: Results) -> Table:
    def row(pair: str, name: str) -> list[Cell]:
        raw, kept = (
            read_json(results.layout.data(pair, name, "train", f"{step}.json")) for step in ("raw", "whole")
        )
        read = sum(corpus["sentences"] for corpus in raw.values())
        counts = read, read - kept["sentences"], kept["sentences"], kept["documents"]
        return [Cell(name), *(number(count, ",.0f") for count in counts)]

    return Table(
        "The training pairs that were read, and what is left after cleaning and removing held-out sentences.",
        [Column(title) for title in ("Training data", "Read", "Dropped", "Kept", "Documents")],
        [
            Block([row(pair, name) for name in results.study.pairs[pair].trained_on], pair_title(pair))
            for pair in results.models
        ],
    )


def overlap(results: Results) -> Table:
    def row(pair: str, data: str, test: str, seen: int) -> list[Cell]:
        size = sum(
            corpus["sentences"] for corpus in read_json(results.layout.test(pair, test, "json")).values()
        )
        return [Cell(data), Cell(test), number(size, ".0f"), number(seen, ".0f", aside=f"{seen / size:.1%}")]

    def block(pair: str) -> Block:
        counts = read_json(results.layout.overlap(pair))
        return Block(
            [row(pair, data, *seen) for data, tests in counts.items() for seen in tests.items()],
            pair_title(pair),
        )

    return Table(
        "Test sentences whose source also occurs in training, but for case, spacing and punctuation.",
        [Column(title) for title in ("Training data", "Test set", "Sentences", "Seen in training")],
        [block(pair) for pair in results.models],
        ["What a pretrained model saw before is not counted."]
        * any(one.pretrained for one in results.study.pairs.values()),
        labels=2,
    )


def rate_search(results: Results) -> Table:
    def block(pair: str, model: str) -> Block:
        trials = {
            rate: trial
            for (own, rate), trial in results.study.pairs[pair].rate_trials().items()
            if own == model
        }
        losses = {
            rate: number(System(results, pair, trial).dev_loss(), ".4f") for rate, trial in trials.items()
        }
        lowest = min((loss.estimate.mean for loss in losses.values() if loss.estimate), default=None)
        rows = [
            [
                Cell(model, marks=marks(results, trials[rate], pair)),
                Cell(f"{rate:g}"),
                replace(loss, bold=loss.estimate is not None and loss.estimate.mean == lowest),
            ]
            for rate, loss in losses.items()
        ]
        return Block(rows, pair_title(pair))

    return Table(
        "Dev loss, in bits a token, by the learning rate of a model's last stage. The lowest is in bold.",
        [Column("Model"), Column("Rate"), Column("Dev loss")],
        [block(pair, model) for pair in results.models for model in results.study.pairs[pair].rate_search],
    )
