"""How both sides are timed."""

import subprocess
import time
from collections.abc import Callable

import torch

ON_GPU = torch.cuda.is_available()


def clock() -> float:
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter()


def seconds(command: list[object], given: bytes = b"") -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, input=given, capture_output=True)
    return time.perf_counter() - start


def timed[T](learn: Callable[[int | None], T], updates: int | None) -> tuple[T, float]:
    """`learn`'s result and seconds, once warm. A GPU needs under a second, so it does the same work often."""
    for count in [updates, updates] if ON_GPU else [2]:
        learn(count)
    start, rounds = clock(), 5 if ON_GPU else 1
    results = [learn(updates) for _ in range(rounds)]
    return results[0], (clock() - start) / rounds
