"""The short form of a study: one's own files and a size."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ctxmt.settings.base import LanguagePair, Settings
from ctxmt.settings.corpora import CorpusSource, Paths, SuiteSource

Share = Annotated[float, Field(gt=0, lt=0.5)]


def _source(value: Paths | Settings) -> dict[str, Any]:
    return value.model_dump(exclude_defaults=True) if isinstance(value, Settings) else {"files": value}


class OwnCorpus(Settings):
    pair: LanguagePair
    train: Paths | CorpusSource
    """One file, a source and a target file, or a corpus entry."""
    dev: Share | Paths | CorpusSource = 0.02
    """Files, or the share of the training documents to hold out."""
    test: Share | Paths | CorpusSource = 0.02
    suite: Paths | SuiteSource | None = None
    size: Literal["tiny", "small", "base"] = "small"

    def expand(self) -> dict[str, Any]:
        """The same study in the long form."""
        corpora, portions, held = {"train": _source(self.train)}, {}, 0.0
        for name, value in (("dev", self.dev), ("test", self.test)):
            if isinstance(value, float):
                portions[name] = {"corpus": "train", "share": (held, held := held + value)}
            else:
                corpora[name], portions[name] = _source(value), {"corpus": name}
        return {
            "extends": f"sizes/{self.size}",
            "corpora": corpora,
            "suites": {"suite": _source(self.suite)} if self.suite else {},
            "pairs": {self.pair: {}},
            "data": {"low": {"train": {"corpus": "train", "share": (held, 1.0)}, "dev": portions["dev"]}},
            "tests": {"test": portions["test"]},
            "contrastive": ["suite"] if self.suite else [],
        }
