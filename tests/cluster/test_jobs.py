"""What jobs ask for, and how a study is started."""

import re
import subprocess
import sys

import pytest
import yaml

from ctxmt.cli.run import snakemake_arguments
from ctxmt.files import WORKFLOW
from ctxmt.plan.downloads import annotated_pairs, downloaded_files
from ctxmt.plan.jobs import Jobs, Team
from ctxmt.plan.runs import Run
from ctxmt.plan.workflow import Plan
from ctxmt.settings.study import Machine, Stage
from ctxmt.settings.training import Recipe, Training


def dry_run(folder, study, *options):
    """The number of jobs by rule."""
    command = [sys.executable, "-m", "ctxmt", "run", study, *options, "--dry-run", "--quiet", "rules"]
    table = subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.STDOUT)
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.MULTILINE)}


def test_retries_get_more_memory_and_time_within_the_machine():
    asked = Jobs(Machine(memory=4000, minutes=100)).resources(memory=16000, minutes=60, gpus=1)
    assert [asked["mem_mb"](None, attempt) for attempt in (1, 2, 3)] == [4000, 6000, 8000]
    assert [asked["runtime"](None, attempt) for attempt in (1, 2, 3)] == [60, 90, 100]
    assert "gpu" not in asked
    assert Jobs(Machine(gpus=4)).resources(memory=1, minutes=1, gpus=1)["gpu"] == 1


@pytest.mark.parametrize(
    ("machine", "accumulate", "team"),
    [
        ({}, 4, Team(nodes=1, processes=1, gpus=0, threads=3)),
        ({"gpus": 4}, 1, Team(nodes=1, processes=1, gpus=1, threads=3)),
        ({"gpus": 4}, 6, Team(nodes=1, processes=2, gpus=2, threads=6)),
        ({"gpus": 4, "nodes": 2}, 4, Team(nodes=1, processes=4, gpus=4, threads=12)),
        ({"gpus": 4, "nodes": 2}, 16, Team(nodes=2, processes=4, gpus=4, threads=12)),
    ],
)
def test_no_gpu_is_asked_for_that_would_idle(machine, accumulate, team):
    run = Run(Stage(data="low", recipe="any"), Training(recipe=Recipe(accumulate=accumulate)), None)
    assert Jobs(Machine(threads=3, **machine)).team(run) == team


def test_the_profile_sends_every_gpu_rule_to_the_gpu_partition():
    rules = "".join(path.read_text() for path in (WORKFLOW / "rules").glob("*.smk"))
    asking = re.findall(r"^rule (\w+):\n(?: .*\n)*? .*(?:gpus=|training_resources)", rules, re.MULTILINE)
    profile = yaml.safe_load((WORKFLOW / "slurm" / "config.yaml").read_text())
    assert set(profile["set-resources"]) == set(asking)


def test_run_keeps_the_study_beside_other_config_and_finds_the_profile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = snakemake_arguments("demo", ["tables", "--config", "results=out", "--profile", "slurm"])
    assert arguments[:3] == ["--config", "study=demo", "results=out"]
    assert arguments[4:] == [f"--profile={WORKFLOW / 'slurm'}", "tables"]
    (tmp_path / "slurm").mkdir()
    assert "--profile=slurm" in snakemake_arguments("demo", ["--profile=slurm"])
    assert snakemake_arguments("demo", ["--cores", "1"])[-3:] == ["--cores=all", "--cores", "1"]


def test_the_demo_needs_no_network():
    plan = Plan.load({"study": "demo"})
    assert downloaded_files(plan) == annotated_pairs(plan) == []


@pytest.mark.parametrize("study", ["lupo2022", "appicharla2023", "laptop"])
def test_downloads_holds_every_job_that_needs_the_network(study, tmp_path):
    fetching = ("download", "download_stanza", "download_comet", "convert_pretrained")
    first, whole = dry_run(tmp_path, study, "downloads"), dry_run(tmp_path, study)
    assert first["download"]
    for rule in fetching:
        assert first.get(rule) == whole.get(rule), rule
