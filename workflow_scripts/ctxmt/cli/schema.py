"""Write the JSON Schema of a study file, for editors."""

from argparse import ArgumentParser, Namespace

from ctxmt.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_output(parser)


def run(args: Namespace) -> None:
    from pydantic import TypeAdapter

    from ctxmt.files import write_json
    from ctxmt.settings.own import OwnCorpus
    from ctxmt.settings.study import Study

    write_json(args.output, TypeAdapter(Study | OwnCorpus).json_schema())
