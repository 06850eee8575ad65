import json

import numpy as np
import pytest

from ctxmt.decoding.translator import Translator
from ctxmt.documents import Row, write_rows
from ctxmt.evaluation.contrastive import is_right
from ctxmt.files import WORKFLOW
from ctxmt.suites import read_examples
from ctxmt.text.pronouns import PronounFinder
from ctxmt.text.store import TokenStore, write_store
from toy import ARCHITECTURES, rows, suite


@pytest.mark.parametrize(
    ("pair", "source", "target", "expected"),
    [
        ("en-fr", "It is red.", "Elle est rouge.", ["elle"]),
        ("en-fr", "I know they left.", "Je sais qu’ils sont partis.", ["ils"]),
        ("en-fr", "It is time to go.", "Il est temps de partir.", []),
        ("en-fr", "It takes a day.", "Il faut un jour.", []),
        ("en-fr", "She saw it.", "Elle l'a vu.", []),
        ("en-fr", "The island is red.", "Elle est rouge.", []),
        ("en-de", "It is red.", "Er ist rot.", ["er"]),
        ("en-de", "You know it.", "Sie wissen es.", []),
    ],
)
def test_which_pronouns_are_at_issue(pair, source, target, expected):
    finder = PronounFinder(WORKFLOW / "config" / "pronouns.yaml", pair)
    assert [mention.word for mention in finder.find(source, target)] == expected


def focus(ctxmt, toy, output, **settings):
    ctxmt("focus", toy.folder / "train", "--model", toy.k0, "--settings", json.dumps(settings), "-o", output)
    return TokenStore(output)


def test_focused_training_weighs_the_pronoun_and_learns_it(ctxmt, toy, tmp_path):
    store = focus(ctxmt, toy, tmp_path / "ids", cut_after=1)
    assert not store.weights.lengths[::2].any()
    assert store.weights[1].tolist() == pytest.approx([1, 0.1])
    settings = {"architecture": ARCHITECTURES["residual"], "frozen": True, "data": tmp_path / "ids"}
    model = Translator(toy.train(tmp_path / "model", toy.k0, **settings))
    assert np.mean(list(map(is_right, suite(), model.score(suite())))) > 0.95


def test_ordinary_sentences_are_mixed_in_whole(ctxmt, toy, tmp_path):
    store = focus(ctxmt, toy, tmp_path / "ids", ordinary=0.5)
    ordinary = 2 * np.flatnonzero(store.weights.lengths[::2])
    assert len(ordinary) == 500
    assert (store.weights.lengths[ordinary] == store.targets.lengths[ordinary]).all()


def test_surprise_finds_the_pronoun_without_a_word_list(ctxmt, toy, tmp_path):
    padded = [Row(name, f"falls burns {en}", f"fällt brennt {de}") for name, en, de in rows(500, 0)]
    write_store(padded, toy.pipeline, tmp_path / "ids")
    joining = ARCHITECTURES["concat22"] | {"separator": False}
    model = toy.train(tmp_path / "model", data=tmp_path / "ids", architecture=joining)
    settings = json.dumps({"selector": "surprise", "share": 0.2})
    ctxmt("focus", tmp_path / "ids", "--model", model, "--settings", settings, "-o", tmp_path / "chosen")
    store = TokenStore(tmp_path / "chosen")
    chosen = [
        store.targets[row][store.weights[row].argmax()] for row in np.flatnonzero(store.weights.lengths)
    ]
    words = [toy.pipeline.target.pieces[token] for token in chosen]
    assert len(words) >= 200
    assert np.isin(words, ["▁er", "▁sie", "▁es"]).mean() > 0.9


def test_a_rule_made_suite_says_so(ctxmt, tmp_path):
    rows = [Row("a", "It rains.", "Elle tombe."), Row("a", "It is red.", "Elle est rouge.")]
    write_rows(tmp_path / "dev.tsv", rows)
    ctxmt("suite", "build", tmp_path / "dev.tsv", "--pair", "en-fr", "-o", tmp_path / "suite.jsonl")
    (example,) = read_examples(tmp_path / "suite.jsonl")
    assert example.candidates == ("Elle est rouge.", "Il est rouge.")
    assert example.source_context == ("It rains.",)
    (tmp_path / "scores").write_text("1\n2\n")
    assert "rule-made" in ctxmt("contrastive", tmp_path / "suite.jsonl", "--scores", tmp_path / "scores")
    error = ctxmt("suite", "build", tmp_path / "dev.tsv", "--pair", "en-it", "-o", tmp_path / "x", fails=True)
    assert "no pronouns for 'it'" in error
