"""A corpus as memory-mapped token ids."""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxmt.documents import Row
from ctxmt.files import atomic, read_json, write_json
from ctxmt.text.parallel import chunked
from ctxmt.text.pipeline import Pipeline

_ARRAYS = ("source.ids", "source.lengths", "target.ids", "target.lengths", "positions")


def _mapped(path: Path, dtype: type = np.int32) -> NDArray[Any]:
    return np.asarray(np.memmap(path, dtype, "r"))


class Sentences:
    """One array for each sentence: its ids, or its tokens' loss weights."""

    def __init__(self, folder: Path, side: str, content: str = "ids", dtype: type = np.int32) -> None:
        self.values = _mapped(folder / f"{side}.{content}", dtype)
        self.lengths = _mapped(folder / f"{side}.lengths")
        self.ends = self.lengths.cumsum(dtype=np.int64)

    def __getitem__(self, index: int) -> NDArray[Any]:
        end = self.ends[index]
        return self.values[end - self.lengths[index] : end]


class TokenStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.info = read_json(folder / "info.json")
        self.sources = Sentences(folder, "source")
        self.targets = Sentences(folder, "target")
        self.positions = _mapped(folder / "positions")  # how many sentences precede each in its document
        self.weights = Sentences(folder, "loss", "weights", np.float32) if "weights" in self.info else None

    def __len__(self) -> int:
        return len(self.positions)


def write_store(rows: Iterable[Row], pipeline: Pipeline, output: Path, threads: int = 1) -> None:
    """Encode a tokenised corpus, a chunk at a time."""
    content = hashlib.sha256()
    pairs, position, document = 0, 0, None
    with atomic(output) as folder, ExitStack() as stack:
        folder.mkdir()
        streams = [stack.enter_context((folder / name).open("wb")) for name in _ARRAYS]
        for chunk in chunked(rows):
            names, sources, targets = zip(*chunk, strict=True)
            positions = []
            for name in names:
                position, document = position + 1 if name == document else 0, name
                positions.append(position)
            arrays = (
                *pipeline.source.encode_tokens(sources, threads),
                *pipeline.target.encode_tokens(targets, threads),
                np.array(positions, np.int32),
            )
            for stream, array in zip(streams, arrays, strict=True):
                stream.write(array.data)
                content.update(array.data)
            pairs += len(chunk)
        info = {"pairs": pairs, "sha256": content.hexdigest(), "text": pipeline.fingerprint}
        write_json(folder / "info.json", info)


def write_weighted(store: TokenStore, weights: dict[int, NDArray[np.float32]], output: Path) -> None:
    """A copy with loss weights for some rows, in order. The other rows serve only as context."""
    lengths = np.zeros(len(store), np.int32)
    lengths[list(weights)] = [len(values) for values in weights.values()]
    flat = np.concatenate(list(weights.values()))
    with atomic(output) as folder:
        shutil.copytree(store.folder, folder, ignore=shutil.ignore_patterns(".*"))
        lengths.tofile(folder / "loss.lengths")
        flat.tofile(folder / "loss.weights")
        content = hashlib.sha256(lengths.tobytes() + flat.tobytes())
        write_json(folder / "info.json", store.info | {"weights": content.hexdigest()})
