import random
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxmt.annotation.alignments import grow_diag_final_and, read_alignments
from ctxmt.documents import Row, write_rows

QUICK = "--settings", '{"samplers": 1, "iterations": [4, 4, 4]}'
LINKS = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)))


def rotated(count):
    """Word for word, but the first word moves to the end, so a link and its mirror image differ."""
    chance = random.Random(count)
    for _ in range(count):
        words = chance.sample(range(30), 6)
        yield Row("d", " ".join(f"s{w}" for w in words), " ".join(f"t{w}" for w in words[1:] + words[:1]))


def test_corpora_are_trained_together_and_written_apart(ctxmt, tmp_path):
    write_rows(tmp_path / "train.tsv", rotated(400))
    write_rows(tmp_path / "dev.tsv", rotated(5))
    outputs = tmp_path / "train.links", tmp_path / "dev.links"
    ctxmt("align", tmp_path / "train.tsv", tmp_path / "dev.tsv", *QUICK, "-o", *outputs)
    truth = {(i, (i - 1) % 6) for i in range(6)}
    for output, size in zip(outputs, (400, 5), strict=True):
        found = list(read_alignments(output))
        assert len(found) == size
        assert sum(len(links & truth) for links in found) > 0.8 * 6 * size  # eflomal takes no seed


def test_a_pair_too_long_for_eflomal_is_counted_and_shifts_nothing(ctxmt, tmp_path, caplog):
    long = [Row("d", "s1 " * length, "t1 t1") for length in (1023, 1024)]
    write_rows(tmp_path / "in.tsv", [*long, Row("d", "s1 ||| s2", "t1 ||| t2"), *rotated(50)])
    with (tmp_path / "in.tsv").open("a") as stream:
        stream.write("\ne\ts1 s2\tt1 t2\n")
    ctxmt("align", tmp_path / "in.tsv", *QUICK, "-o", tmp_path / "links")
    found = list(read_alignments(tmp_path / "links"))
    assert len(found) == 54
    assert found[0]
    assert not found[1]
    assert "54 pairs; 1 have over 1023 tokens" in caplog.text


def test_an_empty_side_is_refused(ctxmt, tmp_path):
    (tmp_path / "in.tsv").write_text("d\ta\tb\nd\t\tb\n")
    assert "in.tsv:2" in ctxmt("align", tmp_path / "in.tsv", "-o", tmp_path / "links", fails=True)


def test_each_corpus_needs_an_output(ctxmt):
    assert "2 corpora need as many outputs" in ctxmt("align", "a", "b", "-o", "c", fails=True)


@pytest.mark.parametrize(
    ("program", "message"),
    [(None, "pip install eflomal"), ("#!/bin/sh\necho no memory >&2; exit 3", "status 3: no memory")],
)
def test_a_missing_or_failing_eflomal_is_one_line(ctxmt, tmp_path, monkeypatch, program, message):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    if program:
        (tmp_path / "eflomal-align").write_text(program)
        (tmp_path / "eflomal-align").chmod(0o755)
    write_rows(tmp_path / "in.tsv", rotated(3))
    assert message in ctxmt("align", tmp_path / "in.tsv", "-o", tmp_path / "links", fails=True)
    assert not (tmp_path / "links").exists()


def test_symmetrising_takes_neighbours_and_free_words_but_no_stray_link():
    forward, reverse = {(0, 0), (0, 1), (0, 2), (0, 7)}, {(0, 0), (5, 5)}
    assert grow_diag_final_and(forward, reverse) == {(0, 0), (0, 1), (0, 2), (5, 5)}


@settings(derandomize=True)
@given(LINKS, LINKS)
def test_symmetrised_links_lie_between_intersection_and_union(forward, reverse):
    assert forward & reverse <= grow_diag_final_and(forward, reverse) <= forward | reverse
