"""Write one score for each candidate of a suite, in its order: the mean loss a token, so lower is better."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ctxmt.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("suite", type=Path)
    options.add_output(parser)


def run(args: Namespace) -> None:
    from ctxmt.corpora.suites import read_suite
    from ctxmt.decoding.translator import Translator
    from ctxmt.evaluation.contrastive import write_scores

    examples = read_suite(args.suite)
    write_scores(args.output, Translator(args.model, args.precision).score(examples, args.context))
