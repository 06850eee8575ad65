"""How the rules' jobs are started, and what they ask for."""

import math
import shlex
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ctxmt.plan.runs import Run
from ctxmt.provenance import code_digest
from ctxmt.settings.study import Machine


def _grown(amount: int, attempt: int) -> int:
    """Each retry gets half of the first attempt's amount more."""
    return amount * (attempt + 1) // 2


class Team(NamedTuple):
    """The processes that train one run. All but `nodes` count for one node."""

    nodes: int
    processes: int
    gpus: int
    threads: int

    def launcher(self, threads: int) -> str:
        """What goes before `ctxmt train`, given the threads that Snakemake has granted."""
        if self.nodes * self.processes == 1:
            return ""
        share = f"env OMP_NUM_THREADS={max(1, threads // self.processes)}"
        torchrun = f"{share} torchrun --nproc-per-node {self.processes} --no-python"
        if self.nodes == 1:
            return f"{torchrun} --standalone"
        return (
            f"srun --nodes {self.nodes} --ntasks-per-node 1 --cpus-per-task {threads}"
            f" {torchrun} --nnodes {self.nodes} --rdzv-backend c10d"
            " --rdzv-endpoint $(hostname):$((20000 + SLURM_JOB_ID % 10000))"  # jobs may share a node
        )

    def placement(self) -> dict[str, int | str]:
        """Resources of the Slurm plugin. With `mpi` it leaves srun to the launcher."""
        asked: dict[str, int | str] = {"nodes": self.nodes}
        if self.gpus:
            asked["gpu"] = self.nodes * self.gpus
        if self.nodes > 1:
            extra = "--ntasks-per-node=1" + (f" --gpus-per-node={self.gpus}" if self.gpus else "")
            asked |= {"mpi": "srun", "tasks": self.nodes, "tasks_per_gpu": 0, "slurm_extra": extra}
        return asked


@dataclass(frozen=True)
class Jobs:
    machine: Machine

    @staticmethod
    def code(module: str) -> str:
        """Snakemake does not see edits to imported modules, so each rule carries this hash as a parameter."""
        return code_digest(f"ctxmt.{module}")

    @staticmethod
    def shell_prefix(conda: bool) -> str:
        """Puts `ctxmt` on the path: the installed command, or one that runs in the rule's environment."""
        folder = Path(__file__).parents[1] / "bin" if conda else sysconfig.get_path("scripts")
        return f"set -euo pipefail; PATH={shlex.quote(str(folder))}:$PATH; "

    def resources(self, memory: int, minutes: int, gpus: int = 0) -> dict[str, object]:
        """Rules name what the papers' studies need, and the study's machine caps it."""
        asked: dict[str, object] = {
            "mem_mb": lambda wildcards, attempt: _grown(min(memory, self.machine.memory), attempt),
            "runtime": lambda wildcards, attempt: min(_grown(minutes, attempt), self.machine.minutes),
        }
        return asked | {"gpu": gpus} if gpus and self.machine.gpus else asked

    def team(self, run: Run) -> Team:
        """As many processes as can share an update's passes evenly, on as few nodes as possible."""
        passes, machine = run.training.recipe.accumulate, self.machine
        processes = math.gcd(passes, machine.gpus or 1)
        nodes = math.gcd(passes // processes, machine.nodes)
        return Team(nodes, processes, min(processes, machine.gpus), processes * machine.threads)

    def training_resources(self, run: Callable[[Any], Run], memory: int, minutes: int) -> dict[str, object]:
        """The launcher is a resource, not a parameter, so that another machine makes no run stale."""
        memory = min(memory, self.machine.memory)

        def placed(name: str) -> Callable[[Any], int | str | None]:
            return lambda wildcards: self.team(run(wildcards)).placement().get(name)

        return {
            **self.resources(memory, minutes),
            **{
                name: placed(name)
                for name in ("nodes", "gpu", "mpi", "tasks", "tasks_per_gpu", "slurm_extra")
            },
            "mem_mb": lambda wildcards, attempt: (
                _grown(memory, attempt) * self.team(run(wildcards)).processes
            ),
            "launcher": lambda wildcards, threads: self.team(run(wildcards)).launcher(threads),
        }
