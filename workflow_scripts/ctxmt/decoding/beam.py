"""Beam search with cached keys and values. A finished sentence leaves the batch."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from ctxmt.batching.buckets import by_padded_length
from ctxmt.batching.items import Item
from ctxmt.batching.tensors import collate_inputs, move
from ctxmt.model.architectures.sentence import Model
from ctxmt.model.devices import capacity
from ctxmt.model.transformer import Cache
from ctxmt.settings.evaluation import Search
from ctxmt.text.pipeline import Ids

_COLUMNS = 128
_MARGIN = 0.9  # nats behind its sentence's best, at which a fast search drops a hypothesis


class Hypothesis(NamedTuple):
    ids: Ids  # with the end token
    log_probability: float
    cut: bool  # ended by the length limit


def best(hypotheses: Sequence[Hypothesis], length_penalty: float) -> Hypothesis:
    """The penalty only ranks finished hypotheses, so one search serves a whole sweep."""

    def cost(
        found: Hypothesis,
    ) -> float:  # the logarithm of -log p / length ** penalty, which cannot overflow
        return math.log(max(-found.log_probability, 1e-30)) - length_penalty * math.log(len(found.ids))

    return min(hypotheses, key=cost)


def _top(values: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk` of each row. Folded into columns, the best values lie in those with the best maxima."""
    rows, size = values.shape
    if size <= count * _COLUMNS or count > _COLUMNS:
        return values.topk(min(count, size))
    if size % _COLUMNS:
        values = F.pad(values, (0, -size % _COLUMNS), value=-math.inf)
    chosen = values.view(rows, -1, _COLUMNS).amax(1).topk(count).indices
    indices = (chosen[..., None] + torch.arange(0, values.shape[1], _COLUMNS, device=values.device)).flatten(
        1
    )
    top, within = values.gather(1, indices).topk(count)
    return top, indices.gather(1, within)


def _right_aligned(paddings: Tensor, length: int, new: int) -> tuple[Tensor, Tensor]:
    """The layout of rows that begin with `paddings`, for their last `new` tokens."""
    keys = torch.arange(length, device=paddings.device)
    places, queries = keys - paddings[:, None], keys[-new:, None]
    visible = ((places[:, None] >= 0) & (keys < queries)) | (keys == queries)
    return places.clamp(min=0), visible[:, None]


