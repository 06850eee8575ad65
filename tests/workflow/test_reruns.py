"""A result is made again exactly when its inputs' content, its settings or its step's version change."""

import json
import os
import shutil
from pathlib import Path

import pytest

from ctxmt.corpora.generated.writing import generate
from ctxmt.errors import UserError
from ctxmt.files import WORKFLOW, checksum
from ctxmt.plan import ownership
from ctxmt.plan.steps import STEPS
from ctxmt.plan.targets import TARGETS
from ctxmt.reruns import checksums
from ctxmt.settings.generator import Generator
from ctxmt.settings.training import Recipe
from workflow.running import jobs_of, planned, run_here, snakemake, write_study

STUDY = {
    "pair": "en-de",
    "train": ["talks.en", "talks.de"],
    "size": "tiny",
    "backbone": {"width": 8, "feed_forward": 8, "encoder_layers": 1, "decoder_layers": 1},
    "subwords": {"size": 400},
    "recipes": {"sentence": {"max_updates": 2, "warmup": 1}},
    "models": {"k1-dr-low": None},
    "search": {"beam": 1, "max_ratio": 0.1},
    "machine": {"text_threads": 1},
}
RESULTS = Path("results/study")
MODEL, METRICS = RESULTS / "models/en-de/k0/seed0", RESULTS / "metrics.tsv"


def run(*targets, study="study.yaml", **config):
    """The steps that did work."""
    jobs = jobs_of(study, **config)
    ownership.claim(jobs.plan)
    return {name.split("/")[0] for name in run_here(jobs, targets or TARGETS["all"](jobs.plan))}


def due(study="study.yaml", **config):
    jobs = jobs_of(study, **config)
    return {job.step.name for job in jobs.due(TARGETS["all"](jobs.plan))}


