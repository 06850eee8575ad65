"""Sentences to translate or score, laid end to end with the sentences around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ctxmt.batching.context import Indices, choose_context
from ctxmt.documents import Document, Pair
from ctxmt.errors import UserError
from ctxmt.settings.evaluation import TestContext
from ctxmt.settings.model import Architecture
from ctxmt.suites import Example


@dataclass
class Passages:
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # the sentences at issue; the rest are only context
    positions: list[int] = field(default_factory=list)  # how many sentences precede each row

    def _add(self, pairs: Sequence[tuple[str, str]], first_row: int) -> None:
        self.rows += range(len(self.sources) + first_row, len(self.sources) + len(pairs))
        self.positions += range(first_row, len(pairs))
        self.sources += [source for source, _ in pairs]
        self.targets += [target for _, target in pairs]

    @classmethod
    def of_documents(cls, documents: Sequence[Document]) -> Self:
        passages = cls()
        for document in documents:
            passages._add(document.pairs, 0)
        return passages

    @classmethod
    def of_examples(cls, examples: Sequence[Example], architecture: Architecture) -> Self:
        passages, k = cls(), architecture.context
        for example in examples:
            if k and example.source_context is None:
                raise UserError("the model reads context but the suite has none; see `ctxmt suite import`")
            if architecture.reads_targets and example.target_context is None:
                raise UserError("the model reads target context but the suite has none")
            sides = example.source_context or (), example.target_context or ()
            sources, targets = (([""] * k + list(side))[len(side) :] for side in sides)
            first = next((index for index, source in enumerate(sources) if source), k)
            pairs = [*zip(sources, targets, strict=True)][first:]
            passages._add([*pairs, (example.source, example.candidates[example.correct])], len(pairs))
        return passages

    def with_context(
        self, policy: TestContext, architecture: Architecture, pool: Sequence[Pair] = (), seed: int = 0
    ) -> tuple[Self, Indices]:
        """These passages followed by the pool, and the indices of each row's context in them."""
        pool = pool if policy == "random" else ()
        sources, targets = [pair.source for pair in pool], [pair.target for pair in pool]
        whole = type(self)(self.sources + sources, self.targets + targets, self.rows, self.positions)
        drawn_from = range(len(self.sources) if pool else 0, len(whole.sources))
        rows, positions = np.array(self.rows, np.int64), np.array(self.positions, np.int64)
        return whole, choose_context(policy, architecture, rows, positions, drawn_from, seed)[0]
