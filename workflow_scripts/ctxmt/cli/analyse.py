"""Count antecedent distances and broken dependencies, before and after middle-split."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ctxmt.annotation.conllu import read_conllu
from ctxmt.cli.options import add_min_length, add_output
from ctxmt.files import write_json
from ctxmt.splitting.impact import measure_impact


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("annotations", type=Path, help="CoNLL-U with coreference")
    add_min_length(parser)
    add_output(parser)


def run(args: Namespace) -> None:
    sentences = (sentence for _, sentence in read_conllu(args.annotations))
    write_json(args.output, measure_impact(sentences, args.min_length))
