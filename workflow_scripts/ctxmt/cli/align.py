"""Align the whitespace tokens of corpora with eflomal, trained on all of them together."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ctxmt.annotation.aligner import align_corpora
from ctxmt.cli.options import add_settings, add_threads
from ctxmt.settings.annotation import Alignment


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpora", type=Path, nargs="+")
    add_settings(parser)
    add_threads(parser)
    parser.add_argument("-o", "--outputs", type=Path, nargs="+", required=True, help="one for each corpus")


def run(args: Namespace) -> None:
    align_corpora(args.corpora, args.outputs, Alignment.parse(args.settings), args.threads)
