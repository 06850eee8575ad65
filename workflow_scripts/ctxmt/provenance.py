"""Where a result came from: code, packages, machine and time."""

import hashlib
import os
import platform
import re
import subprocess
import sys
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path

from ctxmt.files import WORKFLOW

_SOURCE_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(r"^\s*from (ctxmt[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_PACKAGES = "torch numpy sacremoses sentencepiece sacrebleu safetensors scipy sklearn matplotlib"


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:10]


@cache
def _source(module: str) -> str:
    path = _SOURCE_ROOT.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.exists() else ""


@cache
def code_digest(module: str) -> str:
    """A hash of a module and of all that it imports from this package, however indirectly."""
    found, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in found and _source(name):
            found.add(name)
            for package, members in _IMPORT.findall(_source(name)):
                waiting += [package, *(f"{package}.{member}" for member in re.findall(r"\w+", members))]
    return digest(*map(_source, sorted(found)))


def _commit() -> str | None:
    if not (WORKFLOW / ".git").exists():
        return None
    command = ["git", "-C", str(WORKFLOW), "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:  # compute nodes often lack git
        return None


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return name[1] if name else platform.machine()


def circumstances() -> dict[str, object]:
    """The versions are those of the packages that this process has loaded."""
    loaded = [name.replace("sklearn", "scikit-learn") for name in _PACKAGES.split() if name in sys.modules]
    return {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": _commit(),
        "python": platform.python_version(),
        "packages": {name: metadata.version(name) for name in loaded},
        "processor": _processor(),
        "cores": os.cpu_count(),
    }
