"""Choosing the device and the precision, with stand-ins for the driver."""

import importlib
import os
import sys
from unittest import mock

import pytest
import torch
import transformers

from ctxmt import load
from ctxmt.errors import UserError
from ctxmt.gpu_check.toy import suite
from ctxmt.model.devices import pick_device, pick_type
from ctxmt.settings.model import Backbone
from ctxmt.settings.systems import Outside
from ctxmt.systems.huggingface.checkpoint import fits_fp16
from ctxmt.systems.huggingface.seq2seq import Seq2Seq


@pytest.fixture
def machine(tmp_path, monkeypatch, unusable_gpu):
    """Its device files are in this folder, and so is an nvidia-smi that lists what `cards` holds."""
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\ncat {tmp_path}/cards\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr("ctxmt.gpu._DEVICES", tmp_path)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (None, "the driver is too old"),
        (AssertionError("Torch not compiled with CUDA enabled"), "built for CPUs only"),
        (RuntimeError("Found no NVIDIA driver on your system. Please check"), "there is no NVIDIA driver"),
        (RuntimeError("No CUDA GPUs are available"), "no card is visible"),
        (RuntimeError("CUDA error: uncorrectable ECC error encountered\nMore."), "uncorrectable ECC error"),
    ],
)
def test_the_cause_the_card_the_driver_and_the_build_are_named(machine, error, cause):
    (machine / "cards").write_text("NVIDIA A100, 535.104.05\n" * 2)
    torch.cuda.init.side_effect = error or torch.cuda.init.side_effect
    with pytest.raises(UserError, match=rf"{cause}.*\[NVIDIA A100, driver 535.104.05; torch .*\]\Z"):
        pick_device()


def test_a_card_that_torch_has_no_code_for_is_found_out(machine, monkeypatch):
    error = torch.AcceleratorError("CUDA error: no kernel image is available for execution on the device")
    monkeypatch.delenv("CTXMT_GPUS")
    with (
        mock.patch.multiple(torch.cuda, is_available=lambda: True, init=int, set_device=int),
        mock.patch("torch.ones", side_effect=error),
        pytest.raises(UserError, match="no code for this card"),
    ):
        pick_device()


def test_without_slurm_only_a_machine_with_a_card_must_use_it(machine, monkeypatch):
    monkeypatch.delenv("SLURM_JOB_ID")
    assert pick_device().type == "cpu"
    (machine / "nvidia0").touch()
    with pytest.raises(UserError, match="no usable GPU"):
        pick_device()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert pick_device().type == "cpu"


def test_a_job_that_was_given_no_gpu_takes_the_cpu(machine, monkeypatch):
    monkeypatch.delenv("CTXMT_GPUS")
    assert pick_device().type == "cpu"


def test_no_step_falls_back_to_the_cpu(toy, machine):
    with mock.patch.dict(sys.modules, stanza=mock.Mock()):
        stanza_annotator = importlib.import_module("ctxmt.annotation.stanza_annotator")
    for step in (
        lambda: toy.train(machine / "model"),
        lambda: load(toy.k0),
        lambda: Seq2Seq(machine, "en-de", Outside(huggingface="any"), "auto"),
        lambda: stanza_annotator.StanzaAnnotator("en", None),
    ):
        with pytest.raises(UserError, match=r"^no usable GPU: the driver is too old"):
            step()


@pytest.mark.parametrize(
    ("capability", "norm", "expected"),
    [
        ((8, 0), "post", torch.bfloat16),
        ((8, 0), "rms", torch.bfloat16),
        ((7, 5), "pre", torch.float16),
        ((7, 0), "post", torch.float16),
        ((7, 0), "rms", torch.float32),
        ((6, 1), "post", torch.float32),
    ],
)
def test_auto_precision_by_card_and_backbone(capability, norm, expected):
    card = mock.Mock(major=capability[0], minor=capability[1])
    with mock.patch.multiple(
        torch.cuda, is_available=lambda: True, current_device=int, get_device_properties=lambda _: card
    ):
        assert pick_type("auto", torch.device("cuda"), Backbone(norm=norm).fits_fp16) == expected


@pytest.mark.parametrize(
    ("allowed", "expected"), [("avx512", torch.bfloat16), ("avx2", torch.float32), ("default", torch.float32)]
)
def test_a_cap_on_the_instruction_set_turns_bf16_off(monkeypatch, allowed, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx512_bf16": True})
    monkeypatch.setenv("ATEN_CPU_CAPABILITY", allowed)
    assert pick_type("auto", torch.device("cpu")) == expected


def test_a_fast_search_leaves_scores_exact(toy):
    translator = load(toy.k0, "fp32")
    before = translator.score(suite())
    translator.system.search = translator.system.search.model_copy(update={"fast": True})
    assert translator.translate([["lamp falls"]]) == [["Lampe fällt"]]
    assert translator.score(suite()) == before


def test_training_and_search_take_fp16_where_auto_does(toy, tmp_path):
    def on_turing(precision, _, fits):
        return torch.float16 if precision == "auto" and fits else torch.float32

    with mock.patch("ctxmt.training.learner.pick_type", on_turing):
        model = toy.train(tmp_path / "model", recipe={"precision": "auto", "max_updates": 2})
    assert '"precision": "float16"' in (model / "provenance.json").read_text()
    with mock.patch("ctxmt.systems.ours.pick_type", on_turing):
        translator = load(toy.k0)
    assert translator.system.model.backbone.output_weight.dtype == torch.float16
    assert translator.translate([["lamp falls"]]) == [["Lampe fällt"]]


@pytest.mark.parametrize(
    ("kind", "stored", "fits"),
    [
        ("marian", "float32", True),
        ("m2m_100", None, True),
        ("llama", "float16", True),
        ("llama", "bfloat16", False),
        ("t5", None, False),
        ("mt5", "float16", False),
    ],
)
def test_which_checkpoints_fit_fp16(kind, stored, fits):
    assert fits_fp16(transformers.AutoConfig.for_model(kind, dtype=stored)) == fits
