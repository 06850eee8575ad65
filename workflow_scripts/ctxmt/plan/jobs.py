"""A study's jobs, and which of them have to run."""

import json
import os
import shlex
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path

from ctxmt.plan.command import Setting
from ctxmt.plan.step import Step
from ctxmt.plan.workflow import Plan
from ctxmt.reruns.ledger import Ledger, Record


def outputs_of(plan: Plan, step: Step) -> list[Path]:
    return [_folder(plan, step) / output for output in step.outputs]


def _folder(plan: Plan, step: Step) -> Path:
    return plan.downloads if step.shared else plan.layout.root


class Job:
    def __init__(self, plan: Plan, step: Step, wildcards: Mapping[str, str]) -> None:
        self.step, self.name = step, step.job_name.format(**wildcards)
        self.results, self.wildcards = plan.layout.root, wildcards
        self.outputs = [Path(str(output).format(**wildcards)) for output in outputs_of(plan, step)]
        self.command = step.command(plan, self.outputs[0], **wildcards)
        self.env = self.command.env or step.env
        self.inputs = [path for path in dict.fromkeys(self.command.paths) if path not in self.outputs]
        self._settings = [Setting("version", step.version, is_default=False), *self.command.settings()]
        self.settings = {name: value for name, value, _ in self._settings}

    def shell(self, threads: int) -> str:
        """The command, within the program that records what it reads and writes."""
        recording = [sys.executable, "-m", "ctxmt.reruns", f"--results={self.results}", f"--job={self.name}"]
        recording += ["--settings", json.dumps(self.settings), "--inputs", *map(str, self.inputs)]
        recording += ["--outputs", *map(str, self.outputs), "--"]
        variables = [] if self.step.online else ["env", "HF_HUB_OFFLINE=1"]
        # A job that was given GPUs must use them, unless they are a test cluster's stand-ins.
        if (gpus := self.command.allocation.gpus) and not os.environ.get("CTXMT_STAND_IN_GPUS"):
            variables.append(f"CTXMT_GPUS={gpus}")
        launcher, command = self.command.allocation.launcher(threads), self.command.arguments(threads)
        return " ".join(filter(None, [shlex.join(recording), *variables, launcher, shlex.join(command)]))

    def changed_settings(self, record: Record) -> list[str]:
        """A setting that the record lacks counts as having had its default. One that has gone is a change."""
        changed = [
            name
            for name, value, is_default in self._settings
            if (record.settings[name] != value if name in record.settings else not is_default)
        ]
        return changed or [name for name in record.settings if name not in self.settings]


class Jobs:
    def __init__(self, plan: Plan, steps: Iterable[Step], forced: Callable[[Job], bool] = lambda _: False):
        self.plan, self.steps, self.forced = plan, list(steps), forced
        self.ledger = Ledger(plan.layout.root)
        # Each is asked about many times while the graph is built, and no file changes meanwhile.
        self._job, self.maker = cache(self._new), cache(self._maker)
        self._record, self._checksum = cache(self.ledger.read), cache(self.ledger.checksums.of)

    def _new(self, step: Step, values: tuple[str, ...]) -> Job:
        return Job(self.plan, step, dict(zip(step.wildcards, values, strict=True)))

    def job(self, step: Step, wildcards: Mapping[str, str]) -> Job:
        return self._job(step, tuple(wildcards[name] for name in step.wildcards))

    def _maker(self, path: Path) -> Job | None:
        for step in self.steps:
            prefix = f"{_folder(self.plan, step)}/".removeprefix("./")
            if (
                str(path).startswith(prefix)
                and (found := step.match(str(path).removeprefix(prefix))) is not None
            ):
                return self.job(step, found)
        return None

    def behind(self, targets: Iterable[Path]) -> list[Job]:
        """Every job that the targets rest on, each after those that it reads from."""
        found: dict[Job, None] = {}

        def visit(paths: Iterable[Path]) -> None:
            for job in filter(None, map(self.maker, paths)):
                if job not in found:
                    visit(job.inputs)
                    found[job] = None

        visit(targets)
        return list(found)

    def due(self, targets: Collection[Path]) -> set[Job]:
        """The stale jobs, those that make a missing file that is needed, and all that read from either.

        What a job waits for counts only if that job is due, and is not made again for being deleted.
        """
        due = self._due(self.behind(targets), targets)
        awaited = {path for job in due for path in job.command.after}
        return self._due(self.behind([*awaited, *targets]), targets) if awaited else due

    def _due(self, jobs: list[Job], targets: Collection[Path]) -> set[Job]:
        due = set[Job]()
        while True:
            for job in jobs:
                if job not in due and (due.intersection(map(self.maker, job.inputs)) or self._is_stale(job)):
                    due.add(job)
            needed = {*targets, *(path for job in due for path in job.inputs)}
            missing = {maker for path in needed if (maker := self.maker(path)) and not path.exists()}
            if missing <= due:
                return due
            due |= missing

    def _is_stale(self, job: Job) -> bool:
        return not self._record(job.name) or self.forced(job) or bool(self.changes(job))

    def changes(self, job: Job) -> list[str]:
        """The settings or inputs that are not those of the job's record."""
        if not (record := self._record(job.name)):
            return []
        if changed := job.changed_settings(record):
            return changed
        if [path.name for path in job.inputs] != [name for name, _ in record.inputs]:
            return ["its list of inputs"]
        recorded = zip(job.inputs, record.inputs, strict=True)
        return [str(path) for path, (_, checksum) in recorded if self._differs(path, checksum)]

    def _differs(self, path: Path, checksum: str) -> bool:
        """An input that was deleted is as it was last made."""
        if path.exists():
            return self._checksum(path) != checksum
        record = (maker := self.maker(path)) and self._record(maker.name)
        return bool(record and record.outputs[path.name] != checksum)

    def set_aside(self, job: Job) -> None:
        """Save what a job will replace: its inputs may turn out unchanged, and no model may be lost."""
        if job.step.shared or not all(output.exists() for output in job.outputs):
            return
        record = self._record(job.name)
        if record and not job.changed_settings(record):
            record = record._replace(settings=job.settings)
        if record and not self.forced(job):
            self.ledger.set_aside(job.outputs, record.key)
            return
        if record:
            self.ledger.forget(job.outputs, record.key)
        if job.step.precious:
            self.ledger.set_aside(job.outputs, self._checksum(job.outputs[0]))
