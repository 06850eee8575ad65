"""The backbone: an encoder-decoder Transformer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ctxmt.model.layers import Attention, FeedForward, Residual, Scattered, dropout, key_mask, make_norm
from ctxmt.model.positions import LearnedPositions, RelativeBias, sinusoids
from ctxmt.settings.model import Backbone

# An architecture's own step inside every layer, after self-attention: (layer number, states) -> states.
Insert = Callable[[int, Tensor], Tensor]


@dataclass
class Memory:
    """What the decoder reads. Every tensor has one row for each source."""

    states: Tensor  # [batch, length, width]
    mask: Tensor  # [batch, 1, 1, length]
    extras: dict[str, Tensor] = field(default_factory=dict)
    # For rows that are not one plain target: each token's place in its target, and the tokens that it sees.
    layout: tuple[Tensor, Tensor] | None = None
    # Where sources have unlike numbers of hypotheses: the source of each of the decoder's rows.
    owners: Tensor | None = None

    def select(self, rows: Tensor) -> Self:
        extras = {name: tensor[rows] for name, tensor in self.extras.items()}
        return type(self)(self.states[rows], self.mask[rows], extras)

    def for_rows(self, projected: Tensor) -> tuple[Tensor | Scattered, Tensor]:
        """The sources' keys and values, and their mask, as the decoder's rows read them."""
        if self.owners is None:
            return projected, self.mask
        return Scattered.of(projected).select(self.owners), self.mask[self.owners]


@dataclass
class Cache:
    """Keys and values by layer, kept between the steps of a search."""

    expected: int = 0  # about how many target tokens there will be
    source: dict[int, Tensor] = field(default_factory=dict)
    # Of every target token so far, in the order of their making. Hypotheses share those of their past.
    pools: dict[int, Tensor] = field(default_factory=dict)
    places: Tensor = field(default_factory=lambda: torch.empty(0, 0, 0))  # in each pool, as in `Scattered`
    filled: int = 0

    @property
    def length(self) -> int:
        return self.places.shape[2]

    def extend(self, layer: int, projected: Tensor) -> Tensor | Scattered:
        """Adds a step's keys and values, and returns all. Only the first step may have several tokens."""
        new, places = Scattered.of(projected)
        if layer == 0:
            self.places = torch.cat([self.places, self.filled + places], 2) if self.filled else places
            self.filled += new.shape[1]
        start = self.filled - new.shape[1]
        pool = self.pools[layer] if start else new[:, :0].to(torch.float32 if new.is_cpu else new.dtype)
        if self.filled > pool.shape[1]:
            room = max(self.expected * places.shape[1], self.filled * 3 // 2)
            earlier, pool = pool, pool.new_empty(2, room, pool.shape[2])
            pool[:, :start] = earlier[:, :start]
            self.pools[layer] = pool
        pool[:, start : self.filled] = new
        return Scattered(pool, self.places) if start else projected

    def continue_rows(self, rows: Tensor) -> None:
        """Says which earlier row each row of the next step continues."""
        self.places = self.places.index_select(0, rows)

    def keep_sources(self, rows: Tensor) -> None:
        """In place, so only the rows that change their place are copied."""
        moved = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
        for layer, projected in self.source.items():
            projected[moved] = projected[rows[moved]]
            self.source[layer] = projected[: len(rows)]


class Layer(nn.Module):
    def __init__(self, shape: Backbone, number: int, decodes: bool) -> None:
        super().__init__()
        self.number, self.decodes = number, decodes
        self.attention, self.around_attention = Attention(shape), Residual(shape)
        if decodes:
            self.source_attention, self.around_source = Attention(shape), Residual(shape)
        self.feed_forward, self.around_feed_forward = FeedForward(shape), Residual(shape)

    def forward(
        self,
        x: Tensor,
        mask: Tensor | None,
        insert: Insert | None,
        memory: Memory | None,
        cache: Cache | None,
    ) -> Tensor:
        def attend_to_self(x: Tensor) -> Tensor:
            new = self.attention.project(x)
            projected = new if cache is None else cache.extend(self.number, new)
            causal = self.decodes and mask is None and x.shape[1] > 1
            attended: Tensor = self.attention(x, projected, mask, causal)
            return attended

        x = self.around_attention(x, attend_to_self)
        if insert is not None:
            x = insert(self.number, x)
        if memory is not None:
            sources = {} if cache is None else cache.source
            if self.number not in sources:
                visible = None if cache is None else memory.mask
                sources[self.number] = self.source_attention.project(memory.states, visible)
            source, seen = memory.for_rows(sources[self.number])
            x = self.around_source(x, lambda x: self.source_attention(x, source, seen))
        result: Tensor = self.around_feed_forward(x, self.feed_forward)
        return result


class Stack(nn.Module):
    """An encoder or a decoder, from embedded tokens to final states."""

    def __init__(self, shape: Backbone, layers: int, decodes: bool = False) -> None:
        super().__init__()
        self.shape = shape
        self.layers = nn.ModuleList(Layer(shape, number, decodes) for number in range(layers))
        self.norm = nn.Identity() if shape.norm == "post" else make_norm(shape)
        if shape.positions == "learned":
            self.positions = LearnedPositions(shape.max_length, shape.width)
        if shape.positions == "relative":
            self.bias = RelativeBias(shape.heads, causal=decodes)

    def forward(
        self,
        x: Tensor,
        real: Tensor | None = None,
        insert: Insert | None = None,
        memory: Memory | None = None,
        cache: Cache | None = None,
    ) -> Tensor:
        """`x` is [rows, length, width]. An encoder needs `real` [rows, length]; a decoder needs `memory`."""
        start = 0 if cache is None else cache.length
        key_places = torch.arange(start + x.shape[1], device=x.device)[None]
        mask = None if real is None else key_mask(real)
        if memory and memory.layout:
            key_places, mask = memory.layout
        places = key_places[:, start:]
        if self.shape.norm != "rms":
            x = x * math.sqrt(self.shape.width)
        match self.shape.positions:
            case "sinusoidal":
                x = x + sinusoids(places, self.shape.width).to(x.dtype)
            case "learned":
                x = x + self.positions(places).to(x.dtype)
            case "relative":
                bias = self.bias(places, key_places).to(x.dtype).contiguous()
                mask = bias if mask is None else bias.masked_fill(~mask, -math.inf)
        x = dropout(x, self.shape.dropout, self.training)
        for layer in self.layers:
            x = layer(x, mask, insert, memory, cache)
        result: Tensor = self.norm(x)
        return result


class Embedding(nn.Module):
    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.normal_(torch.empty(size, width), std=width**-0.5))

    def forward(self, ids: Tensor) -> Tensor:
        # Autocast would leave these, and so every skip connection, in fp32.
        x, device = F.embedding(ids, self.weight), ids.device.type
        return x.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else x


