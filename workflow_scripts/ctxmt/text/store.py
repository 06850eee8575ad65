"""A corpus as memory-mapped token ids."""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxmt.documents import Row
from ctxmt.files import atomic, read_json, write_json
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

    def take(self, rows: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The values and lengths of some rows, as they are stored."""
        return np.concatenate([self[row] for row in rows]), self.lengths[list(rows)]


class TokenStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.info = read_json(folder / "info.json")
        self.sources = Sentences(folder, "source")
        self.targets = Sentences(folder, "target")
        self.positions = _mapped(folder / "positions")  # how many sentences precede each in its document
        self.weights = Sentences(folder, "loss", "weights", np.float32) if "weights" in self.info else None
        self.learnt_lengths = (self.weights or self.targets).lengths

    def __len__(self) -> int:
        return len(self.positions)


def write_store(rows: Iterable[Row], pipeline: Pipeline, output: Path) -> None:
    """Encode a tokenised corpus, a chunk at a time."""
    content = hashlib.sha256()
    pairs, position, document = 0, 0, None
    with atomic(output) as folder, ExitStack() as stack:
        folder.mkdir()
        streams = [stack.enter_context((folder / name).open("wb")) for name in _ARRAYS]
        for chunk in batched(rows, 4000, strict=False):
            names, sources, targets = zip(*chunk, strict=True)
            positions = []
            for name in names:
                position, document = position + 1 if name == document else 0, name
                positions.append(position)
            arrays = (
                *pipeline.source.encode_tokens(sources),
                *pipeline.target.encode_tokens(targets),
                np.array(positions, np.int32),
            )
            for stream, array in zip(streams, arrays, strict=True):
                stream.write(array.data)
                content.update(array.data)
            pairs += len(chunk)
        info = {"pairs": pairs, "sha256": content.hexdigest(), "text": pipeline.fingerprint}
        write_json(folder / "info.json", info)


def write_weighted(
    store: TokenStore,
    weights: dict[int, NDArray[np.float32]],
    info: dict[str, Any],
    output: Path,
    order: Sequence[int] = (),
) -> None:
    """A copy with loss weights for some rows, in ascending order. The rest are only context.

    The rows in `order` are repeated as a further document, and their weights move there.
    """
    if order:
        weights = {new: weights[row] for new, row in enumerate(order, len(store)) if row in weights}
    lengths = np.zeros(len(store) + len(order), np.int32)
    lengths[list(weights)] = [len(values) for values in weights.values()]
    arrays = {"loss.lengths": lengths, "loss.weights": np.concatenate(list(weights.values()))}
    if order:
        columns = (*store.sources.take(order), *store.targets.take(order), range(len(order)))
        arrays |= {name: np.array(column, np.int32) for name, column in zip(_ARRAYS, columns, strict=True)}
    content = hashlib.sha256()
    with atomic(output) as folder:
        shutil.copytree(store.folder, folder, ignore=shutil.ignore_patterns(".*", "loss.*"))
        for name, array in arrays.items():
            with (folder / name).open("ab") as stream:
                stream.write(array.data)
            content.update(array.data)
        changes = {"pairs": len(lengths), "weights": content.hexdigest()}
        write_json(folder / "info.json", store.info | changes | info)
