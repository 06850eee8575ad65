"""What a user waits for: each command whole, on small and large inputs. Writes commands.tsv."""

import os
import shutil
import statistics
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pysubs2
from inputs import CTXMT, fetch, t5
from timing import seconds

from ctxmt.documents import read_rows, write_rows
from ctxmt.files import write_lines
from ctxmt.suites import read_examples, write_examples

FOLDER = Path("results/speed")
OUTPUT = FOLDER / "output"
PYTHON = "import ctxmt, sys; ctxmt.load(sys.argv[1]).translate([open(sys.argv[2]).read().splitlines()])"
Case = tuple[str, str, int, list[object]]  # the command's name, its input, the cores, and its words


def film(cues: int) -> Path:
    """Real subtitles, with made-up times. They also lie beside it as plain lines."""
    rows = islice(read_rows(fetch("subtitles-ende", "en-de", FOLDER / "subtitles.tsv")), cues)
    subtitles = pysubs2.SSAFile()
    subtitles += [pysubs2.SSAEvent(3000 * n, 3000 * n + 2000, text=row.source) for n, row in enumerate(rows)]
    write_lines(FOLDER / f"{cues}.txt", (cue.text for cue in subtitles))
    subtitles.save(str(path := FOLDER / f"{cues}.srt"))
    return path


def suite(count: int) -> Path:
    examples = read_examples(fetch("contrapro-extracted", "en-de", FOLDER / "contrapro.jsonl"))
    write_examples(path := FOLDER / f"{count}.jsonl", examples[:: len(examples) // count][:count])
    return path


def with_models() -> Iterator[Case]:
    small, base = t5(FOLDER / "t5"), t5(FOLDER / "t5-base", "base")
    outside = ["huggingface:google-t5/t5-small", "--pair", "en-de"]
    outside += ["--prompt", "translate English to German: {source}"]
    systems = {
        "t5-small": ([small], 2000),
        "t5-small in two passes": ([small, "--two-pass", 1], 2000),
        "t5-base": ([base], 100),
        "t5-base, --fast": ([base, "--fast"], 100),
        "huggingface: t5-small": (outside, 100),
    }
    for name, (system, most) in systems.items():
        for cues, cores in (1, 2), (most, 1), (most, 2):
            yield f"translate, {name}", f"{cues} cues", cores, [*CTXMT, "translate", *system, film(cues)]
    for lines in 1, 2000:
        words = [sys.executable, "-c", PYTHON, small, film(lines).with_suffix(".txt")]
        yield "ctxmt.load and translate, t5-small", f"{lines} lines", 2, words
    for count, cores in (1, 2), (300, 1), (300, 2):
        words = [*CTXMT, "score", small, suite(count), "-o", OUTPUT]
        yield "score, t5-small", f"{count} examples", cores, words


def without_models() -> Iterator[Case]:
    yield "--help", "", 1, [*CTXMT, "--help"]
    for count in 1, 20_000:
        rows = list(islice(read_rows(fetch("europarl-enfr-train", "en-fr", FOLDER / "europarl.tsv")), count))
        corpus, sources, targets, cut = (FOLDER / f"pairs.{end}" for end in ("tsv", "en", "fr", "cut"))
        write_rows(corpus, rows)
        write_lines(sources, (row.source for row in rows))
        write_lines(targets, (row.target for row in rows))
        write_lines(cut, (row.target[:-5] for row in rows))
        for words in (
            ["import", sources, targets, "--pair", "en-fr", "--document-length", 50, "-o", OUTPUT],
            ["split", corpus, "--method", "middle", "-o", OUTPUT],
            ["export", corpus, "--pair", "en-fr", "-o", FOLDER / "exported"],
            ["metrics", cut, "--corpus", corpus, "--pair", "en-fr"],
            ["compare", cut, targets, "--corpus", corpus, "--pair", "en-fr"],
        ):
            yield str(words[0]), f"{count} pairs", 1, [*CTXMT, *words]
    for count in 1, 12_000:
        candidates = [text for one in read_examples(suite(count)) for text in one.candidates]
        write_lines(scores := FOLDER / "scores.txt", (str(len(text)) for text in candidates))
        yield "contrastive", f"{count} examples", 1, [*CTXMT, "contrastive", suite(count), "--scores", scores]


def once(words: list[object], cores: int) -> float:
    shutil.rmtree(FOLDER / "exported", ignore_errors=True)
    os.environ["OMP_NUM_THREADS"] = str(cores)
    return seconds(words)


def main() -> None:
    lines = ["command\tinput\tcores\tseconds"]
    for cases in without_models(), with_models():
        for name, given, cores, words in cases:
            times = [once(words, cores)]
            times += [once(words, cores) for _ in range(2 if times[0] < 4 else 0)]
            lines.append(f"{name}\t{given}\t{cores}\t{statistics.median(times):.2f}")
            write_lines(FOLDER / "commands.tsv", lines)
            print(lines[-1], flush=True)


if __name__ == "__main__":
    main()
