"""ctxmt beside its peers: the same inputs, model and threads. Writes speed.tsv and search.png."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import sacrebleu
from inputs import CTXMT, ctxmt, fetch, t5
from plot import draw_search
from timing import ON_GPU, seconds

from ctxmt.documents import Row, read_rows, write_rows
from ctxmt.files import read_lines, write_json, write_lines
from ctxmt.metrics.contrastive import is_right
from ctxmt.model.devices import cpu_has
from ctxmt.suites import read_examples, write_examples

HERE = Path(__file__).parent
PEERS = Path(".venv-peers")
# eole has no build for this Python. Install it and aiohttp for an older one, and name that with --peers.
PACKAGES = ["torch", "ctranslate2", "transformers", "sacremoses", "sentencepiece"]
# Under recent versions of click, the command's `-x` no longer turns escaping off.
MOSES = 'from sacremoses.cli import cli; cli(default_map={"tokenize": {"xml_escape": False}})'
ENCODE = """
import sys, sentencepiece
lines, model = sys.stdin.read().splitlines(), sentencepiece.SentencePieceProcessor(sys.argv[1])
print(*(" ".join(map(str, ids)) for ids in model.encode(lines, num_threads=int(sys.argv[2]))), sep="\\n")
"""
PEER_BATCHES = 16, 32, 64  # CTranslate2 gets its best
PEER_OF = dict.fromkeys(["fast", "exact"], ("CTranslate2, int8", "CTranslate2, float32"))
PEER_OF |= {"two-pass": ("fast",), "residual": ("exact",)}
TALKS = "TED En-De"
# Real target tokens in a pass: what the paper's 8,000 padded ones hold, and on a GPU its baseline's.
CONTEXT_BATCH, SENTENCE_BATCH = 2200, 16_000 if ON_GPU else 2200
ONLY_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "CT2_FORCE_CPU_ISA": "AVX2",
    "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
Comparison = tuple[str, str, str, float, float, str]


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.folder, self.share, self.threads, self.python = args.output, args.share, args.threads, args.peers
        self.trainers = args.trainers
        self.has_bf16 = ON_GPU or (cpu_has("avx512_bf16") and not args.avx2)  # emulating it takes minutes
        self.checks: list[str] = []
        model = t5(self.folder / "t5")
        if not (self.folder / "train.ids").exists():
            talks = fetch("ted-ende-2010-2014", "en-de", self.folder / "train.tsv")
            ctxmt("encode", talks, "--text", model, "-o", self.folder / "train.ids")

    def side(self, script: str, *task: object) -> dict:
        python = sys.executable if script == "ours" else self.python
        command = [python, HERE / f"{script}.py", self.folder, *task]
        result = json.loads(
            subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout
        )
        print(script, *task, f"{result['rate']:.1f}", file=sys.stderr)
        return result

    def context(self) -> Iterator[Comparison]:
        """A frozen encoder reads many batches' sentences ahead, so we are timed over a whole short epoch."""
        count = max(1000, round(2000 * self.share))  # fewer would leave each batch with all lengths
        write_rows(self.folder / "part.tsv", islice(read_rows(self.folder / "train.tsv"), count))
        shutil.rmtree(self.folder / "part.ids", ignore_errors=True)
        ctxmt(
            "encode", self.folder / "part.tsv", "--text", self.folder / "t5", "-o", self.folder / "part.ids"
        )
        for k in (1, 3):
            theirs = self.side("peers", "paper_recipe", k, max(1, round(3 * self.share)))["rate"]
            for precision in ("bf16", "fp32") if self.has_bf16 else ("fp32",):
                ours = self.side("ours", "train", "part.ids", "hierarchical", k, precision, CONTEXT_BATCH)[
                    "rate"
                ]
                stage = f"K{k} training, {precision}"
                yield stage, TALKS, "the paper's recipe, fp32", ours, theirs, "target tokens/s"

    def training(self) -> Iterator[Comparison]:
        updates, precision = max(4, round(20 * self.share)), "bf16" if self.has_bf16 else "fp32"
        for name, kind, k in (("sentence", "sentence", 0), ("MultiEnc", "outside", 2)):
            stage = f"{name} training, {precision}"
            ours = self.side("ours", "train", "train.ids", kind, k, precision, SENTENCE_BATCH, updates)
            peak = self.side("ours", "products", precision)["rate"]
            yield stage, TALKS, "bare matrix products", ours["gflops"], peak, "GFLOP/s"
            for peer in () if k else self.trainers:
                theirs = self.side("peers", f"train_{peer}", precision, SENTENCE_BATCH, updates)["rate"]
                yield stage, TALKS, f"{peer}, {precision}", ours["rate"], theirs, "target tokens/s"

    def translation(self) -> Iterator[Comparison]:
        rows = list(read_rows(fetch("ted-ende-tst2016", "en-de", self.folder / "test.tsv")))
        rows = rows[: round(3 * self.share * len(rows))]  # neighbours, so that context is true
        write_json(self.folder / "sources.json", [row.source for row in rows])
        text, unit = f"{len(rows)} TED sentences", "sentences/s"
        runs = {(name, 4): self.side("ours", "translate", name, 4) for name in PEER_OF}
        tried = {size: self.side("peers", "translate", "int8", 4, size) for size in PEER_BATCHES}
        batch = max(tried, key=lambda size: tried[size]["rate"])
        runs["CTranslate2, int8", 4] = tried[batch]
        runs["CTranslate2, float32", 4] = self.side("peers", "translate", "float32", 4, batch)
        for beam in (1, 2):
            runs["fast", beam] = self.side("ours", "translate", "fast", beam)
            runs["CTranslate2, int8", beam] = self.side("peers", "translate", "int8", beam, batch * 4 // beam)
        for (name, beam), run in runs.items():
            run["bleu"] = sacrebleu.corpus_bleu(run["results"], [[row.target for row in rows]]).score
            self.checks.append(f"beam {beam}\t{name}\tBLEU\t{run['bleu']:.2f}")
            for peer in PEER_OF.get(name, ()):
                if theirs := runs.get((peer, beam)):
                    yield f"beam {beam}, {name}", text, peer, run["rate"], theirs["rate"], unit
        draw_search(runs, self.folder / "search.png")

    def scoring(self) -> Iterator[Comparison]:
        examples = read_examples(fetch("contrapro-extracted", "en-de", self.folder / "contrapro.jsonl"))
        examples = examples[:: round(1 / self.share**1.5)]
        write_examples(self.folder / "suite.jsonl", examples)

        def decisions(run: dict) -> list[bool]:
            scores = iter(run["results"])
            return [is_right(example, list(islice(scores, len(example.candidates)))) for example in examples]

        runs = {"ctxmt": self.side("ours", "score", "auto")}
        peers = [("transformers", "float32"), ("CTranslate2", "float32"), ("CTranslate2", "int8")]
        for peer, precision in peers + [("transformers", "bfloat16")] * self.has_bf16:
            runs[name := f"{peer}, {precision}"] = self.side("peers", f"score_{peer.lower()}", precision)
            text = f"{len(examples)} ContraPro examples"
            yield "contrastive scoring", text, name, runs["ctxmt"]["rate"], runs[name]["rate"], "candidates/s"
        exact = decisions(runs.pop("transformers, float32"))
        for name, run in runs.items():
            same = statistics.mean(ours == theirs for ours, theirs in zip(decisions(run), exact, strict=True))
            self.checks.append(f"contrastive scoring\t{name}\tdecisions as in fp32, %\t{100 * same:.1f}")

    def preprocessing(self) -> Iterator[Comparison]:
        """Curly quotes are straightened first, since only ctxmt treats them as quotes."""
        folder, straight = self.folder / "text", str.maketrans("’“”„", '\'"""')
        shutil.rmtree(folder, ignore_errors=True)
        rows = read_rows(fetch("europarl-enfr-train", "en-fr", self.folder / "europarl.tsv"))
        rows = [
            Row(*(text.translate(straight) for text in row))
            for row in islice(rows, round(350_000 * self.share))
        ]
        write_rows(folder / "raw.tsv", rows)
        options, tokens = ["--pair", "en-fr", "--tokeniser", "moses"], folder / "tokens.tsv"
        ours = seconds(
            [*CTXMT, "tokenise", folder / "raw.tsv", *options, "--threads", self.threads, "-o", tokens]
        )
        ctxmt("subwords", tokens, *options, "--settings", '{"sample": 20000}', "-o", folder / "bpe")
        ours += seconds([*CTXMT, "encode", tokens, "--text", folder / "bpe", "-o", folder / "ids"])
        theirs, same = 0.0, []
        for column, language in ((1, "en"), (2, "fr")):
            moses = f"{self.python} -c '{MOSES}' -q -l {language} -j {self.threads} tokenize > {folder}/moses"
            theirs += seconds(["sh", "-c", moses], "".join(f"{row[column]}\n" for row in rows).encode())
            theirs += seconds(
                [self.python, "-c", ENCODE, folder / "bpe/source.spm", self.threads],
                (folder / "moses").read_bytes(),
            )
            lines = zip(read_lines(folder / "moses"), read_rows(tokens), strict=True)
            same += [line.split() == row[column].split() for line, row in lines]
        self.checks.append(
            f"raw corpus to ids\tctxmt\tlines with the same tokens, %\t{100 * statistics.mean(same):.3f}"
        )
        yield (
            "raw corpus to ids",
            f"{len(rows)} Europarl pairs",
            "sacremoses, sentencepiece",
            len(rows) / ours,
            len(rows) / theirs,
            "pairs/s",
        )


def main() -> None:
    stages = ["context", "training", "translation", "scoring", "preprocessing"]
    trainers = ["transformers", "eole"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stages", nargs="+", choices=stages, default=stages)
    parser.add_argument("--share", type=float, default=1.0, help="below 1, a quicker run on samples")
    parser.add_argument("--trainers", nargs="+", choices=trainers, default=trainers[:1])
    parser.add_argument("--avx2", action="store_true", help="keep both sides from newer instructions")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--peers", type=Path, default=PEERS / "bin/python", help="a Python that has the peers"
    )
    parser.add_argument("-o", "--output", type=Path, default=Path("results/speed"))
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(args.threads)
    if args.avx2:
        os.environ.update(ONLY_AVX2)
    if not args.peers.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PEERS / "bin/pip", "install", "--quiet", *PACKAGES], check=True)

    bench, lines = Bench(args), ["stage\tinput\tpeer\tours\ttheirs\tunit\tratio"]
    for stage in args.stages:
        for *labels, ours, theirs, unit in getattr(bench, stage)():
            lines.append("\t".join([*labels, f"{ours:.1f}", f"{theirs:.1f}", unit, f"{ours / theirs:.2f}"]))
            write_lines(args.output / "speed.tsv", lines)
        write_lines(args.output / "agreement.tsv", ["stage\tsystem\tcheck\tvalue", *bench.checks])
    print(*lines, *bench.checks, sep="\n")


if __name__ == "__main__":
    main()
