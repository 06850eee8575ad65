"""Split the sentence pairs of a corpus into segments, on whitespace tokens."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ctxmt.cli.options import add_min_length, add_output
from ctxmt.documents import read_rows, write_rows
from ctxmt.settings.splitting import METHODS
from ctxmt.splitting import split_rows


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--method", choices=METHODS, required=True)
    parser.add_argument("--alignments", type=Path, help="for aligned: 0-based i-j links, a line a pair")
    parser.add_argument("--annotations", type=Path, help="for synt: the sources in CoNLL-U, with coreference")
    add_min_length(parser)
    add_output(parser)


def run(args: Namespace) -> None:
    segments = split_rows(
        read_rows(args.corpus),
        args.method,
        min_length=args.min_length,
        alignments=args.alignments,
        annotations=args.annotations,
    )
    write_rows(args.output, segments)
