"""Fetch a COMET model, or score a folder of translations with it."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ctxmt.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    fetch = actions.add_parser("fetch", help="write the checkpoint's path, or an empty line if there is none")
    fetch.add_argument("name", help="a hub name or a checkpoint file")
    options.add_output(fetch)
    score = actions.add_parser("score", help="write rows of metrics; none without a checkpoint")
    score.add_argument("fetched", type=Path, help="what `fetch` wrote")
    score.add_argument("folder", type=Path, help="from `ctxmt evaluate translate`")
    score.add_argument("tests", type=Path, nargs="+")
    options.add_labels(score)
    options.add_output(score)


def run(args: Namespace) -> None:
    from ctxmt.evaluation.learned_metric import comet_scores, fetch_checkpoint
    from ctxmt.files import read_lines, write_lines
    from ctxmt.records import Metric, write_metrics

    if args.action == "fetch":
        write_lines(args.output, [fetch_checkpoint(args.name)])
        return
    checkpoint, label = next(read_lines(args.fetched)), partial(Metric, args.pair, args.model, args.seed)
    write_metrics(args.output, comet_scores(checkpoint, args.folder, args.tests, label) if checkpoint else [])
