"""What holds for every command."""

import os
import subprocess
import sys

import pytest

from ctxmt.cli import COMMANDS, STEPS, main


@pytest.mark.parametrize("name", COMMANDS | STEPS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert f"ctxmt {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "output", "message"),
    [
        ("translate missing", "full", "this is a folder"),
        ("translate missing", "full/file/out", "cannot be written"),
        ("suite import missing", "full", "this is a folder"),
        ("encode missing --text missing", "full", "the folder is not empty"),
        ("evaluate score missing", "full/file", "this is a file"),
    ],
)
def test_an_output_is_checked_before_any_input_is_read(ctxmt, tmp_path, command, output, message):
    (tmp_path / "full").mkdir()
    (tmp_path / "full" / "file").touch()
    assert message in ctxmt(*command.split(), "-o", tmp_path / output, fails=True)


def test_a_reader_that_stops_early_is_no_error(tmp_path):
    (text := tmp_path / "text.txt").write_text("Es ist spät.\n")
    (corpus := tmp_path / "corpus.tsv").write_text("talk\tIt is late.\tEs ist spät.\n")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "ctxmt", "metrics", text, "--corpus", corpus]
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, "")


def test_the_log_of_a_training_reports_no_leaks(toy, tmp_path):
    data = ["--train", toy.folder / "dev", "--dev", toy.folder / "dev", "--parent", toy.k0]
    settings = ["--settings", '{"recipe": {"max_updates": 1}}', "-o", tmp_path / "model"]
    run = subprocess.run([sys.executable, "-m", "ctxmt", "train", *data, *settings], capture_output=True)
    assert run.returncode == 0 and b"leaked" not in run.stderr


def test_a_study_needs_no_writable_home(tmp_path):
    (tmp_path / "home").touch()  # nobody can write under a file, not even root
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    run = subprocess.run(
        [sys.executable, "-m", "ctxmt", "run", "demo", "--list-target-rules"],
        cwd=tmp_path,
        env=kept | {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
