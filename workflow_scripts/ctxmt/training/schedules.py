"""Learning rates."""

import math

from ctxmt.settings.training import Recipe

_FIRST_RATE = 1e-7


def learning_rate(recipe: Recipe, update: int, epoch: int, width: int) -> float:
    """`update` counts from 1 and `epoch` from 0."""
    warmup = max(recipe.warmup, 1)
    if recipe.schedule == "exponential":
        return recipe.rate * recipe.decay**epoch
    if recipe.schedule == "noam":
        return (
            recipe.rate / math.sqrt(width) * min(1 / math.sqrt(update), update / warmup / math.sqrt(warmup))
        )
    if update <= warmup:
        return _FIRST_RATE + (recipe.rate - _FIRST_RATE) * update / warmup
    if recipe.schedule == "linear" and recipe.max_updates:
        return recipe.rate * (recipe.max_updates + 1 - update) / (recipe.max_updates + 1 - warmup)
    return recipe.rate * math.sqrt(warmup / update)
