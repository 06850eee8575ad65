"""Each key of the schema changes the jobs, a table or a training. A new key needs a line here."""

import json
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from ctxmt.gpu_check.toy import SHAPE
from ctxmt.layout import WEIGHTS
from ctxmt.plan.targets import TARGETS
from ctxmt.settings.base import Settings
from ctxmt.settings.model import Architecture, Backbone
from ctxmt.settings.training import Recipe
from ctxmt.settings.written import WrittenStudy
from ctxmt.settings.yaml_files import read_yaml
from ctxmt.text.store import TokenStore, write_weighted
from report.conftest import MadeUp
from workflow.running import jobs_of

LONG = read_yaml(Path(__file__).with_name("every_key.yaml"))
SHORT = {"pair": "en-de", "train": "a"}


def under(place, **changes):
    return {f"{place}.{key}": value for key, value in changes.items()}


IN_SHORT_FORM = {"pair": "en-fr", "train": "b", "dev": 0.1, "test": "b", "suite": "b", "size": "tiny"}
IN_SHORT_FORM |= {"pretrained": "a/b", "extends": "europarl"}
IN_JOBS = {
    "pairs": {"en-de": {}},
    "seeds": [1],
    "comet": "a/b",
    "tables": {"lupo2022": [5, 9]},
    "figures": {"lupo2022": [1]},
    "tokeniser": "none",
    "subwords_from": "high",
    "tests.news": "web",
    "corpora.web.crawled": True,
    "contrastive": ["suite", "other"],
    "dev_suite": "talks",
    "min_split_length": 9,
    "pronouns": "a",
    "length_penalties": [1],
    "scoring": "total",
    "translate_all_contexts": False,
    "generative": False,
    "generative_sample": 5,
    "rate_search": {"k0": [1]},
    "backbone.width": 64,
    "recipes.plain.rate": 2,
    **under("downloads.one", url="https://example.org/b.zip", mirrors=["https://example.com/a.zip"], size=1),
    **under("downloads.one", sha256="0" * 64, md5="0" * 32, page="https://example.org"),
    **under("downloads.many", files=["b"], checksums="maruf"),
    **under("generators.stories", seed=5, style="short", documents={"a": 1}, examples=3, pronoun_rate=0.1),
    **under("corpora.talks", files="b", downloads=["one"], generated="other", format="csv", doc_ids="b"),
    **under("corpora.talks", columns=[1, 2], document_length=5, exclude="b", trust_languages=True),
    **under("suites.suite", files="b", format="voita", context="b", context_size=1, share=[0, 0.5], sample=5),
    "suites.part.of": "other",
    "suites.part.no_antecedent": True,
    "suites.ours.shipped": False,
    "suites.running.running_text": "web",
    **under("models.twice", two_pass=2, context_weight=1),
    **under("corpora.made", self_translate=6, sources_of="web"),
    "cxmi": False,
    **under("analyses.long", pair="en-fr", data="low"),
    **under("machine", threads=2, text_threads=1, gpus=1, nodes=2, memory=100, minutes=1),
    **under("subwords", size=500, sample=5),
    **under("data.low", train="web", dev="web", unseen=True, annotations={"dev": {"files": "a"}}),
    **under("data.low.train.0", corpus="stories", share=[0, 0.5]),
    **under("data.low.cleaning", max_tokens=5, max_ratio=2),
    **under("alignment", samplers=1, iterations=[1, 1, 1], stem=0),
    **under("annotation", shards=2, models="b", window=5),
    **under("focus.pronouns", other_weight=1, cut_after="off", within=3, ordinary=1),
    **under("focus.pronouns", impersonal=True),
    **under("focus.surprise", share=0.5, sample=5),
    **under("focus.any", selector="surprise", shuffle=True),
    **under("search", beam=1, length_penalty=2, max_ratio=2, fast=True),
    **under("bleu", lowercase=True, tokenised=True, last_only=True),
    **under("models.mine", parent="other", frozen=True, contexts=["none"]),
    **under("models.mine.stages.0", data="high", recipe="other", split="middle", context="mix", rate=1),
    "models.mine.stages.0.focus": "any",
    "models.mine.architecture.context": 2,
    "models.k0.backbone.width": 64,
    **under("models.hub", huggingface="a/c", prompt="{source}", context_sentences=2),
    **under("models.theirs", higher_is_better=True, reads_targets=True),
    **under("models.theirs.outputs", translations={"news": "b"}, scores={"suite": "b"}),
}
IN_TABLES = {
    "study/summary": {
        "note": "A note.",
        **under("suites.suite", title="Other", note="A note."),
        **under("models.mine", title="Mine", remark="short", baseline="multienc-prev"),
        "models.mine.controls": {"no context": "k1-low"},
    },
    "lupo2022/table8": {"data.low.title": "Other", "corpora.talks.title": "Other"},
    "lupo2022/table1": {"rows.lupo2022.data": {"low": "high"}},
    "lupo2022/table2": {
        "models.k1-low.setting": "high",
        **under("rows.lupo2022", baseline="mine", plain=["mine"], divided=["mine"], controls=["mine"]),
    },
    "lupo2022/table3": {"rows.lupo2022.splitting": {"k1-dr-low": {"aligned": "mine"}}},
    "lupo2022/table4": {"rows.lupo2022.others": ["mine"], "models.mine.reproduces": "tu2018"},
    "appicharla2023/table2": under("rows.appicharla2023", baseline="k1-low", multi_encoders=["mine"]),
}
# These change no result: the first two are prose, and the others only let a wrong study be refused.
ELSEWHERE = ["description", "downloads.one.licence", "suites.suite.pair", "corpora.talks.pair"]

