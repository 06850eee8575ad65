import json

import pytest

from corpora.paper_archives import contrapro_json, line_files, subtitles_zip
from ctxmt.corpora.suites import read_suite
from ctxmt.errors import UserError
from ctxmt.suites import Example, write_examples

LAMP = Example(
    source="It is new.",
    candidates=("Sie ist neu.", "Er ist neu.", "Es ist neu."),
    source_context=("", "Look.", "A lamp."),
    target_context=("", "Schau.", "Eine Lampe."),
    pronoun="sie",
    distance=1,
    intrasegmental=False,
)
TABLE = Example(
    source="She has a table and it is old.",
    candidates=("Sie hat einen Tisch, und er ist alt.", "Sie hat einen Tisch, und es ist alt."),
    source_context=("", "", ""),
    target_context=("", "", ""),
    pronoun="er",
    distance=0,
    intrasegmental=True,
)
RECORD = {"src segment": "a", "ref segment": "x", "errors": [{"contrastive": "y"}]}


def save(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def as_lines(*examples):
    return line_files(examples, "contrapro.text", "contrapro.context", "en", "de")


def read_json(tmp_path, records):
    return read_suite(save(tmp_path, {"s.json": json.dumps(records).encode("utf-8-sig")}) / "s.json")


@pytest.fixture
def with_context(ctxmt, tmp_path):
    def run(suite, context, *options, fails=False):
        save(tmp_path, {"s.json": suite})
        output = tmp_path / "s.jsonl"
        message = ctxmt(
            "suite", "import", tmp_path / "s.json", "--context", context, *options, "-o", output, fails=fails
        )
        assert output.exists() != fails
        return message if fails else read_suite(output)

    return run


def test_our_own_format(tmp_path):
    write_examples(tmp_path / "s.jsonl", [LAMP, TABLE])
    assert read_suite(tmp_path / "s.jsonl") == [LAMP, TABLE]


def test_contrapro_json_keeps_duplicates_and_may_carry_its_context(tmp_path):
    full = RECORD | {"ref pronoun": "Sie", "ante distance": -1, "src context": ["c", " b"], "ref context": []}
    assert read_json(tmp_path, [RECORD | {"errors": [{"contrastive": "x"}] * 2}, full]) == [
        Example(source="a", candidates=("x", "x", "x")),
        Example(
            source="a", candidates=("x", "y"), source_context=("c", "b"), target_context=(), pronoun="sie"
        ),
    ]


def test_voita_json(tmp_path):
    record = {"src": "a _eos b", "dst": ["x _eos y", "x _eos z"], "true_ind": 1, "ctx_dist": 1}
    assert read_json(tmp_path, [record]) == [
        Example(
            source="b",
            candidates=("y", "z"),
            correct=1,
            source_context=("a",),
            target_context=("x",),
            distance=1,
        )
    ]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "the suite is empty"),
        ([RECORD, RECORD | {"errors": []}], "1 > errors: List should have at least 1"),
        ([RECORD | {"src segment": " "}], "0 > src segment"),
        ([{"src": "a", "dst": ["x", "y"], "true_ind": 2}], "there is no candidate 2"),
        ([{"src": "a _eos b", "dst": ["w _eos y", "x _eos z"], "true_ind": 0}], "differ before their last"),
        ("text", "not a suite"),
    ],
)
def test_faulty_json_is_refused(tmp_path, records, message):
    with pytest.raises(UserError, match=rf"s\.json: .*{message}"):
        read_json(tmp_path, records)


@pytest.mark.parametrize("stem", ["OpenSubtitles2018.de-en", "OpenSubtitles.de-en"])
@pytest.mark.parametrize("first_segment", [0, 1])
def test_context_from_subtitles_under_either_name_and_numbering(with_context, tmp_path, stem, first_segment):
    save(tmp_path, {"os.zip": subtitles_zip([LAMP, TABLE], stem)})
    suite = contrapro_json([LAMP, TABLE], "de", first_segment)
    assert with_context(suite, tmp_path / "os.zip") == [LAMP, TABLE]
    assert with_context(suite, tmp_path / "os.zip", "--context-size", 1)[0].target_context == ("Eine Lampe.",)


@pytest.mark.parametrize(
    ("films", "message"),
    [([LAMP], "lacks 1 of the suite's documents, such as 1999_1_7"), ([TABLE, LAMP], "only 0 of 2")],
)
def test_missing_or_other_subtitles_are_refused(with_context, tmp_path, films, message):
    save(tmp_path, {"os.zip": subtitles_zip(films, "OpenSubtitles.de-en")})
    assert message in with_context(contrapro_json([LAMP, TABLE], "de", 1), tmp_path / "os.zip", fails=True)


def test_context_from_line_files_in_another_order(with_context, tmp_path):
    folder = save(tmp_path / "lines", as_lines(TABLE, LAMP))
    assert with_context(contrapro_json([LAMP, TABLE], "de", 1), folder) == [LAMP, TABLE]


def test_line_files_give_groups_and_pronouns_but_no_distances(tmp_path):
    examples = [LAMP, LAMP, TABLE]
    unknown = {"distance": None, "intrasegmental": None}
    assert read_suite(save(tmp_path, as_lines(*examples))) == [e.model_copy(update=unknown) for e in examples]


def test_narrow_context_fills_in_where_wide_context_is_blank(tmp_path):
    files = {"s.current.src": b"a\na\n", "s.current.trg": b"x\ny\n", "s.context.src": b"left over\n"}
    files |= {"s.c1.context.src": b"b\nb\n", "s.c3.context.src": b"\n" * 6}
    assert read_suite(save(tmp_path, files)) == [
        Example(source="a", candidates=("x", "y"), source_context=("", "", "b"))
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"contrapro.text.de": b"x\ny\n"}, "unequal line counts"),
        ({"contrapro.context.en": b"a\nb\nc\nd\n"}, "4 lines are not a multiple of the 3"),
        ({"sentence_groups.txt": b"0\n2\n"}, "expected line offsets from 0 to 3"),
        ({"sentence_groups.txt": b"0\n2\n3\n"}, "text.en:3: expected the same source for two or more"),
    ],
)
def test_line_files_that_do_not_fit_are_refused(tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        read_suite(save(tmp_path, as_lines(LAMP) | change))


def test_real_json_joins_its_line_files(with_context, real_data):
    folder = real_data("pronoun-enfr-un")
    examples = with_context((folder / "UN-testset-enfr.json").read_bytes(), folder)
    joined, extracted = (
        [(e.source, e.source_context) for e in suite] for suite in (examples, read_suite(folder))
    )
    assert joined != extracted  # the files are in another order than the JSON
    assert sorted(context for _, context in joined) == sorted(context for _, context in extracted)
    assert len(examples) == 1976


def test_real_contrapro_records(real_data):
    examples = read_suite(
        real_data("contrapro-ende/possessive_extension/david/modified_contrapro_subset.json")
    )
    assert [sum(example.distance == distance for example in examples) for distance in (0, 1)] == [960, 2888]
