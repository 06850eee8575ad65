"""Tables and file names whose languages or columns could be taken for one another."""

import json

import pytest

from ctxmt.documents import read_rows


@pytest.mark.parametrize("header", ["de_DE\ten_US", "german_text\tenglish_text"])
def test_columns_are_found_by_locale_or_language(ctxmt, tmp_path, header):
    (tmp_path / "in.tsv").write_text(f"{header}\nGeh.\tGo.\n")
    ctxmt("import", tmp_path / "in.tsv", "--pair", "en-de", "-o", tmp_path / "out.tsv")
    assert [row[1:] for row in read_rows(tmp_path / "out.tsv")] == [("Go.", "Geh.")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("in.tsv", "Swedish\tEnglish\nGå.\tGo.\n", "found no columns"),
        ("in.tsv", "Go.\tGå.\t0.91\n", "found no columns"),
        ("news.de-en.tsv", "Geh.\tGo.\n", "the name says German"),
    ],
)
def test_what_would_be_misread_is_refused(ctxmt, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    assert message in ctxmt(
        "import", tmp_path / name, "--pair", "en-sv", "-o", tmp_path / "out.tsv", fails=True
    )


def test_a_study_refuses_row_numbers_as_documents(ctxmt, tmp_path):
    (tmp_path / "in.csv").write_text("id,en,de\n" + "".join(f"{n},Go.,Geh.\n" for n in range(30)))
    source = "--settings", json.dumps({"files": "in.csv"}), "--root", tmp_path
    error = ctxmt("import", *source, "--pair", "en-de", "-o", tmp_path / "out.tsv", fails=True)
    assert "every document has one pair" in error and not (tmp_path / "out.tsv").exists()
