"""Batches of a corpus with loss weights. Each target is read only as far as its weights go."""

import numpy as np
import torch

from ctxmt.batching.context import Indices
from ctxmt.batching.items import Item
from ctxmt.batching.tensors import Contrast
from ctxmt.errors import UserError
from ctxmt.model.architectures.sentence import Model
from ctxmt.settings.training import Training
from ctxmt.text.pipeline import Ids
from ctxmt.text.store import TokenStore
from ctxmt.training.feed import Feed, MicroBatch

# Focused sentences are seldom neighbours, but few. Up to this many values, one shard serves every epoch.
_LASTING_CACHE = 2**30


class FocusedFeed(Feed):
    def __init__(self, store: TokenStore, model: Model, training: Training, rank: int, world: int) -> None:
        if not store.weights:
            raise UserError(f"{store.folder}: the recipe's `contrast` needs a stage with a `focus`")
        super().__init__(store, model, training, rank, world)
        self.weights, self.mean_length = store.weights, self.lengths[self.rows].mean()
        self.contrast = self._rivalry() if self.recipe.contrast else None

    def _are_selected(self, weights: np.ndarray) -> np.ndarray:
        selected: np.ndarray = weights > np.float32(self.store.info["other_weight"])
        return selected

    def _target(self, row: int) -> Ids:
        return self.store.targets[row][: self.lengths[row]]

    def _rivalry(self) -> tuple[torch.Tensor, torch.Tensor]:
        """The contrasted tokens, sorted, and which are rivals. Without word lists, all are."""
        tokens = np.concatenate([self._target(row) for row in np.flatnonzero(self.lengths).tolist()])
        selected = np.unique(tokens[self._are_selected(self.weights.values)])
        groups = self.store.info.get("rivals") or [selected]
        choices = np.union1d(selected, np.concatenate(groups))
        rivals = np.eye(len(choices), dtype=bool)
        for group in map(choices.searchsorted, groups):
            rivals[np.ix_(group, group)] = True
        return torch.from_numpy(choices).long(), torch.from_numpy(rivals)

    def _caching_pays(self) -> bool:
        read = np.union1d(self.rows, self.context[self.rows])
        updates, batch = self.recipe.max_updates, self.recipe.batch_sentences
        if updates and batch and updates * batch * (1 + self.context.shape[1]) < len(read):
            return False  # training ends before they are all read
        return bool(self.store.sources.lengths[read].sum() * self.model.shape.width <= _LASTING_CACHE)

    def _order(self) -> Ids:
        """Most targets are cut short, so by their rough length first."""
        rough = np.ceil(2 * np.log2(self.lengths[self.rows])).astype(np.int32)
        order: Ids = self.model.shape.max_length * rough + self.store.sources.lengths[self.rows]
        return order

    def _shards(self, sizes: Ids, limit: int, generator: np.random.Generator) -> list[Indices]:
        return [np.arange(len(sizes))]

    def _item(self, row: int) -> Item:
        return super()._item(row)._replace(targets=(self._target(row),), weights=self.weights[row])

    def _micro_batch(self, rows: Indices) -> MicroBatch:
        inputs, targets = super()._micro_batch(rows)
        if self.contrast:
            choices, rivals = self.contrast
            # A joined target context has a high weight too, but holds other words.
            selected = self._are_selected(targets.weights.numpy()) & np.isin(targets.labels, choices)
            tokens, others = (torch.from_numpy(np.flatnonzero(mask)) for mask in (selected, ~selected))
            labels = torch.searchsorted(choices, targets.labels[tokens])
            targets = targets._replace(contrast=Contrast(choices, tokens, labels, rivals[labels], others))
        return MicroBatch(inputs, targets)

    def _tokens(self, rows: Indices) -> int:
        """A sentence counts the same, whether it shares its batch with long or short ones."""
        return int(len(rows) * self.mean_length)


def open_feed(store: TokenStore, model: Model, training: Training, rank: int = 0, world: int = 1) -> Feed:
    kind = FocusedFeed if store.weights or training.recipe.contrast else Feed
    return kind(store, model, training, rank, world)
