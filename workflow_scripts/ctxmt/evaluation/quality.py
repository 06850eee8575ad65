"""BLEU, document BLEU and chrF, by sacreBLEU against the raw references."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from ctxmt.documents import Document, collapse
from ctxmt.errors import UserError
from ctxmt.files import read_lines
from ctxmt.settings.evaluation import Bleu
from ctxmt.text.tokenising import UNSPACED


class Score(NamedTuple):
    value: float
    signature: str


def read_translations(path: Path, documents: Sequence[Document]) -> list[str]:
    """One line a sentence, with or without a blank line between documents. sacreBLEU checks no length."""
    lines = [collapse(line) for line in read_lines(path)]
    sizes = [len(document.pairs) for document in documents]
    if len(lines) >= sum(sizes) and not any(lines[sum(sizes) :]):
        plain = lines[: sum(sizes)]
        if all(plain) or len(lines) < sum(sizes) + len(sizes) - 1:
            return plain
    spaced, start = [], 0
    for size in sizes:
        spaced += lines[start : start + size]
        start += size + 1
        if any(lines[start - 1 : start]):
            break
    else:
        if len(spaced) == sum(sizes) and not any(lines[start:]):
            return spaced
    raise UserError(
        f"{path}: {len(lines)} lines, but the corpus has {sum(sizes)} sentences in {len(sizes)} documents"
    )


def by_document(translations: Sequence[str], documents: Sequence[Document]) -> list[list[tuple[str, str]]]:
    remaining = iter(translations)
    return [[(next(remaining), pair.target) for pair in document.pairs] for document in documents]


def _tokeniser(references: Sequence[str], language: str | None, settings: Bleu) -> str:
    """sacreBLEU's name for it. A script without spaces is scored by character, named or not."""
    if settings.tokenised:
        return "none"
    if language in ("zh", "yue"):
        return "zh"
    text = "".join(references)
    return "char" if len(UNSPACED.findall(text)) > len(text) / 3 else "13a"


def quality(
    translations: Sequence[str], documents: Sequence[Document], language: str | None, settings: Bleu
) -> dict[str, Score]:
    grouped = by_document(translations, documents)
    sentences = [pair for pairs in grouped for pair in (pairs[-1:] if settings.last_only else pairs)]
    joined = [tuple(" ".join(side) for side in zip(*pairs, strict=True)) for pairs in grouped]
    bleu = BLEU(
        settings.lowercase,
        settings.tokenised,
        _tokeniser([pair[1] for pair in sentences], language, settings),
    )
    scores = {}
    for name, unit, metric, pairs in (
        ("bleu", "last-sentence" if settings.last_only else "sentence", bleu, sentences),
        ("d_bleu", "document", bleu, joined),
        (
            "chrf",
            "last-sentence" if settings.last_only else "sentence",
            CHRF(lowercase=settings.lowercase),
            sentences,
        ),
    ):
        hypotheses, references = zip(*pairs, strict=True)
        value = metric.corpus_score(hypotheses, [references]).score
        scores[name] = Score(value, f"unit:{unit}|{metric.get_signature()}")
    return scores
