import json

import numpy as np
import pytest
import torch

from ctxmt import load
from ctxmt.documents import Row, read_rows, write_rows
from ctxmt.files import WORKFLOW
from ctxmt.gpu_check.toy import ARCHITECTURES, rows, suite
from ctxmt.metrics.contrastive import is_right
from ctxmt.model.folder import read_model, read_network
from ctxmt.settings.training import Training
from ctxmt.splitting import split_rows
from ctxmt.suites import read_examples
from ctxmt.systems.interface import Translation
from ctxmt.systems.ours import StoredModel
from ctxmt.text.pronouns import PronounFinder
from ctxmt.text.store import TokenStore, write_store
from ctxmt.training.focused_feed import open_feed
from ctxmt.training.learner import Objective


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
    model = load(toy.train(tmp_path / "model", toy.k0, **settings))
    assert np.mean(list(map(is_right, suite(), model.score(suite()), strict=True))) > 0.95


def test_ordinary_sentences_are_mixed_in_whole(ctxmt, toy, tmp_path):
    store = focus(ctxmt, toy, tmp_path / "ids", ordinary=0.5)
    ordinary = 2 * np.flatnonzero(store.weights.lengths[::2])
    assert len(ordinary) == 500
    assert (store.weights.lengths[ordinary] == store.targets.lengths[ordinary]).all()


@pytest.mark.parametrize(("impersonal", "words"), [(False, {"er", "sie"}), (True, {"er", "sie", "es"})])
def test_skipped_pronouns_are_trained_on_only_if_asked_for(ctxmt, toy, tmp_path, impersonal, words):
    lists = "en: {classes: {it: [it]}}\nde: {classes: {it: [er, sie, es]}, skip: \\bes\\b}"
    (tmp_path / "lists.yaml").write_text(lists)
    options = "--pronouns", tmp_path / "lists.yaml", "--settings", json.dumps({"impersonal": impersonal})
    ctxmt("focus", toy.folder / "train", "--model", toy.k0, *options, "-o", tmp_path / "ids")
    store = TokenStore(tmp_path / "ids")
    firsts = (store.targets[row][:1] for row in np.flatnonzero(store.weights.lengths))
    assert set(map(toy.pipeline.target.decode, firsts)) == words


def split_focus(ctxmt, toy, folder, method, **settings):
    """Each selected segment with its context and its selected words."""
    pairs = [
        ("lamp falls", "Lampe fällt"),
        ("it falls lamp burns lamp falls lamp burns", "Lampe fällt Lampe brennt Lampe fällt sie brennt"),
        ("lamp falls lamp burns lamp falls lamp burns", "Lampe fällt Lampe brennt Lampe fällt sie brennt"),
        ("it burns", "es brennt"),
        ("lamp falls " * 7 + "it falls", "er fällt" + " Lampe fällt" * 7),
    ]
    whole = [Row("a", *pair) for pair in pairs]
    write_store(whole, toy.pipeline, folder / "whole")
    write_store(split_rows(whole, method), toy.pipeline, folder / "split")
    options = "--whole", folder / "whole", "--model", toy.k0, "--settings", json.dumps(settings)
    ctxmt("focus", folder / "split", *options, "-o", folder / "ids")
    store, decode = TokenStore(folder / "ids"), toy.pipeline.target.decode
    return [
        (decode(store.targets[row - 1]) if store.positions[row] else "", decode(store.targets[row][places]))
        for row in np.flatnonzero(store.weights.lengths)
        if len(places := np.flatnonzero(store.weights[row] == 1))
    ]


@pytest.mark.parametrize(("method", "expected"), [("middle", "sie es er"), ("multi", "sie es er er")])
def test_pronouns_are_selected_before_splitting(ctxmt, toy, tmp_path, method, expected):
    """The "it" of two of them lies in another segment, and one "sie" has no "it" at all."""
    assert [word for _, word in split_focus(ctxmt, toy, tmp_path, method)] == expected.split()


def test_shuffling_keeps_a_sentences_segments_together_and_nothing_else(ctxmt, toy, tmp_path):
    contexts = {word: before for before, word in split_focus(ctxmt, toy, tmp_path, "middle", shuffle=True)}
    assert contexts.keys() == {"er", "sie", "es"}
    assert contexts["sie"] == "Lampe fällt Lampe brennt"
    assert TokenStore(tmp_path / "ids").info["tokens"] == 8 + 2 + 16
    assert not TokenStore(tmp_path / "ids").weights.lengths[: len(TokenStore(tmp_path / "split"))].any()


def test_the_signal_is_the_pronouns_that_their_context_tells_apart(ctxmt, toy, tmp_path):
    joining = ARCHITECTURES["concat22"] | {"separator": False}
    model = toy.train(tmp_path / "model", architecture=joining)
    shares = {}
    for shuffle in (False, True):
        focus(ctxmt, toy, tmp_path / f"{shuffle}", shuffle=shuffle)
        ctxmt("signal", tmp_path / f"{shuffle}", "--model", model, "-o", tmp_path / f"{shuffle}.json")
        counts = json.loads((tmp_path / f"{shuffle}.json").read_text())
        assert (counts["pronouns"], counts["sample"]) == (1000, 600)
        shares[shuffle] = counts["helped"] / counts["sample"]
    assert shares[False] > 0.6 and shares[True] < shares[False] / 2


