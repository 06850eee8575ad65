"""ctxmt's side of each comparison. `ours.py FOLDER TASK [OPTION...]` prints its rate and results."""

import json
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from timing import clock, timed

import ctxmt
from ctxmt.model.architectures import build
from ctxmt.model.devices import pick_device, pick_type
from ctxmt.settings.evaluation import Search
from ctxmt.settings.model import Architecture, Backbone, Network, Vocabulary
from ctxmt.settings.training import Recipe, Training
from ctxmt.text.store import TokenStore
from ctxmt.training.feed import Feed
from ctxmt.training.learner import Learner

DEVICE = pick_device()


def products(folder: Path, precision: str) -> dict[str, object]:
    size = 8192 if DEVICE.type == "cuda" else 1024
    x = torch.randn(size, size, device=DEVICE, dtype=pick_type(precision, DEVICE))
    x @ x
    start = clock()
    for _ in range(100):
        x @ x
    return {"rate": 200 * size**3 / (clock() - start) / 1e9}


def train(
    folder: Path, ids: str, kind: str, context: str, precision: str, tokens: str, updates: str | None = None
) -> dict[str, object]:
    """Real target tokens a second, and the matrix products that those tokens need, in GFLOP a second.

    Without `updates`, a whole epoch is timed.
    """
    architecture = Architecture(kind=kind, context=int(context))
    model = build(Network(backbone=Backbone(), architecture=architecture, vocabulary=Vocabulary(size=32128)))
    training = Training(
        recipe=Recipe(batch_tokens=int(tokens), precision=precision), frozen=kind == "hierarchical"
    )
    learner = Learner(model.to(DEVICE), training.recipe, training.frozen)

    def learn(count: int | None) -> np.ndarray:
        """How many target, source and context tokens it read. A new feed has no encoded pool yet."""
        feed, counts = Feed(TokenStore(folder / ids), model, training, 0, 1), np.zeros(3)
        feed.start_epoch(0)
        for update in islice(feed.updates(), count):
            learner.learn(update, 1e-5)
            source, context, _ = update.micro_batches[0].inputs
            counts += update.tokens, source.lengths.sum(), context.lengths.sum()
        return counts

    counts, seconds = timed(learn, int(updates) if updates else None)
    encoder, projections = 18.9e6, 2 * 512**2
    # Weights that each target, source and context token meets; 6 operations a weight, forward and back.
    weights = np.array([38.5e6, encoder + 6 * projections, encoder])
    weights[1:] += projections * (kind == "outside")
    needed = 6 * counts @ weights
    return {"rate": counts[0] / seconds, "gflops": needed / seconds / 1e9}


def translate(folder: Path, variant: str, beam: str) -> dict[str, object]:
    """The variants are `fast`, `two-pass`, which is fast too, `exact` and `residual`."""
    translator = ctxmt.load(folder / "t5", two_pass=1 if variant == "two-pass" else None)
    translator.system.search = Search(beam=int(beam), fast=variant in ("fast", "two-pass"))
    if variant == "residual":  # a fresh module does all its work and changes no output
        system, plain = translator.system, translator.system.model
        network = plain.network.model_copy(update={"architecture": Architecture(kind="residual", context=1)})
        system.model = build(network).to(DEVICE, plain.backbone.output_weight.dtype).eval()
        system.model.backbone, system.reads = plain.backbone, network.architecture.reads
    sources = json.loads((folder / "sources.json").read_text())
    translator.translate([sources[:1]])  # rounds the weights before the clock starts, as the peer does
    start = clock()
    (translations,) = translator.translate([sources])
    return {"rate": len(sources) / (clock() - start), "results": translations}


def score(folder: Path, precision: str) -> dict[str, object]:
    translator, examples = ctxmt.load(folder / "t5", precision), ctxmt.read_suite(folder / "suite.jsonl")
    translator.score(examples[:10])  # loads the model and the language identifier before the clock starts
    start = clock()
    scores = [value for values in translator.score(examples) for value in values]
    return {"rate": len(scores) / (clock() - start), "results": scores}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[2]](Path(sys.argv[1]), *sys.argv[3:])))
