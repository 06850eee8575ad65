"""What middle-split does to coreference and syntax: Tables 5 and 6, Figures 3 and 4 of Lupo et al. (2022)."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ctxmt.annotation.sentences import Sentence

DISTANCES = range(4)
KINDS = "all", "pronouns"
RELATIONS = {
    "subject or object": {"nsubj", "csubj", "obj", "iobj"},
    "complement": {"ccomp", "xcomp"},
    "modifier": {"advmod", "advcl", "obl", "nmod", "amod", "nummod", "acl"},
}


class _Place(NamedTuple):
    sentence: int
    segment: int


def measure_impact(sentences: Iterable[Sentence], min_length: int) -> dict[str, Any]:
    """Counts over at least one sentence. A mention is where its head is, and links to the one before it."""
    count = segments = words = unannotated = 0
    original: Counter[tuple[str, int]] = Counter()
    split: Counter[tuple[str, int]] = Counter()
    broken: Counter[str] = Counter()
    needing_context: Counter[str] = Counter()
    latest: dict[str, _Place] = {}
    for sentence in sentences:
        if sentence.opens is not None:
            latest.clear()
        length = len(sentence.words)
        cut = length // 2 if length >= max(min_length, 2) else length
        in_need = set()
        for mention in sentence.mentions_in_order():
            here = _Place(count, segments + (sentence.head(mention) >= cut))
            if antecedent := latest.get(mention.chain):
                for kind in KINDS if sentence.is_pronoun(mention) else ["all"]:
                    original[kind, here.sentence - antecedent.sentence] += 1
                    split[kind, here.segment - antecedent.segment] += 1
                    if antecedent.segment < here.segment:
                        in_need.add((kind, here.segment))
            latest[mention.chain] = here
        needing_context.update(kind for kind, _ in in_need)
        broken.update(_broken_groups(sentence, cut))
        count += 1
        segments += 1 + (cut < length)
        words += length
        unannotated += not sentence.annotated
    return {
        "sentences": count,
        "unannotated": unannotated,
        "mean_length": words / count,
        "mean_segment_length": words / segments,
        "original": {kind: [original[kind, d] for d in DISTANCES] for kind in KINDS},
        "split": {kind: [split[kind, d] for d in DISTANCES] for kind in KINDS},
        "broken": {group: broken[group] for group in (*RELATIONS, "any")},
        "needing_context": {kind: needing_context[kind] for kind in KINDS},
        "segments": segments,
    }


def _broken_groups(sentence: Sentence, cut: int) -> list[str]:
    """The groups of relations in which the cut parts the root from a direct dependent."""
    relations = {
        word.relation.partition(":")[0]
        for position, word in enumerate(sentence.words)
        if word.head is not None
        and sentence.words[word.head].head is None
        and (position < cut) != (word.head < cut)
    } - {"punct"}
    return [group for group, members in (RELATIONS | {"any": relations}).items() if relations & members]
