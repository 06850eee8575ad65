"""Choosing the examples and tokens that need context."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from ctxmt.settings.base import Settings


class Pronouns(Settings):
    """One language's entry in config/pronouns.yaml."""

    classes: dict[str, tuple[str, ...]]
    rivals: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    skip: str | None = None


class Focus(Settings):
    """Selected tokens have loss weight 1. Only sentences that hold one are trained on."""

    selector: Literal["pronouns", "surprise"] = "pronouns"
    """`surprise` needs no word list: it takes the tokens that the baseline finds much likelier when the
    segment before is joined on. On split data, those are the tokens that splitting hurts most."""
    other_weight: NonNegativeFloat = 0.1
    cut_after: NonNegativeInt | None = 2
    """End the target this many tokens after the last selected one, which saves time."""
    impersonal: bool = False
    """`pronouns`: also those that the lists skip, such as "il" in "il faut", so as to learn to keep them."""
    within: PositiveInt | None = None
    """`pronouns`: only those among a target's first so many tokens, which seldom hold the antecedent."""
    ordinary: NonNegativeFloat = 0.0
    """Add this many whole ordinary sentences for each selected one, at `other_weight`."""
    shuffle: bool = False
    """Train on the selected sentences in random order, so that context is true only within a split one."""
    share: float = Field(default=0.01, gt=0, lt=1)
    """`surprise`: the share of the tokens to select."""
    sample: PositiveInt = 100_000
    """`surprise`: look at no more pairs than this."""

    @model_validator(mode="after")
    def _options_fit_the_selector(self) -> Self:
        if self.selector != "pronouns" and self.within:
            raise ValueError("`within` is an option of the selector 'pronouns'")
        return self