def edit(path, old, new):
    """As `cp -p` of a corrected file leaves it: with the same size and modification time."""
    before, text = path.stat(), path.read_text()
    assert old in text and len(old) == len(new)
    path.write_text(text.replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def weights():
    return {checksum(path) for path in RESULTS.rglob("weights.safetensors")}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reruns") / "project"
    generate(Generator(documents={"talks": 50}, examples=0), folder)
    write_study(folder, **STUDY)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run()
    return folder


@pytest.fixture(autouse=True)
def project(original, tmp_path, monkeypatch):
    """A finished study, copied with new times and with no .snakemake."""
    folder = shutil.copytree(original, tmp_path / "a copy", copy_function=shutil.copyfile)
    monkeypatch.chdir(folder)
    return folder


def test_copied_results_are_current_from_any_folder(project, tmp_path):
    for number, path in enumerate(sorted(project.rglob("*"))):
        os.utime(path, (number, number))
    assert planned(project) == {}
    assert planned(tmp_path, study=project / "study.yaml", config=[f"results={project / RESULTS}"]) == {}


def test_snakemake_reruns_a_corpus_that_was_corrected_under_its_old_time(project):
    edit(project / "talks.en", "Anna", "Inga")
    assert planned(project)["train"] == 1
    output = snakemake(project, RESULTS / "data/en-de/low/train/raw.tsv")
    assert "import_corpus/en-de/train is stale" in output and "talks.en has changed" in output
    assert "Inga" in (RESULTS / "data/en-de/low/train/raw.tsv").read_text()
    assert "import_corpus" not in due() and "train" in due()


def test_a_changed_share_reruns(project):
    write_study(project, **STUDY, test=0.3)
    assert {"assemble_test", "train"} <= run(METRICS)
    assert json.loads((RESULTS / "tests/en-de/test.json").read_text())["train"]["documents"] == 15


def test_one_version_of_a_corpus_holds_throughout_although_its_import_was_deleted(project):
    edit(project / "talks.en", " the ", " thy ")
    run(RESULTS / "data/en-de/low/train/raw.tsv")
    shutil.rmtree(RESULTS / "corpora")
    run(METRICS)
    for file in ("data/en-de/low/train/raw.tsv", "data/en-de/low/dev/raw.tsv", "tests/en-de/test.tsv"):
        assert " thy " in (RESULTS / file).read_text()


def test_a_deleted_intermediate_is_made_again_only_when_it_is_needed(project):
    for folder in ("corpora", "runs", "text"):
        shutil.rmtree(RESULTS / folder)
    assert due() == set()
    write_study(project, **STUDY, bleu={"lowercase": True})
    assert "measure_translations" in due() and "train" not in due()
    write_study(project, **STUDY | {"search": {"beam": 2}})
    assert {"train", "score"} <= due()  # a new training may differ, so its old scores cannot stay


def test_work_stops_where_an_output_comes_out_the_same(project):
    source = project / "talks.en"
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert run() == {"import_corpus"}
    assert due() == set() and not any(path.is_file() for path in (RESULTS / "earlier").rglob("*"))


def test_no_model_is_lost_and_an_old_one_is_used_again(project):
    old = weights()
    edit(project / "talks.en", "Anna", "Inga")
    assert "train" in run(MODEL)
    assert len(both := weights()) == 2 and old < both
    edit(project / "talks.en", "Inga", "Anna")
    assert "train" not in run(MODEL)
    assert weights() == both and {checksum(MODEL / "weights.safetensors")} == old


def test_a_folder_without_records_keeps_its_models(project):
    """That is how version 0.1.0 left it, and here only the stored model has the weights."""
    old = weights()
    for folder in ("records", "runs"):
        shutil.rmtree(RESULTS / folder)
    write_study(project, **STUDY | {"subwords": {"size": 390}})
    snakemake(project, MODEL)
    assert old < weights()


def test_a_forced_step_runs_and_so_may_all_that_follows(project):
    assert planned(project, "--forcerun", "tokenise")["translate"] == 1
    snakemake(project, RESULTS / "data/en-de/low/dev/whole.tsv", "--force")
    assert "kept" in (RESULTS / "logs/tokenise/en-de/low/dev.log").read_text()


def test_a_stale_job_runs_beside_one_that_is_only_missing(project):
    shutil.rmtree(RESULTS / "text")
    write_study(project, **STUDY, bleu={"lowercase": True})
    assert planned(project, RESULTS / "text/en-de", METRICS)["measure_translations"] == 1


def test_a_raised_version_reruns_its_step(monkeypatch):
    monkeypatch.setattr(STEPS["translate"], "version", STEPS["translate"].version + 1)
    assert run() == {"translate"}


def test_a_changed_default_reruns_but_a_new_setting_does_not(project):
    (record,) = RESULTS.glob("records/train/en-de/*.json")
    values = json.loads(record.read_text())
    assert values["settings"].pop("settings.recipe.label_smoothing") == Recipe().label_smoothing
    record.write_text(json.dumps(values))
    assert due() == set()
    values["settings"]["settings.recipe.label_smoothing"] = 0.2
    record.write_text(json.dumps(values))
    assert "train" in due()


def test_a_setting_that_has_gone_reruns(project):
    (record,) = RESULTS.glob("records/train/en-de/*.json")
    values = json.loads(record.read_text())
    values["settings"]["settings.recipe.gone"] = True
    record.write_text(json.dumps(values))
    assert "train" in due()


def test_labels_and_the_machine_rerun_only_the_report(project):
    train = {"files": STUDY["train"], "title": "My talks"}
    write_study(project, **STUDY | {"train": train, "machine": {"threads": 2, "text_threads": 2}})
    assert {STEPS[name].env for name in due()} == {"report"}


def test_a_licence_reruns_nothing(project):
    def settings(licence):
        downloads = {"talks": {"files": "talks.en", "licence": licence}}
        train = {"downloads": ["talks"], "files": ["talks/talks.en", "talks/talks.de"]}
        write_study(project, **STUDY | {"downloads": downloads, "train": train})
        jobs = jobs_of("study.yaml")
        return [job.settings for job in jobs.behind(TARGETS["all"](jobs.plan))]

    assert settings("CC BY") == settings("CC0")


def test_a_file_that_is_replaced_among_the_downloads_is_seen(project):
    (project / "downloads/talks").mkdir(parents=True)
    files = [shutil.copy(project / name, project / "downloads/talks") for name in STUDY["train"]]
    train = {"downloads": ["talks"], "files": ["talks/talks.en", "talks/talks.de"]}
    write_study(project, **STUDY | {"downloads": {"talks": {"files": STUDY["train"]}}, "train": train})
    corpus = RESULTS / "corpora/en-de/train.tsv"
    assert run(corpus) == {"download", "import_corpus"} and run(corpus) == set()
    edit(Path(files[0]), "Anna", "Inga")
    assert run(corpus) == {"import_corpus"}


def test_only_the_report_follows_the_source(project, tmp_path, monkeypatch):
    source = shutil.copytree(WORKFLOW / "workflow_scripts", tmp_path / "workflow_scripts") / "ctxmt"
    (tmp_path / "config").symlink_to(WORKFLOW / "config")
    monkeypatch.setenv("PYTHONPATH", str(source.parent))
    edit(source / "cli/__init__.py", "translate documents", "translate Documents")
    edit(source / "decoding/beam.py", "Beam search", "beam search")
    assert planned(project) == {}
    edit(source / "report/page/report.html.jinja", "<body>", "<BODY>")
    jobs = planned(project)
    assert jobs["page"] == 1 and {STEPS[name].env for name in jobs.keys() & STEPS} == {"report"}


def test_a_large_file_is_read_once_until_it_changes(tmp_path, monkeypatch):
    read, path = [], tmp_path / "large"
    monkeypatch.setattr(checksums, "checksum", lambda path: read.append(path) or checksum(path))
    monkeypatch.setattr(checksums, "SETTLED_SECONDS", 0)
    path.write_text("a" * checksums.LARGE)
    before = {checksums.Checksums(tmp_path / "cache").of(path) for _ in range(3)}
    assert len(read) == 1
    edit(path, "aa", "ab")
    assert checksums.Checksums(tmp_path / "cache").of(path) not in before


def test_another_study_of_the_same_name_is_refused(project):
    run(MODEL)
    other = shutil.copytree(project, project / "other", ignore=shutil.ignore_patterns("results"))
    output = snakemake(project, study=other / "study.yaml", fails=True)
    assert f"holds the results of another study, {project / 'study.yaml'}" in output
    assert "Traceback" not in output


def test_a_named_folder_takes_a_copy_or_an_extension_of_its_study_and_no_other(project):
    run(MODEL)
    other = shutil.copytree(project, project / "other", ignore=shutil.ignore_patterns("results"))
    edit(other / "talks.en", "Anna", "Inga")
    (project / "more.yaml").write_text("extends: study.yaml\nseeds: [0, 1]\n")
    for study in (other / "study.yaml", "more.yaml"):
        ownership.refuse_another_study(jobs_of(study, results=str(RESULTS)).plan)
        assert "train" in due(study, results=str(RESULTS))
    with pytest.raises(UserError, match="another study"):
        ownership.refuse_another_study(jobs_of("demo", results=str(RESULTS)).plan)


@pytest.mark.parametrize(("folder", "cause"), [("007", "begin the path with ./"), ("a/{old}", "braces")])
def test_a_results_folder_that_snakemake_would_misread_is_refused(project, folder, cause):
    output = snakemake(project, config=[f"results={folder}"], fails=True)
    assert cause in output and "Traceback" not in output


def test_a_study_runs_in_a_folder_with_braces(project):
    folder = project.rename(project.with_name("{old}"))
    edit(folder / "talks.en", "Anna", "Inga")
    snakemake(folder, RESULTS / "corpora/en-de/train.tsv")
    assert "Inga" in (folder / RESULTS / "corpora/en-de/train.tsv").read_text()
