"""TEI editions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.numerals import ROMAN
from quasiphrase.data.readers.markup import apparatus, builder
from quasiphrase.data.readers.markup.builder import LINE, PARAGRAPH, Role, TextBuilder
from quasiphrase.data.readers.markup.teiheader import described
from quasiphrase.data.readers.markup.xml import Element, find_all, local_name, parse_xml, text_of
from quasiphrase.data.readers.naming import plain
from quasiphrase.errors import InputError

_ROOTS = ("tei", "tei.2", "teicorpus", "teicorpus.2", "text")
_UNREAD = "teiHeader facsimile standOff sourceDoc figDesc desc index interp interpGrp fs"
_BLOCKS = (
    "p ab lg sp body text list table row cell epigraph opener closer salute signed dateline byline"
    " argument trailer titlePart docAuthor docImprint castItem entry u"
)
_ROLES = {
    **dict.fromkeys(_UNREAD.split(), builder.SKIP),
    **dict.fromkeys(_BLOCKS.split(), builder.BLOCK),
    "head": builder.HEADING,
    "item": builder.LIST_ITEM,
    "speaker": Role(PARAGRAPH, omit=regions.SPEAKER),
    "fw": Role(insert=" ", omit=regions.RUNNING_HEAD),
    "figure": Role(PARAGRAPH, aside=True, omit=regions.CAPTION),
    "note": replace(builder.NOTE, aside=True),
    "front": Role(PARAGRAPH, part=regions.FRONT),
    "back": Role(PARAGRAPH, part=regions.BACK),
    "titlePage": Role(PARAGRAPH, omit=regions.HEADING),
    "gap": Role(insert=" ", skip=True),
    "space": Role(insert=" ", skip=True),
    "s": Role(insert=" "),
}
_DIVISION_ROLES = {
    "contents": Role(PARAGRAPH, omit=regions.CONTENTS),
    "toc": Role(PARAGRAPH, omit=regions.CONTENTS),
    "titlepage": Role(PARAGRAPH, omit=regions.HEADING),
    "index": Role(PARAGRAPH, part=regions.INDEX),
    "notes": builder.NOTE,
    "footnotes": builder.NOTE,
    "commentary": builder.NOTE,
    "apparatus": builder.NOTE,
}
_SMALL_STEPS = {"section": "§", "verse": "Verse", "stanza": "Stanza", "paragraph": "Paragraph"}
_WHOLE_TEXT = frozenset({"edition", "translation", "card"})
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read_tei(text: str, path: str) -> list[Document]:
    """Read an edition's reading text. Each member of a corpus is a document of its own."""
    root = parse_xml(text, path)
    if local_name(root).lower() not in _ROOTS:
        problem = f"this XML is not TEI (its root is <{local_name(root)}>); save it as plain text"
        raise InputError(problem, path)
    members = [e for e in root.iter("{*}TEI", "{*}TEI.2") if e.find("{*}text") is not None]
    documents = []
    for place, member in enumerate(members or [root], 1):
        apparatus.resolve(member)
        text_builder = TextBuilder(path, _Roles(member).of)
        text_builder.add(member)
        document = described(text_builder.document("tei"), member)
        if len(members) > 1:
            document = replace(document, name=f"{path}#{member.get(_XML_ID) or place}")
        documents.append(document)
    return documents


