"""The parts that the backbone and the context modules are built from."""

import math
import warnings
from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ctxmt.settings.model import Backbone

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu_,
    "gelu": F.gelu,
    "swish": F.silu,
    "gated-gelu": lambda x: F.gelu(x.chunk(2, -1)[0], approximate="tanh") * x.chunk(2, -1)[1],
}


class LayerNorm(nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cuda"):
            return super().forward(x)
        # CUDA's autocast would widen the states to fp32, though the kernel computes in fp32 anyway.
        with torch.autocast("cuda", enabled=False):
            return F.layer_norm(x, self.normalized_shape, self.weight.to(x.dtype), self.bias.to(x.dtype))


def make_norm(shape: Backbone) -> nn.Module:
    return nn.RMSNorm(shape.width, eps=1e-6) if shape.norm == "rms" else LayerNorm(shape.width)


def dropout(x: Tensor, chance: float, training: bool) -> Tensor:
    if not (x.is_cpu and training and chance):
        return F.dropout(x, chance, training)
    # torch's CPU kernel makes a draw for each value. Here one draw of 64 bits serves four.
    draws = torch.empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    kept = draws[: x.numel()].view(x.shape) >= int(chance * 2**16) - 2**15
    return x * kept.to(x.dtype) / (1 - chance)


def key_mask(real: Tensor) -> Tensor:
    """[rows, keys] -> [rows, 1, 1, keys]. A row without real keys sees its first, so no softmax is empty."""
    return F.pad(real[:, 1:], (1, 0), value=True)[:, None, None]


def _masked(scores: Tensor, mask: Tensor | None) -> Tensor:
    if mask is not None and mask.dtype == torch.bool:
        mask = scores.new_zeros(mask.shape).masked_fill(~mask, -math.inf)
    return scores if mask is None else scores + mask


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, causal: bool = False
) -> Tensor:
    """`mask` is true where a key may be seen, or is added to the scores."""
    few = torch.is_inference_mode_enabled() and queries.shape[-2] <= 64
    if not (queries.is_cpu and (few or queries.dtype == torch.bfloat16)):
        return F.scaled_dot_product_attention(queries, keys, values, mask, is_causal=causal)
    # On sentences, these products beat the CPU's fused kernel: by a third in search, 4 times or more in bf16.
    scores: Tensor = (queries * queries.shape[-1] ** -0.5) @ keys.mT
    if causal:
        mask = scores.new_full(scores.shape[-2:], -math.inf).triu(1)
    return _masked(scores, mask).softmax(-1) @ values


class Scattered(NamedTuple):
    """Keys and values that rows share. A CPU reads them where they lie, as copying them takes longer."""

    pool: Tensor  # [2, vectors, head width]
    places: Tensor  # [rows, heads, keys]: the vectors that each head of each row reads

    @classmethod
    def of(cls, projected: Tensor) -> Scattered:
        pool, (rows, _, heads, keys, _) = projected.transpose(0, 1).flatten(1, 3), projected.shape
        return cls(pool, torch.arange(pool.shape[1], device=pool.device).view(rows, heads, keys))

    def select(self, rows: Tensor) -> Scattered:
        return Scattered(self.pool, self.places.index_select(0, rows))

    def attend(self, queries: Tensor, mask: Tensor | None) -> Tensor:
        """Each row has one query for each head."""
        if not queries.is_cpu:
            keys, values = (F.embedding(self.places, side) for side in self.pool)
            return attend(queries, keys, values, mask)
        flat, places = queries.flatten(0, 2).float(), self.places.flatten(0, 1)
        (keys, values), (count, length) = self.pool.float(), places.shape
        with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
            wanted = torch.sparse_csr_tensor(
                torch.arange(count + 1) * length,
                places.flatten(),
                flat.new_zeros(places.numel()),
                (count, len(keys)),
                check_invariants=False,
            )
        scores = torch.sparse.sampled_addmm(wanted, flat, keys.T, alpha=flat.shape[1] ** -0.5).values()
        weights = _masked(scores.view(*queries.shape[:-1], length), mask).softmax(-1).view(count, length)
        mixed = F.embedding_bag(places, values, mode="sum", per_sample_weights=weights)
        return mixed.view(queries.shape).to(queries.dtype)