# Each change comes with what it needs in order to count.
CONCAT = {"architecture": {"kind": "concat", "context": 1}}
CONCAT22 = {"architecture": {"kind": "concat", "context": 1, "target_context": True}}
FOCUSED = {"data": "focused"}
RESTLESS = {"recipe": {"validate_every": 1, "rate": 1, "max_updates": 12, "label_smoothing": 0.5}}
IN_TRAINING = [
    ({}, under("backbone", width=16, heads=4, head_width=4, feed_forward=8, dropout=0.5, norm="pre")),
    ({}, under("backbone", encoder_layers=2, decoder_layers=2, activation="gelu", positions="learned")),
    ({}, under("backbone", tied=False, output_bias=True)),
    ({"backbone": SHAPE | {"positions": "learned"}}, {"backbone.max_length": 8}),
    ({}, under("recipe", schedule="noam", rate=0.1, warmup=2, betas=[0.5, 0.5], clip_norm=1e-6)),
    ({}, under("recipe", label_smoothing=0, batch_tokens=20, batch_sentences=3, accumulate=3)),
    ({}, under("recipe", max_updates=2, max_epochs=1, precision="bf16", coword_dropout=0.5)),
    ({"recipe": {"schedule": "exponential"}}, {"recipe.decay": 0.5}),
    (RESTLESS, under("recipe", validate_every=5, stop_on="perplexity", average_last=3)),
    ({"recipe": RESTLESS["recipe"] | {"average_last": 1}}, {"recipe.patience": 1}),
    (CONCAT | {"context": "mix"}, {"recipe.scale_by_true_context": True}),
    (CONCAT22, {"recipe.context_discount": 0.1}),
    (FOCUSED, {"recipe.contrast": True}),
    ({"architecture": {"kind": "residual"}}, {"recipe.residual_penalty": 5}),
    (CONCAT, under("architecture", kind="outside", self_at_start=True, target_context=True, separator=False)),
    ({"architecture": {"kind": "cache", "context": 1}}, under("architecture", slots=1, near_identity=True)),
    ({"architecture": {"kind": "residual"}}, {"architecture.context": 1}),
]


def changed(values, place, value):
    copy = holder = json.loads(json.dumps(values))
    *way, last = place.split(".")
    for key in way:
        holder = holder[int(key)] if isinstance(holder, list) else holder.setdefault(key, {})
    holder[last] = value
    return copy


def settings_in(annotation):
    own = [annotation] if isinstance(annotation, type) and issubclass(annotation, Settings) else []
    return own + [found for part in get_args(annotation) for found in settings_in(part)]


def declaration(kind, key):
    return next(base for base in reversed(kind.__mro__) if key in getattr(base, "model_fields", ())), key


