"""The rows of metrics.tsv and dev.tsv."""

from collections.abc import Iterator

from ctxmt.files import read_json
from ctxmt.records import Metric, read_metrics
from ctxmt.report import needs
from ctxmt.report.history import own_stages
from ctxmt.report.results import Results


def test_metrics(results: Results) -> Iterator[Metric]:
    for path in needs.test_metrics(results):
        yield from read_metrics(path)


def dev_metrics(results: Results) -> Iterator[Metric]:
    for run in results.runs():
        for stage in own_stages(results, *run)[-1:]:
            yield Metric(*run, "dev", "true", "loss", "all", stage["dev_loss"])
    for pair, models in results.models.items():
        run = pair, models[0], results.study.seeds[0]
        if results.study.pairs[pair].length_penalties:
            for penalty, bleu in read_json(results.layout.sweep(pair))["bleu"].items():
                yield Metric(*run, "dev", "true", "bleu", f"length_penalty={penalty}", bleu)
    for path in needs.dev_scores(results):
        yield from read_metrics(path)
