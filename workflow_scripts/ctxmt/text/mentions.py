"""The pronouns at issue in a stored corpus, and the tokens that spell them."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ctxmt.text.pipeline import Pipeline
from ctxmt.text.pronouns import Mention, PronounFinder
from ctxmt.text.store import TokenStore


class Found(NamedTuple):
    row: int
    target: str
    places: list[int]
    mention: Mention


def find_pronouns(store: TokenStore, pipeline: Pipeline, finder: PronounFinder) -> Iterator[Found]:
    pieces = np.array([piece.replace("▁", " ") for piece in pipeline.target.pieces], object)
    pieces[pipeline.vocabulary.end] = " "
    for row in range(len(store)):
        target = pieces[store.targets[row]].tolist()
        text = "".join(target)
        for mention in finder.find("".join(pieces[store.sources[row]].tolist()), text):
            # A space that is a piece of its own counts, since choosing it is part of choosing the word.
            places = [
                at
                for at, (piece, end) in enumerate(zip(target, accumulate(map(len, target)), strict=True))
                if end + (piece == " ") > mention.start and end - len(piece) < mention.stop
            ]
            yield Found(row, text, places, mention)
