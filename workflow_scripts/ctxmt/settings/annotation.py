"""Settings of word alignment and of linguistic annotation."""

from pydantic import NonNegativeInt, PositiveInt

from ctxmt.settings.base import Settings


class Alignment(Settings):
    samplers: PositiveInt = 3
    """Independent samplers whose results are averaged. They run side by side, given threads."""
    iterations: tuple[PositiveInt, PositiveInt, PositiveInt] | None = None
    """Sampling passes of IBM 1, the HMM and the fertility model; by default set from the corpus size."""
    stem: NonNegativeInt = 4
    """Words that begin with the same this many letters count as one; 0 keeps whole words."""


class Annotation(Settings):
    shards: PositiveInt = 1
    """Jobs that annotate one corpus side by side."""
    models: str | None = None
    """A folder of stanza models; by default stanza's own."""
    window: PositiveInt = 32
    """Sentences that coreference resolution takes at once, besides those it looks back on."""
