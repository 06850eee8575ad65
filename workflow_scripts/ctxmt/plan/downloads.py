"""What a study has to fetch before its jobs can run without a network."""

from collections.abc import Iterator
from pathlib import Path

from ctxmt.plan.workflow import Plan
from ctxmt.settings.corpora import Source


def _sources(plan: Plan) -> Iterator[Source]:
    for experiment in plan.pairs.values():
        sets = [*experiment.tests.values(), experiment.dev_suite or ()]
        for data in experiment.data.values():
            sets += [data.train, data.dev]
            yield from data.annotations.values()
        yield from (plan.study.corpora[portion.corpus] for portions in sets for portion in portions)
        yield from (plan.study.suites[suite] for suite in experiment.contrastive)


def downloaded_files(plan: Plan) -> list[Path]:
    return sorted({file for source in _sources(plan) if source.downloads for file in plan.files(source)})


def annotated_pairs(plan: Plan) -> list[str]:
    """Those that need stanza, for an analysis or a synt-split of data that comes without annotations."""
    needed = {(analysis.pair, analysis.data, "train") for analysis in plan.study.analyses.values()}
    for (pair, _), run in plan.runs.items():
        if run.stage.split == "synt":
            needed |= {(pair, run.stage.data, part) for part in ("train", "dev")}
    return sorted(
        {pair for pair, data, part in needed if part not in plan.pairs[pair].data[data].annotations}
    )
