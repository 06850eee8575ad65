"""Snakemake in a scratch folder, as a user starts it."""

import re
import subprocess
import sys

import yaml

from ctxmt.files import WORKFLOW
from ctxmt.plan.loading import STUDIES
from ctxmt.records import read_metrics


def write_study(folder, **study):
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))


def shipped(name):
    return yaml.safe_load((STUDIES / f"{name}.yaml").read_text())


def snakemake(folder, *arguments, study="study.yaml", config=(), fails=False):
    command = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", WORKFLOW / "Snakefile"]
    command += ["--cores", "2", "--config", f"study={study}", *config]
    done = subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert bool(done.returncode) == fails, done.stdout[-6000:]
    return done.stdout


def planned(folder, *arguments, **options):
    """How many jobs of each rule a dry run would start."""
    table = snakemake(folder, *arguments, "--dry-run", "--quiet", "rules", **options)
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


def metrics(results):
    return {
        (row.model, row.context, row.metric, row.subset): row.value
        for row in read_metrics(results / "metrics.tsv")
    }
