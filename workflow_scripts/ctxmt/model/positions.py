"""Three ways to tell a Transformer where a token stands."""

import math

import torch
from torch import Tensor, nn


def sinusoids(places: Tensor, width: int) -> Tensor:
    """[rows, length] -> [rows, length, width]: all sines, then all cosines."""
    frequencies = torch.pow(10000, torch.arange(0, width, 2, device=places.device) / -width)
    angles = places[..., None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], -1)


class LearnedPositions(nn.Module):
    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(count, width))

    def forward(self, places: Tensor) -> Tensor:
        """Tokens beyond the table share its last position, so a long sentence is never cut."""
        return self.table[places.clamp(max=len(self.table) - 1)]


class RelativeBias(nn.Module):
    """T5's attention bias: one bucket for each short distance, logarithmic ones up to 128."""

    BUCKETS, REACH = 32, 128

    def __init__(self, heads: int, causal: bool) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(self.BUCKETS, heads))
        self.causal = causal

    def forward(self, places: Tensor, key_places: Tensor) -> Tensor:
        """[rows, queries], [rows, keys] -> [rows, heads, queries, keys], with the future hidden if causal."""
        ahead = key_places[:, None] - places[..., None]
        count = self.BUCKETS if self.causal else self.BUCKETS // 2
        distance, exact = ahead.abs(), count // 2
        far = (distance.clamp(min=exact) / exact).log() / math.log(self.REACH / exact) * (count - exact)
        buckets = torch.where(distance < exact, distance, (exact + far.long()).clamp(max=count - 1))
        if self.causal:
            return self.table.T[:, buckets].masked_fill(ahead > 0, -math.inf).transpose(0, 1)
        return self.table.T[:, buckets + count * (ahead > 0)].transpose(0, 1)
