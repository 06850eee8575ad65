"""A step's output changes only together with its version, or users would keep stale results.

frozen.tar.xz is a finished run of frozen.yaml. Each job is run again on its frozen inputs. After raising a
version in plan/steps/, or changing frozen.yaml, renew it with `make frozen`, which reruns only what is stale.
"""

import re
import shutil
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import safetensors.numpy

from ctxmt.plan.steps import STEPS
from ctxmt.plan.targets import TARGETS
from workflow.running import execute, jobs_of, run_here

STUDY, ARCHIVE = Path(__file__).with_name("frozen.yaml"), Path(__file__).with_name("frozen.tar.xz")
# The report follows its source. These need the network or a tool's own models, have no seed, or
# describe the machine.
NOT_FROZEN = {"align", "annotate_shard", "join_shards", "comet", "probe_cpu", "probe_gpu"}
NOT_FROZEN |= {"self_translate"}  # it keeps finished translations, and a random model finishes none
NOT_FROZEN |= {name for name, step in STEPS.items() if step.env == "report" or name.startswith("download")}
TIMED = "provenance.json", "curve.tsv"
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?e[-+]\d+|-?\d+\.\d+)")


def in_fp32():
    return mock.patch("torch.cpu.get_capabilities", return_value={})


def unpack(folder):
    shutil.unpack_archive(ARCHIVE, folder)
    shutil.copy(STUDY, folder)


def frozen_jobs():
    jobs = jobs_of(STUDY.name)
    chosen = [job for job in jobs.behind(TARGETS["all"](jobs.plan)) if job.step.name not in NOT_FROZEN]
    return jobs, chosen, [output for job in chosen for output in job.outputs]


def content(path):
    """What must stay as it is, and the numbers that rounding may move."""
    if path.suffix in (".safetensors", ".npz"):
        arrays = safetensors.numpy.load_file(path) if path.suffix == ".safetensors" else np.load(path)
        return sorted(arrays), np.concatenate([arrays[name].ravel() for name in sorted(arrays)])
    parts = NUMBER.split(path.read_bytes().decode("latin-1"))
    return parts[::2], np.array(parts[1::2], float)


def contents(outputs):
    files = (file for output in outputs for file in (output.rglob("*") if output.is_dir() else [output]))
    return {str(file): content(file) for file in files if file.is_file() and file.name not in TIMED}


def are_alike(old, new):
    # Adam makes a whole step of the rounding in a gradient of zero, so a few weights may differ.
    return old[0] == new[0] and np.sum(~np.isclose(old[1], new[1], rtol=1e-3, atol=1e-4)) <= len(old[1]) // 50


def assert_same_output(job):
    with tempfile.TemporaryDirectory() as kept:
        old = contents(job.outputs)
        for number, output in enumerate(job.outputs):
            output.move(Path(kept, str(number)))
        execute(job)
        new = contents(job.outputs)
        for number, output in enumerate(job.outputs):
            shutil.rmtree(output) if output.is_dir() else output.unlink()
            Path(kept, str(number)).move(output)
    changed = old.keys() ^ new.keys() or [name for name in old if not are_alike(old[name], new[name])]
    assert not changed, f"raise the version of the step {job.step.name}, then run `make frozen`"


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    unpack(folder := tmp_path_factory.mktemp("frozen"))
    with chdir(folder), in_fp32():
        jobs, chosen, outputs = frozen_jobs()
        assert not sorted(job.name for job in jobs.due(outputs)), "these are stale: run `make frozen`"
        yield chosen


@pytest.mark.parametrize("step", sorted(STEPS.keys() - NOT_FROZEN))
def test_a_step_of_the_same_version_gives_the_same_output(frozen, step):
    jobs = [job for job in frozen if job.step.name == step]
    assert jobs, f"frozen.yaml has to use the step {step}"
    for job in jobs:
        assert_same_output(job)


def test_a_changed_output_is_noticed(frozen):
    job = next(job for job in frozen if job.step.name == "train")
    another_rate = mock.patch("ctxmt.training.loop.learning_rate", return_value=0.01)
    with another_rate, pytest.raises(AssertionError, match="raise the version of the step train"):
        assert_same_output(job)


def renew():
    with tempfile.TemporaryDirectory() as folder, chdir(folder), in_fp32():
        unpack(folder)
        jobs, chosen, outputs = frozen_jobs()
        for job in chosen:  # or new inputs would hide a change in the job itself
            if jobs.ledger.read(job.name) and not jobs.changes(job):
                assert_same_output(job)
        print("made again:", *run_here(jobs, outputs))
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            for name in ("checkpoint", "results"):
                archive.add(name, filter=lambda entry: None if "earlier" in entry.name else entry)
