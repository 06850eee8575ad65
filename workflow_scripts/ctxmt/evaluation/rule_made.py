"""A pronoun suite made by rule from any documents. No person has checked its examples."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ctxmt.documents import Document
from ctxmt.suites import Example
from ctxmt.text.pronouns import PronounFinder

_CONTEXT = 3


def _examples(documents: Iterable[Document], finder: PronounFinder) -> Iterator[Example]:
    for document in documents:
        for position, (source, target) in enumerate(document.pairs):
            # A second pronoun would give the first away, and a first sentence has no context to test.
            if position == 0 or len(mentions := list(finder.find(source, target))) != 1:
                continue
            start, stop, word, choices = mentions[0]
            case = str.capitalize if target[start].isupper() else str.lower
            wrong = (target[:start] + case(choice) + target[stop:] for choice in choices if choice != word)
            sources, targets = zip(*document.pairs[max(0, position - _CONTEXT) : position], strict=True)
            yield Example(
                source=source,
                candidates=(target, *wrong),
                source_context=sources,
                target_context=targets,
                pronoun=word,
                rule_made=True,
            )


def build_suite(documents: Iterable[Document], finder: PronounFinder, most: int) -> list[Example]:
    """At most `most` examples of each pronoun, so that the commonest does not decide the score."""
    groups: defaultdict[str | None, list[Example]] = defaultdict(list)
    for example in _examples(documents, finder):
        groups[example.pronoun].append(example)
    draw = random.Random(0).sample
    return [example for group in groups.values() for example in draw(group, min(most, len(group)))]