class Attention(nn.Module):
    def __init__(self, shape: Backbone) -> None:
        super().__init__()
        self.heads = shape.heads
        self.head_width = shape.head_width or shape.width // shape.heads
        inner, bias = self.heads * self.head_width, shape.norm != "rms"
        self.query = nn.Linear(shape.width, inner, bias)
        self.key_value = nn.Linear(shape.width, 2 * inner, bias)
        self.output = nn.Linear(inner, shape.width, bias)
        for weight in (self.query.weight, *self.key_value.weight.detach().chunk(2)):
            nn.init.xavier_uniform_(weight, gain=2**-0.5)
        nn.init.xavier_uniform_(self.output.weight)
        if bias:
            nn.init.zeros_(self.output.bias)

    def project(self, states: Tensor, visible: Tensor | None = None) -> Tensor:
        """[rows, keys, width] -> [rows, 2, heads, keys, head width]; keys and values are each contiguous.

        Given a key mask, a CPU skips what it hides. A GPU would have to wait to learn how much that is.
        """
        if visible is None or not states.is_cpu:
            projected: Tensor = self.key_value(states)
        else:
            flat, places = states.flatten(0, 1), visible.flatten().nonzero()[:, 0]
            real = self.key_value(flat.index_select(0, places))
            projected = real.new_zeros(len(flat), real.shape[1]).index_put_((places,), real)
        projected = projected.view(*states.shape[:2], 2, self.heads, self.head_width)
        return projected.permute(2, 0, 3, 1, 4).contiguous().transpose(0, 1)

    def forward(
        self, x: Tensor, projected: Tensor | Scattered, mask: Tensor | None, causal: bool = False
    ) -> Tensor:
        """Several consecutive rows of `x` (the beams of a sentence) may share one row of a tensor of keys."""
        queries = self.query(x)
        if isinstance(projected, Scattered):
            mixed = projected.attend(queries.view(len(x), self.heads, 1, self.head_width), mask)
        else:
            queries = queries.view(len(projected), -1, self.heads, self.head_width).transpose(1, 2)
            keys, values = projected.unbind(1)
            mixed = attend(queries, keys, values, mask, causal)
        result: Tensor = self.output(mixed.transpose(1, 2).reshape(*x.shape[:2], -1))
        return result


class FeedForward(nn.Module):
    def __init__(self, shape: Backbone) -> None:
        super().__init__()
        copies, bias = 2 if shape.activation == "gated-gelu" else 1, shape.norm != "rms"
        self.expand = nn.Linear(shape.width, copies * shape.feed_forward, bias)
        self.contract = nn.Linear(shape.feed_forward, shape.width, bias)
        self.activation = shape.activation

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.contract(_ACTIVATIONS[self.activation](self.expand(x.flatten(0, -2))))
        return result.view(x.shape)


class Residual(nn.Module):
    """Dropout, a skip connection and a norm around a function."""

    def __init__(self, shape: Backbone) -> None:
        super().__init__()
        self.norm = make_norm(shape)
        self.dropout = shape.dropout
        self.norm_last = shape.norm == "post"

    def forward(self, x: Tensor, function: Callable[[Tensor], Tensor]) -> Tensor:
        change = function(x if self.norm_last else self.norm(x))
        x = x + dropout(change, self.dropout, self.training)
        return self.norm(x) if self.norm_last else x


class Gate(nn.Module):
    """Mixes two states, with a learned share for each dimension."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.share = nn.Linear(2 * width, width)

    def forward(self, kept: Tensor, offered: Tensor) -> Tensor:
        share: Tensor = self.share(torch.cat([kept, offered], -1)).sigmoid()
        return kept + share * (offered - kept)