class Transformer(nn.Module):
    def __init__(self, shape: Backbone, size: int) -> None:
        super().__init__()
        # Tied: one matrix. Untied: source, target and output, in that order.
        self.embeddings = nn.ModuleList(Embedding(size, shape.width) for _ in range(1 if shape.tied else 3))
        self.output_bias = nn.Parameter(torch.zeros(size)) if shape.output_bias else None
        self.output: nn.Module | None = None  # a faster kernel for the logits
        self.encoder = Stack(shape, shape.encoder_layers)
        self.decoder = Stack(shape, shape.decoder_layers, decodes=True)

    @property
    def output_weight(self) -> Tensor:
        return self.embeddings[-1].get_parameter("weight")

    def embed_source(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.embeddings[0](ids)
        return embedded

    def encode(self, ids: Tensor, real: Tensor, insert: Insert | None = None) -> Tensor:
        states: Tensor = self.encoder(self.embed_source(ids), real, insert)
        return states

    def decode(
        self, ids: Tensor, memory: Memory, cache: Cache | None = None, insert: Insert | None = None
    ) -> Tensor:
        embedded = self.embeddings[len(self.embeddings) // 2](ids)
        states: Tensor = self.decoder(embedded, None, insert, memory, cache)
        return states

    def logits(self, states: Tensor) -> Tensor:
        return self.output(states) if self.output else F.linear(states, self.output_weight, self.output_bias)

    def log_probabilities(self, states: Tensor) -> Tensor:
        return self.logits(states).log_softmax(-1)
