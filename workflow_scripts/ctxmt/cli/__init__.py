"""The `ctxmt` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import importlib
import logging
import sys
from pathlib import Path

from ctxmt.errors import UserError
from ctxmt.files import protect

COMMANDS = {
    "run": "run a study in the current folder",
    "import": "convert a parallel corpus to the corpus format",
    "split": "split sentence pairs into segments",
    "translate": "translate documents",
    "score": "score every candidate of a contrastive suite",
    "contrastive": "accuracy on a contrastive suite, from any system's scores",
    "metrics": "BLEU, d-BLEU and chrF of any system's output",
    "suite": "convert or build a contrastive suite",
    "pretrained": "convert a Marian or T5 checkpoint to a model folder",
    "schema": "write the JSON Schema of a study file",
}
STEPS = {
    "download": "fetch and check the files of a corpus",
    "generate": "write a generated corpus with its annotation and suite",
    "assemble": "join and sample corpora into one set",
    "tokenise": "tokenise and clean a corpus",
    "subwords": "learn a joint subword vocabulary",
    "encode": "turn a tokenised corpus into token ids",
    "align": "align words with eflomal",
    "annotate": "parse and resolve coreference with stanza",
    "analyse": "count antecedent distances and broken dependencies",
    "focus": "select the examples and tokens that need context",
    "train": "train one stage of a model",
    "store": "copy a run to a model folder, with its search settings",
    "overlap": "count test sentences that occur in training",
    "evaluate": "run a model over a study's test sets and suites",
    "measure": "turn translations and scores into metrics",
    "comet": "score translations with COMET",
    "report": "draw tables, figures and the report page",
}


def _parser() -> argparse.ArgumentParser:
    listing = "\n\n".join(
        f"{title}:\n" + "\n".join(f"  {name:13}{summary}" for name, summary in commands.items())
        for title, commands in (("commands", COMMANDS), ("steps of the workflow", STEPS))
    )
    parser = argparse.ArgumentParser(
        prog="ctxmt",
        usage="ctxmt COMMAND [options]",
        description=f"Context-aware machine translation.\n\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS | STEPS, metavar="COMMAND", help="one of the above")
    return parser


def _protect_inputs(args: argparse.Namespace) -> None:
    outputs: list[Path] = []
    inputs: list[Path] = []
    for name, value in vars(args).items():
        paths = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, Path)]
        (outputs if name.startswith("output") else inputs).extend(paths)
    for output in outputs:
        protect(output, inputs)


def main(argv: list[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        # Collecting torch's long-lived objects, on import and on exit, is a third of a short job.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    name = _parser().parse_args(argv[:1] or ["--help"]).command
    command = importlib.import_module(f"ctxmt.cli.{'import_' if name == 'import' else name}")
    parser = argparse.ArgumentParser(prog=f"ctxmt {name}", description=command.__doc__)
    command.add_arguments(parser)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ctxmt").setLevel(logging.INFO)
    try:
        # Plain parsing loses an optional file that follows an option.
        args = (parser.parse_intermixed_args if name == "translate" else parser.parse_args)(argv[1:])
        _protect_inputs(args)
        command.run(args)
    except UserError as error:
        print(f"ctxmt {name}: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"ctxmt {name}: {place}{error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
