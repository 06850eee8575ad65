"""Select the examples and tokens that need context, and write token ids with loss weights."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ctxmt.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", type=Path, help="from `ctxmt encode`")
    parser.add_argument("--model", type=Path, required=True, help="the sentence-level model")
    options.add_pronouns(parser)
    options.add_settings(parser)
    options.add_output(parser)


def run(args: Namespace) -> None:
    from ctxmt.settings.focus import Focus
    from ctxmt.text.pipeline import Pipeline
    from ctxmt.text.pronouns import PronounFinder
    from ctxmt.text.store import TokenStore, write_weighted
    from ctxmt.training.focus import select_pronouns, select_surprises, weigh

    settings, store, pipeline = Focus.parse(args.settings), TokenStore(args.ids), Pipeline(args.model)
    if settings.selector == "pronouns":
        selection = select_pronouns(
            store, pipeline, PronounFinder(args.pronouns, pipeline.pair), settings.balance
        )
    else:
        selection = select_surprises(store, args.model, settings)
    write_weighted(store, weigh(store, selection, settings), args.output)
