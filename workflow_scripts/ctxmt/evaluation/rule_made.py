"""A pronoun suite made by rule from any documents. No person has checked its examples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ctxmt.documents import Document
from ctxmt.suites import Example
from ctxmt.text.pronouns import PronounFinder

_CONTEXT = 3


def _examples(documents: Iterable[Document], finder: PronounFinder) -> Iterator[tuple[int, Example]]:
    """Each with the place of its pronoun."""
    for document in documents:
        for position, (source, target) in enumerate(document.pairs):
            # A second pronoun would give the first away, and a first sentence has no context to test.
            if position == 0 or len(mentions := list(finder.find(source, target))) != 1:
                continue
            start, stop, word, choices = mention = mentions[0]
            wrong = (mention.swapped(target, choice) + target[stop:] for choice in choices if choice != word)
            sources, targets = zip(*document.pairs[max(0, position - _CONTEXT) : position], strict=True)
            yield (
                start,
                Example(
                    source=source,
                    candidates=(target, *wrong),
                    source_context=sources,
                    target_context=targets,
                    pronoun=word,
                    rule_made=True,
                ),
            )


def build_suite(documents: Iterable[Document], finder: PronounFinder, most: int) -> list[Example]:
    """At most `most` examples of each pronoun, so that the commonest does not decide the score.

    Those with the earliest pronoun are taken, since their antecedent is seldom in the same sentence.
    """
    groups: defaultdict[str | None, list[Example]] = defaultdict(list)
    for _, example in sorted(_examples(documents, finder), key=lambda placed: placed[0]):
        groups[example.pronoun].append(example)
    return [example for group in groups.values() for example in group[:most]]
