"""The tables of Appicharla et al. (2023), with the sentence-level baseline that the paper lacks."""

from collections.abc import Iterable

from ctxmt.files import read_json
from ctxmt.report import lineups
from ctxmt.report.naming import corpus_title, pair_title, suite_title
from ctxmt.report.results import Results
from ctxmt.report.systems import System, systems
from ctxmt.report.table import Block, Cell, Column, Key, Table, number
from ctxmt.report.tables.parts import DISTANCES, best_in_bold, differs, model_cell, signature_notes

_METRICS = {"bleu": "s-BLEU", "d_bleu": "d-BLEU", "comet": "COMET"}
_CONTEXTS = {"true": "Prev@2", "random": "Random@2"}
_PRONOUNS = "pronoun=es", "pronoun=er", "pronoun=sie"
_STARS = (
    "*: s-BLEU differs from the baseline's; †: it differs from the same model's with the previous sentences "
    "(p < 0.05, paired bootstrap). The baseline reads no context, so it scores the same under each."
)


def _size_row(pair: str, part: str, name: str, sizes: Iterable[dict[str, int]]) -> list[Cell]:
    sizes = list(sizes)
    totals = {unit: sum(size[unit] for size in sizes) for unit in ("sentences", "documents")}
    counts = [
        number(total, ".0f", Key(pair, f"{part}: {name}", unit.title())) for unit, total in totals.items()
    ]
    return [Cell(part), Cell(name), *counts]


def sizes(results: Results) -> Table:
    study, layout, blocks = results.study, results.layout, []
    for pair, data in lineups.multienc_data(study).items():
        train, dev = (read_json(layout.data(pair, data, part, "raw.json")) for part in ("train", "dev"))
        tests = {test: read_json(layout.test(pair, test, "json")) for test in study.pairs[pair].tests}
        rows = [
            *(
                _size_row(pair, "Train", corpus_title(study, corpus), [size])
                for corpus, size in train.items()
            ),
            _size_row(pair, "Train", "Total", train.values()),
            *(
                _size_row(pair, "Validation", corpus_title(study, corpus), [size])
                for corpus, size in dev.items()
            ),
            *(_size_row(pair, "Test", test, corpora.values()) for test, corpora in tests.items()),
        ]
        blocks.append(Block(rows, pair_title(pair)))
    return Table(
        "Sizes of the corpora before cleaning. The training corpora are joined; each test set is scored "
        "by itself.",
        [Column(title) for title in ("Data", "Corpus", "Sentences", "Documents")],
        blocks,
        labels=2,
    )


def _tests(results: Results) -> list[str]:
    return list(dict.fromkeys(test for pair in results.models for test in results.study.pairs[pair].tests))


def _score(system: System, metric: str, test: str, quantity: str) -> Cell:
    key = Key(system.pair, system.model, quantity)
    if metric != "bleu":
        return number(system.measure(metric, test), ".1f", key)
    star, dagger = (
        differs(system.bootstrap(other, test), 0.05) for other in (system.baseline, system.under("true"))
    )
    return number(system.bleu(test), ".1f", key, "*" * star + "†" * dagger)


def quality(results: Results) -> Table:
    columns = {
        (metric, test): Column(test, title) for metric, title in _METRICS.items() for test in _tests(results)
    }

    def row(system: System, context: str) -> list[Cell]:
        scores = [
            _score(system.under(context), metric, test, f"{column.full_title}, {_CONTEXTS[context]}")
            for (metric, test), column in columns.items()
        ]
        return [model_cell(results, system.model, system.pair), *scores]

    comet = [f"COMET: {results.study.comet}"] if results.study.comet else []
    return Table(
        "s-BLEU, d-BLEU and COMET with the previous two sentences (Prev@2) and with two random ones "
        "(Random@2) as the test context. The best of each block is in bold.",
        [Column("Model"), *columns.values()],
        [
            Block(
                best_in_bold([row(one, context) for one in systems(results, pair)]),
                f"{pair_title(pair)}, {title}",
            )
            for pair in results.models
            for context, title in _CONTEXTS.items()
        ],
        [_STARS, *signature_notes(results, bleu="s-BLEU", d_bleu="d-BLEU"), *comet],
    )


def pronouns(results: Results) -> Table:
    suites = {pair: results.first_suite(pair) for pair in results.models}
    found = {
        subset
        for pair, suite in suites.items()
        for subset in systems(results, pair)[0].measured("examples", suite)
    }
    words = [
        subset for subset in (*_PRONOUNS, *sorted(found)) if subset in found and subset.startswith("pronoun=")
    ]
    columns = {
        "all": Column("Total"),
        **{subset: Column(subset.removeprefix("pronoun="), "Pronoun") for subset in words},
        **{subset: Column(subset, "Antecedent") for subset in ("intrasegmental", "external")},
        **{subset: Column(subset.removeprefix("d").removeprefix("="), "Distance") for subset in DISTANCES},
    }

    def cell(system: System, subset: str) -> Cell:
        suite = suites[system.pair]
        percent = system.accuracy(suite, subset)
        star = subset == "all" and differs(system.mcnemar(system.baseline, suite), 0.05)
        key = Key(system.pair, system.model, columns[subset].full_title)
        return number(percent and percent.scaled(0.01), ".3f", key, "*" * star)

    def block(pair: str) -> Block:
        rows = [
            [model_cell(results, system.model, pair), *(cell(system, subset) for subset in columns)]
            for system in systems(results, pair)
        ]
        return Block(best_in_bold(rows), f"{pair_title(pair)} {suite_title(results.study, suites[pair])}")

    return Table(
        "Contrastive accuracy, as a fraction, by the reference's pronoun and by the antecedent's place and "
        "distance in sentences. The best is in bold.",
        [Column("Model"), *columns.values()],
        [block(pair) for pair in results.models],
        ["*: the total differs from the baseline's (p < 0.05, McNemar's test)."],
    )


def own_context(results: Results) -> Table:
    def row(system: System) -> list[Cell]:
        scores = [_score(system.under("self"), "bleu", test, f"s-BLEU {test}") for test in _tests(results)]
        return [model_cell(results, system.model, system.pair), *scores]

    return Table(
        "s-BLEU with the source sentence itself as its context. The best is in bold.",
        [Column("Model"), *map(Column, _tests(results))],
        [
            Block(best_in_bold([row(one) for one in systems(results, pair)]), pair_title(pair))
            for pair in results.models
        ],
        [_STARS, *signature_notes(results, bleu="s-BLEU")],
    )
