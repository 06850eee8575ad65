"""Time and peak memory of each step from raw text to training, on Europarl and on ten copies of it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from inputs import CTXMT, fetch

from ctxmt.documents import read_corpus

FOLDER = Path("results/scale")
TRAINING = {
    "backbone": {"width": 64, "heads": 4, "feed_forward": 128, "encoder_layers": 1, "decoder_layers": 1},
    "architecture": {"kind": "hierarchical", "context": 3},
    "recipe": {"batch_tokens": 1000, "max_updates": 50},
}


def measure(command: list[object]) -> tuple[float, float]:
    """CPU seconds, which other jobs disturb less than the clock, and peak resident megabytes."""
    process = subprocess.Popen(
        [*CTXMT, *map(str, command)], stdout=sys.stderr, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    corpus, dev = (
        fetch(f"europarl-enfr-{part}", "en-fr", FOLDER / f"{part}.tsv") for part in ("train", "dev")
    )
    print("step\tcopies\tcpu_seconds\tpeak_mb")
    for copies in (1, 10):
        at, pair = FOLDER / "work", ["--pair", "en-fr"]
        shutil.rmtree(at, ignore_errors=True)
        at.mkdir()
        with (at / "raw.en").open("w") as english, (at / "raw.fr").open("w") as french:
            for document in (document for _ in range(copies) for document in read_corpus(corpus)):
                for stream, side in zip((english, french), zip(*document.pairs, strict=True), strict=True):
                    stream.write("\n".join(side) + "\n\n")
        ids = ["--train", at / "ids", "--dev", at / "dev", "--text", at / "text"]
        for command in (
            ["import", at / "raw.en", at / "raw.fr", *pair, "-o", at / "raw.tsv"],
            ["tokenise", at / "raw.tsv", *pair, "-o", at / "tokens.tsv"],
            ["split", at / "tokens.tsv", "--method", "middle", "-o", at / "split.tsv"],
            [
                "subwords",
                at / "tokens.tsv",
                *pair,
                "--settings",
                '{"size": 8000, "sample": 100000}',
                "-o",
                at / "text",
            ],
            ["encode", at / "tokens.tsv", "--text", at / "text", "-o", at / "ids"],
            ["encode", dev, "--text", at / "text", "-o", at / "dev"],
            ["train", *ids, "--settings", json.dumps(TRAINING), "-o", at / "model"],
        ):
            seconds, megabytes = measure(command)
            if dev not in command:
                print(f"{command[0]}\t{copies}\t{seconds:.1f}\t{megabytes:.0f}", flush=True)
    shutil.rmtree(at)


if __name__ == "__main__":
    main()
