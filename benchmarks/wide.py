"""Every rule's time and memory on extreme inputs of two sizes, from the rules' own benchmark files."""

import csv
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from inputs import fetch

from ctxmt.documents import Row, read_rows, write_rows
from ctxmt.suites import read_examples

FOLDER = Path("results/wide")


def long_sentences_in_one_document() -> Iterator[Row]:
    for row in read_rows(fetch("europarl-enfr-train", "en-fr", FOLDER / "europarl.tsv")):
        if len(row.source.split()) >= 35:
            yield Row("all", row.source, row.target)


def subtitles_in_documents_of_two() -> Iterator[Row]:
    examples = read_examples(fetch("pronouns-enfr-extracted", "en-fr", FOLDER / "subtitles.jsonl"))
    for number, example in enumerate(examples):
        if example.source_context and example.target_context:
            yield Row(str(number), example.source_context[-1], example.target_context[-1])
            yield Row(str(number), example.source, example.candidates[example.correct])


def run(rows: Iterator[Row], pairs: int, at: Path) -> Iterator[tuple[str, float, float]]:
    """Each rule's seconds over all its jobs, and its largest job's megabytes."""
    shutil.rmtree(at, ignore_errors=True)
    for name, count in (("train", pairs), ("dev", pairs // 100), ("test", pairs // 100)):
        write_rows(at / f"{name}.tsv", islice(rows, count))
    study = shutil.copy(Path(__file__).with_suffix(".yaml"), at)
    snakemake = [sys.executable, "-m", "snakemake", "--cores", "1"]
    subprocess.run([*snakemake, "--config", f"study={study}", f"results={at}/results"], check=True)
    for rule in sorted((at / "results/benchmarks").iterdir()):
        files = rule.rglob("*.tsv") if rule.is_dir() else [rule]
        jobs = [
            job for file in files for job in csv.DictReader(file.read_text().splitlines(), delimiter="\t")
        ]
        memory = max(float(job["max_rss"].replace("NA", "0")) for job in jobs)
        yield rule.stem, sum(float(job["s"]) for job in jobs), memory


def main() -> None:
    print("input\tpairs\trule\tseconds\tpeak_mb")
    for rows in (long_sentences_in_one_document, subtitles_in_documents_of_two):
        for pairs in (2_000, 20_000):
            for rule, seconds, megabytes in run(rows(), pairs, FOLDER / "work"):
                print(f"{rows.__name__}\t{pairs}\t{rule}\t{seconds:.1f}\t{megabytes:.0f}", flush=True)


if __name__ == "__main__":
    main()
