import os
import subprocess
from pathlib import Path

import pytest

from ctxmt.documents import Row, write_rows
from ctxmt.files import WORKFLOW
from ctxmt.records import read_metrics

SCORE = ["comet", "score", "fetched", ".", "test.tsv", "--pair", "en-de", "--model", "m", "-o", "out.tsv"]


@pytest.fixture(autouse=True)
def translations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(Path("test.tsv"), [Row("d", "a b", "c d"), Row("d", "e", "f")])
    Path("test.tsv.true.txt").write_text("c d\nf\n")
    Path("test.tsv.self.txt").write_text("c d\nf\n")
    Path("test.tsv.random.txt").write_text("x y z\nx\n")


def test_without_a_model_there_are_no_rows(ctxmt):
    Path("fetched").write_text("\n")
    ctxmt(*SCORE)
    assert read_metrics(Path("out.tsv")) == []


@pytest.mark.skipif(
    "CTXMT_TEST_COMET" not in os.environ, reason="set $CTXMT_TEST_COMET to a Python with COMET"
)
def test_comet_scores_each_context(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(WORKFLOW / "workflow_scripts"))
    for arguments in (
        [Path(__file__).with_name("tiny_comet.py"), tmp_path / "model"],
        ["-m", "ctxmt", "comet", "fetch", "model/checkpoints/model.ckpt", "-o", "fetched"],
        ["-m", "ctxmt", *SCORE],
    ):
        subprocess.run([os.environ["CTXMT_TEST_COMET"], *arguments], check=True)
    scores = {row.context: row.value for row in read_metrics(Path("out.tsv"))}
    assert scores["true"] == scores["self"] != scores["random"]
