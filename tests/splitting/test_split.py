import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.handwritten import conllu
from ctxmt.annotation.alignments import format_links
from ctxmt.annotation.conllu import format_conllu
from ctxmt.annotation.sentences import Mention, Sentence, Word
from ctxmt.documents import Row, read_corpus, read_rows, write_rows
from ctxmt.errors import UserError
from ctxmt.files import write_lines
from ctxmt.splitting import split_rows

EARLY_PRONOUN = conllu(
    "The////Entity=(e1 third - largest firm////Entity=e1) ca n't say it////Entity=(e1) failed in May or June"
    " of last year , alas ."
)
EARLY_PRONOUN_TOKENS = "The third-largest firm can 't say it failed in May or June of last year , alas ."


def pair(n, m, document="d"):
    return Row(document, " ".join(f"s{i}" for i in range(n)), " ".join(f"t{i}" for i in range(m)))


def shape(rows):
    rows = list(rows)
    return tuple("+".join(str(len(row[side].split())) for row in rows) for side in (1, 2))


@pytest.fixture
def split(ctxmt, tmp_path):
    def run(rows, method, *options, side=None, fails=False):
        write_rows(tmp_path / "in.tsv", rows)
        if side is not None:
            (tmp_path / "side").write_bytes(side.encode())
            options += ("--alignments" if method == "aligned" else "--annotations", tmp_path / "side")
        output = tmp_path / "out.tsv"
        printed = ctxmt("split", tmp_path / "in.tsv", "--method", method, *options, "-o", output, fails=fails)
        assert output.exists() != fails
        return printed if fails else list(read_rows(output))

    return run


@pytest.mark.parametrize(
    ("method", "n", "m", "source", "target"),
    [
        ("middle", 6, 6, "6", "6"),
        ("middle", 7, 9, "3+4", "4+5"),
        ("middle", 7, 1, "7", "1"),
        ("middle", 7, 2, "3+4", "1+1"),
        ("middle", 17, 16, "8+9", "8+8"),
        ("multi", 14, 14, "7+7", "7+7"),
        ("multi", 15, 3, "7+8+5+5+5", "1+2+1+1+1"),
        ("multi", 17, 16, "8+9+5+5+7", "8+8+5+5+6"),
        ("multi", 15, 2, "7+8", "1+1"),
        ("multi", 15, 1, "15", "1"),
    ],
)
def test_segment_lengths(method, n, m, source, target):
    assert shape(split_rows([pair(n, m)], method)) == (source, target)


@pytest.mark.parametrize(("min_length", "source"), [(1, "1+2+2+8+8+5+5+6"), (17, "1+4+16")])
def test_min_length(split, min_length, source):
    assert (
        shape(split([pair(1, 4), pair(4, 4), pair(16, 16)], "multi", "--min-length", min_length))[0] == source
    )


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["middle", "aligned", "synt"]),
    st.lists(
        st.tuples(st.integers(1, 20), st.integers(1, 20), st.sampled_from("ab")), min_size=1, max_size=4
    ),
    st.data(),
)
def test_joining_segments_restores_each_document(tmp_path_factory, method, sizes, data):
    rows = [pair(*size) for size in sizes]
    links, sentences = [], []
    for (n, m, _), row in zip(sizes, rows, strict=True):
        drawn = data.draw(st.sets(st.tuples(st.integers(0, n - 1), st.integers(0, m - 1)), max_size=4))
        links.append(format_links(drawn))
        words = [Word(token, "PRON") for token in row.source.split()]
        sentences += format_conllu(Sentence(words, [Mention(i, i + 1, "e1") for i, _ in drawn]))
    files = {name: tmp_path_factory.getbasetemp() / name for name in ("alignments", "annotations")}
    write_lines(files["alignments"], links)
    write_lines(files["annotations"], sentences)
    segments = split_rows(rows, method, **files)
    for (n, m, _), row in zip(sizes, rows, strict=True):
        documents, sources, targets = zip(
            *(next(segments) for _ in range(1 + (n >= 7 and m > 1))), strict=True
        )
        assert (set(documents), " ".join(sources), " ".join(targets)) == ({row.document}, *row[1:])
        assert all(sources + targets)
    assert next(segments, None) is None


