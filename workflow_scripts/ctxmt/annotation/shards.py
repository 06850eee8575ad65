"""Dividing a corpus among jobs."""

from collections.abc import Iterator
from pathlib import Path

from ctxmt.documents import Row, read_rows
from ctxmt.errors import UserError


def read_shard(corpus: Path, shard: int, shards: int) -> Iterator[Row]:
    """The documents that start in the given one of `shards` equal runs of rows, whole and in order."""
    if not 0 <= shard < shards:
        raise UserError(f"there is no shard {shard} of {shards}; shards count from 0")
    total = sum(1 for _ in read_rows(corpus))

    def rows() -> Iterator[Row]:
        document, owner = None, 0
        for position, row in enumerate(read_rows(corpus)):
            if row.document != document:
                document, owner = row.document, position * shards // total
            if owner > shard:
                return
            if owner == shard:
                yield row

    return rows()
