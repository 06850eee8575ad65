"""Run a study in the current folder. All that follows its name goes to Snakemake."""

import os
import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from ctxmt.files import WORKFLOW


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study", help="a packaged study, such as demo, or a study file")
    parser.add_argument("options", nargs=REMAINDER, help="Snakemake's targets and options")


def _profile(name: str) -> str:
    """A `slurm` folder of the user's own comes before the packaged one."""
    return str(WORKFLOW / name) if name == "slurm" and not Path(name).exists() else name


def snakemake_arguments(study: str, options: list[str]) -> list[str]:
    parser = ArgumentParser(prog="ctxmt run", add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--profile", type=_profile, action="append", default=[])
    known, others = parser.parse_known_args(options)
    # On a cluster, this machine's cores must not cap the jobs' threads.
    place = [f"--profile={profile}" for profile in known.profile] or ["--cores=all"]
    return [
        "--config",
        f"study={study}",
        *known.config,
        f"--snakefile={WORKFLOW / 'Snakefile'}",
        *place,
        *others,
    ]


def run(args: Namespace) -> None:
    command = [sys.executable, "-m", "snakemake", *snakemake_arguments(args.study, args.options)]
    os.execv(sys.executable, command)
