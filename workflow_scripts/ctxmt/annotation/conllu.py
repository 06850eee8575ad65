"""CoNLL-U with coreference: CorefUD's `Entity=` is read and written, stanza's `coref_chains=` is read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ctxmt.annotation.sentences import Mention, Sentence, Word
from ctxmt.errors import UserError
from ctxmt.files import read_lines

_COMMENT = re.compile(r"#\s*([^=]*?)\s*(?:=\s*(.*))?")
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")
_ENTITY_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")
_STANZA_BRACKET = re.compile(r"(unit|start|end)-(?:repr-)?id(\d+)")
_LATER_PART = re.compile(r"\[(?!1/)\d+/\d+\]")


class _Bracket(NamedTuple):
    chain: str
    opens: bool
    closes: bool


def read_conllu(path: Path) -> Iterator[tuple[int, Sentence]]:
    """Each sentence with the number of its first line."""
    chain_field, document, opens, sentence = 0, None, None, None
    numbered = enumerate(map(str.strip, read_lines(path)), 1)
    for filled, group in groupby(numbered, lambda item: bool(item[1])):
        if not filled:
            continue
        lines = list(group)
        comments = {match[1]: match[2] or "" for _, line in lines if (match := _COMMENT.fullmatch(line))}
        if declared := comments.get("global.Entity"):
            chain_field = next((i for i, key in enumerate(declared.split("-")) if key in ("eid", "GRP")), 0)
        if "newdoc id" in comments or "newdoc" in comments:
            opens = comments.get("newdoc id", "")
        elif comments.get("doc_id", document) != document or comments.get("sent_id") == "0":  # stanza's marks
            opens = comments.get("doc_id", "")
        document = comments.get("doc_id", document)
        if rows := [(number, line) for number, line in lines if not line.startswith("#")]:
            sentence = _parse_sentence(rows, chain_field, path)
            sentence.opens, opens = opens, None
            yield lines[0][0], sentence
    if sentence is None:
        raise UserError(f"{path}: there is no sentence in the file")


def _parse_sentence(rows: list[tuple[int, str]], chain_field: int, path: Path) -> Sentence:
    sentence = Sentence([])
    starts: defaultdict[str, list[int]] = defaultdict(list)
    for number, row in rows:
        columns = row.split("\t")
        if len(columns) != 10 or not (identifier := _ID.fullmatch(columns[0])):
            raise UserError(
                f"{path}:{number}: not CoNLL-U: expected a word id and 9 more columns between tabs"
            )
        first, last, empty_node = identifier.groups()
        position = len(sentence.words)
        if not empty_node and int(first) != position + 1:
            raise UserError(f"{path}:{number}: expected word {position + 1}; a blank line ends a sentence")
        if last:
            sentence.contractions[range(position, max(int(last), position + 1))] = columns[1]
        elif not empty_node:
            sentence.words.append(_parse_word(columns, f"{path}:{number}"))
        for chain, opens, closes in _brackets(columns[9], chain_field):
            if opens:
                starts[chain].append(position)
            if closes and not starts[chain]:
                raise UserError(f"{path}:{number}: a mention of {chain} ends but never started")
            if closes and (start := starts[chain].pop()) < len(sentence.words):  # else only empty nodes
                sentence.mentions.append(Mention(start, len(sentence.words), chain))
    place = f"{path}:{rows[-1][0]}"
    if unclosed := [chain for chain in starts if starts[chain]]:
        raise UserError(f"{place}: the sentence ends inside a mention of {unclosed[0]}")
    referred_to = [word.head or 0 for word in sentence.words] + [span[-1] for span in sentence.contractions]
    if max(referred_to, default=0) >= len(sentence.words):
        raise UserError(f"{place}: the sentence ends before a word that it refers to")
    return sentence


def _parse_word(columns: list[str], place: str) -> Word:
    _, form, _, tag, _, _, head, relation, _, _ = columns
    if relation == "_":  # stanza fills in heads even when it has not parsed
        return Word(form, tag)
    if not head.isdecimal():
        raise UserError(f"{place}: the head '{head}' is not a word number")
    return Word(form, tag, int(head) - 1 if int(head) else None, relation)


def _brackets(misc: str, chain_field: int) -> Iterator[_Bracket]:
    for attribute in misc.split("|"):
        name, _, value = attribute.partition("=")
        if name == "coref_chains":
            for kind, chain in _STANZA_BRACKET.findall(value):
                yield _Bracket(chain, kind != "end", kind != "start")
        elif name == "Entity":
            for opens, content, closes in _ENTITY_BRACKET.findall(value):
                fields = content.split("-")
                chain = fields[min(chain_field, len(fields) - 1)]  # a closing bracket has the id alone
                if not _LATER_PART.search(chain):  # a discontinuous mention counts once, by its first part
                    yield _Bracket(chain.partition("[")[0], bool(opens), bool(closes))


def format_conllu(sentence: Sentence) -> Iterator[str]:
    if sentence.opens is not None:
        yield f"# newdoc id = {sentence.opens}"
        yield "# global.Entity = eid"
    yield f"# text = {' '.join(word.form for word in sentence.words)}"
    for position, word in enumerate(sentence.words):
        head = "_" if word.relation == "_" else 0 if word.head is None else word.head + 1
        entity = _format_brackets(sentence.mentions, position)
        misc = f"Entity={entity}" if entity else "_"
        yield f"{position + 1}\t{word.form}\t_\t{word.tag}\t_\t_\t{head}\t{word.relation}\t_\t{misc}"
    yield ""


def _format_brackets(mentions: list[Mention], position: int) -> str:
    outermost_first = sorted(mentions, key=lambda mention: (mention.start, -mention.end))
    opening = "".join(f"({m.chain}" for m in outermost_first if m.start == position < m.end - 1)
    single = "".join(f"({m.chain})" for m in outermost_first if m.start == position == m.end - 1)
    closing = "".join(f"{m.chain})" for m in reversed(outermost_first) if m.start < position == m.end - 1)
    return single + closing + opening if closing else opening + single
