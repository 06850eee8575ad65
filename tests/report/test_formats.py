import csv

import pytest
from lxml import html as lxml_html

from ctxmt.report.formats import html, latex, markdown, spreadsheet
from ctxmt.report.table import Block, Cell, Column, Table, number

HOSTILE = "=1+1 <b>|</b> \\input{x} $5 & 100% _a_ [b](c)\n# ~^"


def table(text, rows=1):
    row = [Cell(text, aside=text), number(-1.5)]
    return Table(text, [Column(text), Column(text, text)], [Block([row] * rows, text)], [text])


def test_html_keeps_text_as_text():
    piece = lxml_html.fromstring("\n".join(html.render(table(HOSTILE))))
    assert not piece.xpath("//b")
    assert piece.text_content().count(HOSTILE) == 8


def test_latex_keeps_text_as_text():
    text = "\n".join(latex.render(table(HOSTILE)))
    escaped = (
        r"=1+1 \textless{}b\textgreater{}\textbar\allowbreak{}\textless{}/b\textgreater{} "
        r"\textbackslash{}input\{x\} \$5 \& 100\% \_a\_ {[}b{]}(c) \# \textasciitilde{}\textasciicircum{}"
    )
    assert text.count(escaped) == 8
    assert "& $-$1.50" in text


def test_a_long_table_runs_over_pages():
    assert r"\endhead" in "".join(latex.render(table("text", rows=60)))
    assert r"\begin{table}" in latex.render(table("text", rows=20))


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("K1-d&r at d>3, p < 0.01, k1_low", "K1-d&r at d>3, p < 0.01, k1_low"),
        ("<b>*a* _b_ [c](d) &amp; $e$", r"\<b>\*a\* \_b\_ \[c\](d) \&amp; \$e\$"),
        ("# a\n\nb", r"\# a b"),
        ("1. a", r"1\. a"),
    ],
)
def test_markdown_keeps_text_as_text(text, escaped):
    assert markdown.render(table(text))[-1] == escaped


def test_a_bar_does_not_end_a_markdown_cell():
    assert r"| a\|b (a\|b) | -1.50 |" in markdown.render(table("a|b"))


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t="])
def test_csv_holds_numbers_and_no_formula(start):
    header, row = csv.reader(spreadsheet.render(table(f'{start}SUM(1,"2")')))
    assert row[3] == "-1.50"
    assert all(field.startswith("'") for field in (*header[1:4], *row[:3], row[4]))
