import pytest

from ctxmt import Example, UserError, load
from ctxmt.documents import Row, write_rows
from ctxmt.evaluation.first_pass import take_drafts, take_scores
from ctxmt.evaluation.running import scores, translations, write_resumably
from ctxmt.settings.evaluation import ScoreStep, TranslateStep
from ctxmt.settings.systems import TwoPasses
from ctxmt.suites import write_examples
from ctxmt.systems.interface import Request, Score, System, Translation
from ctxmt.systems.ours import StoredModel
from ctxmt.systems.revisions import revisions
from ctxmt.systems.translator import Translator
from ctxmt.systems.two_pass import TwoPass
from model.test_pretrained import save_marian

DRAFTS = {
    "A lamp.": "Eine Lampe.",
    "It is old.": "Es ist alt.",
    "It fell.": "Es fiel.",
    "It rains.": "Es regnet.",
    "Yes.": "Ja.",
}
ONE = TwoPasses(two_pass=1)


class Scripted(System):
    """Alone it doubts "Sie" by `doubt` nats, and by 5 with "regnet". A lamp before it adds `pull` nats."""

    pair, takes_start, identity = "en-de", True, "scripted"

    def __init__(self, doubt=1, pull=4):
        self.asked, self.beams, self.doubt, self.pull = [], [], doubt, pull

    def translate(self, requests, advance=int):
        self.asked += requests
        self.beams += [self.search.beam] * len(requests)
        return [Translation(self._translation(one)) for one in requests]

    def _translation(self, request):
        if not request.start:
            return DRAFTS[request.source]
        draft = DRAFTS[request.source.split(". ")[-1]]
        return draft.replace("Es", "Sie") if "Lampe" in request.start else ""

    def _total(self, request, text):
        doubt = 5 if "regnet" in text else self.doubt
        return -10 + text.startswith("Sie") * (self.pull * ("Lampe" in request.start) - doubt)

    def score(self, requests, candidates):
        self.asked += requests
        both = zip(requests, candidates, strict=True)
        return [[Score(self._total(one, text), 2) for text in own] for one, own in both]


def after_a_lamp(inner, sentence, weight=None):
    system = TwoPass(inner, TwoPasses(two_pass=1, context_weight=weight))
    return Translator(system).translate([["A lamp.", sentence]])[0][1]


def test_the_second_pass_reads_drafts_and_never_its_own_output():
    inner = Scripted()
    output = Translator(TwoPass(inner, ONE)).translate([["A lamp.", "It is old.", "It fell."], ["Yes."]])
    assert output == [["Eine Lampe.", "Sie ist alt.", "Es fiel."], ["Ja."]]
    assert {(one.source, one.start) for one in inner.asked if one.start} == {
        ("A lamp. It is old.", "Eine Lampe."),
        ("It is old. It fell.", "Es ist alt."),
    }
    assert inner.beams == [4, 4, 4, 4, 1, 1] and inner.search.beam == 4


@pytest.mark.parametrize(
    ("doubt", "pull", "weight", "expected"),
    [
        (1, 2.1, None, "Sie"),
        (1, 1.9, None, "Es"),
        (1, 1.1, 1, "Sie"),
        (-1, 0, None, "Es"),  # the first pass alone is no reason to leave the search's choice
        (-1, 0.1, None, "Sie"),
    ],
)
def test_both_passes_judge_a_revision(doubt, pull, weight, expected):
    assert after_a_lamp(Scripted(doubt, pull), "It is old.", weight) == f"{expected} ist alt."


def test_no_context_overturns_a_sure_first_pass():
    assert after_a_lamp(Scripted(pull=100), "It rains.") == "Es regnet."
    inner = Scripted(pull=100)
    (scored,) = TwoPass(inner, ONE).score(
        [Request("It rains.", ("A lamp.",))], [["Es regnet.", "Sie regnet."]]
    )
    assert scored == [(-10, 2), (-15, 2)] and inner.asked == [Request("It rains.")]


def test_context_sways_a_score_by_three_nats_at_most():
    request, candidates = Request("It is old.", ("A lamp.",)), ["Es ist alt.", "Sie ist alt."]
    ((es, sie),) = TwoPass(Scripted(pull=100), ONE).score([request], [candidates])
    assert sie.log_probability - es.log_probability == 3 - 1


