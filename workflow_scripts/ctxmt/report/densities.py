"""Antecedents for each token that a model has to attend to, from the counts of `ctxmt analyse`."""

from typing import Any

VERSIONS = {"original": "mean_length", "split": "mean_segment_length"}
KINDS = "all", "pronouns"


def attended_tokens(analysis: dict[str, Any], version: str) -> list[float]:
    """By distance: a sentence or segment, and as many before it."""
    distances = range(len(analysis[version]["all"]))
    return [(distance + 1) * analysis[VERSIONS[version]] for distance in distances]


def densities(analysis: dict[str, Any], version: str, kind: str) -> list[float]:
    counts = analysis[version][kind]
    return [count / tokens for count, tokens in zip(counts, attended_tokens(analysis, version), strict=True)]
