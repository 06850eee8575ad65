"""Where a model runs, in which precision, and on how much at a time."""

import ctypes
import os
import platform
from typing import NamedTuple

import torch

from ctxmt.errors import UserError
from ctxmt.gpu import uses_gpu
from ctxmt.settings.training import Precision

_TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def _tune_memory() -> None:
    # oneDNN keeps a kernel for each shape of batch. Shapes seldom recur, and a thousand take gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
    # glibc hands large blocks back at once, and faulting them in again costs a sixth of a training step.
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for option in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(option, 1 << 30)


def pick_device() -> torch.device:
    """The GPU of this process if there is one. `CUDA_VISIBLE_DEVICES=` keeps a run on the CPU."""
    if not uses_gpu():
        _tune_memory()
        return torch.device("cpu")
    # cuDNN's attention builds a plan for each shape, and nearly every batch and beam step has a new one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda", torch.cuda.current_device())


def cpu_has(instructions: str) -> bool:
    """A cap by `ATEN_CPU_CAPABILITY` hides all that are newer than AVX2."""
    hidden = instructions != "avx2" and os.environ.get("ATEN_CPU_CAPABILITY") in ("avx2", "default")
    return not hidden and bool(torch.cpu.get_capabilities().get(instructions))


def pick_type(precision: Precision, device: torch.device, fits_fp16: bool = False) -> torch.dtype:
    """`auto` takes a short type only where it is fast: bf16, or else fp16 if the model stays in its range."""
    if precision in _TYPES:
        return _TYPES[precision]
    if precision != "auto":
        raise UserError(f"unknown precision '{precision}'; known: auto, {', '.join(_TYPES)}")
    if device.type != "cuda":
        return torch.bfloat16 if cpu_has("avx512_bf16") else torch.float32
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    has_tensor_cores = torch.cuda.get_device_capability(device) >= (7, 0)
    return torch.float16 if fits_fp16 and has_tensor_cores else torch.float32


def default_generator(device: torch.device) -> torch.Generator:
    return torch.cuda.default_generators[device.index] if device.type == "cuda" else torch.default_generator


class Capacity(NamedTuple):
    """How many tokens a device takes at a time. A CPU wants them to stay in its caches."""

    encoding: int
    scoring: int
    searching: int  # padded source tokens times beams
    logits: int


def capacity(device: torch.device) -> Capacity:
    if device.type == "cuda":
        return Capacity(encoding=32_000, scoring=32_000, searching=64_000, logits=8192)
    return Capacity(encoding=1500, scoring=1000 * torch.get_num_threads(), searching=12_000, logits=512)


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"CPU, {torch.get_num_threads()} thread(s)"