def test_in_a_suite_the_target_context_is_a_draft_that_is_made_once():
    inner = Scripted()
    context = {"source_context": ["Yes.", "A lamp."], "target_context": ["Doch.", "Ein Licht."]}
    example = Example(source="It is old.", candidates=["Sie ist alt.", "Er ist alt."], **context)
    translator = Translator(TwoPass(inner, TwoPasses(two_pass=2)))
    for _ in range(2):
        assert translator.score([example], scoring="total") == [[9, 10]]
    alone, joined = (
        [("It is old.", ""), ("Yes.", ""), ("A lamp.", "")],
        ("Yes. A lamp. It is old.", "Ja. Eine Lampe."),
    )
    assert [(one.source, one.start) for one in inner.asked] == [*alone, joined, joined]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("Sie steht seit gestern auf dem Tisch.", ["Sie steht seit gestern auf dem Tisch."]),
        ("Sie steht seit", ["Sie steht seit gestern auf dem Tisch."]),
        ("Es steht seit gestern", []),
        ("", []),
        ("It has been on the table since yesterday.", []),
        ("Eine neue Lampe. Es steht seit gestern auf dem Tisch.", []),
        ("&nbsp;Es steht seit gestern auf dem Tisch.", []),
        ('" Sie steht seit gestern auf dem Tisch.', []),
        ("Es steht seit 1999 auf dem Tisch.", []),
    ],
)
def test_a_revision_only_swaps_words(second, expected):
    assert revisions("Es steht seit gestern auf dem Tisch.", second) == expected


def test_words_that_agree_change_together_and_may_elide():
    assert revisions("C'est très beau.", "Elle est très belle.") == [
        "Elle est très beau.",
        "C'est très belle.",
        "Elle est très belle.",
    ]


@pytest.mark.parametrize(
    ("pair", "fast", "revised"),
    [("en-de", False, 2), ("en-de", True, 1), ("en-ro", True, 2), ("fr-de", True, 2)],
)
def test_a_fast_search_revises_only_sentences_with_a_listed_pronoun(pair, fast, revised):
    inner = Scripted()
    inner.pair, inner.search = pair, inner.search.model_copy(update={"fast": fast})
    (output,) = Translator(TwoPass(inner, ONE)).translate([["A lamp.", "It is old.", "Yes."]])
    assert output == ["Eine Lampe.", "Sie ist alt.", "Ja."]
    assert inner.beams.count(1) == revised


def test_scores_rest_on_exact_drafts(monkeypatch):
    system, searches = TwoPass(inner := Scripted(), ONE), []
    system.search = system.search.model_copy(update={"fast": True})
    monkeypatch.setattr(inner, "translate", lambda asked: searches.append(inner.search) or [Translation("A")])
    system.score([Request("It is old.", ("A lamp.",))], [["Es ist alt.", "Sie ist alt."]])
    assert [one.fast for one in searches] == [False] and system.search.fast


def test_a_converted_model_keeps_its_two_passes(ctxmt, tmp_path, monkeypatch):
    save_marian(tmp_path)
    ctxmt("pretrained", tmp_path, "--pair", "en-de", "-o", tmp_path / "one")
    ctxmt("pretrained", tmp_path, "--pair", "en-de", "--context-sentences", 1, "-o", tmp_path / "two")
    examples = [
        Example(source="it falls", candidates=["er fällt", "sie fällt"], source_context=["lamp stands"])
    ]
    models = load(tmp_path / "one"), load(tmp_path / "two"), load(tmp_path / "one", two_pass=1)
    # A random model never ends a draft.
    monkeypatch.setattr(
        StoredModel, "translate", lambda _, requests: [Translation("Lampe steht")] * len(requests)
    )
    alone, stored, asked = (model.score(examples) for model in models)
    assert alone != stored == asked and models[1].score(examples, "none") == alone
    options = "--pair", "en-de", "--context-weight", 1, "-o", tmp_path / "bold"
    assert "needs --context-sentences" in ctxmt("pretrained", tmp_path, *options, fails=True)
    ctxmt("pretrained", tmp_path, "--context-sentences", 1, *options)
    bold = load(tmp_path / "bold").score(examples)
    assert stored != bold == load(tmp_path / "two", context_weight=1).score(examples)
    with pytest.raises(UserError, match="this system makes one"):
        load(tmp_path / "one", context_weight=1)


def outputs(system, inputs, folder):
    translator = Translator(system)
    write_resumably(scores(translator, inputs[:1], ScoreStep()), inputs, (), folder / "scores")
    write_resumably(translations(translator, inputs, TranslateStep()), inputs, (), folder / "translations")
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.txt")}


def test_a_first_pass_that_another_row_made_is_not_made_again(tmp_path):
    candidates = ["Sie ist alt.", "Es ist alt."]
    inputs = [tmp_path / "suite.jsonl", tmp_path / "test.tsv"]
    write_examples(
        inputs[0], [Example(source="It is old.", candidates=candidates, source_context=["A lamp."])]
    )
    write_rows(inputs[1], [Row("a", "A lamp.", "x"), Row("a", "It is old.", "y")])
    outputs(Scripted(), inputs, tmp_path / "k0")
    system = TwoPass(inner := Scripted(), ONE)
    take_scores(system, tmp_path / "k0" / "scores", inputs, ScoreStep())
    take_drafts(system, tmp_path / "k0" / "translations", inputs, TranslateStep())
    assert outputs(system, inputs, tmp_path / "a") == outputs(
        TwoPass(Scripted(), ONE), inputs, tmp_path / "b"
    )
    assert 4 not in inner.beams and inner.asked[0].start


def test_a_system_that_reads_context_is_refused():
    with pytest.raises(UserError, match="reads context already"):
        TwoPass(TwoPass(Scripted(), ONE), ONE)
