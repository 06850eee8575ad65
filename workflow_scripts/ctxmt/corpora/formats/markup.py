"""XML formats that hold both languages in one file."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from ctxmt.corpora.formats import Items, Part
from ctxmt.corpora.inputs import Input
from ctxmt.errors import UserError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TMX_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")  # the formatting of the original file


def read_concodisco(part: Part) -> Items:
    """A sitting day of Europarl. A speaker's turn is a document, as are the headings between two turns."""
    turn = None
    for chunk in _elements(part.files[0], "ParallelChunk"):
        if chunk.getparent() is not turn:
            turn = chunk.getparent()
            yield ""
        source, target = (_text(chunk.find(language)) for language in part.languages)
        yield source, target


def read_wmt_xml(part: Part) -> Items:
    """Each side is the first source or reference in its language. System outputs are skipped."""
    file = part.files[0]
    for document in _elements(file, "doc"):
        sides = [
            next((side for side in document.iterchildren("src", "ref") if side.get("lang") == language), None)
            for language in part.languages
        ]
        sources, targets = ([] if side is None else list(map(_text, side.iter("seg"))) for side in sides)
        if not (sources and targets):  # test suites come without references
            sources, targets = sources or [""] * len(targets), targets or [""] * len(sources)
        if len(sources) != len(targets):
            raise UserError(f"{file}:{document.sourceline}: {len(sources)} segments against {len(targets)}")
        yield document.get("id", "")
        yield from zip(sources, targets, strict=True)


def read_tmx(part: Part) -> Items:
    """A document is a run of units with the same `x-document` property."""
    current = None
    for unit in _elements(part.files[0], "{*}tu"):
        properties = {prop.get("type", "").lower(): _text(prop) for prop in unit.iterchildren("{*}prop")}
        if (name := properties.get("x-document", "")) != current:
            yield (current := name)
        etree.strip_elements(unit, *_TMX_CODES, with_tail=False)
        segments: dict[str, str] = {}
        for variant in unit.iterchildren("{*}tuv"):
            locale = variant.get(_XML_LANG) or variant.get("lang", "")
            segments.setdefault(locale.lower().replace("_", "-").split("-")[0], _text(variant.find("{*}seg")))
        yield segments.get(part.languages[0], ""), segments.get(part.languages[1], "")


def _elements(file: Input, tag: str) -> Iterator[Any]:
    """Stream the elements with this tag, freeing each after use."""
    with file.open() as stream:
        try:
            events = etree.iterparse(stream, tag=tag, resolve_entities=False, no_network=True)
            for index, (_, element) in enumerate(events):
                if index == 0 and (dtd := element.getroottree().docinfo.internalDTD) and dtd.entities():
                    raise UserError(f"{file}: declares XML entities, which are not expanded; write them out")
                yield element
                element.clear()
                while element.getparent() is not None and element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            cause = " ".join(error.msg.split())
            raise UserError(f"{file}:{error.lineno}: not well-formed XML: {cause}") from None


def _text(element: Any) -> str:
    return "" if element is None else "".join(element.itertext())
