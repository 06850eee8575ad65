import pytest

from annotation.handwritten import conllu
from ctxmt.files import read_json

STORY = conllu(
    "# newdoc id = one",
    # The old dog said | it slept well .
    "The/DET/3/det/Entity=(1 old/ADJ/3/amod dog/NOUN/4/nsubj/Entity=1) said/VERB/0/root"
    " it/PRON/6/nsubj/Entity=(1) slept/VERB/4/ccomp well/ADV/6/advmod ./PUNCT/4/punct",
    "Really ?",
    # The dog of Ann | left this morning .
    "The/DET/2/det/Entity=(1 dog/NOUN/5/nsubj:outer of/ADP/4/case Ann/PROPN/2/nmod/Entity=(2)1)"
    " left/VERB/0/root this/DET/7/det morning/NOUN/5/obl:tmod ./PUNCT/5/punct",
    "She/PRON/2/nsubj/Entity=(2) hurt/VERB/0/root herself/PRON/2/obj/Entity=(2)",
    "# newdoc id = two",
    # It is very | very very old .
    "It/PRON/6/nsubj/Entity=(1) is/AUX/6/cop very/ADV/6/advmod very/ADV/6/advmod very/ADV/6/advmod"
    " old/ADJ/0/root ./PUNCT/6/punct",
)


@pytest.fixture
def analyse(ctxmt, tmp_path):
    def run(text, *options):
        (tmp_path / "in.conllu").write_text(text)
        ctxmt("analyse", tmp_path / "in.conllu", *options, "-o", tmp_path / "out.json")
        return read_json(tmp_path / "out.json")

    return run


def test_counts_worked_out_on_paper(analyse):
    assert analyse(STORY) == {
        "sentences": 5,
        "unannotated": 1,
        "mean_length": 28 / 5,
        "mean_segment_length": 28 / 8,
        "original": {"all": [2, 1, 1, 0], "pronouns": [2, 1, 0, 0]},
        "split": {"all": [1, 1, 2, 0], "pronouns": [1, 1, 1, 0]},
        "broken": {"subject or object": 2, "complement": 1, "modifier": 1, "any": 3},
        "needing_context": {"all": 3, "pronouns": 2},
        "segments": 8,
    }


def test_nothing_changes_where_nothing_is_split(analyse):
    counts = analyse(STORY, "--min-length", 9)
    assert (counts["split"], counts["segments"]) == (counts["original"], counts["sentences"])
    assert not any(counts["broken"].values())


def test_splitting_gum_moves_antecedents_into_the_context(analyse, real_data):
    counts = analyse(real_data("ud-english-gum/en_gum-ud-dev.conllu").read_text())
    before, after = counts["original"]["pronouns"], counts["split"]["pronouns"]
    assert after[0] < 0.6 * before[0]
    assert after[1] / counts["mean_segment_length"] > 1.5 * before[1] / counts["mean_length"]
