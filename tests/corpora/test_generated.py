import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest
from sacremoses import MosesTokenizer

from ctxmt.corpora.generated.lexicon import NOUNS
from ctxmt.corpora.generated.writing import generate
from ctxmt.settings.generator import Generator

SETTINGS = {"documents": {"train": 150, "test": 10}, "examples": 300}
GENDERS = {noun.entry.english: noun.gender for noun in NOUNS}
PRONOUN_GENDERS = {"er": 0, "ihn": 0, "sie": 1, "es": 2}
FORM, TAG, HEAD, RELATION, MISC = 1, 3, 6, 7, 9


def generated(folder, **changes):
    generate(Generator.parse(SETTINGS | changes), folder)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def documents(path):
    return [block.splitlines() for block in path.read_text(encoding="utf-8").split("\n\n")]


def sentences(path):
    return [sentence for document in documents(path) for sentence in document]


def trees(path):
    """For each document and each of its sentences, the rows of the words."""
    return [
        [[line.split("\t") for line in block.splitlines() if line[0].isdigit()] for block in blocks[:-1]]
        for blocks in (text.split("\n\n") for text in path.read_text().split("# newdoc id")[1:])
    ]


def tokens(sentence):
    return re.findall(r"\w+|[,.]", sentence.lower())


def links(folder):
    """For each "it": its row, the most recent noun's row, their distance and the German tokens."""
    for parsed, german in zip(trees(folder / "train.conllu"), documents(folder / "train.de"), strict=True):
        nouns = []
        for position, (rows, translation) in enumerate(zip(parsed, german, strict=True)):
            for row in rows:
                if row[TAG] == "NOUN":
                    nouns.append((position, row))
                elif row[TAG] == "PRON":
                    yield row, nouns[-1][1], position - nouns[-1][0], tokens(translation)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("long"))


@pytest.fixture(scope="module")
def suite(corpus):
    return json.loads((corpus / "suite.json").read_text(encoding="utf-8"))


def test_another_process_writes_the_same_bytes(corpus, tmp_path):
    command = [sys.executable, "-m", "ctxmt", "generate", "--settings", json.dumps(SETTINGS), "-o", tmp_path]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert contents(tmp_path) == contents(corpus)


def test_a_size_changes_its_own_part_only_and_the_seed_changes_all(corpus, tmp_path):
    before = contents(corpus)
    resized = contents(generated(tmp_path / "resized", documents={"train": 5, "test": 10}))
    reseeded = contents(generated(tmp_path / "reseeded", seed=2))
    assert {name for name in before if before[name] != resized[name]} == {
        "train.en",
        "train.de",
        "train.conllu",
    }
    assert all(before[name] != reseeded[name] for name in before)


def test_gold_tokens_are_moses_tokens(corpus):
    tokenise = MosesTokenizer("en").tokenize
    gold = [[row[FORM] for row in rows] for parsed in trees(corpus / "train.conllu") for rows in parsed]
    assert gold == [tokenise(sentence, escape=False) for sentence in sentences(corpus / "train.en")]


def test_gold_dependencies_are_trees(corpus):
    for rows in (rows for parsed in trees(corpus / "train.conllu") for rows in parsed):
        assert [row[0] for row in rows] == [str(index + 1) for index in range(len(rows))]
        assert [(row[HEAD], row[RELATION]) for row in rows if "0" in row[HEAD:RELATION]] == [("0", "root")]
        reached = {"0"}
        for _ in range(4):
            reached |= {row[0] for row in rows if row[HEAD] in reached}
        assert len(reached) == len(rows) + 1


def test_gold_coreference_gives_the_german_pronoun(corpus):
    distances = set()
    for pronoun, noun, distance, german in links(corpus):
        assert re.fullmatch(r"Entity=\((.+)-object-1\)", pronoun[MISC])[1] == noun[MISC][len("Entity=") : -1]
        assert [PRONOUN_GENDERS[word] for word in german if word in PRONOUN_GENDERS] == [GENDERS[noun[FORM]]]
        distances.add(distance)
    assert distances == {0, 1, 2, 3, 4}


def test_splitting_multiplies_the_cases_that_need_context(corpus):
    total = len(sentences(corpus / "train.en"))
    cut = sum(
        distance == 0 and int(noun[0]) <= len(german) // 2 < int(pronoun[0])
        for pronoun, noun, distance, german in links(corpus)
    )
    assert cut / total == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("changes", "lengths", "rate"),
    [
        ({}, range(8, 17), 0.09),
        ({"pronoun_rate": 0}, range(8, 17), 0),
        ({"style": "short"}, range(4, 9), 0.25),
        ({"style": "short", "pronoun_rate": 0.4}, range(4, 9), 0.4),
    ],
)
def test_lengths_and_pronoun_rate(tmp_path, changes, lengths, rate):
    generated(tmp_path, examples=0, **changes)
    english, german = (
        [len(tokens(s)) for s in sentences(tmp_path / f"train.{side}")] for side in ("en", "de")
    )
    assert english == german
    assert sum(length in lengths for length in english) / len(english) > 0.75
    assert {len(document) for document in documents(tmp_path / "train.en")} == set(range(8, 13))
    distant = sum(distance > 0 for _, _, distance, _ in links(tmp_path))
    assert distant / len(english) == pytest.approx(rate, abs=0.01)


def test_suite_sentences_are_in_no_part(corpus, suite):
    seen = {sentence for path in corpus.glob("*.en") for sentence in sentences(path)}
    assert seen.isdisjoint(example["src segment"] for example in suite)


def test_suite_is_balanced_within_each_distance(suite):
    assert Counter((example["ante distance"], example["ref pronoun"]) for example in suite) == {
        (distance, pronoun): count
        for distance, count in enumerate([20, 45, 15, 10, 10])
        for pronoun in ("er", "sie", "es")
    }


def test_suite_pronouns_follow_the_most_recent_noun(suite):
    for example in suite:
        backwards = [example["src segment"], *reversed(example["src context"])]
        nouns = (
            (back, word) for back, text in enumerate(backwards) for word in tokens(text) if word in GENDERS
        )
        distance, noun = next(nouns)
        assert (example["ante distance"], example["intrasegmental"]) == (distance, distance == 0)
        assert PRONOUN_GENDERS[example["ref pronoun"]] == GENDERS[noun]


def test_contrastives_differ_in_the_pronoun_alone(suite):
    for example in suite:
        right = example["ref pronoun"]
        assert sorted([right, *(error["replacement"] for error in example["errors"])]) == ["er", "es", "sie"]
        for error in example["errors"]:
            pairs = zip(example["ref segment"].split(), error["contrastive"].split(), strict=True)
            changes = [(old, new) for old, new in pairs if old != new]
            assert changes in (
                [(right, error["replacement"])],
                [(right.title(), error["replacement"].title())],
            )


def test_bad_settings_and_a_full_folder_are_refused(ctxmt, corpus, tmp_path):
    assert "did you mean 'seed'" in ctxmt("generate", "--settings", '{"sead": 1}', "-o", tmp_path, fails=True)
    small = '{"documents": {"dev": 1}, "examples": 3}'
    assert "not empty" in ctxmt("generate", "--settings", small, "-o", corpus, fails=True)
