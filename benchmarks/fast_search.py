"""What the fast search costs in quality: t5-small beside fp32 beam 4. Writes fast-search.tsv."""

from collections.abc import Iterator
from pathlib import Path

import sacrebleu
from inputs import fetch, t5

from ctxmt import load
from ctxmt.documents import read_rows
from ctxmt.files import write_lines
from ctxmt.metrics.contrastive import has_right_pronoun
from ctxmt.suites import read_examples, sampled
from ctxmt.systems.interface import Request, System

FOLDER = Path("results/speed")
TEXTS = "ted-ende-tst2016", "wmt-news-ende"
SENTENCES, EXAMPLES = 1000, 800  # sentences of each text


def measures(system: System) -> Iterator[tuple[str, float]]:
    """`system` makes two passes, and its first alone is the sentence-level model."""
    corpora = (fetch(name, "en-de", FOLDER / f"{name}.tsv") for name in TEXTS)
    rows = [row for path in corpora for row in sampled(list(read_rows(path)), SENTENCES)]
    made = system.inner.translate([Request(row.source) for row in rows])
    yield "BLEU", sacrebleu.corpus_bleu(made, [[row.target for row in rows]]).score
    yield "chrF", sacrebleu.corpus_chrf(made, [[row.target for row in rows]]).score

    suite = read_examples(fetch("contrapro-extracted", "en-de", FOLDER / "contrapro.jsonl"))
    examples = sampled(suite, EXAMPLES)
    drafts = system.inner.translate([Request(one.source) for one in examples])
    system.known_drafts.update(zip((one.source for one in examples), drafts, strict=True))
    revised = system.translate([Request(one.source, one.source_context[-1:]) for one in examples])
    for name, lines in ("one pass", drafts), ("two passes", revised):
        right = sum(map(has_right_pronoun, examples, lines, strict=True))
        yield f"right pronouns in {name}, %", 100 * right / EXAMPLES


def main() -> None:
    model = t5(FOLDER / "t5")
    lines = ["search\tmeasure\tvalue"]
    for search, precision in ("fast", "auto"), ("exact", "fp32"):
        for name, value in measures(load(model, precision, two_pass=1).system):
            lines.append(f"{search}\t{name}\t{value:.2f}")
            write_lines(FOLDER / "fast-search.tsv", lines)
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
