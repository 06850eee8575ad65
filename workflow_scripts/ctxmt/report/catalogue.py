"""Every table and figure: what draws it, which models it shows and which files it needs.

The rules import this module, so it names the drawing code and does not import it.
"""

from pathlib import Path
from typing import NamedTuple

from ctxmt.errors import UserError
from ctxmt.files import WORKFLOW
from ctxmt.layout import Layout
from ctxmt.report import lineups, needs
from ctxmt.report.results import Results
from ctxmt.settings.study import Study

PUBLISHED = WORKFLOW / "config" / "published"
TABLE_FORMATS = ".md", ".tex", ".csv", ".html"
FIGURE_FORMATS = ".pdf", ".png"
PROVENANCE = ".json"
TWIN = "-published"
PAGE = "report.html"
RULE_GRAPH = "rule-graph.json"
RATE_SEARCH = "study/rate-search"


class Output(NamedTuple):
    drawer: str
    """A module of this package and its function."""
    lineup: lineups.Lineup
    sources: tuple[needs.Need, ...] = ()

    @property
    def module(self) -> str:
        return f"report.{self.drawer.partition(':')[0]}"

    def inputs(self, study: Study, layout: Layout) -> list[Path]:
        results = Results(study, layout, self.lineup)
        return [layout.study, *(path for need in self.sources for path in need(results))]


_TESTED = needs.translations, needs.scores

METRICS = {
    "metrics": Output("collecting:test_metrics", lineups.everyone, (needs.test_metrics,)),
    "dev": Output("collecting:dev_metrics", lineups.everyone, (needs.models, needs.sweeps, needs.dev_scores)),
}
TABLES = {
    "study/summary": Output("tables.study:summary", lineups.everyone, _TESTED),
    "study/cxmi": Output("tables.study:cxmi", lineups.context_models, (needs.scores,)),
    "study/data": Output("tables.study:data", lineups.everyone, (needs.training_sizes,)),
    "study/overlap": Output("tables.study:overlap", lineups.everyone, (needs.overlaps, needs.test_sizes)),
    RATE_SEARCH: Output("tables.study:rate_search", lineups.rate_trials, (needs.models,)),
    "lupo2022/table1": Output("tables.lupo_data:sizes", lineups.nobody, (needs.context_sizes,)),
    "lupo2022/table2": Output("tables.lupo:main_results", lineups.lupo, (*_TESTED, needs.models)),
    "lupo2022/table3": Output("tables.lupo:splitting_methods", lineups.splitting_methods, (needs.scores,)),
    "lupo2022/table4": Output("tables.lupo:rivals", lineups.rivals, _TESTED),
    "lupo2022/table5": Output("tables.lupo_data:long_sentences", lineups.nobody, (needs.analyses("long"),)),
    "lupo2022/table6": Output("tables.lupo_data:short_sentences", lineups.nobody, (needs.analyses("short"),)),
    "lupo2022/table7": Output("tables.lupo:by_distance", lineups.low_resource, (needs.scores,)),
    "lupo2022/table8": Output("tables.lupo_data:recap", lineups.nobody),
    "lupo2022/table9": Output("tables.lupo:dev_loss", lineups.lupo, (needs.models,)),
    "lupo2022/table10": Output("tables.lupo:length_penalties", lineups.baseline, (needs.sweeps,)),
    "lupo2022/table11": Output("tables.lupo:shuffled_context", lineups.shuffled, _TESTED),
    "appicharla2023/table1": Output(
        "tables.appicharla:sizes", lineups.appicharla, (needs.multienc_sizes, needs.test_sizes)
    ),
    "appicharla2023/table2": Output(
        "tables.appicharla:quality", lineups.appicharla, (needs.translations, needs.comet)
    ),
    "appicharla2023/table3": Output("tables.appicharla:pronouns", lineups.appicharla, (needs.scores,)),
    "appicharla2023/table4": Output(
        "tables.appicharla:own_context", lineups.appicharla, (needs.translations,)
    ),
}
FIGURES = {
    "study/accuracy": Output("figures.accuracy:accuracy", lineups.everyone, (needs.scores,)),
    "lupo2022/figure1": Output("figures.examples:split_examples", lineups.nobody, (needs.split_examples,)),
    "lupo2022/figure3": Output("figures.density:one_corpus", lineups.nobody, (needs.analyses("long"),)),
    "lupo2022/figure4": Output(
        "figures.density:two_corpora", lineups.nobody, (needs.analyses("long", "short"),)
    ),
    "appicharla2023/figure2": Output("figures.vectors:projections", lineups.multienc, (needs.vectors,)),
}


def published(table: str) -> list[Path]:
    """The paper's own numbers, if the table has any."""
    return list(PUBLISHED.glob(f"{table}.tsv"))


def tables(study: Study) -> list[str]:
    asked = [f"{paper}/table{number}" for paper, numbers in study.tables.items() for number in numbers]
    return ["study/summary", *_known(asked, TABLES), "study/cxmi", "study/data", "study/overlap"]


def figures(study: Study) -> list[str]:
    asked = [f"{paper}/figure{number}" for paper, numbers in study.figures.items() for number in numbers]
    has_suite = any(experiment.contrastive for experiment in study.pairs.values())
    return (["study/accuracy"] if has_suite else []) + _known(asked, FIGURES)


def _known(names: list[str], outputs: dict[str, Output]) -> list[str]:
    for name in names:
        if name not in outputs:
            paper = name.partition("/")[0]
            known = [one.partition("/")[2] for one in outputs if one.startswith(paper)]
            raise UserError(f"there is no {name} (known: {', '.join(known)})")
    return names


def with_twins(names: list[str]) -> list[str]:
    return names + [name + TWIN for name in names if published(name)]


def table_file(layout: Layout, name: str, suffix: str) -> Path:
    return layout.root / "tables" / f"{name}{suffix}"


def figure_file(layout: Layout, name: str, suffix: str) -> Path:
    return layout.root / "figures" / f"{name}{suffix}"


def table_files(layout: Layout, *names: str) -> list[Path]:
    return [table_file(layout, name, suffix) for name in names for suffix in (*TABLE_FORMATS, PROVENANCE)]


def figure_files(layout: Layout, *names: str) -> list[Path]:
    return [figure_file(layout, name, suffix) for name in names for suffix in (*FIGURE_FORMATS, PROVENANCE)]
