"""Example selection and token weights: a stored corpus in which only what needs context counts."""

import logging
from collections import Counter
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ctxmt.batching.items import Item
from ctxmt.decoding.forced import token_log_probabilities
from ctxmt.decoding.translator import Translator
from ctxmt.errors import UserError
from ctxmt.settings.focus import Focus
from ctxmt.settings.model import Architecture
from ctxmt.text.pipeline import Pipeline
from ctxmt.text.pronouns import PronounFinder
from ctxmt.text.store import TokenStore

log = logging.getLogger(__name__)

# By row, the weight of each selected target token by its place.
Selection = dict[int, dict[int, float]]


def select_pronouns(store: TokenStore, pipeline: Pipeline, finder: PronounFinder, balance: bool) -> Selection:
    pieces = np.array([piece.replace("▁", " ") for piece in pipeline.target.pieces], object)
    pieces[pipeline.vocabulary.end] = " "
    found = []
    for row in range(len(store)):
        target = pieces[store.targets[row]].tolist()
        for mention in finder.find("".join(pieces[store.sources[row]].tolist()), "".join(target)):
            ends = enumerate(accumulate(map(len, target)))
            places = [at for at, end in ends if end > mention.start and end - len(target[at]) < mention.stop]
            found.append((row, places, mention))
    counts = Counter(mention.word for _, _, mention in found)
    log.info("pronouns: %s", dict(counts.most_common()))
    selection: Selection = {}
    for row, places, mention in found:
        mean = sum(counts[word] for word in mention.choices) / len(mention.choices)
        selection.setdefault(row, {}).update(
            dict.fromkeys(places, mean / counts[mention.word] if balance else 1)
        )
    return selection


def select_surprises(store: TokenStore, baseline: Path, settings: Focus) -> Selection:
    joining = Architecture(kind="concat", context=1, target_context=True, separator=False)
    model, sources, targets = Translator(baseline, architecture=joining).model, store.sources, store.targets
    rows = np.random.default_rng(0).permutation(np.flatnonzero(store.positions))[: settings.sample].tolist()
    alone = [Item(sources[row], (targets[row],)) for row in rows]
    joined = [Item(sources[row], (targets[row],), (sources[row - 1],), (targets[row - 1],)) for row in rows]
    scored = zip(token_log_probabilities(model, joined), token_log_probabilities(model, alone), strict=True)
    # The first tokens and the end token mostly show that a segment starts or stops in mid-sentence.
    gains = [(whole - part)[2:-1] for (whole,), (part,) in scored]
    if not any(map(len, gains)):
        return {}
    threshold = np.quantile(np.concatenate(gains), 1 - settings.share)
    places = (np.flatnonzero(gain >= threshold) + 2 for gain in gains)
    return {row: dict.fromkeys(at.tolist(), 1.0) for row, at in zip(rows, places, strict=True) if len(at)}


def weigh(store: TokenStore, selection: Selection, settings: Focus) -> dict[int, NDArray[np.float32]]:
    """The weights of each row that is trained on. A target is cut where its weights end."""
    if not selection:
        raise UserError(f"{store.folder}: the selector '{settings.selector}' found nothing to train on")
    others = np.setdiff1d(np.arange(len(store)), list(selection))
    ordinary = np.random.default_rng(0).permutation(others)[: round(settings.ordinary * len(selection))]
    weights = {}
    for row in sorted([*selection, *ordinary.tolist()]):
        chosen = selection.get(row, {})
        values = np.full(store.targets.lengths[row], settings.other_weight, np.float32)
        values[list(chosen)] = list(chosen.values())
        weights[row] = (
            values[: max(chosen) + 1 + settings.cut_after]
            if chosen and settings.cut_after is not None
            else values
        )
    log.info("selected %d of %d pairs, and %d ordinary ones", len(selection), len(store), len(ordinary))
    return weights
