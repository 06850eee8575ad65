"""The generated English-German corpus."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from ctxmt.settings.base import Name, Settings


class Generator(Settings):
    seed: NonNegativeInt = 1
    style: Literal["long", "short"] = "long"
    """Most sentences have 8-16 tokens, enough to split (`long`), or 4-8, as in subtitles (`short`)."""
    documents: dict[Name, PositiveInt] = Field(
        default={"sentences": 2000, "low": 500, "extra": 1500, "dev": 30, "test": 50}
    )
    """The number of documents in each part. A document has 8-12 sentences."""
    examples: NonNegativeInt = 900
    """The size of the contrastive suite. A multiple of 3 is balanced exactly."""
    pronoun_rate: Annotated[float, Field(ge=0, le=0.4)] | None = None
    """The share of sentences whose pronoun needs earlier ones. By default 0.09 if `long`, 0.25 if `short`."""
