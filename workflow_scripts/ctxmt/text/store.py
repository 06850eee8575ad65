"""A corpus as memory-mapped token ids."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ctxmt.documents import Row
from ctxmt.files import atomic, read_json, write_json
from ctxmt.text.parallel import chunked
from ctxmt.text.pipeline import Ids, Pipeline

_ARRAYS = ("source.ids", "source.lengths", "target.ids", "target.lengths", "positions")


def _mapped(path: Path) -> Ids:
    return np.asarray(np.memmap(path, np.int32, "r"))


class Sentences:
    """One side of a stored corpus."""

    def __init__(self, folder: Path, side: str) -> None:
        self.ids = _mapped(folder / f"{side}.ids")
        self.lengths = _mapped(folder / f"{side}.lengths")
        self.ends = self.lengths.cumsum(dtype=np.int64)

    def __getitem__(self, index: int) -> Ids:
        end = self.ends[index]
        return self.ids[end - self.lengths[index] : end]


class TokenStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.info = read_json(folder / "info.json")
        self.sources = Sentences(folder, "source")
        self.targets = Sentences(folder, "target")
        self.positions = _mapped(folder / "positions")  # how many sentences precede each in its document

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