def test_self_translation_takes_sentences_with_a_pronoun_that_can_be_split(ctxmt, toy, tmp_path, monkeypatch):
    fitting = ["lamp falls it burns lamp falls lamp", "it falls lamp burns lamp falls lamp"]
    lines = ["it falls", "lamp falls " * 4, "it falls " * 16, "", *fitting, *fitting]
    (tmp_path / "text").write_text("\r\n".join(lines), encoding="utf-8-sig")
    monkeypatch.setattr(
        StoredModel, "translate", lambda _, asked: [Translation(one.source[:4]) for one in asked]
    )
    options = "self-translate", toy.k0, "--sentences", 5, "--text", tmp_path / "text"
    ctxmt(*options, "-o", tmp_path / "own.tsv")
    assert list(read_rows(tmp_path / "own.tsv")) == [("1", fitting[0], "lamp"), ("2", fitting[1], "it f")]
    (tmp_path / "text").write_text("it falls")
    assert "no sentence of 7 to 30 words" in ctxmt(*options, "-o", tmp_path / "none.tsv", fails=True)


def test_contrast_records_dev_accuracy_from_update_0(ctxmt, toy, tmp_path):
    focus(ctxmt, toy, ids := tmp_path / "ids")
    settings = {"architecture": ARCHITECTURES["residual"], "frozen": True, "recipe": {"contrast": True}}
    model = toy.train(tmp_path / "model", toy.k0, data=ids, dev=ids, **settings)
    stage = json.loads((model / "provenance.json").read_text())["stages"][-1]
    assert stage["initial_dev_accuracy"] < 50 and stage["curve"][-1]["dev_accuracy"] > 95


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


def test_a_rule_made_suite_prefers_early_pronouns(ctxmt, tmp_path):
    pairs = [
        ("A car.", "Une auto."),
        ("The door, it is red.", "La porte, elle est rouge."),
        ("It is.", "Elle l'est."),
    ]
    write_rows(tmp_path / "dev.tsv", [Row("a", *pair) for pair in pairs])
    ctxmt(
        "suite", "build", tmp_path / "dev.tsv", "--pair", "en-fr", "--most", 1, "-o", tmp_path / "suite.jsonl"
    )
    assert [example.source for example in read_examples(tmp_path / "suite.jsonl")] == ["It is."]


def test_within_leaves_late_pronouns_out(ctxmt, toy, tmp_path):
    pairs = [("it falls", "es fällt"), ("lamp falls it burns", "Lampe fällt sie brennt")]
    write_store([Row("a", *pair) for pair in pairs], toy.pipeline, tmp_path / "ids")
    ctxmt(
        "focus", tmp_path / "ids", "--model", toy.k0, "--settings", '{"within": 2}', "-o", tmp_path / "early"
    )
    assert TokenStore(tmp_path / "early").weights.lengths.astype(bool).tolist() == [True, False]


def test_contrast_tells_only_the_pronouns_apart(ctxmt, toy, tmp_path):
    store = focus(ctxmt, toy, tmp_path / "ids", ordinary=0.2)
    training = Training.parse({"recipe": {"label_smoothing": 0, "precision": "fp32", "contrast": True}})
    model = read_model(toy.k0, read_network(toy.k0), torch.device("cpu"), torch.float32)
    model.backbone.output_weight.mul_(0.3)  # so that other words matter
    feed = open_feed(store, model, training)
    choices, _ = feed.contrast
    assert {toy.pipeline.target.pieces[token] for token in choices} == {"▁er", "▁sie", "▁es"}
    feed.start_epoch(0)
    (batch,) = feed[0].micro_batches
    inputs, targets = batch
    scores = model.backbone.log_probabilities(model.predicting_states(model.encode(inputs), targets))
    totals = scores[:, choices].logsumexp(1) * (targets.weights == 1)
    expected = targets.weights @ (totals - scores.gather(1, targets.labels[:, None])[:, 0])
    assert float(Objective(model, training.recipe)(batch)[0]) == pytest.approx(float(expected), rel=1e-4)


def test_a_pronoun_is_contrasted_with_its_own_class(ctxmt, toy, tmp_path):
    pairs = [("it falls", "er fällt"), ("lamp falls", "Lampe fällt"), ("it lamp", "es Lampe")]
    write_store([Row("a", *pair) for pair in pairs], toy.pipeline, tmp_path / "ids")
    lists = "en: {classes: {a: [it], b: [lamp]}}\nde: {classes: {a: [er, sie, es], b: [lampe, tisch]}}"
    (tmp_path / "lists.yaml").write_text(lists)
    options = "--model", toy.k0, "--pronouns", tmp_path / "lists.yaml", "-o", tmp_path / "focused"
    ctxmt("focus", tmp_path / "ids", *options)
    training = Training.parse({"recipe": {"contrast": True}})
    choices, rivals = open_feed(
        TokenStore(tmp_path / "focused"), load(toy.k0).system.model, training
    ).contrast
    groups = {frozenset(toy.pipeline.target.pieces[token] for token in choices[row]) for row in rivals}
    assert groups == {frozenset(["▁er", "▁sie", "▁es"]), frozenset(["▁Lampe", "▁Tisch"])}