def _closing_gaps(kept: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The kept rows, in an order that moves few: the last ones take the places of those that leave."""
    rows = np.arange(count := int(kept.sum()))
    rows[~kept[:count]] = count + np.flatnonzero(kept[count:])
    return rows


def _spread(values: Tensor, live: NDArray[np.bool_]) -> NDArray[Any]:
    """[rows, ...] -> [sentences, beams, ...]. A gap's score is -inf, whatever is added to it."""
    rows = values.cpu().numpy()
    result = np.zeros((*live.shape, *rows.shape[1:]), rows.dtype)
    result[live] = rows
    return result


def _repeats(tokens: NDArray[np.intp]) -> NDArray[np.bool_]:
    """[sentences, beams]: which end in the same token as a better one. They would go on alike, and lose."""
    return np.tril(tokens[:, :, None] == tokens[:, None], -1).any(-1)


def _search_batch(
    model: Model, items: list[Item], limits: Ids, beam: int, fast: bool, cache: Cache
) -> list[list[Hypothesis]]:
    vocabulary, device = model.vocabulary, model.device
    memory = model.encode(move(collate_inputs(items, vocabulary), device))
    given = 1 + max(len(item.prefix) for item in items)
    paddings = np.array([given - 1 - len(item.prefix) for item in items])
    finished: list[list[Hypothesis]] = [[] for _ in items]

    # The bookkeeping is small, so it lives in NumPy. Every sentence starts with a single row.
    active = np.arange(len(items))
    scores = np.zeros((len(items), 1), np.float32)
    # Prefixes end in the same column, so that the first step reads them all.
    tokens = np.full((len(items), given), vocabulary.start)
    tokens[np.arange(given) > paddings[:, None]] = np.concatenate([item.prefix for item in items])
    live = np.ones(scores.shape, bool)  # the hypotheses that the decoder has a row for
    has_gaps = fast and not model.needs_full_beams
    for step in range(limits.max()):
        new = torch.from_numpy(tokens[live.ravel(), cache.length :]).to(device)
        if step and has_gaps:
            memory.owners = torch.from_numpy(live.nonzero()[0]).to(device)
        if given > 1:
            of_rows = torch.from_numpy(paddings[active].repeat(live.sum(1))).to(device)
            memory.layout = _right_aligned(of_rows, tokens.shape[1], new.shape[1])
        logits = model.backbone.logits(model.decode(new, memory, cache)[:, -1])
        if vocabulary.padding is not None:
            logits[:, vocabulary.padding] = -math.inf
        log_probabilities = logits.log_softmax(-1)
        ending = _spread(log_probabilities[:, vocabulary.end].float(), live)
        log_probabilities[:, list(vocabulary.banned)] = -math.inf
        top, indices = _top(log_probabilities, beam + 1)
        gains, choices = _spread(top.float(), live), _spread(indices, live)

        # A translation is never empty, and at the limit it must end.
        if step == 0:
            gains[choices == vocabulary.end] = -math.inf
        cut = limits[active] == step + 1
        gains[cut] = -math.inf
        gains[cut, :, 0], choices[cut, :, 0] = ending[cut], vocabulary.end

        totals = (scores[..., None] + gains).reshape(len(active), -1)
        ranks = np.argsort(-totals, kind="stable")
        totals = np.take_along_axis(totals, ranks, 1)
        if fast:
            totals[totals < totals[:, :1] - _MARGIN] = -math.inf
        choices = np.take_along_axis(choices.reshape(ranks.shape), ranks, 1)
        parents = ranks // gains.shape[2] + np.arange(len(active))[:, None] * scores.shape[1]
        ends = choices == vocabulary.end
        for row, rank in np.argwhere((ends & np.isfinite(totals))[:, :beam]):
            if len(found := finished[active[row]]) < beam:
                ids = np.append(tokens[parents[row, rank], given:], vocabulary.end)
                found.append(Hypothesis(ids, float(totals[row, rank]), bool(cut[row])))

        hopeful = (np.isfinite(totals) & ~ends).any(1)
        going = _closing_gaps(hopeful & [len(finished[index]) < beam for index in active])
        if not len(going):
            break
        if len(going) < len(active):
            rows = torch.from_numpy(going).to(device)
            memory.states = memory.states[:, :0]  # the cache holds their keys and values
            memory = memory.select(rows)
            cache.keep_sources(rows)
        survivors = going[:, None], np.argsort(ends[going], kind="stable")[:, :beam]
        active, scores, order = active[going], totals[survivors], parents[survivors].ravel()
        tokens = np.column_stack([tokens[order], choices[survivors].ravel()])
        if fast:
            scores[_repeats(choices[survivors])] = -math.inf
        parent_rows, live = (live.cumsum() - 1)[order], np.isfinite(scores) | (not has_gaps)
        cache.continue_rows(torch.from_numpy(parent_rows[live.ravel()]).to(device))
    return finished


@torch.inference_mode()
def search(
    model: Model, items: Sequence[Item], settings: Search, advance: Callable[[int], object] = int
) -> list[list[Hypothesis]]:
    """The finished hypotheses of each item, in the items' order. `advance` is told of progress."""
    limits = np.array([settings.max_ratio * len(item.source) + 10 for item in items], np.int32)
    arranged = [model.arrange(item) for item in items]
    lengths = np.array([len(item.source) + 10 for item in arranged])
    fast = settings.fast and model.device.type == "cpu"
    # About as many as a sentence has at a time.
    rows = 2 if fast and not model.needs_full_beams else max(2, settings.beam)
    results: list[list[Hypothesis]] = [[] for _ in items]
    for batch in by_padded_length(lengths, capacity(model.device).searching // rows):
        chosen, cache = [arranged[index] for index in batch], Cache(rows * int(lengths[batch].sum()))
        found = _search_batch(model, chosen, limits[batch], settings.beam, fast, cache)
        for index, hypotheses in zip(batch, found, strict=True):
            results[index] = hypotheses
        advance(len(batch))
    return results