def keys_along(place, kinds):
    """The declared keys that a place passes through. Names of entries are not among them."""
    for key in place.split("."):
        if owners := [kind for kind in kinds if key in kind.model_fields]:
            yield declaration(owners[0], key)
            kinds = settings_in(owners[0].model_fields[key].annotation)


def all_keys(kind):
    for key, field in kind.model_fields.items():
        yield declaration(kind, key)
        for inner in settings_in(field.annotation):
            yield from all_keys(inner)


def test_every_key_is_changed_below():
    places = [*IN_SHORT_FORM, *IN_JOBS, *ELSEWHERE, *(place for some in IN_TABLES.values() for place in some)]
    covered = {key for place in places for key in keys_along(place, [WrittenStudy])}
    for _, changes in IN_TRAINING:
        covered |= {key for place in changes for key in keys_along(place, [Backbone, Recipe, Architecture])}
    assert set(all_keys(WrittenStudy)) - covered == set()


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("a", "b", "no-antecedent.en-de.jsonl"):
        (folder / name).touch()

    @cache
    def described(study):
        (folder / "study.yaml").write_text(study)
        found = jobs_of(folder / "study.yaml", results=str(folder / "results"))
        targets = [path for name in ("all", "rate_search") for path in TARGETS[name](found.plan)]
        machine = found.plan.study.machine
        return {
            job.name: (job.settings, job.inputs, allocation, allocation.resources(machine, 9999, 9999, 1))
            for job in found.behind(targets)
            if (allocation := job.command.allocation) and job.step.name != "resolve_study"
        }

    return lambda values: described(json.dumps(values))


@pytest.mark.parametrize("place", [*IN_SHORT_FORM, *IN_JOBS])
def test_a_key_changes_the_jobs(jobs, place):
    study = SHORT if place in IN_SHORT_FORM else LONG
    assert jobs(changed(study, place, (IN_SHORT_FORM | IN_JOBS)[place])) != jobs(study)


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    folder, stages = tmp_path_factory.mktemp("tables"), [{"data": "low", "recipe": "plain"}]
    child = {"parent": "k0", "stages": stages, "contexts": ["shuffled", "random", "self"], **CONCAT}
    names = "k1-low", "k1-dr-low", "multienc-prev", "mine"
    models = {"k0": {"stages": [{"data": "high", "recipe": "plain"}]}, **dict.fromkeys(names, child)}
    study = {
        "corpora": {"talks": {"files": "talks.tsv"}},
        "suites": {"suite": {"files": "suite.jsonl"}},
        "pairs": {"en-de": {}},
        "data": {name: {"train": "talks", "dev": "talks"} for name in ("low", "high")},
        "tests": {"news": "talks"},
        "contrastive": ["suite"],
        "recipes": {"plain": {}},
        "models": models,
    }
    made_up = MadeUp(folder, study, right={name: 60 + 5 * n for n, name in enumerate(names)})

    def table(name, *change):
        (folder / "study.yaml").write_text(json.dumps(changed(study, *change) if change else study))
        made_up.report("study", folder / "study.yaml")
        made_up.report("table", name)
        return made_up.text(f"{name}.md")

    return table


@pytest.mark.parametrize("name", IN_TABLES)
def test_a_key_changes_a_table(draw, name):
    before = draw(name)
    idle = [place for place, value in IN_TABLES[name].items() if draw(name, place, value) == before]
    assert not idle, ", ".join(idle)


@pytest.mark.parametrize(("needs", "changes"), IN_TRAINING, ids=[next(iter(one)) for _, one in IN_TRAINING])
def test_a_key_changes_what_is_learnt(toy, tmp_path, needs, changes):
    weights = {row: np.array([1, 0.1], np.float32) for row in range(1, 40, 2)}
    write_weighted(TokenStore(toy.folder / "dev"), weights, {"other_weight": 0.1}, tmp_path / "focused")
    data = str(tmp_path / "focused") if needs is FOCUSED else "dev"
    base = {"backbone": SHAPE, **needs, "data": data, "dev": data}
    base["recipe"] = {"max_updates": 4, "batch_tokens": 100} | needs.get("recipe", {})

    def learnt(name, settings):
        return (toy.train(tmp_path / name, **settings) / WEIGHTS).read_bytes()

    before = learnt("before", base)
    assert learnt("again", base) == before
    assert [key for key, value in changes.items() if learnt(key, changed(base, key, value)) == before] == []
