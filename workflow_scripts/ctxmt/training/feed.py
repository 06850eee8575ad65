"""From a stored corpus to the batches of each update. They depend on the seed and the epoch alone."""

import logging
import signal
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from ctxmt.batching.buckets import shuffled_buckets, shuffled_pools
from ctxmt.batching.context import Indices, choose_context
from ctxmt.batching.items import Item, look_up
from ctxmt.batching.tensors import Contrast, Inputs, Targets, collate_inputs, collate_targets
from ctxmt.errors import UserError
from ctxmt.model.architectures.sentence import Model
from ctxmt.settings.training import Training
from ctxmt.text.store import TokenStore
from ctxmt.training.pool import Pools

log = logging.getLogger(__name__)

# A larger pool has less padding, and its states take more memory.
_BUCKETS_IN_A_POOL = 64
# Focused sentences are seldom neighbours, but few. Up to this many values, one pool serves every epoch.
_LASTING_POOL = 2**30


class Pass(NamedTuple):
    inputs: Inputs
    targets: Targets


class Update(NamedTuple):
    passes: list[Pass]  # this process's share
    tokens: int  # over all processes
    true_context: float  # the share of the sentences that have it


class Feed(Dataset[Update]):
    def __init__(self, store: TokenStore, model: Model, training: Training, rank: int, world: int) -> None:
        self.store, self.model, self.recipe, self.seed = store, model, training.recipe, training.seed
        self.rank, self.world = rank, world
        everything = np.arange(len(store))
        self.context, self.is_true = choose_context(
            training.context, model.options, everything, store.positions, range(len(store)), self.seed
        )
        self.lengths = (store.weights or store.targets).lengths
        fits = np.maximum(store.sources.lengths, store.targets.lengths) <= model.shape.max_length
        self.rows = np.flatnonzero(fits & (self.lengths > 0))
        if not len(self.rows):
            raise UserError(f"{store.folder}: no pair is within max_length {model.shape.max_length}")
        log.info("%s: using %d of %d pairs", store.folder, len(self.rows), len(store))
        self.pooled = training.frozen and model.shares_encoder and self._pooling_pays(training)
        self._mean_length = self.lengths[self.rows].mean()
        self.choices = torch.from_numpy(store.selected_tokens()).long() if self.recipe.contrast else None
        self.epoch = 0
        self.buckets: list[Indices] = []
        self.members: list[Indices] = []  # of each bucket's pool
        self.pools = Pools(model, store.sources, self.context)

    def _pooling_pays(self, training: Training) -> bool:
        if training.context != "true" or self.recipe.coword_dropout:
            return False
        if not self.store.weights:
            return self.model.options.context > 0
        read = np.union1d(self.rows, self.context[self.rows])
        return bool(self.store.sources.lengths[read].sum() * self.model.shape.width <= _LASTING_POOL)

    def start_epoch(self, epoch: int) -> None:
        lengths = self.lengths[self.rows]
        sizes = np.ones_like(lengths) if self.recipe.batch_sentences else lengths
        limit = (self.recipe.batch_sentences or self.recipe.batch_tokens) // self.recipe.accumulate
        generator = np.random.default_rng([self.seed, epoch])
        self.epoch, source_lengths = epoch, self.store.sources.lengths[self.rows]
        if self.store.weights:  # most targets are cut short, so sort by their rough length first
            source_lengths = source_lengths + self.model.shape.max_length * np.ceil(
                2 * np.log2(lengths)
            ).astype(int)
        if not self.pooled or self.store.weights:
            self.buckets = shuffled_buckets(source_lengths, lengths, sizes, limit, generator)
            self.members = [self.rows] * len(self.buckets)
            return
        self.buckets, self.members = [], []
        for pool in shuffled_pools(sizes, _BUCKETS_IN_A_POOL * limit, generator):
            buckets = shuffled_buckets(source_lengths[pool], lengths[pool], sizes[pool], limit, generator)
            self.buckets += [pool[bucket] for bucket in buckets]
            self.members += [self.rows[pool]] * len(buckets)

    def __len__(self) -> int:
        return -(-len(self.buckets) // self.recipe.accumulate)

    def _item(self, row: int) -> Item:
        sources, targets, context = self.store.sources, self.store.targets, self.context[row].tolist()
        target_context = look_up(targets, context) if self.model.options.reads_targets else ()
        target = targets[row][: self.lengths[row]]
        weights = self.store.weights[row] if self.store.weights else None
        return Item(sources[row], (target,), look_up(sources, context), target_context, weights=weights)

    def _pass(self, rows: Indices) -> Pass:
        vocabulary, items = self.model.vocabulary, [self._item(row) for row in rows.tolist()]
        if chance := self.recipe.coword_dropout:
            draw = np.random.default_rng([self.seed, self.epoch, rows[0]]).random
            for index, item in enumerate(items):
                hidden = (draw(len(item.source)) < chance) & (item.source != vocabulary.end)
                items[index] = item._replace(source=np.where(hidden, vocabulary.unknown, item.source))
        items = [self.model.arrange(item) for item in items]
        targets = collate_targets(items, vocabulary, self.recipe.context_discount)
        if self.choices is not None:
            # A joined target context has a high weight too, but holds other words.
            selected = self.store.are_selected(targets.weights.numpy()) & np.isin(
                targets.labels, self.choices
            )
            tokens = torch.from_numpy(np.flatnonzero(selected))
            labels = torch.searchsorted(self.choices, targets.labels[tokens])
            targets = targets._replace(contrast=Contrast(self.choices, tokens, labels))
        return Pass(collate_inputs(items, vocabulary), targets)

    def __getitem__(self, step: int) -> Update:
        count = self.recipe.accumulate
        buckets = [self.rows[bucket] for bucket in self.buckets[step * count : (step + 1) * count]]
        rows = np.concatenate(buckets)
        passes = [self._pass(bucket) for bucket in buckets[self.rank :: self.world]]
        if not passes:  # the end of an epoch may leave a process without work, yet it must take part
            inputs, targets = self._pass(rows[:1])
            passes = [Pass(inputs, targets._replace(weights=targets.weights * 0))]
        # A focused sentence counts the same, whether it shares its batch with long or short ones.
        tokens = len(rows) * self._mean_length if self.store.weights else self.lengths[rows].sum()
        return Update(passes, int(tokens), float(self.is_true[rows].mean()))

    def _with_states(self, batch: Pass, bucket: int) -> Pass:
        rows = self.rows[self.buckets[bucket]]
        return batch._replace(inputs=self.pools.with_states(batch.inputs, rows, self.members[bucket]))

    def updates(self, start: int = 0) -> Iterator[Update]:
        steps = range(start, len(self))
        for step, update in zip(steps, self._loaded(steps), strict=True):
            if self.pooled and self.world == 1:  # several processes would each encode the whole pool
                numbered = enumerate(update.passes, step * self.recipe.accumulate)
                update.passes[:] = [self._with_states(batch, bucket) for bucket, batch in numbered]
            yield update

    def _loaded(self, steps: range) -> Iterator[Update]:
        """For a GPU, workers build the next batches in pinned memory while it computes."""
        if self.model.device.type != "cuda":
            yield from map(self.__getitem__, steps)
            return
        loader = DataLoader(
            self,
            None,
            sampler=steps,
            num_workers=3,
            pin_memory=True,
            collate_fn=_unchanged,
            worker_init_fn=_outlast_sigterm,
            multiprocessing_context="fork",  # any other would pickle the model and the corpus
        )
        loaded: Any = iter(loader)
        try:
            yield from loaded
        finally:  # workers that ignore SIGTERM would make a failed job hang as it exits
            loaded._shutdown_workers()


def _unchanged(update: Any) -> Any:
    return update


def _outlast_sigterm(worker: int) -> None:
    """Slurm signals the workers too, and their death would end the trainer before it has saved."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
