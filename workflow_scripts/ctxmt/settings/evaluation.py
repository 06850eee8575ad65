"""How models are run and judged."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from ctxmt.settings.base import LanguagePair, Settings
from ctxmt.settings.model import Architecture
from ctxmt.settings.systems import Context, Outside, TwoPasses

Contexts = tuple[Context, ...]
Scoring = Literal["mean", "total"]


def other_rule(scoring: Scoring) -> Scoring:
    return "mean" if scoring == "total" else "total"


class Search(Settings):
    beam: PositiveInt = 4
    length_penalty: NonNegativeFloat = 1.0
    """Hypotheses are ranked by their log-probability over their length to this power."""
    max_ratio: PositiveFloat = 3.0
    """A translation ends at this many times the source's subwords, plus 10."""
    fast: bool = False
    """Int8 and fewer hypotheses on a CPU, and a second pass only for sentences with a pronoun."""


class Bleu(Settings):
    lowercase: bool = False
    tokenised: bool = False
    """The references are tokenised already, on purpose."""
    last_only: bool = False
    """Sentence-level scores count only the last sentence of each document."""


class SystemStep(TwoPasses):
    """Which system a step runs, and with which contexts."""

    contexts: Contexts = ("true",)
    architecture: Architecture | None = None
    """In place of the model's own, for one that adds no weights."""
    outside: Outside | None = None
    pair: LanguagePair | None = None
    """For an outside system. A model folder knows its own."""


class ScoreStep(SystemStep):
    scoring: Scoring = "mean"


class TranslateStep(SystemStep):
    search: Search = Search()
    sample: PositiveInt | None = None
    """Translate only this many examples of a suite."""
