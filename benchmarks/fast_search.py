"""What the fast search costs in quality: t5-small beside fp32 beam 4. Writes fast-search.tsv."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import sacrebleu
import torch
from inputs import fetch, t5
from scipy import stats

from ctxmt import load
from ctxmt.documents import Row, read_rows
from ctxmt.files import write_lines
from ctxmt.metrics.contrastive import has_right_pronoun
from ctxmt.suites import Example, read_examples, sampled
from ctxmt.systems.interface import Request

FOLDER = Path("results/speed")
TEXTS = "ted-ende-tst2016", "wmt-news-ende"
SENTENCES, EXAMPLES = 1000, 1600  # sentences of each text
PRECISIONS = {"exact": "fp32", "fast": "auto"}


def quality(model: Path, precision: str, rows: list[Row]) -> dict[str, float]:
    made = load(model, precision).system.translate([Request(row.source) for row in rows])
    references = [[row.target for row in rows]]
    return {
        "BLEU": sacrebleu.corpus_bleu(made, references).score,
        "chrF": sacrebleu.corpus_chrf(made, references).score,
    }


def pronouns(model: Path, precision: str, examples: list[Example]) -> np.ndarray:
    """[2, examples]: 100 where the pronoun is right, after one pass and after two."""
    system = load(model, precision, two_pass=1).system
    drafts = system.inner.translate([Request(one.source) for one in examples])
    system.known_drafts.update(zip((one.source for one in examples), drafts, strict=True))
    revised = system.translate([Request(one.source, one.source_context[-1:]) for one in examples])
    right = [list(map(has_right_pronoun, examples, own, strict=True)) for own in (drafts, revised)]
    return 100 * np.array(right)


def measures(model: Path, rows: list[Row], examples: list[Example]) -> Iterator[tuple[str, str, float]]:
    with ProcessPoolExecutor(2, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        right = {search: pool.submit(pronouns, model, kind, examples) for search, kind in PRECISIONS.items()}
        scores = {search: pool.submit(quality, model, kind, rows) for search, kind in PRECISIONS.items()}
    gains = {}
    for search in PRECISIONS:
        yield from ((search, *score) for score in scores[search].result().items())
        one, two = right[search].result()
        yield search, "right pronouns in one pass, %", one.mean()
        yield search, "right pronouns in two passes, %", two.mean()
        gains[search] = two - one
    low, high = stats.ttest_rel(gains["fast"], gains["exact"]).confidence_interval()
    yield "fast less exact", "gain of the second pass", (gains["fast"] - gains["exact"]).mean()
    yield "fast less exact", "its 95% interval, from", low
    yield "fast less exact", "its 95% interval, to", high


def main() -> None:
    corpora = (fetch(name, "en-de", FOLDER / f"{name}.tsv") for name in TEXTS)
    rows = [row for path in corpora for row in sampled(list(read_rows(path)), SENTENCES)]
    suite = read_examples(fetch("contrapro-extracted", "en-de", FOLDER / "contrapro.jsonl"))
    found = measures(t5(FOLDER / "t5"), rows, sampled(suite, EXAMPLES))
    lines = ["search\tmeasure\tvalue", *(f"{search}\t{name}\t{value:.2f}" for search, name, value in found)]
    write_lines(FOLDER / "fast-search.tsv", lines)
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
