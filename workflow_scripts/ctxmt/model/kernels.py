"""The matrix products of a finished model, chosen for the CPU. They are torch's oneDNN operators."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ctxmt.model.architectures.sentence import Model
from ctxmt.model.devices import cpu_has

_TYPICAL_ROWS = 256
_ZERO = 128  # of unsigned inputs
_POINTWISE = [1, 1], [0, 0], [1, 1], 1  # a convolution's stride, padding, dilation and groups
_AS_FP32: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""  # the output, with no step after it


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
        packed = self.pack(even.div_(self.scales[:, None]).round_().to(torch.int8))
        zeros = torch.zeros(len(weight), dtype=torch.long)
        self.operands, self.offset = (1.0, _ZERO, packed, self.scales, zeros, None), bias

    def pack(self, weight: Tensor) -> Tensor:
        packed: Tensor = torch.ops.onednn.qlinear_prepack(weight, [_TYPICAL_ROWS, weight.shape[1]])
        return packed

    def multiply(self, rows: Tensor) -> Tensor:
        result: Tensor = torch.ops.onednn.qlinear_pointwise(rows, *self.operands, *_AS_FP32)
        return result

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2) * self.columns
        steps = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-12) / 127
        # From 2**23 on, a float has no fraction, so its last byte is the rounded value. A cast is slower.
        rounded = rows.mul_(1 / steps).add_(2**23 + _ZERO).view(torch.int32).to(torch.uint8)
        result = self.multiply(rounded).mul_(steps)
        return (result if self.offset is None else result.add_(self.offset)).view(*x.shape[:-1], -1)


class Int8Convolution(Int8):
    """With AVX2 alone, oneDNN packs the weight again for each product, but not for a 1 x 1 convolution."""

    def pack(self, weight: Tensor) -> Tensor:
        image = [1, weight.shape[1], 1, _TYPICAL_ROWS]
        packed: Tensor = torch.ops.onednn.qconv_prepack(
            weight[..., None, None], self.scales, 1.0, _ZERO, *_POINTWISE, image
        )
        return packed

    def multiply(self, rows: Tensor) -> Tensor:
        image = rows[None, None].permute(0, 3, 1, 2)
        result: Tensor = torch.ops.onednn.qconv_pointwise(image, *self.operands, *_POINTWISE, *_AS_FP32)
        return result[0, :, 0].T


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
    return _swap(model, Int8 if cpu_has("avx512_f") or cpu_has("avx_vnni") else Int8Convolution)
