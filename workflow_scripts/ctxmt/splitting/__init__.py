"""Splitting sentence pairs into segments, for the pre-training of Lupo et al. (2022)."""

from ctxmt.splitting.corpus import split_rows

__all__ = ["split_rows"]
