"""Align the whitespace tokens of corpora with eflomal, trained on all of them together."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ctxmt.annotation.aligner import align_corpora
from ctxmt.settings.annotation import Alignment


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--settings", default="{}", help="alignment settings as JSON")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("-o", "--outputs", type=Path, nargs="+", required=True, help="one for each corpus")


def run(args: Namespace) -> None:
    align_corpora(args.corpora, args.outputs, Alignment.parse(args.settings), args.threads)
