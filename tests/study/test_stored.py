from pathlib import Path

import pytest

from ctxmt.errors import UserError
from ctxmt.files import read_json, write_json
from ctxmt.plan.loading import STUDIES, load_study
from ctxmt.plan.runs import last_runs
from ctxmt.settings.stored import read_study, stored_study


def test_it_holds_only_what_is_true():
    values = stored_study(load_study(Path(__file__).with_name("modules.yaml")))
    pair = values["pairs"]["en-de"]
    assert not {"pretrained", "tokeniser", "models", "extends"} & values.keys()
    assert (pair["pretrained"], pair["tokeniser"]) == ("google-t5/t5-small", "none")
    assert not {"subwords", "backbone"} & pair.keys()
    assert not {"decay", "batch_tokens"} & pair["recipes"]["focused"].keys()
    assert "slots" not in pair["models"]["focused"]["architecture"]


@pytest.mark.parametrize("name", ["demo", "divide-and-rule", "lupo2022"])
def test_it_opens_as_it_was_written(tmp_path, name):
    study = load_study(STUDIES / f"{name}.yaml")
    write_json(tmp_path / "study.json", stored_study(study))
    assert read_study(tmp_path / "study.json").model_dump() == study.model_dump()


def test_the_first_format_keeps_its_meaning():
    """Version 0.1.0 wrote this for a tiny short form with `pretrained`. Unused sources are cut out."""
    pair = read_study(Path(__file__).parent / "released" / "study.json").pairs["en-de"]
    assert (pair.pretrained, pair.tokeniser) == ("google-t5/t5-small", "none")
    baseline, first, _ = (run.training for run in last_runs(pair, 0)["k1-dr-low"].chain)
    assert (baseline.frozen, baseline.recipe.rate) == (False, 0.008)
    assert first.frozen and not first.architecture.near_identity


def test_the_first_format_opens_with_options_that_are_gone(tmp_path):
    values = read_json(Path(__file__).parent / "released" / "study.json")
    values["pairs"]["en-de"]["focus"] = {"pronouns": {"within": 5, "balance": True, "taught": 8000}}
    write_json(tmp_path / "study.json", values)
    assert read_study(tmp_path / "study.json").pairs["en-de"].focus["pronouns"].within == 5


@pytest.mark.parametrize(("content", "message"), [({"format": 99}, "update ctxmt"), ([], "not a study")])
def test_another_file_is_named(tmp_path, content, message):
    write_json(tmp_path / "study.json", content)
    with pytest.raises(UserError, match=message):
        read_study(tmp_path / "study.json")
