"""Word documents as they print, with tracked changes accepted."""

import re
from dataclasses import replace
from zipfile import ZipFile

from quasiphrase.data.document import Document
from quasiphrase.data.readers.content import Warn
from quasiphrase.data.readers.markup import builder
from quasiphrase.data.readers.markup.builder import PARAGRAPH, Role, TextBuilder
from quasiphrase.data.readers.markup.office import Styles, attribute, paragraph_role, run_role
from quasiphrase.data.readers.markup.xml import Element, first_text, local_name, parse_xml

_UNREAD = "del moveFrom pPr rPr sectPr sdtPr Fallback rt"
_ROLES = {
    **dict.fromkeys(_UNREAD.split(), builder.SKIP),
    **dict.fromkeys(("tab", "ptab", "sym"), Role(insert=" ")),
    **dict.fromkeys(("br", "cr"), builder.LINE_BREAK),
    **dict.fromkeys(("footnote", "endnote"), replace(builder.NOTE, aside=True)),
    "t": Role(verbatim=True),
    "noBreakHyphen": Role(insert="-"),
    "txbxContent": Role(PARAGRAPH, aside=True),
}
_OFF = ("0", "false", "off")
_UNSHOWN_WITH = {"tr": "{*}trPr/{*}del", "tc": "{*}tcPr/{*}cellDel", "sdt": "*/{*}showingPlcHdr"}


def read_docx(archive: ZipFile, path: str, warn: Warn) -> Document:
    """Read the body, with each note after its paragraph. Headers and comments are not read."""
    names = archive.namelist()

    def part(name: str) -> Element | None:
        return parse_xml(archive.read(name), path) if name in names else None

    bodies = (name for name in names if re.fullmatch(r"word/document\d*\.xml", name))
    body = parse_xml(archive.read(next(bodies, "word/document.xml")), path)
    for kind in ("footnote", "endnote"):
        if (notes := part(f"word/{kind}s.xml")) is not None:
            _move_notes(notes, body, kind)
    if body.find(".//{*}altChunk") is not None:
        warn(f"{path}: it holds another file that is not read; open it in Word and save it again")
    _drop_field_codes(body)
    _join_paragraphs(body)
    styles = _styles(part("word/styles.xml"))
    text_builder = TextBuilder(path, lambda element: _role(element, styles))
    text_builder.add(body)
    document = text_builder.document("docx")
    if (about := part("docProps/core.xml")) is None:
        return document
    created = first_text(about, "created")
    return replace(
        document,
        author=first_text(about, "creator"),
        title=first_text(about, "title"),
        released=created and created[:10],
    )


def _move_notes(notes: Element, body: Element, kind: str) -> None:
    """Put each note where it is called, so that it shares that place's chapter, and its fate."""
    calls = {attribute(call, "id"): call for call in body.iter(f"{{*}}{kind}Reference")}
    for note in list(notes.iterchildren(f"{{*}}{kind}")):
        if (call := calls.get(attribute(note, "id"))) is not None:
            if attribute(call, "customMarkFollows") not in ("", *_OFF):
                for mark in call.itersiblings("{*}t"):
                    mark.text = None
            call.append(note)


def _drop_field_codes(body: Element) -> None:
    """Empty the text between a field's start and its result, which an inner field may leave."""
    codes: list[list[Element] | None] = []
    for element in body.iter("{*}fldChar", "{*}t"):
        step = attribute(element, "fldCharType")
        if step == "begin":
            codes.append([])
        elif step and codes:
            # Only now, so that a field which is never closed hides nothing.
            for text in codes.pop() or ():
                text.text = None
            codes += [None] * (step == "separate")
        elif code := [held for held in codes[-8:] if held is not None]:
            code[-1].append(element)


def _join_paragraphs(body: Element) -> None:
    """Give the next paragraph a drop capital, or the text of one whose end has been deleted."""
    marks = [
        *body.iterfind(".//{*}pPr/{*}rPr/{*}del"),
        *(f for f in body.iter("{*}framePr") if attribute(f, "dropCap") in ("drop", "margin")),
    ]
    for mark in marks:
        paragraph = next(mark.iterancestors("{*}p"), mark)
        following = paragraph.getnext()
        if following is not None and local_name(following) == "p":
            following[:0] = [child for child in paragraph if local_name(child) != "pPr"]


def _properties(holder: Element | None) -> dict[str, str]:
    return {} if holder is None else {local_name(item): attribute(item, "val") for item in holder}


def _styles(root: Element | None) -> Styles:
    styles = Styles()
    for style in () if root is None else root.iter("{*}style"):
        own = _properties(style)
        set_here = _properties(style.find("{*}pPr")) | _properties(style.find("{*}rPr"))
        styles.add(attribute(style, "styleId"), own.get("name"), own.get("basedOn"), set_here)
    return styles


def _role(element: Element, styles: Styles) -> Role:
    name = local_name(element)
    if name == "p":
        return _paragraph_role(element, styles)
    if name == "r":
        return _run_role(element, styles)
    if name in _UNSHOWN_WITH and element.find(_UNSHOWN_WITH[name]) is not None:
        return builder.SKIP
    # Only <t> holds text. Other leaves hold field codes and data, measurements and the like.
    return _ROLES.get(name, builder.INLINE if len(element) else builder.SKIP)


def _run_role(run: Element, styles: Styles) -> Role:
    own = _properties(run.find("{*}rPr"))
    paragraph = next(run.iterancestors("{*}p"), run)
    around = styles.properties(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))
    looks = around | styles.properties(own.get("rStyle", "")) | own
    if any(looks.get(key, "0") not in _OFF for key in ("vanish", "strike", "dstrike")):
        return builder.SKIP
    return run_role(run, raised=looks.get("vertAlign") == "superscript")


def _paragraph_role(paragraph: Element, styles: Styles) -> Role:
    own = _properties(paragraph.find("{*}pPr"))
    key = own.get("pStyle", "")
    # Word counts the levels from 0, and gives 9 to the text itself.
    outline = (styles.properties(key) | own).get("outlineLvl", "")
    level = int(outline) + 1 if re.fullmatch("[0-8]", outline) else None
    role = paragraph_role(styles.name(key), level)
    return builder.LIST_ITEM if "numPr" in own and role == builder.BLOCK else role
