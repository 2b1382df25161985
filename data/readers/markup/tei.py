"""TEI editions."""

from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.markup import builder
from quasiphrase.data.readers.markup.builder import LINE, PARAGRAPH, Role, TextBuilder
from quasiphrase.data.readers.markup.xml import (
    Element,
    find_all,
    first_text,
    local_name,
    parse_xml,
    text_of,
)
from quasiphrase.errors import InputError

_ROOTS = ("tei", "tei.2", "teicorpus", "teicorpus.2", "text")
_UNREAD = "teiHeader facsimile standOff sourceDoc del rdg rdgGrp figDesc desc index interp surplus"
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
    "stage": Role(PARAGRAPH, aside=True),
    "fw": Role(insert=" ", omit=regions.RUNNING_HEAD),
    "figure": Role(PARAGRAPH, aside=True, omit=regions.CAPTION),
    "note": replace(builder.NOTE, aside=True),
    "front": Role(PARAGRAPH, part=regions.FRONT),
    "back": Role(PARAGRAPH, part=regions.BACK),
    "titlePage": Role(PARAGRAPH, omit=regions.HEADING),
    "gap": Role(insert=" ", skip=True),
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
_EDITED = frozenset({"corr", "reg", "expan"})


def read_tei(text: str, path: str) -> Document:
    """Read an edition's reading text, with the author, title and date of its header."""
    root = parse_xml(text, path)
    if local_name(root).lower() not in _ROOTS:
        problem = f"this XML is not TEI (its root is <{local_name(root)}>); save it as plain text"
        raise InputError(problem, path)
    text_builder = TextBuilder(path, _role)
    text_builder.add(root)
    return replace(
        text_builder.document("tei"),
        author=first_text(root, "teiHeader", "author"),
        title=first_text(root, "teiHeader", "title"),
        date=_date(root),
    )


def _date(root: Element) -> str | None:
    """Return the date of the work or of its source, and that of the file only for want of it."""
    for holder in ("creation", "sourceDesc", "publicationStmt"):
        dates = list(find_all(root, "teiHeader", holder, "date"))
        dates.sort(key=lambda date: date.getparent().get("type") != "firstEdition")
        if found := next(filter(None, (text_of(date) or date.get("when") for date in dates)), None):
            return found
    return None


def _role(element: Element) -> Role:
    name = local_name(element)
    number = element.get("n")
    if name in ("lb", "pb", "cb"):
        page = number if name == "pb" else None
        return Role(insert="\n" * (name == "lb"), joins=element.get("break") == "no", page=page)
    if name == "l":
        return Role(
            LINE, edition_line=number if number and number.isdecimal() else None, verse=True
        )
    if name.startswith("div"):
        role = _DIVISION_ROLES.get(element.get("type", "").lower(), builder.BLOCK)
        return replace(role, chapter=_chapter(element))
    if name == "ref" and len(text_of(element) or "") < 5 and element.get("target", "")[:1] == "#":
        return builder.NOTE_MARKER if not (text_of(element) or "").isalpha() else builder.INLINE
    if _is_alternative(element, name):
        return builder.SKIP if not _is_chosen(element) else builder.INLINE
    return _ROLES.get(name, builder.INLINE)


def _is_alternative(element: Element, name: str) -> bool:
    parent = element.getparent()
    holder = "" if parent is None else local_name(parent)
    return holder == "choice" or (holder == "app" and name in ("lem", "rdg"))


def _is_chosen(element: Element) -> bool:
    """Of several readings, take the editor's: the corrected or expanded form, or the lemma."""
    readings = [other for other in element.getparent() if local_name(other)]
    preferred = (other for other in readings if local_name(other) in _EDITED | {"lem"})
    return next(preferred, readings[0]) is element


def _chapter(division: Element) -> str | None:
    """Name a division after itself and those around it."""
    around = [e for e in division.iterancestors() if local_name(e).startswith("div")]
    names = [name for name in map(_division_name, [*reversed(around), division]) if name]
    return ", ".join(names[-4:]) or None


def _division_name(division: Element) -> str | None:
    head = next((child for child in division if local_name(child) == "head"), None)
    if head is not None:
        words = head.xpath(".//text()[not(ancestor::*[local-name()='note'])]")
        if title := " ".join("".join(words).split()).rstrip("."):
            return title if len(title) <= 80 else title[:80].rpartition(" ")[0] + "…"
    number, kind = division.get("n"), division.get("subtype") or division.get("type", "")
    return f"{kind} {number}".strip() if number and len(number) < 20 else None
