"""The `ctxmt` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import importlib
import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ctxmt.errors import UserError
from ctxmt.files import check_output, protect

COMMANDS = {
    "run": "run a study in the current folder",
    "check": "find what would stop a study, and estimate its time and disk",
    "status": "say which models are done, running, waiting or failed",
    "import": "convert a parallel corpus to the corpus format",
    "split": "split sentence pairs into segments",
    "translate": "translate documents",
    "score": "score every candidate of a contrastive suite",
    "contrastive": "accuracy on a contrastive suite, from any system's scores",
    "metrics": "BLEU, d-BLEU, chrF and pronoun accuracy of any system's output",
    "compare": "test the difference between two systems",
    "export": "write the inputs that an outside system needs",
    "suite": "convert or build a contrastive suite",
    "pretrained": "convert a Marian or T5 checkpoint to a model folder",
    "gpu-check": "try every CUDA path against the CPU, and time it",
    "schema": "write the JSON Schema of a study file",
}
STEPS = {
    "download": "fetch and check the files of a corpus",
    "generate": "write a generated corpus with its annotation and suite",
    "self-translate": "make a corpus of a model's own translations",
    "assemble": "join and sample corpora into one set",
    "tokenise": "tokenise and clean a corpus",
    "subwords": "learn a joint subword vocabulary",
    "encode": "turn a tokenised corpus into token ids",
    "align": "align words with eflomal",
    "annotate": "parse and resolve coreference with stanza",
    "analyse": "count antecedent distances and broken dependencies",
    "focus": "select the examples and tokens that need context",
    "signal": "count the selected pronouns that need their context",
    "train": "train one stage of a model",
    "store": "copy a run to a model folder, with its search settings",
    "overlap": "count test sentences that occur in training",
    "evaluate": "run a model over a study's test sets and suites",
    "measure": "turn translations and scores into metrics",
    "comet": "score translations with COMET",
    "report": "draw tables, figures and the report page",
    "probe": "try the node that this job runs on",
}
# What these write is a new folder. `download` adds to a folder, and the rest write files.
_WRITE_FOLDERS = {"encode", "export", "focus", "generate", "pretrained", "store", "subwords", "train"}
# Plain parsing loses an optional file that follows an option.
_INTERMIXED = {"export", "score", "translate"}


def _parser() -> argparse.ArgumentParser:
    listing = "\n\n".join(
        f"{title}:\n" + "\n".join(f"  {name:16}{summary}" for name, summary in commands.items())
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


def _check_outputs(command: str, args: argparse.Namespace) -> None:
    outputs: list[Path] = []
    inputs: list[Path] = []
    for name, value in vars(args).items():
        paths = [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, Path)]
        (outputs if name.startswith("output") else inputs).extend(paths)
    folder = command in _WRITE_FOLDERS or (command == "evaluate" and args.action in ("translate", "score"))
    for output in outputs if command != "download" else ():
        protect(output, inputs)
        check_output(output, folder)


def _find_room_for_caches() -> None:
    """Snakemake and others keep caches in the home folder, which a container or a cluster may lock."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    try:
        check_output(cache / "ctxmt" / "any")
    except (UserError, OSError):
        if os.path.isdir(cache / "huggingface"):  # noqa: PTH112
            os.environ.setdefault("HF_HOME", str(cache / "huggingface"))  # its models can still be read
        os.environ["XDG_CACHE_HOME"] = scratch = tempfile.mkdtemp(prefix="ctxmt-cache-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)


def _skip_last_collection() -> None:
    # Optimisers load triton, which would report each of its uncollected objects as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def main(argv: list[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        # Collecting torch's long-lived objects, on import and on exit, is a third of a short job.
        gc.set_threshold(100_000)
        atexit.register(_skip_last_collection)
        _find_room_for_caches()
    name = _parser().parse_args(argv[:1] or ["--help"]).command
    command = importlib.import_module(
        f"ctxmt.cli.{'import_' if name == 'import' else name.replace('-', '_')}"
    )
    parser = argparse.ArgumentParser(prog=f"ctxmt {name}", description=command.__doc__)
    command.add_arguments(parser)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ctxmt").setLevel(logging.INFO)
    try:
        args = (parser.parse_intermixed_args if name in _INTERMIXED else parser.parse_args)(argv[1:])
        _check_outputs(name, args)
        command.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # `head` has read enough, and Python would flush once more on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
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
