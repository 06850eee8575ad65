import json
import random

from ctxmt.documents import read_corpus
from workflow.running import metrics, snakemake

NOUNS = [("lamp", "灯"), ("book", "书"), ("car", "汽车"), ("door", "门")]
NAMES = [("Anna", "安娜"), ("Peter", "彼得"), ("Mia", "米娅")]
STUDY = """\
pair: en-zh
train: [my talks; $HOME.en, my talks; $HOME.zh]
suite: suite.json
size: tiny
note: <b>50% & more</b>
recipes: {sentence: {max_updates: 80, warmup: 10}, context: {max_updates: 2}, tune: {max_updates: 2}}
"""


def test_a_new_pair_runs_from_a_short_study_in_an_awkward_folder(ctxmt, tmp_path):
    folder, choose = tmp_path / "it's my corpus", random.Random(0).choice
    folder.mkdir()
    sides = [], []
    for line in range(300):
        (noun, thing), (name, person) = choose(NOUNS), choose(NAMES)
        for side, text in zip(
            sides, (f"Yesterday {name} bought a new {noun}.", f"{person}昨天买了新的{thing}。"), strict=True
        ):
            side += ["<d>", text] if line % 30 == 0 else [text]
    for language, side in zip(("en", "zh"), sides, strict=True):
        (folder / f"my talks; $HOME.{language}").write_text("\r\n".join(side), encoding="utf-8-sig")
    example = {"src segment": "Yesterday Mia bought a new car.", "ref segment": "米娅昨天买了新的汽车。"}
    example |= {"src context": ["Hello."], "errors": [{"contrastive": "米娅昨天买了新的门。"}]}
    (folder / "suite.json").write_text(json.dumps([example] * 2))
    (folder / "study.yaml").write_text(STUDY)

    snakemake(folder)

    results = folder / "results/study"
    sets = "data/en-zh/low/train/raw.tsv", "data/en-zh/low/dev/raw.tsv", "tests/en-zh/test.tsv"
    assert [len(list(read_corpus(results / path))) for path in sets] == [8, 1, 1]
    assert json.loads((results / "overlap/en-zh.json").read_text()) == {"low": {"test": 30}}
    assert metrics(results)["k0", "true", "bleu", "all"] > 90
    assert "&lt;b&gt;50% &amp; more" in (results / "report.html").read_text()
    (tmp_path / "in.txt").write_text("Yesterday Peter bought a new book.\n")
    assert (
        ctxmt("translate", results / "models/en-zh/k0/seed0", tmp_path / "in.txt") == "彼得昨天买了新的书。\n"
    )
