"""Annotated sentences. Positions are 0-based, and a span excludes its end."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

# Only for words without a part of speech: the list of Lupo et al. (2022).
ENGLISH_PRONOUNS = frozenset(
    "i me my we he him his himself she her hers herself it its itself they them their theirs themselves "  # noqa: SIM905
    "this that these those who whom which whose".split()
)


class Word(NamedTuple):
    form: str
    tag: str = "_"
    """The universal part of speech."""
    head: int | None = None
    """None for the root, and where there is no tree."""
    relation: str = "_"


class Mention(NamedTuple):
    start: int
    end: int
    chain: str
    """Shared, within a document, by the mentions of one entity."""


@dataclass
class Sentence:
    words: list[Word]
    mentions: list[Mention] = field(default_factory=list)
    opens: str | None = None
    """The id of the document that starts here."""
    contractions: dict[range, str] = field(default_factory=dict)
    """How runs of words are written together, as `de le` is `du`."""

    @property
    def annotated(self) -> bool:
        return bool(self.mentions) or any(word.relation != "_" for word in self.words)

    def head(self, mention: Mention) -> int:
        """The mention's first word that depends on none of its others; without a tree, its last word."""
        span = range(mention.start, mention.end)
        tops = (i for i in span if self.words[i].relation != "_" and self.words[i].head not in span)
        return next((i for i in tops if self.words[i].relation != "punct"), span[-1])

    def mentions_in_order(self) -> list[Mention]:
        return sorted(self.mentions, key=lambda mention: (self.head(mention), mention))

    def is_pronoun(self, mention: Mention) -> bool:
        if mention.end - mention.start > 1:
            return False
        word = self.words[mention.start]
        # Many treebanks tag possessive pronouns as determiners.
        return word.form.lower() in ENGLISH_PRONOUNS if word.tag == "_" else word.tag in ("PRON", "DET")

    def pronoun_links(self) -> Iterator[tuple[Mention, Mention]]:
        """(antecedent, pronoun) for each pronoun whose nearest antecedent is in this sentence."""
        latest: dict[str, Mention] = {}
        for mention in self.mentions_in_order():
            if mention.chain in latest and self.is_pronoun(mention):
                yield latest[mention.chain], mention
            latest[mention.chain] = mention

    def locate(self, tokens: Sequence[str]) -> list[range] | None:
        """The tokens that each word covers in another tokenisation of this text; None for another text."""
        token_ends = list(accumulate(map(len, tokens)))
        for contractions in ({}, self.contractions):
            text, covered = "", []
            for form, words in self._written_forms(contractions):
                first = bisect_right(token_ends, len(text))
                text += "".join(form.split())
                covered += [range(first, bisect_right(token_ends, len(text) - 1) + 1)] * words
            if text == "".join(tokens):
                return covered
        return None

    def _written_forms(self, contractions: dict[range, str]) -> Iterator[tuple[str, int]]:
        """Each form with the number of words that it stands for."""
        starting_at = {span.start: (form, len(span)) for span, form in contractions.items()}
        position = 0
        while position < len(self.words):
            form, words = starting_at.get(position, (self.words[position].form, 1))
            yield form, words
            position += words