def test_documents_are_kept(split, tmp_path):
    split([pair(8, 8, "a"), pair(3, 3, "a"), pair(15, 15, "b")], "multi")
    documents = read_corpus(tmp_path / "out.tsv")
    assert [(document.id, len(document.pairs)) for document in documents] == [("a", 3), ("b", 5)]


def test_aligned_split_counts_its_fallbacks(split, caplog):
    rows = [pair(8, 8), pair(8, 8), pair(8, 8), pair(3, 3)]
    segments = split(rows, "aligned", side="\ufeff7-7 0-0  3-4 4-3\r\n\r\n0-7 7-0\r\n0-0\r\n\r\n")
    assert shape(segments) == ("5+3+4+4+4+4+3", "5+3+4+4+4+4+3")
    assert "3 of 4 pairs are split" in caplog.text
    assert "2 fell back to middle-split: 1 with no links, 1 with no valid cut" in caplog.text


def test_synt_split_finds_the_pronoun_in_another_tokenisation(split, caplog):
    rows = [Row("d", EARLY_PRONOUN_TOKENS, pair(1, 9).target), pair(8, 8)]
    segments = split(rows, "synt", side=EARLY_PRONOUN + conllu(rows[1].source))
    assert segments[0] == Row("d", "The third-largest firm can 't say", "t0 t1 t2")
    assert shape(segments[2:]) == ("4+4", "4+4")
    assert "1 fell back to middle-split: 1 with no pronoun" in caplog.text


def test_synt_split_ignores_links_between_nouns(split):
    annotated = conllu("Ann/PROPN///Entity=(1) a b Ann/PROPN///Entity=(1) c d e f g h")
    assert shape(split([Row("d", "Ann a b Ann c d e f g h", "x y")], "synt", side=annotated))[0] == "5+5"


@pytest.mark.parametrize(
    ("method", "side", "message"),
    [
        ("aligned", None, "needs --alignments"),
        ("aligned", "0-0\n", "side: ends after 1 lines"),
        ("aligned", "0-0\n0-0\n\n0-0\n", "side: has more lines than the corpus has pairs (2)"),
        ("aligned", "0-0\n2-0\n", "side:2: the link 2-0 lies outside"),
        ("aligned", "0-3\n0-0\n", "side:1: the link 0-3 lies outside"),
        ("aligned", "0-0 1p1\n0-0\n", "side:1: '1p1' is not a link"),
        ("synt", None, "needs --annotations"),
        ("synt", conllu("s0 s1"), "side: ends after 1 sentences"),
        ("synt", conllu("s0 s1", "s0 s1", "s0"), "side:7: has more sentences"),
        (
            "synt",
            conllu("s0 s1", "s0 other"),
            "side:4: the words are not the tokens of the corpus's source 2",
        ),
    ],
)
def test_a_side_file_that_does_not_fit_is_refused(split, method, side, message):
    assert message in split([pair(2, 3), pair(2, 3)], method, side=side, fails=True)


def test_an_unknown_method_is_refused():
    with pytest.raises(UserError, match="unknown method 'half'"):
        list(split_rows([pair(8, 8)], "half"))


def test_text_without_spaces_is_reported(split, caplog):
    chinese, english = "我的狗在花园里睡了一整天。", "My dog slept in the garden all day ."
    split([Row("d", " ".join(chinese), english), Row("d", "Hello there", "你好")], "middle")
    assert "warning" not in caplog.text
    split([Row("d", chinese, english), Row("d", english, "犬は一日中庭で寝ていた。"), pair(8, 8)], "middle")
    assert "2 of 3 pairs have text without spaces" in caplog.text


def test_splitting_needs_no_heavy_package():
    code = "import sys, ctxmt.cli.split, ctxmt.cli.analyse; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "stanza", "eflomal"}.isdisjoint(loaded)
