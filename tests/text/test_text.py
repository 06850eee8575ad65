import pytest
import sentencepiece
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from ctxmt.corpora.assembling import assemble, fold
from ctxmt.documents import Row, collapse, write_rows
from ctxmt.errors import UserError
from ctxmt.files import read_lines
from ctxmt.settings.data import Portion
from ctxmt.settings.text import Cleaning, Subwords
from ctxmt.text.pipeline import Pipeline, learn_pipeline
from ctxmt.text.preparing import prepare
from ctxmt.text.store import TokenStore, write_store
from ctxmt.text.tokenising import tokeniser

REFERENCE = {language: MosesTokenizer(language) for language in ("en", "fr", "de")}
BITS = [*"aB1é ,.'\"-(?/ж²", " ", " ", "Mr.", "No.", "...", "'s", "etc.", "U.S.", "5,3", "word", "Word"]


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(st.sampled_from(list(REFERENCE)), st.lists(st.sampled_from(BITS), max_size=14))
def test_tokens_are_those_of_sacremoses(language, bits):
    line = collapse("".join(bits))
    assert tokeniser("moses", language).tokenise(line).split() == REFERENCE[language].tokenize(
        line, escape=False
    )


@pytest.mark.parametrize("language", ["en", "fr"])
def test_tokens_of_real_text_are_those_of_sacremoses(real_data, language):
    for line in map(collapse, read_lines(real_data(f"europarl-raw-sample/{language}/ep-00-01-17.txt"))):
        if not set(line) & set("’“”„"):
            assert tokeniser("moses", language).tokenise(line).split() == REFERENCE[language].tokenize(
                line, escape=False
            )


@pytest.mark.parametrize(
    ("language", "line", "tokens"),
    [
        ("fr", "L'amitié d'esprit, qu'il aime ?", 9),
        ("fr", "L’amitié d’esprit, qu'il aime ?", 9),
        ("en", "“See it!” she said. “In a minute.”", 14),
        ("de", "Er sagte „nein“ und ging.", 8),
        ("en", "a & b | [c] < d", 9),
        ("en", "So am I.", 3),
        ("zh", "我买了2台iPhone，它们很贵。", 12),
        ("ja", "猫が好きです。", 7),
        ("th", "ฉันซื้อโคมไฟ มันแพง", 2),
        ("nl", "Zo'n auto's zijn duur.", 4),
        ("ca", "L'home d'aquí col·labora.", 3),
        ("de", "Um 10:30 geht's los und/oder weiter.", 13),
    ],
)
def test_text_comes_back_as_it_went_in(language, line, tokens):
    words = tokeniser("moses", language)
    assert len(words.tokenise(line).split()) == tokens
    assert words.detokenise(words.tokenise(line)) == line


def test_workers_change_neither_tokens_nor_order():
    rows = [Row(str(n // 7), f"Line {n}, here.", f"Zeile {n}, hier.") for n in range(21000)]
    assert list(prepare(rows, "en-de", "moses", None, 2)) == list(prepare(rows, "en-de", "moses", None, 1))


def test_cleaning_drops_long_and_unequal_pairs():
    rows = [Row("d", "a b", "x y z"), Row("d", "a", "x y"), Row("d", "a b c d", "w x y z")]
    assert list(prepare(rows, "en-de", "none", Cleaning(max_tokens=3, max_ratio=1.5))) == rows[:1]
    with pytest.raises(UserError, match="dropped all 2"):
        list(prepare(rows[1:], "en-de", "none", Cleaning(max_tokens=1)))


def test_cleaning_keeps_a_script_without_spaces():
    rows = [Row("d", "I bought a new lamp for the kitchen only yesterday", "ฉันซื้อโคมไฟใหม่เมื่อวาน")]
    assert list(prepare(rows, "en-th", "moses", Cleaning())) == rows


def test_subwords_are_repeatable_and_change_no_character(toy, tmp_path):
    learn_pipeline(toy.folder / "train.tsv", "en-de", "moses", Subwords(size=400), tmp_path / "again")
    assert Pipeline(tmp_path / "again").fingerprint == toy.pipeline.fingerprint
    learn_pipeline(toy.folder / "train.tsv", "en-de", "none", Subwords(size=400), tmp_path / "raw")
    side, line = Pipeline(tmp_path / "raw").target, "a… ½ m² ж 猫 </s>"
    assert side.decode(*side.encode([line])) == line


def test_a_store_keeps_sentences_and_documents_across_chunks(toy, tmp_path):
    rows = [Row(str(n // 3000), "lamp " * (n % 3) + "falls", "Tür") for n in range(9000)]
    write_store(rows, toy.pipeline, tmp_path / "ids")
    store = TokenStore(tmp_path / "ids")
    assert store.positions.tolist() == [*range(3000)] * 3
    assert [toy.pipeline.source.decode(store.sources[n]) for n in (0, 4001, 8999)] == [
        rows[n].source for n in (0, 4001, 8999)
    ]


def test_shares_part_a_corpus_by_document(tmp_path):
    write_rows(tmp_path / "c.tsv", [Row(f"d{n // 2}", f"s{n}", f"t{n}") for n in range(20)])
    parts = [
        [row.source for row in assemble([(tmp_path / "c.tsv", Portion(corpus="c", share=share))], (), {})]
        for share in ((0, 0.01), (0.99, 1), (0.01, 0.99))
    ]
    assert [len(part) for part in parts] == [2, 2, 16]
    assert len({source for part in parts for source in part}) == 20


def test_joined_corpora_keep_their_boundaries_and_lose_held_out_sentences(tmp_path):
    write_rows(tmp_path / "c.tsv", [Row("d", "Thank you.", "Danke."), Row("d", "Bye.", "Tschüss.")])
    twice = [(tmp_path / "c.tsv", Portion(corpus="c"))] * 2
    assert list(assemble(twice, {fold("thank you !")}, {})) == [
        ("1", "Bye.", "Tschüss."),
        ("2", "Bye.", "Tschüss."),
    ]


def test_cutting_word_by_word_gives_the_ids_of_the_whole_line(toy):
    lines = ["Tisch fällt Tisch", "unbekannt 語 , er", ""]
    ids, lengths = toy.pipeline.target.encode_tokens(lines)
    whole = sentencepiece.SentencePieceProcessor(str(toy.pipeline.folder / "target.spm")).encode(lines)
    assert ids.tolist() == [token for line in whole for token in [*line, toy.pipeline.vocabulary.end]]
    assert lengths.tolist() == [len(line) + 1 for line in whole]
