"""What every system offers: it translates and scores text, and says what context it reads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ctxmt.errors import UserError
from ctxmt.settings.evaluation import Search
from ctxmt.settings.systems import Reads

MAX_SUBWORDS = 2048
Progress = Callable[[int], object]  # is told how many more requests are done


class Request(NamedTuple):
    """One sentence with all that a system may read beside it."""

    source: str
    # As many sentences as the system reads, oldest first. A missing one is "".
    source_context: tuple[str, ...] = ()
    target_context: tuple[str, ...] = ()
    # Forced on the output, if the system `takes_start`. Only what follows it is returned or scored.
    start: str = ""


class Score(NamedTuple):
    log_probability: float  # the total, in nats
    tokens: int  # with the end token


class Translation(str):
    """One line of output."""

    cut = False  # ended by the length limit


class SentenceTooLong(UserError):
    def __init__(self, sentence: str, subwords: int, limit: int) -> None:
        super().__init__(
            f"'{sentence[:40]}...' has {subwords} subwords and the limit is {limit}; "
            "put one sentence on each line"
        )
        self.sentence = sentence


class System(ABC):
    """Requests are independent of each other, so a system may batch them in any order."""

    pair: str
    reads = Reads()
    takes_start = False
    masks = True  # whether `ctxmt translate` hides URLs and what the system cannot `spell` from it
    search = Search()
    bears_fast_search = False  # it was measured to lose little

    @abstractmethod
    def translate(self, requests: Sequence[Request], advance: Progress = int) -> list[Translation]: ...

    @abstractmethod
    def score(self, requests: Sequence[Request], candidates: Sequence[Sequence[str]]) -> list[list[Score]]:
        """The score of each candidate translation of each request."""

    def score_roughly(
        self, requests: Sequence[Request], candidates: Sequence[Sequence[str]]
    ) -> list[list[Score]]:
        """In the precision of a fast search."""
        return self.score(requests, candidates)

    def spell(self, character: str) -> str | None:
        """The character as it comes back from the system's subwords; None if it has none."""
        return character

    @property
    @abstractmethod
    def identity(self) -> str:
        """Differs between systems whose output may differ. Unfinished work is resumed under it."""

    @property
    def exact(self) -> System:
        """This system in full precision, to settle close calls."""
        return self
