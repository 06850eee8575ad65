"""The benchmarks' real inputs, fetched and imported as a study would."""

import subprocess
import sys
from pathlib import Path

from ctxmt.plan.loading import find_study, load_study

CTXMT = [sys.executable, "-m", "ctxmt"]


def ctxmt(*arguments: object) -> None:
    subprocess.run([*CTXMT, *map(str, arguments)], check=True, stdout=sys.stderr)


def fetch(name: str, pair: str, output: Path) -> Path:
    """A corpus or suite of the registry."""
    if not output.exists():
        registry = load_study(find_study("demo"))
        source = (registry.corpora | registry.suites)[name]
        for download in source.downloads:
            ctxmt(
                "download",
                "--settings",
                registry.downloads[download].as_json(),
                "-o",
                f"downloads/{download}",
            )
        command = ["import", "--pair", pair] if name in registry.corpora else ["suite", "import"]
        ctxmt(*command, "--settings", source.as_json(), "--root", "downloads", "-o", output)
    return output


def t5(output: Path, size: str = "small") -> Path:
    if not output.exists():
        ctxmt("pretrained", f"google-t5/t5-{size}", "--pair", "en-de", "-o", output)
    return output
