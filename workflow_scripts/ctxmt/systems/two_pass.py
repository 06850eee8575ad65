"""Context for a sentence-level system, with no training.

Each sentence is drafted alone. A second pass reads it after the sentences before it, whose drafts are forced
as the start of the output. It proposes other words, and both passes together judge them. Only drafts are ever
context, so no error can spread.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from ctxmt.errors import UserError
from ctxmt.files import PRONOUNS, read_json, write_json
from ctxmt.languages import languages
from ctxmt.settings.evaluation import Search
from ctxmt.settings.systems import Reads, TwoPasses
from ctxmt.systems.interface import Progress, Request, Score, System, Translation
from ctxmt.systems.revisions import revisions
from ctxmt.text.pronouns import PronounFinder, has_lists

_FILE = "two-pass.json"
_LONGEST = 1500  # characters of joined source; these systems were trained on single sentences
# In nats. Larger swings come from a second pass that has lost its place, not from context.
_MOST_SWAY = 3.0
Drafts = dict[str, Translation]


def write_two_pass(folder: Path, settings: TwoPasses) -> None:
    """Make a model folder translate in two passes."""
    write_json(folder / _FILE, {key: getattr(settings, key) for key in TwoPasses.model_fields})


def read_two_pass(folder: Path) -> TwoPasses:
    path = folder / _FILE
    return TwoPasses.parse(read_json(path) if path.exists() else {}, f"{path}: damaged")


def _joined(request: Request, drafts: Drafts) -> Request:
    context = [sentence for sentence in request.source_context if sentence]
    source = " ".join([*context, request.source])
    if len(source) > _LONGEST or any(drafts[sentence].cut or not drafts[sentence] for sentence in context):
        return Request(request.source)
    return Request(source, start=" ".join(drafts[sentence] for sentence in context))


def _is_settled(alone: list[Score]) -> bool:
    """No context could change the winner, so the second pass is spared."""
    *others, best = sorted(score.log_probability for score in alone)
    return bool(others) and best - others[-1] > _MOST_SWAY


@contextmanager
def _searching(system: System, **changes: object) -> Iterator[None]:
    usual = system.search
    system.search = usual.model_copy(update=changes)
    try:
        yield
    finally:
        system.search = usual


class TwoPass(System):
    def __init__(self, inner: System, settings: TwoPasses, drafting: TwoPass | None = None) -> None:
        if inner.reads.sentences or not inner.takes_start:
            raise UserError("two passes are for a sentence-level system, and this one reads context already")
        self.inner, self.settings, self.pair, self.masks = inner, settings, inner.pair, inner.masks
        self.reads, self.bears_fast_search = Reads(settings.two_pass or 1), inner.bears_fast_search
        # A suite recurs under every context policy, and a close call must be settled on the same drafts.
        self._drafter: System = drafting._drafter if drafting else inner
        self.known_drafts: Drafts = drafting.known_drafts if drafting else {}
        self.known_scores: dict[tuple[str, ...], list[Score]] = {}

    @property
    def search(self) -> Search:
        return self.inner.search

    @search.setter
    def search(self, settings: Search) -> None:
        self.inner.search = settings

    @property
    def identity(self) -> str:
        return f"{self.inner.identity} in two passes, {self.reads.sentences}, {self.settings.weight}"

    @cached_property
    def exact(self) -> System:
        exact = self.inner.exact
        return self if exact is self.inner else TwoPass(exact, self.settings, drafting=self)

    def spell(self, character: str) -> str | None:
        return self.inner.spell(character)

    def _draft(self, sentences: Iterable[str], drafts: Drafts) -> None:
        """Adds those that are missing."""
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence and sentence not in drafts]
        drafts.update(zip(new, self._drafter.translate(list(map(Request, new))), strict=True))

    @cached_property
    def _finder(self) -> PronounFinder | None:
        # The other languages' lists lack the forms of objects.
        listed = languages(self.pair)[0] == "en" and has_lists(PRONOUNS, self.pair)
        return PronounFinder(PRONOUNS, self.pair) if listed else None

    def _doubtful(self, requests: Sequence[Request]) -> Sequence[Request]:
        """Those that get a second pass. A fast search spends it where context is known to help."""
        if not (self.search.fast and (finder := self._finder)):
            return requests
        return [one for one in requests if finder.leaves_open(one.source)]

    def _greedily(self, requests: list[Request], advance: Progress) -> list[Translation]:
        # The joined source is long already, and a second pass that runs on proposes nothing.
        with _searching(self.inner, beam=1, max_ratio=self.search.max_ratio / 2):
            return self.inner.translate(requests, advance)

    def _gains(
        self,
        judge: Callable[[list[Request], list[Sequence[str]]], list[list[Score]]],
        requests: Sequence[Request],
        candidates: Sequence[Sequence[str]],
        alone: list[list[Score]],
        drafts: Drafts,
    ) -> list[list[float]]:
        """What context adds to each candidate's log-probability. Missing drafts are added to `drafts`."""
        unsettled = [number for number, own in enumerate(alone) if not _is_settled(own)]
        self._draft((text for number in unsettled for text in requests[number].source_context), drafts)
        again = {n: joined for n in unsettled if (joined := _joined(requests[n], drafts)).start}
        scored = judge(list(again.values()), [candidates[number] for number in again])
        gains = [[0.0] * len(own) for own in alone]
        for number, second in zip(again, scored, strict=True):
            both = zip(second, alone[number], strict=True)
            weighted = [self.settings.weight * (two[0] - one[0]) for two, one in both]
            gains[number] = [max(gain, max(weighted) - _MOST_SWAY) for gain in weighted]
        return gains

    def translate(self, requests: Sequence[Request], advance: Progress = int) -> list[Translation]:
        drafts = self.known_drafts.copy()  # so that memory does not grow with the documents translated
        doubtful = self._doubtful(requests)
        context = (text for one in doubtful for text in one.source_context)
        self._draft([*(one.source for one in requests), *context], drafts)
        again = {one: joined for one in doubtful if (joined := _joined(one, drafts)).start}
        advance(len(requests) - len(again))
        proposed = {
            one: [draft, *revised]
            for one, second in zip(again, self._greedily(list(again.values()), advance), strict=True)
            if not (draft := drafts[one.source]).cut and (revised := revisions(draft, second))
        }
        judge = self.inner.score_roughly if self.search.fast else self.inner.score
        candidates = list(proposed.values())
        alone = judge([Request(one.source) for one in proposed], candidates)
        gains = self._gains(judge, list(proposed), candidates, alone, drafts)
        chosen = {}
        for one, scores, own in zip(proposed, alone, gains, strict=True):
            # The search has preferred the draft, so nothing but context may overturn it.
            totals = [min(score[0], scores[0][0]) + gain for score, gain in zip(scores, own, strict=True)]
            chosen[one] = Translation(proposed[one][totals.index(max(totals))])
        return [chosen.get(one, drafts[one.source]) for one in requests]

    def score(self, requests: Sequence[Request], candidates: Sequence[Sequence[str]]) -> list[list[Score]]:
        keys = [(one.source, *own) for one, own in zip(requests, candidates, strict=True)]
        new = [key for key in dict.fromkeys(keys) if key not in self.known_scores]
        scored = self.inner.score([Request(key[0]) for key in new], [key[1:] for key in new])
        self.known_scores.update(zip(new, scored, strict=True))
        alone = [self.known_scores[key] for key in keys]
        with _searching(self._drafter, fast=False):  # scores are exact, so their drafts must be
            gains = self._gains(self.inner.score, requests, candidates, alone, self.known_drafts)
        return [
            [Score(total + gain, tokens) for (total, tokens), gain in zip(scores, own, strict=True)]
            for scores, own in zip(alone, gains, strict=True)
        ]
