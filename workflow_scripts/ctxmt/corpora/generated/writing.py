"""The files: plain text, gold CoNLL-U with CorefUD coreference, and a suite in ContraPro's JSON."""

import re
from collections.abc import Iterator
from pathlib import Path

from ctxmt.corpora.generated.grammar import DISTANCES, STYLES, Narrator, Phrase, Sentence, capitalise
from ctxmt.corpora.generated.lexicon import PRONOUNS
from ctxmt.files import atomic, write_json
from ctxmt.settings.generator import Generator

SUBJECTS = PRONOUNS["nsubj"]


def generate(settings: Generator, folder: Path) -> None:
    style = STYLES[settings.style]
    if settings.pronoun_rate is not None:
        style = style._replace(pronoun_rate=settings.pronoun_rate)
    with atomic(folder) as scratch:
        scratch.mkdir()
        for part, size in settings.documents.items():
            _write_part(scratch / part, Narrator(f"{settings.seed} part {part}", style), size)
        narrator = Narrator(f"{settings.seed} suite", style)
        write_json(scratch / "suite.json", list(_suite(narrator, settings.examples)))


def _write_part(stem: Path, narrator: Narrator, size: int) -> None:
    with (
        stem.with_suffix(".en").open("w", encoding="utf-8") as english,
        stem.with_suffix(".de").open("w", encoding="utf-8") as german,
        stem.with_suffix(".conllu").open("w", encoding="utf-8") as conllu,
    ):
        for number in range(1, size + 1):
            sentences = narrator.document()
            gap = "\n" if number > 1 else ""
            english.write(gap + "".join(f"{sentence.english}\n" for sentence in sentences))
            german.write(gap + "".join(f"{sentence.german}\n" for sentence in sentences))
            conllu.write("\n".join(_conllu(f"{stem.name}-{number}", number, sentences)) + "\n")


def _conllu(name: str, number: int, sentences: list[Sentence]) -> Iterator[str]:
    yield f"# newdoc id = {name}\n# global.Entity = eid-etype-head-other"
    for position, sentence in enumerate(sentences, 1):
        yield f"# sent_id = {name}-{position}\n# text = {sentence.english.replace(',', ' ,')[:-1]} ."
        index = root = 0
        for clause in sentence.clauses:
            predicate = index + _predicate_position(clause.english)
            for phrase in clause.english:
                last = index + len(phrase.words)
                for (form, tag, relation), misc in zip(phrase.words, _mention(phrase, number), strict=True):
                    index += 1
                    head = last if index < last else predicate
                    if index == predicate:
                        head, relation = root, clause.relation
                    form = capitalise(form) if index == 1 else form
                    features = "PronType=Prs" if tag == "PRON" else "_"
                    yield f"{index}\t{form}\t_\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t{misc}"
            root = root or predicate
        yield f"{index + 1}\t.\t_\tPUNCT\t_\t_\t{root}\tpunct\t_\t_\n"


def _predicate_position(phrases: list[Phrase]) -> int:
    return [relation for phrase in phrases for _, _, relation in phrase.words].index("root") + 1


def _mention(phrase: Phrase, document: int) -> list[str]:
    """The MISC column of each word. A preposition stays outside the mention."""
    column = ["_"] * len(phrase.words)
    if phrase.referent:
        entity = f"d{document}.{phrase.referent}"
        if phrase.words[-1][1] == "NOUN":
            column[0], column[-1] = f"Entity=({entity}-object-{len(column)}", f"Entity={entity})"
        else:
            column[-1] = f"Entity=({entity}-{'object' if phrase.english == 'it' else 'person'}-1)"
    return column


def _suite(narrator: Narrator, size: int) -> Iterator[dict[str, object]]:
    """Examples come in threes, one for each gender, with the same distance."""
    for number in range(size):
        gender = number % 3
        distance = DISTANCES[(number - gender) * len(DISTANCES) // size]
        *context, sentence = narrator.example(gender, distance)
        errors = [
            {
                "contrastive": _swap(sentence.german, wrong),
                "replacement": wrong,
                "type": "pronominal coreference",
            }
            for wrong in SUBJECTS
            if wrong != SUBJECTS[gender]
        ]
        yield {
            "document id": f"suite-{number + 1}",
            "segment id": len(context) + 1,
            "src context": [previous.english for previous in context],
            "ref context": [previous.german for previous in context],
            "src segment": sentence.english,
            "ref segment": sentence.german,
            "src pronoun": "it",
            "ref pronoun": SUBJECTS[gender],
            "ante distance": distance,
            "intrasegmental": distance == 0,
            "errors": errors,
        }


def _swap(german: str, pronoun: str) -> str:
    return capitalise(re.sub(rf"\b({'|'.join(SUBJECTS)})\b", pronoun, german, flags=re.IGNORECASE))
