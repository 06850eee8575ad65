"""The matrix products of a finished model, chosen for the CPU. They are torch's oneDNN operators."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ctxmt.model.architectures.sentence import Model
from ctxmt.model.devices import cpu_has

_TYPICAL_ROWS = 256


class Packed(nn.Module):
    """For each product, a CPU copies the weight into a layout of its own. A fixed weight needs that once."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed, self.offset = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS), bias

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(x, self.packed, self.offset, "none", [], "")
        return result


class Int8(nn.Module):
    """Inputs get 8 bits, with a scale for each row. Weights get 7, or AVX2's sums of two would overflow."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        # An input that is huge, as some of T5's are, has small weights. Evening those out shrinks it.
        self.columns = weight.norm(dim=0).clamp(min=1e-6)
        even = weight / self.columns
        self.scales = even.abs().amax(1).clamp(min=1e-12) / 63
        rounded = even.div_(self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, [_TYPICAL_ROWS, weight.shape[1]])
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.offset = bias

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2) * self.columns
        steps = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-12) / 127
        # 128 is the zero point, and with a half more, truncating rounds. Two casts are faster than one.
        rounded = rows.mul_(1 / steps).add_(128.5).int().to(torch.uint8)
        result: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            128,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        ).mul_(steps)
        return (result if self.offset is None else result.add_(self.offset)).view(*x.shape[:-1], -1)


def _swap(model: Model, kernel: Callable[[Tensor, Tensor | None], nn.Module]) -> Model:
    """Afterwards the model cannot be trained, moved or cast."""
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear):
            model.set_submodule(name, kernel(module.weight, module.bias))
    model.backbone.output = kernel(model.backbone.output_weight, model.backbone.output_bias)
    return model


def packed(model: Model) -> Model:
    """With AVX2 alone, the plain product is the faster one."""
    weight = model.backbone.output_weight
    needed = {torch.float32: "avx512_f", torch.bfloat16: "avx512_bf16"}.get(weight.dtype, "")
    return _swap(model, Packed) if weight.is_cpu and cpu_has(needed) else model


def takes_int8(device: torch.device) -> bool:
    """Sums of integers are exact, so every such CPU gives the quality that was measured on one."""
    return device.type == "cpu" and cpu_has("avx2")


def in_int8(model: Model) -> Model:
    return _swap(model, Int8)
