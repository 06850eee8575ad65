"""A GPU runs a pass faster than Python can launch its kernels. CUDA graphs launch them all at once."""

import gc
import math
from collections.abc import Callable

import torch
from torch import Tensor

from ctxmt.batching.tensors import Inputs, Padded, Targets, move
from ctxmt.training.feed import Pass

# A graph encodes a context with all its padding. Beyond this many tokens, launching is the smaller cost.
_MOST_CONTEXT = 16_384


def _rounded(size: int, bits: int) -> int:
    """Up to the next number that has only so many significant bits."""
    step = 1 << max(0, size.bit_length() - bits)
    return -(-size // step) * step


class Holder:
    """A graph has fixed shapes and addresses. This pads passes to few shapes, in memory that stays put."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self._buffers: dict[tuple[str, int], Tensor] = {}

    def _hold(self, name: str, tensor: Tensor, *sizes: int) -> Tensor:
        shape = (*sizes, *tensor.shape[len(sizes) :])
        room = _rounded(math.prod(shape), 1)
        if (name, room) not in self._buffers:
            self._buffers[name, room] = torch.empty(room, dtype=tensor.dtype, device=self.device)
        held = self._buffers[name, room][: math.prod(shape)].view(shape).zero_()
        held[tuple(map(slice, tensor.shape))] = move(tensor, self.device)
        return held

    def _sentences(self, name: str, sentences: Padded, rows: int, length: int) -> Padded:
        ids, mask, _, states = sentences
        return Padded(
            self._hold(f"{name} ids", ids, rows, length),
            self._hold(f"{name} mask", mask, rows, length),
            None,
            None if states is None else self._hold(f"{name} states", states, rows, length),
        )

    def hold(self, batch: Pass) -> Pass:
        (source, *contexts), targets = batch
        count, width = targets.inputs.shape
        rows, tokens = _rounded(count, 4), _rounded(len(targets.places), 4)
        # Batches are sorted by the longer side. The other varies more, so it is rounded more coarsely.
        longer = _rounded(max(width, source.ids.shape[1]), 4)
        source_length, length = (
            longer * math.ceil(4 * side / longer) // 4 for side in (source.ids.shape[1], width)
        )
        around = (
            self._sentences(name, side, len(side.ids) // count * rows, _rounded(side.ids.shape[1], 1))
            for name, side in zip(Inputs._fields[1:], contexts, strict=True)
        )
        return Pass(
            Inputs(self._sentences("source", source, rows, source_length), *around),
            Targets(
                self._hold("inputs", targets.inputs, rows, length),
                self._hold("places", targets.places // width * length + targets.places % width, tokens),
                self._hold("labels", targets.labels, tokens),
                self._hold("weights", targets.weights, tokens),
            ),
        )


class Replayer:
    """Runs `step`, which may only add to tensors that exist. A shape that recurs is recorded and replayed."""

    def __init__(self, step: Callable[[Pass], None], device: torch.device) -> None:
        self.step, self.device, self.holder = step, device, Holder(device)
        self.graphs: dict[tuple[object, ...], torch.cuda.CUDAGraph] = {}
        self._seen: set[tuple[object, ...]] = set()
        self._memory, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()  # type: ignore[no-untyped-call]

    def _has_room(self) -> bool:
        """Graphs keep their own memory, so a pass needs its own twice."""
        free, total = torch.cuda.mem_get_info()
        return free > total / 2

    def _record(self, batch: Pass) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            graph.capture_begin(self._memory)
            gc.disable()  # freeing an older graph would spoil the recording
            try:
                self.step(batch)
            finally:
                gc.enable()
                graph.capture_end()
        torch.cuda.current_stream().wait_stream(self._stream)
        return graph

    def __call__(self, batch: Pass) -> None:
        unread = sum(side.ids.numel() for side in batch.inputs[1:] if side.states is None)
        if unread > _MOST_CONTEXT or batch.targets.contrast:
            self.step(move(batch, self.device))
            return
        held = self.holder.hold(batch)
        shape = (
            *(side.ids.shape for side in held.inputs),
            held.targets.inputs.shape,
            len(held.targets.places),
        )
        if shape not in self.graphs and shape in self._seen and self._has_room():
            self.graphs[shape] = self._record(held)
        self._seen.add(shape)
        if shape in self.graphs:
            self.graphs[shape].replay()
        else:
            self.step(held)
