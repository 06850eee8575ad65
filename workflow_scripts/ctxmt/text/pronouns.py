"""Finding the target pronouns whose form the source sentence leaves open."""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from ctxmt.errors import UserError
from ctxmt.languages import language
from ctxmt.settings.focus import Pronouns
from ctxmt.settings.yaml_files import read_yaml
from ctxmt.text.tokenising import CJK

_WORD = re.compile(rf"[^\W{CJK}]+|\w")


class Mention(NamedTuple):
    start: int
    stop: int
    word: str  # lowercased
    choices: tuple[str, ...]  # its class, itself included

    def swapped(self, target: str, word: str) -> str:
        """`target` up to this pronoun, then `word` in its place and its case."""
        return target[: self.start] + (word.capitalize() if target[self.start].isupper() else word)


def _sides(pair: str, listed: Container[str]) -> list[str]:
    """A regional tag falls back on its language's list."""
    return [tag if tag in listed else language(tag) for tag in pair.split("-")]


def has_lists(lists: Path, pair: str) -> bool:
    entries = read_yaml(lists)
    return all(side in entries for side in _sides(pair, entries))


class PronounFinder:
    def __init__(self, lists: Path, pair: str, skipping: bool = True) -> None:
        entries = read_yaml(lists)
        sides = _sides(pair, entries)
        if missing := [side for side in sides if side not in entries]:
            raise UserError(f"{lists} has no pronouns for '{missing[0]}'; add them in a file of your own")
        self.source, self.target = (Pronouns.parse(entries[side], f"{lists}: {side}") for side in sides)
        try:
            self._skip = re.compile((skipping and self.target.skip) or "(?!)", re.IGNORECASE)
        except re.error as error:
            raise UserError(f"{lists}: `skip` is no regular expression: {error}") from None

    def _classes_in(self, source: str) -> set[str]:
        words = set(_WORD.findall(source.lower()))
        return {name for name, members in self.source.classes.items() if words.intersection(members)}

    def leaves_open(self, source: str) -> bool:
        """Whether it holds a pronoun for which the target has several."""
        return not self._classes_in(source).isdisjoint(self.target.classes)

    def at_issue(self, source: str) -> list[tuple[str, ...]]:
        """The target classes that this source calls for."""
        present = self._classes_in(source)
        return [
            choices
            for name, choices in self.target.classes.items()
            if name in present and present.isdisjoint(self.target.rivals.get(name, ()))
        ]

    def last(self, target: str) -> Mention | None:
        """The target's last word, if it is a pronoun."""
        for match in list(_WORD.finditer(target))[-1:]:
            for choices in self.target.classes.values():
                if match[0].lower() in choices:
                    return Mention(*match.span(), match[0].lower(), choices)
        return None

    def find(self, source: str, target: str) -> Iterator[Mention]:
        for choices in self.at_issue(source):
            skipped = [range(*match.span()) for match in self._skip.finditer(target)]
            for match in _WORD.finditer(target):
                if match[0].lower() in choices and not any(match.start() in span for span in skipped):
                    yield Mention(*match.span(), match[0].lower(), choices)
