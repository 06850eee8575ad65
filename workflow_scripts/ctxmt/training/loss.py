"""Label-smoothed cross-entropy that never holds the logits of a whole batch."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ctxmt.batching.tensors import Contrast, Targets
from ctxmt.model.devices import capacity
from ctxmt.model.transformer import Transformer


class _SmoothedLoss(torch.autograd.Function):
    """Works out each chunk's gradient while its logits are at hand; `backward` only scales it."""

    @staticmethod
    def forward(
        ctx: Any, states: Tensor, matrix: Tensor, bias: Tensor | None, targets: Targets, smoothing: float
    ) -> tuple[Tensor, Tensor]:
        wanted = ctx.needs_input_grad
        low_matrix = matrix.to(states.dtype)
        low_bias = None if bias is None else bias.to(states.dtype)
        for_states, for_matrix, for_bias = (
            torch.zeros_like(tensor) if needed and tensor is not None else None
            for tensor, needed in zip((states, low_matrix, bias), wanted, strict=False)
        )
        loss, surprise = states.new_zeros(2, dtype=torch.float32)
        size = capacity(states.device).logits
        numbers = torch.arange(size, device=states.device)[:, None]
        # Smoothing adds the same to every word, so the mean word stands for a pass over all logits.
        mean_word = matrix.mean(0).float() if smoothing else states.new_zeros((), dtype=torch.float32)
        mean_bias = 0 if bias is None else bias.float().mean()
        for start in range(0, len(states), size):
            rows = slice(start, start + size)
            x, labels, weights = states[rows], targets.labels[rows, None], targets.weights[rows, None]
            logits = F.linear(x, low_matrix, low_bias)
            # fp16 cannot hold small probabilities; bf16 can.
            errors = logits.softmax(-1, dtype=torch.float32 if x.dtype == torch.float16 else None)
            right = errors.gather(1, labels).float()
            nll = -right.clamp(min=1e-37).log()
            surprise = surprise + (weights * nll).sum()
            if smoothing:
                mean_logit = x.float() @ mean_word[:, None] + mean_bias
                nll = nll + smoothing * (logits.gather(1, labels).float() - mean_logit)
            loss = loss + (weights * nll).sum()
            if not any(wanted):
                continue
            # On a CPU, scatter_ would copy all of a bf16 tensor to fp32 and back.
            errors[numbers[: len(x)], labels] = (right - (1 - smoothing)).to(errors.dtype)
            errors = errors.to(x.dtype)
            weights = weights.to(x.dtype)
            if for_states is not None:
                for_states[rows] = weights * (errors @ low_matrix - smoothing * mean_word)
            if for_matrix is not None:
                for_matrix.addmm_(errors.T, weights * x)
            if for_bias is not None:
                for_bias += errors.T @ weights[:, 0]
        if for_matrix is not None:
            for_matrix = for_matrix.to(matrix.dtype)
            for_matrix -= smoothing / len(matrix) * (targets.weights @ states.float())
        if for_bias is not None:
            for_bias -= smoothing / len(matrix) * targets.weights.sum()
        ctx.gradients = for_states, for_matrix, for_bias
        ctx.mark_non_differentiable(surprise)
        return loss, surprise

    @staticmethod
    def backward(ctx: Any, *scales: Tensor) -> tuple[Tensor | None, ...]:
        return *(None if part is None else part.mul_(scales[0]) for part in ctx.gradients), None, None


def contrast_logits(backbone: Transformer, states: Tensor, contrast: Contrast) -> Tensor:
    """[contrasted tokens, choices], in fp32."""
    bias, choices = backbone.output_bias, contrast.choices
    with torch.autocast(states.device.type, enabled=False):
        matrix = backbone.output_weight[choices].float()
        logits = F.linear(
            states[contrast.tokens].float(), matrix, bias if bias is None else bias[choices].float()
        )
    return logits.masked_fill(~contrast.rivals, -torch.inf)


def smoothed_loss(
    backbone: Transformer, states: Tensor, targets: Targets, smoothing: float
) -> tuple[Tensor, Tensor]:
    """The weighted sums over tokens, in nats, of the smoothed loss and of the plain one."""
    bias: Tensor | None = backbone.output_bias
    matrix, device = backbone.output_weight, states.device.type
    if torch.is_autocast_enabled(device):
        states = states.to(torch.get_autocast_dtype(device))
    if not torch.is_grad_enabled():
        matrix, bias = matrix.detach(), None if bias is None else bias.detach()
    chosen = states.new_zeros((), dtype=torch.float32)
    with torch.autocast(device, enabled=False):
        if contrast := targets.contrast:
            _, tokens, labels, _, others = contrast
            logits = contrast_logits(backbone, states, contrast)
            chosen = targets.weights[tokens] @ F.cross_entropy(logits, labels, reduction="none")
            states = states[others]
            targets = targets._replace(labels=targets.labels[others], weights=targets.weights[others])
        loss, surprise = _SmoothedLoss.apply(states, matrix, bias, targets, smoothing)
    return loss + chosen, surprise + chosen.detach()
