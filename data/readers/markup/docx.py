"""Word documents, with tracked changes accepted."""

import re
from dataclasses import replace
from zipfile import ZipFile

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.markup import builder
from quasiphrase.data.readers.markup.builder import PARAGRAPH, Role, TextBuilder
from quasiphrase.data.readers.markup.xml import Element, find_all, first_text, local_name, parse_xml

_UNREAD = "del moveFrom instrText pPr rPr sectPr Fallback posOffset align pctWidth pctHeight"
_ROLES = {
    **dict.fromkeys(_UNREAD.split(), builder.SKIP),
    "t": Role(verbatim=True),
    "tab": Role(insert=" "),
    "br": builder.LINE_BREAK,
    "cr": builder.LINE_BREAK,
    "noBreakHyphen": Role(insert="-"),
    "txbxContent": Role(PARAGRAPH, aside=True),
    "footnote": builder.NOTE,
    "endnote": builder.NOTE,
}
# Word stores these names of its own styles in English, whatever its language.
_STYLES = (
    (re.compile(r"toc ?(?:\d|heading)|table of figures"), Role(PARAGRAPH, omit=regions.CONTENTS)),
    (re.compile(r"heading ?\d|title|subtitle"), builder.HEADING),
    (re.compile(r"caption"), Role(PARAGRAPH, omit=regions.CAPTION)),
    (re.compile(r"index ?\d"), Role(PARAGRAPH, part=regions.INDEX)),
    (re.compile(r"bibliography"), Role(PARAGRAPH, part=regions.BACK)),
    (re.compile(r"list (?:bullet|number).*"), builder.LIST_ITEM),
)


def read_docx(archive: ZipFile, path: str) -> Document:
    """Read the body and then the notes. Headers, footers and comments are not read."""
    names = archive.namelist()

    def part(name: str) -> Element | None:
        return parse_xml(archive.read(name), path) if name in names else None

    styles = _style_names(part("word/styles.xml"))
    text_builder = TextBuilder(path, lambda element: _role(element, styles))
    bodies = (name for name in names if re.fullmatch(r"word/document\d*\.xml", name))
    text_builder.add(parse_xml(archive.read(next(bodies, "word/document.xml")), path))
    for notes in (part("word/footnotes.xml"), part("word/endnotes.xml")):
        if notes is not None:
            text_builder.add(notes)
    document = text_builder.document("docx")
    if (about := part("docProps/core.xml")) is None:
        return document
    created = first_text(about, "created")
    return replace(
        document,
        author=first_text(about, "creator"),
        title=first_text(about, "title"),
        date=created and f"{created[:10]} (file created)",
    )


def _attribute(element: Element | None, name: str = "val") -> str:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.endswith(f"}}{name}")), "")


def _style_names(styles: Element | None) -> dict[str, str]:
    return {
        _attribute(style, "styleId"): _attribute(style.find("{*}name")).lower()
        for style in (() if styles is None else find_all(styles, "style"))
    }


def _role(element: Element, styles: dict[str, str]) -> Role:
    name = local_name(element)
    if name == "p":
        return _paragraph_role(element, styles)
    if name == "r" and _attribute(element.find("{*}rPr/{*}vertAlign")) == "superscript":
        raised = "".join(element.itertext()).strip()
        return builder.NOTE_MARKER if raised.isdecimal() else builder.INLINE
    return _ROLES.get(name, builder.INLINE)


def _paragraph_role(paragraph: Element, styles: dict[str, str]) -> Role:
    key = _attribute(paragraph.find("{*}pPr/{*}pStyle"))
    style = styles.get(key, key.lower())
    for pattern, role in _STYLES:
        if pattern.fullmatch(style):
            return role
    return builder.BLOCK if paragraph.find("{*}pPr/{*}numPr") is None else builder.LIST_ITEM
