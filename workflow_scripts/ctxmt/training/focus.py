"""Example selection and token weights: a stored corpus in which only what needs context counts."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ctxmt.batching.items import Item
from ctxmt.decoding.forced import token_log_probabilities
from ctxmt.errors import UserError
from ctxmt.settings.focus import Focus
from ctxmt.settings.model import Architecture
from ctxmt.suites import random_order
from ctxmt.systems.ours import StoredModel
from ctxmt.text.mentions import Found, find_pronouns, rival_tokens
from ctxmt.text.pipeline import Pipeline
from ctxmt.text.pronouns import PronounFinder
from ctxmt.text.segments import find_segments
from ctxmt.text.store import TokenStore, write_weighted

log = logging.getLogger(__name__)

Selection = dict[int, set[int]]  # by row, the places of the selected target tokens
JOINING = Architecture(kind="concat", context=1, target_context=True, separator=False)


def _select_pronouns(found: list[Found]) -> Selection:
    log.info("pronouns: %s", dict(Counter(one.mention.word for one in found).most_common()))
    selection: Selection = {}
    for one in found:
        selection.setdefault(one.row, set()).update(one.places)
    return selection


def _select_surprises(store: TokenStore, baseline: Path, settings: Focus) -> Selection:
    model, sources, targets = StoredModel(baseline, architecture=JOINING).model, store.sources, store.targets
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
    return {row: set(at.tolist()) for row, at in zip(rows, places, strict=True) if len(at)}


def _weigh(chosen: set[int], length: int, settings: Focus) -> NDArray[np.float32]:
    """A target is cut where its weights end."""
    if chosen and settings.cut_after is not None:
        length = min(length, max(chosen) + 1 + settings.cut_after)
    values = np.full(length, settings.other_weight, np.float32)
    values[list(chosen)] = 1
    return values


def _in_segments(chosen: Selection, whole: TokenStore, split: TokenStore) -> list[Selection]:
    """For each selected sentence, all its segments with their selected tokens."""
    sentences = []
    for row, segments in find_segments(whole, chosen, split):
        own: Selection = {}
        start = 0
        for segment in segments:
            stop = start + int(split.targets.lengths[segment]) - 1
            own[segment] = {at - start for at in chosen[row] if start <= at < stop}
            start = stop
        sentences.append(own)
    return sentences


def write_focused(
    store: TokenStore, whole: TokenStore, baseline: Path, lists: Path, settings: Focus, output: Path
) -> None:
    """Pronouns are selected in `whole`, the corpus before splitting, so that no split changes them."""
    found, pipeline = [], Pipeline(baseline)
    if settings.selector == "pronouns":
        finder = PronounFinder(lists, pipeline.pair, skipping=not settings.impersonal)
        everywhere = find_pronouns(whole, pipeline, finder)
        found = [one for one in everywhere if one.places[0] < (settings.within or np.inf)]
        sentences = _in_segments(_select_pronouns(found), whole, store)
    else:
        sentences = [{row: own} for row, own in _select_surprises(store, baseline, settings).items()]
    selection = {row: own for sentence in sentences for row, own in sentence.items() if own}
    if not selection:
        raise UserError(f"{store.folder}: the selector '{settings.selector}' found nothing to train on")

    others = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(store)), list(selection)))
    ordinary = others[: round(settings.ordinary * len(selection))].tolist()
    log.info("selected %d of %d pairs, and %d ordinary ones", len(selection), len(store), len(ordinary))

    weights = {
        row: _weigh(selection.get(row, set()), store.targets.lengths[row], settings)
        for row in sorted([*selection, *ordinary])
    }
    order = []
    if settings.shuffle:
        groups = [*map(list, sentences), *([row] for row in ordinary)]
        order = [row for number in random_order(len(groups)) for row in groups[number]]
    tokens = sum(int(store.targets.lengths[row]) - 1 for sentence in sentences for row in sentence)
    info = {
        "other_weight": settings.other_weight,
        "tokens": tokens,
        "rivals": rival_tokens(pipeline.target, found),
    }
    write_weighted(store, weights, info, output, order)
