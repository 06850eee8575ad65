"""What systems are asked, whatever their kind."""

from typing import get_args

import pytest

import ctxmt as api
from ctxmt.documents import Document, Pair
from ctxmt.gpu_check.toy import ARCHITECTURES, suite
from ctxmt.settings import systems as settings
from ctxmt.settings.model import Architecture
from ctxmt.settings.systems import Reads
from ctxmt.suites import Example, write_examples
from ctxmt.systems.interface import Request, Score, System, Translation
from ctxmt.systems.ours import StoredModel
from ctxmt.systems.passages import Passages
from ctxmt.systems.translator import Translator

POLICIES = get_args(settings.TestContext)


class Recorder(System):
    pair, identity = "en-de", "recorder"

    def __init__(self, reads, scores=None, exact=None):
        self.reads, self.requests, self.scores, self._exact = reads, [], scores, exact

    def translate(self, requests, advance=int):
        self.requests += requests
        return [Translation(request.source.upper()) for request in requests]

    def score(self, requests, candidates):
        self.requests += requests
        return [self.scores or [Score(-1, 1)] * len(own) for own in candidates]

    @property
    def exact(self):
        return self._exact or self


def chain(length=6):
    """Consecutive sentences, so that each right candidate is the context of the examples after it."""
    return [
        Example(
            source=f"s{number}",
            candidates=(f"t{number}", f"wrong{number}"),
            source_context=[f"s{earlier}" for earlier in range(number)],
            target_context=[f"t{earlier}" for earlier in range(number)],
        )
        for number in range(length)
    ]


@pytest.mark.parametrize("self_at_start", [False, True])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_no_candidate_is_ever_context(name, self_at_start):
    reads = Architecture(**ARCHITECTURES[name]).reads._replace(self_at_start=self_at_start)
    pools = (), [Pair("s1", "t1"), Pair("s2", "wrong2")]
    for policy in POLICIES:
        for examples, pool in ((chain(length), pool) for length in range(1, 8) for pool in pools):
            translator = Translator(system := Recorder(reads), pool)
            translator.score(examples, policy)
            translator.translate_passages(Passages.of_examples(examples, reads), policy)
            candidates = {example.source: set(example.candidates) for example in examples}
            assert len(system.requests) >= 2 * len(examples)
            for request in system.requests:
                assert not candidates[request.source] & {*request.source_context, *request.target_context}


@pytest.mark.parametrize("name", ["concat22", "cache"])
def test_scores_do_not_depend_on_which_candidate_is_right(toy, tmp_path, name):
    folder = toy.train(tmp_path / name, toy.k0, {"max_updates": 5}, architecture=ARCHITECTURES[name])
    model, examples = api.load(folder, "fp32"), suite()[::8]
    relabelled = [one.model_copy(update={"correct": (one.correct + 1) % 3}) for one in examples]
    for policy in POLICIES:
        assert model.score(examples, policy) == model.score(relabelled, policy)


@pytest.mark.parametrize("policy", POLICIES)
def test_a_reference_is_never_its_own_context(policy):
    document = Document("", [Pair(f"s{number}", f"t{number}") for number in range(4)])
    passages = Passages.of_documents([document], Reads(3, targets=True, self_at_start=True))
    for pair, request in zip(document.pairs, passages.with_context(policy).requests(), strict=True):
        assert pair.target not in request.target_context


def test_a_short_context_in_a_suite_is_read():
    Translator(system := Recorder(Reads(2, self_at_start=True))).score(chain(3))
    assert [request.source_context for request in system.requests] == [("", "s0"), ("", "s0"), ("s0", "s1")]


def test_target_context_in_a_document_is_the_systems_own_output():
    Translator(system := Recorder(Reads(1, targets=True))).translate([["a", "b", "c"], ["d", "e"]])
    given = [(request.source, *request.target_context) for request in system.requests]
    assert given == [("a", ""), ("d", ""), ("b", "A"), ("e", "D"), ("c", "B")]


@pytest.mark.parametrize(("rival", "settled"), [(-10.01, True), (-5.01, True), (-7, False)])
def test_a_call_that_is_close_by_either_rule_is_settled(rival, settled):
    exact = Recorder(Reads(), [Score(-10.5, 10), Score(-10, 5)])
    rounded = Recorder(Reads(), [Score(-10, 10), Score(rival, 5)], exact)
    (losses,) = Translator(rounded).score(chain(1), scoring="total")
    assert losses == pytest.approx([10.5, 10] if settled else [10, -rival])


def test_a_rounded_model_settles_with_the_scores_of_fp32(toy):
    asked, rounded = ([Request("lamp falls")], [["Lampe fällt", "Lampe steht"]]), StoredModel(toy.k0, "bf16")
    before = rounded.score(*asked)
    assert rounded.exact.score(*asked) == StoredModel(toy.k0, "fp32").score(*asked) != before
    assert rounded.score(*asked) == before


def test_a_forced_start_is_neither_returned_nor_scored(toy):
    system = StoredModel(toy.k0, "fp32")
    assert system.translate([Request("lamp falls", start="Lampe")]) == ["fällt"]
    requests = [Request("lamp falls"), Request("lamp falls", start="Lampe")]
    (whole,), (rest,) = system.score(requests, [["Lampe fällt"], ["fällt"]])
    assert rest.tokens == whole.tokens - 1
    assert whole.log_probability < rest.log_probability


def test_a_suite_in_another_language_is_refused():
    nouns = "лампу", "книгу", "машину", "картину", "газету", "рубашку"
    examples = [
        Example(
            source=f"Yesterday my brother bought thing number {number}, and it was very expensive.",
            candidates=[
                f"Вчера мой брат купил {noun}, и {word} была очень дорогой." for word in ("она", "он")
            ],
        )
        for number, noun in enumerate(nouns)
    ]
    with pytest.raises(api.UserError, match="the target side is Russian, not German"):
        Translator(Recorder(Reads())).score(examples)


def test_total_scores(ctxmt, toy, tmp_path):
    write_examples(path := tmp_path / "suite.jsonl", suite()[:2])
    ctxmt("score", toy.k0, path, "-o", tmp_path / "mean")
    ctxmt("score", toy.k0, path, "--total", "-o", tmp_path / "total")
    ctxmt("evaluate", "score", toy.k0, path, "--settings", '{"scoring": "total"}', "-o", tmp_path / "step")
    mean, total, step = (
        [*map(float, (tmp_path / name).read_text().split())]
        for name in ("mean", "total", "step/suite.jsonl.true.txt")
    )
    assert step == total == pytest.approx([3 * loss for loss in mean], rel=0.02)


def test_documents_and_examples_may_be_iterators(toy):
    model = api.load(toy.k0)
    assert model.translate(iter(lines) for lines in [["lamp falls"]]) == [["Lampe fällt"]]
    assert model.score(iter(suite()[:2])) == model.score(suite()[:2])


@pytest.mark.parametrize("documents", [[[3]], [["a", None]], [[b"a"]], [3], "a", None])
def test_a_sentence_is_a_string(documents):
    with pytest.raises(api.UserError, match="each a string"):
        Translator(Recorder(Reads())).translate(documents)


def test_a_stored_model_shares_its_weights_with_the_run(ctxmt, toy, tmp_path):
    ctxmt("store", toy.k0, "--settings", '{"search": {"beam": 2}}', "-o", tmp_path / "model")
    assert (tmp_path / "model/weights.safetensors").samefile(toy.k0 / "weights.safetensors")
    assert api.load(tmp_path / "model").system.search.beam == 2
