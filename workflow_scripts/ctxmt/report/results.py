"""A results folder as one output sees it: its models, and where their files lie."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, Self

from ctxmt.errors import UserError
from ctxmt.layout import Layout
from ctxmt.report import lineups
from ctxmt.settings.study import Study

Sentences = Literal["long", "short"]


class Results:
    def __init__(self, study: Study, layout: Layout, lineup: lineups.Lineup = lineups.everyone) -> None:
        self.study, self.layout = study, layout
        self.models = {pair: names for pair, one in study.pairs.items() if (names := lineup(one))}
        """By pair, for the pairs that have any."""

    @classmethod
    def open(cls, folder: Path, lineup: lineups.Lineup = lineups.everyone) -> Self:
        layout = Layout(folder)
        if not layout.study.is_file():
            raise UserError(f"{folder} is not a results folder: it has no {layout.study.name}")
        return cls(Study.parse(layout.study.read_text(encoding="utf-8"), str(layout.study)), layout, lineup)

    @property
    def baselines(self) -> list[str]:
        return list(dict.fromkeys(models[0] for models in self.models.values()))

    def among(self, names: Sequence[str]) -> list[str]:
        """Those that some pair shows below its baseline."""
        return [name for name in names if any(name in models[1:] for models in self.models.values())]

    def runs(self) -> Iterator[tuple[str, str, int]]:
        for pair, models in self.models.items():
            yield from ((pair, model, seed) for model in models for seed in self.study.seeds)

    def first_test(self, pair: str) -> str | None:
        return next(iter(self.study.pairs[pair].tests), None)

    def first_suite(self, pair: str) -> str | None:
        return next(iter(self.study.pairs[pair].contrastive), None)

    def analysis(self, sentences: Sentences) -> Path | None:
        chosen = self.study.analyses.get(sentences)
        return self.layout.data(chosen.pair, chosen.data, "train", "analysis.json") if chosen else None
