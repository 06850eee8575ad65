"""The files that outputs are made from, kind by kind."""

from collections.abc import Callable
from pathlib import Path

from ctxmt.report import lineups
from ctxmt.report.results import Results, Sentences

Need = Callable[[Results], list[Path]]


def _evaluated(results: Results, *files: str) -> list[Path]:
    return [results.layout.evaluation(*run, file) for run in results.runs() for file in files]


def translations(results: Results) -> list[Path]:
    """With the text and the references, which the bootstrap resamples."""
    tests = [
        results.layout.test(pair, test) for pair in results.models for test in results.study.pairs[pair].tests
    ]
    return tests + _evaluated(results, "translations", "translations.tsv", "translations.json")


def scores(results: Results) -> list[Path]:
    return _evaluated(results, "scores.tsv", "scores.json")


def comet(results: Results) -> list[Path]:
    return [results.layout.evaluation(*run, "comet.tsv") for run in results.runs() if results.study.comet]


def test_metrics(results: Results) -> list[Path]:
    return _evaluated(results, "translations.tsv", "scores.tsv") + comet(results)


def dev_scores(results: Results) -> list[Path]:
    runs = [run for run in results.runs() if results.study.pairs[run[0]].dev_suite is not None]
    return [results.layout.evaluation(*run, "dev-scores.tsv") for run in runs]


def models(results: Results) -> list[Path]:
    return [results.layout.model(*run) for run in results.runs()]


def sweeps(results: Results) -> list[Path]:
    return [
        results.layout.sweep(pair) for pair in results.models if results.study.pairs[pair].length_penalties
    ]


def vectors(results: Results) -> list[Path]:
    """Of the first pair and the first seed."""
    return [
        results.layout.evaluation(pair, model, results.study.seeds[0], "vectors.npz")
        for pair in list(results.models)[:1]
        for model in results.models[pair]
    ]


def analyses(*kinds: Sentences) -> Need:
    return lambda results: [path for kind in kinds if (path := results.analysis(kind))]


def context_sizes(results: Results) -> list[Path]:
    return [
        results.layout.data(pair, name, "train", "whole.json")
        for pair, experiment in results.study.pairs.items()
        for name, data in experiment.data.items()
        if name in ("low", "high") and data.train
    ]


def training_sizes(results: Results) -> list[Path]:
    return [
        results.layout.data(pair, name, "train", file)
        for pair in results.models
        for name in results.study.pairs[pair].trained_on
        for file in ("raw.json", "whole.json")
    ]


def test_sizes(results: Results) -> list[Path]:
    pairs = results.study.pairs
    return [results.layout.test(pair, test, "json") for pair in results.models for test in pairs[pair].tests]


def multienc_sizes(results: Results) -> list[Path]:
    used = lineups.multienc_data(results.study).items()
    return [
        results.layout.data(pair, data, part, "raw.json") for pair, data in used for part in ("train", "dev")
    ]


def overlaps(results: Results) -> list[Path]:
    return [results.layout.overlap(pair) for pair in results.models]


def split_examples(results: Results) -> list[Path]:
    """The whole sentences, their halves and, if the study has them anyway, the word alignments."""
    if not (chosen := lineups.example_data(results.study)):
        return []
    pair, data, aligned = chosen
    files = ["whole.tsv", "middle.tsv", *(["links.txt"] if aligned else [])]
    return [results.layout.data(pair, data, "train", file) for file in files]
