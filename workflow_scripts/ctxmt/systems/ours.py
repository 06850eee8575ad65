"""A model folder, as training and `ctxmt pretrained` write it."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from ctxmt.batching.items import Item
from ctxmt.decoding.beam import Hypothesis, best, search
from ctxmt.decoding.forced import token_log_probabilities
from ctxmt.files import checksum, read_json
from ctxmt.layout import SEARCH, WEIGHTS
from ctxmt.model.architectures.sentence import Model
from ctxmt.model.devices import pick_device, pick_type
from ctxmt.model.folder import assemble, read_model, read_network
from ctxmt.model.kernels import in_int8, packed, takes_int8
from ctxmt.provenance import digest
from ctxmt.settings.evaluation import Search
from ctxmt.settings.model import Architecture
from ctxmt.settings.training import Precision
from ctxmt.systems.interface import (
    MAX_SUBWORDS,
    Progress,
    Request,
    Score,
    SentenceTooLong,
    System,
    Translation,
)
from ctxmt.text.pipeline import Ids, Pipeline, Side


class Searched(Translation):
    """Keeps its search's hypotheses for a sweep, and its ids for when it comes back as target context."""

    hypotheses: list[Hypothesis]
    ids: Ids


def _encode(side: Side, groups: Sequence[Sequence[str]]) -> list[tuple[Ids, ...]]:
    encoded = iter(side.encode([text for group in groups for text in group]))
    return [tuple(getattr(text, "ids", next(encoded)) for text in group) for group in groups]


class StoredModel(System):
    """`architecture` replaces the model's own by one that adds no weights, such as concatenation."""

    def __init__(
        self, folder: Path | str, precision: Precision = "auto", architecture: Architecture | None = None
    ) -> None:
        self.folder, self.device = Path(folder), pick_device()
        network = read_network(self.folder)
        network = network.model_copy(update={"architecture": architecture or network.architecture})
        self.network, self.dtype = network, pick_type(precision, self.device, network.backbone.fits_fp16)
        self._weights = read_model(self.folder, network, torch.device("cpu"), torch.float32).state_dict()
        self.pipeline = Pipeline(self.folder)
        self.pair, self.reads = self.pipeline.pair, network.architecture.reads
        self.takes_start = not self.reads.targets  # target context may be the start already
        self.masks = self.pipeline.masks
        shape = network.backbone
        is_t5_small = (shape.norm, shape.activation, shape.width) == ("rms", "relu", 512)
        self.bears_fast_search = (
            is_t5_small and network.architecture.kind == "sentence" and self.device.type == "cpu"
        )
        if (stored := self.folder / SEARCH).exists():
            self.search = Search.parse(read_json(stored), str(stored))

    @property
    def identity(self) -> str:
        return digest(checksum(self.folder / WEIGHTS), self.network)

    def _assembled(self) -> Model:
        return packed(assemble(self.network, self._weights).to(self.device, self.dtype))

    model = cached_property(_assembled)

    @cached_property
    def exact(self) -> System:
        if self.dtype == torch.float32:
            return self
        exact = copy(self)  # with the same weights, which are held in fp32
        exact.dtype = torch.float32
        exact.model = exact._assembled()
        return exact

    @cached_property
    def _rounded(self) -> Model:
        return in_int8(assemble(self.network, self._weights)) if takes_int8(self.device) else self.model

    def spell(self, character: str) -> str | None:
        return self.pipeline.source.spell(character)

    def items(self, requests: Sequence[Request]) -> list[Item]:
        sources = _encode(self.pipeline.source, [(*one.source_context, one.source) for one in requests])
        targets = _encode(self.pipeline.target, [(*one.target_context, one.start) for one in requests])
        items = []
        for request, (*context, source), (*translated, start) in zip(requests, sources, targets, strict=True):
            if len(source) > MAX_SUBWORDS:
                raise SentenceTooLong(request.source, len(source), MAX_SUBWORDS)
            items.append(Item(source, (), tuple(context), tuple(translated), prefix=start[:-1]))
        return items

    def read_out(self, hypotheses: list[Hypothesis], length_penalty: float) -> Searched:
        chosen = best(hypotheses, length_penalty)
        text = Searched(self.pipeline.target.decode(chosen.ids))
        text.hypotheses, text.ids, text.cut = hypotheses, chosen.ids, chosen.cut
        return text

    def translate(self, requests: Sequence[Request], advance: Progress = int) -> list[Translation]:
        model = self._rounded if self.search.fast else self.model
        found = search(model, self.items(requests), self.search, advance)
        return [self.read_out(hypotheses, self.search.length_penalty) for hypotheses in found]

    def score(self, requests: Sequence[Request], candidates: Sequence[Sequence[str]]) -> list[list[Score]]:
        return self._score(self.model, requests, candidates)

    def score_roughly(
        self, requests: Sequence[Request], candidates: Sequence[Sequence[str]]
    ) -> list[list[Score]]:
        return self._score(self._rounded, requests, candidates)

    def _score(
        self, model: Model, requests: Sequence[Request], candidates: Sequence[Sequence[str]]
    ) -> list[list[Score]]:
        items, copies = [], []
        for item, encoded in zip(
            self.items(requests), _encode(self.pipeline.target, candidates), strict=True
        ):
            # Candidates with the same ids are scored once, so that rounding cannot break their tie.
            listed = [tuple(ids.tolist()) for ids in encoded]
            distinct = list(dict.fromkeys(listed))
            items.append(item._replace(targets=tuple(np.array(ids, np.int32) for ids in distinct)))
            copies.append([distinct.index(ids) for ids in listed])
        return [
            [Score(float(scored[place].sum()), len(scored[place])) for place in places]
            for scored, places in zip(token_log_probabilities(model, items), copies, strict=True)
        ]