class _Roles:
    """Says what each element of one text means, as they come in reading order."""

    def __init__(self, root: Element) -> None:
        self._root = root
        numbered = (_line_number(line) for line in find_all(root, "l"))
        self._by_breaks = not any(numbered)
        self._edition = _cited_edition(root)
        self._cast = {
            person.get(_XML_ID) or person.get("id"): text_of(next(names, person))
            for person in root.iter("{*}role", "{*}person", "{*}personGrp")
            if (names := person.iter("{*}persName", "{*}name"))
        }
        self._milestones: dict[Element, dict[str, str]] = defaultdict(dict)

    def of(self, element: Element) -> Role:
        name = local_name(element)
        if name in ("lb", "pb", "cb"):
            return self._break(element, name)
        if name == "l":
            shared = element.get("part") in ("M", "F", "Y")
            return Role(LINE, edition_line=_line_number(element), shared=shared, verse=True)
        if name in ("p", "ab") and self._by_breaks:
            return replace(builder.BLOCK, edition_line=0)
        if name.startswith("div"):
            role = _DIVISION_ROLES.get(element.get("type", "").lower(), builder.BLOCK)
            return replace(role, chapter=_path(element))
        if name == "lg" and _step(element):
            return replace(builder.BLOCK, chapter=_path(element))
        if name == "milestone":
            return self._milestone(element)
        if name == "sp":
            return replace(builder.BLOCK, speaker=self._speaker(element))
        if name == "stage":
            holder = local_name(element.getparent())
            return Role(PARAGRAPH, omit=regions.DIRECTION, aside=not re.match("div|body", holder))
        if (
            name == "ref"
            and len(text_of(element) or "") < 5
            and element.get("target", "")[:1] == "#"
        ):
            return builder.NOTE_MARKER if not (text_of(element) or "").isalpha() else builder.INLINE
        if name in ("TEI", "TEI.2") and element is not self._root:
            return builder.SKIP
        return _ROLES.get(name, builder.INLINE)

    def _break(self, element: Element, name: str) -> Role:
        joins = element.get("break") == "no"
        if name != "lb":
            return Role(joins=joins, page=element.get("n") if name == "pb" else None)
        if _edition_of(element) != self._edition:
            return Role(joins=joins, insert=" ")
        # A break inside a verse is only the printer's.
        inline = joins or next(element.iterancestors("{*}l"), None) is not None
        number = _line_number(element) if self._by_breaks else None
        return Role(0 if inline else LINE, insert=" ", joins=joins, edition_line=number)

    def _speaker(self, speech: Element) -> str | None:
        keys = [key.lstrip("#") for key in speech.get("who", "").split()]
        names = " and ".join(self._cast.get(key) or key[:1].upper() + key[1:] for key in keys)
        return plain(text_of(speech.find("{*}speaker")) or names) or None

    def _milestone(self, element: Element) -> Role:
        unit, number = element.get("unit", "").lower(), element.get("n")
        if unit == "page" and number:
            return Role(page=number)
        if not number or not (unit in _SMALL_STEPS or terms.kind_of(unit)):
            return builder.INLINE
        holder = next(_divisions_around(element), self._root)
        steps = self._milestones[holder]
        while unit in steps:
            steps.popitem()
        steps[unit] = f"{_SMALL_STEPS.get(unit, unit.capitalize())} {number}"
        return Role(chapter=", ".join(filter(None, [_path(holder), *steps.values()])))


def _line_number(line: Element) -> int:
    """Return the last figures of ``n``, which may be a whole reference such as ``3.1.56``."""
    figures = re.search(r"(\d{1,7})[a-z]?$", line.get("n", ""))
    return int(figures[1]) if figures else 0


def _edition_of(line_break: Element) -> str:
    return line_break.get("ed") or line_break.get("edRef") or ""


def _cited_edition(root: Element) -> str:
    """Of several editions' lines take the text's own, or those that start again in each scene."""
    highest: dict[str, int] = {}
    for line_break in find_all(root, "lb"):
        edition = _edition_of(line_break)
        highest[edition] = max(highest.get(edition, 0), _line_number(line_break))
    return min(highest, key=lambda ed: (not highest[ed], bool(ed), highest[ed]), default="")


def _divisions_around(element: Element) -> Iterator[Element]:
    return (e for e in element.iterancestors() if local_name(e).startswith("div"))


def _path(division: Element) -> str:
    return ", ".join(filter(None, map(_step, [division, *_divisions_around(division)][::-1])))


def _step(division: Element) -> str | None:
    """Name a division by its number, from its heading or its attributes, or else by its title."""
    is_group = local_name(division) == "lg"
    kind = (division.get("subtype") or division.get("type") or "stanza" * is_group).lower()
    if kind in _WHOLE_TEXT or not (is_group or local_name(division).startswith("div")):
        return None
    head = division.find("{*}head")
    words = [] if head is None else head.xpath(".//text()[not(ancestor::*[local-name()='note'])]")
    title = " ".join("".join(words).split())
    named = list(_named_in(title))
    if named:
        return next((step for step in named if step.kind == kind), named[-1]).name
    number = division.get("n", "").strip()
    if not re.fullmatch(rf"\d[\d.]*[a-z]?|{ROMAN}", number, re.IGNORECASE):
        title = title or ("" if is_group or ":" in number else number)
        number = ""
    if bare := re.fullmatch(rf"(\d+|{ROMAN.upper()})\.?", title):
        number, title = bare[1], ""
    known = kind in _SMALL_STEPS or terms.kind_of(kind)
    if not number or (title and not known):
        return plain(title) or None
    if kind in ("", "textpart", "div"):
        return f"Section {number}"
    word = None if title else _SMALL_STEPS.get(kind)
    return f"{word or kind.capitalize()} {number}"


def _named_in(title: str) -> Iterator[terms.Division]:
    while division := terms.division(title):
        yield division
        title = division.rest.lstrip(" .,:")
