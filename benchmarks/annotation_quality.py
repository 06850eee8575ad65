"""Check the aligner against gold links, and count the impact of splitting on gold annotation.

DATA holds align-gold-enfr/, europarl-concodisco-enfr/ and ud-english-gum/; see docs/splitting.md.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from lxml import etree
from sacremoses import MosesTokenizer

from ctxmt.annotation.aligner import align_both_ways
from ctxmt.annotation.alignments import Links, grow_diag_final_and
from ctxmt.annotation.conllu import read_conllu
from ctxmt.documents import Row, collapse
from ctxmt.files import read_lines
from ctxmt.settings.annotation import Alignment
from ctxmt.settings.splitting import MIN_LENGTH
from ctxmt.splitting.cuts import aligned_cut, even_cuts
from ctxmt.splitting.impact import measure_impact

SYMMETRISATIONS: dict[str, Callable[[Links, Links], Links]] = {
    "forward": lambda forward, _: forward,
    "reverse": lambda _, reverse: reverse,
    "union": set.union,
    "intersection": set.intersection,
    "grow-diag-final-and": grow_diag_final_and,
    "none (middle-split)": lambda *_: set(),
}


def read_europarl(folder: Path) -> Iterator[Row]:
    tokenisers = {language: MosesTokenizer(language) for language in ("en", "fr")}
    for day in sorted(folder.glob("*.xml")):
        for chunk in etree.parse(day).iter("ParallelChunk"):
            sides = [
                tokeniser.tokenize(
                    collapse(chunk.xpath(f"string({language})")), escape=False, return_str=True
                )
                for language, tokeniser in tokenisers.items()
            ]
            if all(sides):
                yield Row(day.stem, *sides)


def gold_links(line: str, marks: str) -> Links:
    """Gold links count from 1; `i-j` is sure and `ipj` possible."""
    ends = (link.split(mark) for link in line.split() for mark in marks if mark in link)
    return {(int(i) - 1, int(j) - 1) for i, j in ends}


def error_rate(found: list[Links], sure: list[Links], possible: list[Links]) -> float:
    agreed = sum(len(a & s) + len(a & p) for a, s, p in zip(found, sure, possible, strict=True))
    return 100 * (1 - agreed / sum(map(len, found + sure)))


def judge_cuts(rows: list[Row], found: list[Links], sure: list[Links]) -> tuple[float, float]:
    """Percent of split pairs that fall back to the middle, and percent whose cut parts a sure link."""
    fell_back, parted = [], []
    for row, links, gold in zip(rows, found, sure, strict=True):
        lengths = len(row.source.split()), len(row.target.split())
        if lengths[0] >= MIN_LENGTH:
            aligned = aligned_cut(*lengths, links)
            cut = aligned or even_cuts(*lengths, 2)[0]
            fell_back.append(aligned is None)
            parted.append(any((i < cut.source) != (j < cut.target) for i, j in gold))
    return 100 * sum(fell_back) / len(parted), 100 * sum(parted) / len(parted)


def check_aligner(data: Path, extra_pairs: int, settings: Alignment) -> None:
    gold = data / "align-gold-enfr"
    rows = [Row("gold", *map(collapse, line.split("|||"))) for line in read_lines(gold / "enfr.src-tgt")]
    sure, possible = ([gold_links(line, m) for line in read_lines(gold / "enfr.gold")] for m in ("-", "-p"))
    extra = list(islice(read_europarl(data / "europarl-concodisco-enfr"), extra_pairs))
    started = time.perf_counter()
    with align_both_ways(chain(rows, extra), settings, threads=1) as directions:
        both = list(islice(directions, len(rows)))
    print(f"{len(rows)} gold and {len(extra)} Europarl pairs in {time.perf_counter() - started:.0f} s")
    systems = {name: [join(*links) for links in both] for name, join in SYMMETRISATIONS.items()}
    print("links\tAER\tfallbacks\tcuts that part a sure link")
    for name, found in systems.items():
        figures = error_rate(found, sure, possible), *judge_cuts(rows, found, sure)
        print(name, *(f"{figure:.1f}" for figure in figures), sep="\t")


def check_statistics(data: Path) -> None:
    sentences = (sentence for _, sentence in read_conllu(data / "ud-english-gum/en_gum-ud-dev.conllu"))
    print(json.dumps(measure_impact(sentences, MIN_LENGTH)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--pairs", type=int, default=10_000, help="Europarl pairs to train on")
    parser.add_argument("--settings", default="{}", help="alignment settings as JSON")
    args = parser.parse_args()
    check_aligner(args.data, args.pairs, Alignment.parse(args.settings))
    check_statistics(args.data)
