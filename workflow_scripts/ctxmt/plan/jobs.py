"""How the rules' jobs are started, and what they ask for."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from ctxmt.provenance import code_digest
from ctxmt.settings.study import Machine


@dataclass(frozen=True)
class Jobs:
    machine: Machine

    @staticmethod
    def code(module: str) -> str:
        """Snakemake does not see edits to imported modules, so each rule carries this hash as a parameter."""
        return code_digest(f"ctxmt.{module}")

    @staticmethod
    def shell_prefix(conda: bool) -> str:
        """Defines `ctxmt` for the rules: this package, run by the job's own Python."""
        python = "python" if conda else shlex.quote(sys.executable)
        source = shlex.quote(str(Path(__file__).parents[2]))
        return f'set -euo pipefail; ctxmt() {{{{ PYTHONPATH={source} {python} -P -m ctxmt "$@"; }}}}; '

    def resources(self, memory: int, minutes: int, gpus: int = 0) -> dict[str, object]:
        """Sized for the papers' studies. Memory grows with each retry."""
        asked: dict[str, object] = {"mem_mb": lambda wildcards, attempt: memory * attempt, "runtime": minutes}
        gpus = min(gpus, self.machine.gpus)
        return asked | {"gpu": gpus} if gpus else asked
