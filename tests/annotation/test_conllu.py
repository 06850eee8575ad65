import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.handwritten import conllu
from ctxmt.annotation.conllu import format_conllu, read_conllu
from ctxmt.annotation.sentences import Mention, Sentence, Word
from ctxmt.errors import UserError
from ctxmt.files import write_lines

NESTED = conllu(
    "# newdoc id = talk",
    "Her/PRON/2/nmod:poss/Entity=(e1-animal-2(e2-person-1) dog/NOUN/3/nsubj/Entity=e1)|Gloss=a"
    " ran/VERB/0/root",
)


@pytest.fixture
def read(tmp_path):
    def sentences(text):
        (tmp_path / "a.conllu").write_bytes(text.encode())
        return [sentence for _, sentence in read_conllu(tmp_path / "a.conllu")]

    return sentences


def row(identifier, form, misc="_"):
    return f"{identifier}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"


def test_trees_and_nested_mentions(read):
    (sentence,) = read(NESTED)
    assert sentence.opens == "talk"
    assert sentence.words[1:] == [Word("dog", "NOUN", 2, "nsubj"), Word("ran", "VERB", None, "root")]
    assert sentence.mentions_in_order() == [Mention(0, 1, "e2"), Mention(0, 2, "e1")]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + NESTED,
        NESTED.replace("\n", "\r\n"),
        NESTED.rstrip(),
        f"\n{NESTED} \n\n",
        NESTED.replace("talk\n", "talk\n\n"),
    ],
)
def test_how_a_file_is_saved_changes_nothing(read, saved):
    assert read(saved) == read(NESTED)


def test_multiword_tokens_and_empty_nodes_shift_no_mention(read):
    (sentence,) = read(
        row("0.1", "_", "Entity=(e9)")
        + row("1-2", "du")
        + row(1, "de")
        + row(2, "le", "Entity=(e1")
        + row(3, "pain")
        + row("3.1", "_", "Entity=e1)")
        + row(4, "il", "Entity=(e1)")
    )
    assert sentence.mentions == [Mention(1, 3, "e1"), Mention(3, 4, "e1")]
    assert [list(tokens) for tokens in sentence.locate(["du", "pain", "il"])] == [[0], [0], [1], [2]]
    assert [list(tokens) for tokens in sentence.locate(["de", "le", "pain", "il"])] == [[0], [1], [2], [3]]
    assert sentence.locate(["du", "vin", "il"]) is None


def test_a_discontinuous_mention_counts_once(read):
    (sentence,) = read(row(1, "a", "Entity=(e1[1/2]-x)") + row(2, "b") + row(3, "c", "Entity=(e1[2/2]-x)"))
    assert sentence.mentions == [Mention(0, 1, "e1")]


def test_the_header_says_which_field_is_the_chain(read):
    (sentence,) = read(conllu("# global.Entity = entity-GRP", "a////Entity=(person-7 b////Entity=7)"))
    assert sentence.mentions == [Mention(0, 2, "7")]


def test_stanza_starts_a_document_at_sentence_zero_or_a_new_id(read):
    marks = ["# sent_id = 0", "# sent_id = 1", "# sent_id = 0", "# doc_id = b", "# doc_id = b"]
    sentences = read("".join(conllu(mark, "a") for mark in marks))
    assert [sentence.opens is not None for sentence in sentences] == [True, False, True, True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# only a comment\n", "there is no sentence"),
        ("The dog sleeps .\n", ":1: not CoNLL-U"),
        (row(1, "a") + row(1, "b"), ":2: expected word 2"),
        (row(1, "a", "Entity=e1)"), ":1: a mention of e1 ends but never started"),
        (row(1, "a", "Entity=(e1") + row(2, "b"), ":2: the sentence ends inside a mention of e1"),
        (row("1-3", "ab") + row(1, "a"), ":2: the sentence ends before a word"),
        (conllu("a/X/2/dep"), ":1: the sentence ends before a word"),
        (conllu("a/X/x/dep"), ":1: the head 'x'"),
    ],
)
def test_a_broken_file_is_refused_by_line(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@settings(derandomize=True, deadline=None)
@given(
    forms=st.lists(st.sampled_from(["a", "#", "_", "|", "(", "é", "\u200b"]), min_size=6, max_size=6),
    spans=st.lists(st.sets(st.integers(0, 6), min_size=2, max_size=2).map(sorted), max_size=6),
)
def test_what_is_written_is_read_back(tmp_path_factory, forms, spans):
    words = [Word(form, "X", i - 1 if i else None, "dep") for i, form in enumerate(forms)]
    mentions = sorted(Mention(*span, f"e{i}") for i, span in enumerate(spans))
    path = tmp_path_factory.getbasetemp() / "written.conllu"
    write_lines(path, format_conllu(Sentence(words, mentions, "a talk")))
    ((_, sentence),) = read_conllu(path)
    assert (sentence.words, sorted(sentence.mentions), sentence.opens) == (words, mentions, "a talk")


def test_every_sentence_and_mention_of_gum_is_read(real_data):
    path = real_data("ud-english-gum/en_gum-ud-dev.conllu")
    text = path.read_text()
    sentences = [sentence for _, sentence in read_conllu(path)]
    brackets = (line.partition("Entity=")[2].partition("|")[0] for line in text.split("\n"))
    assert sum(len(sentence.mentions) for sentence in sentences) == sum(b.count("(") for b in brackets)
    assert sum(sentence.opens is not None for sentence in sentences) == text.count("# newdoc id")
    raw = [line.removeprefix("# text = ") for line in text.split("\n") if line.startswith("# text = ")]
    assert all(sentence.locate(line.split()) for sentence, line in zip(sentences, raw, strict=True))
