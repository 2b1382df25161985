"""OpenDocument texts as they print, with tracked changes accepted."""

import re
from dataclasses import replace
from zipfile import ZipFile

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.markup import builder
from quasiphrase.data.readers.markup.builder import PARAGRAPH, Role, TextBuilder
from quasiphrase.data.readers.markup.office import Styles, attribute, paragraph_role, run_role
from quasiphrase.data.readers.markup.xml import Element, first_text, local_name, parse_xml
from quasiphrase.errors import InputError

_UNREAD = (
    "tracked-changes annotation note-citation number ruby-text forms script title desc"
    " binary-data object object-ole covered-table-cell"
)
_CONTENTS = "table-of-content illustration-index table-index object-index"
_ROLES = {
    **dict.fromkeys(_UNREAD.split(), builder.SKIP),
    **dict.fromkeys(_CONTENTS.split(), Role(PARAGRAPH, omit=regions.CONTENTS)),
    **dict.fromkeys(("s", "tab"), Role(insert=" ")),
    **dict.fromkeys(("frame", "custom-shape"), Role(PARAGRAPH, aside=True)),
    "line-break": builder.LINE_BREAK,
    "note": replace(builder.NOTE, aside=True),
    "alphabetical-index": Role(PARAGRAPH, part=regions.INDEX),
    "bibliography": Role(PARAGRAPH, part=regions.BACK),
}


def read_odt(archive: ZipFile, path: str) -> Document:
    """Read the body, with each note after its paragraph. Headers and comments are not read."""
    names = archive.namelist()
    manifest = "META-INF/manifest.xml"
    if manifest in names and b"encryption-data" in archive.read(manifest):
        raise InputError("the file is locked with a password", path)
    parts = (name for name in ("styles.xml", "meta.xml", "content.xml") if name in names)
    return _document([parse_xml(archive.read(name), path) for name in parts], path)


def read_flat_odt(text: str, path: str) -> Document:
    """Read a document that was saved as one XML file."""
    return _document([parse_xml(text, path)], path)


def _document(parts: list[Element], path: str) -> Document:
    body = parts[-1].find("{*}body/{*}text")
    if body is None:
        raise InputError("this OpenDocument file is not a text; save it as ODT or xlsx", path)
    styles = _styles(parts)
    text_builder = TextBuilder(path, lambda element: _role(element, styles))
    text_builder.add(body)

    def about(name: str) -> str | None:
        found = (meta for part in parts for meta in part.iterchildren("{*}meta"))
        return next(filter(None, (first_text(meta, name) for meta in found)), None)

    created = about("creation-date")
    return replace(
        text_builder.document("odt"),
        # The plain "creator" is whoever saved the file last.
        author=about("initial-creator") or about("creator"),
        title=about("title"),
        released=created and created[:10],
    )


def _styles(parts: list[Element]) -> Styles:
    styles = Styles()
    for style in (style for part in parts for style in part.iterfind("*/{*}style")):
        key = attribute(style, "name")
        automatic = local_name(style.getparent()) == "automatic-styles"
        name = None if automatic else key.replace("_20_", " ")
        looks = (item for found in style.iter("{*}text-properties") for item in found.items())
        own = {look.rpartition("}")[2]: value for look, value in looks}
        styles.add(key, name, attribute(style, "parent-style-name"), own)
    return styles


def _role(element: Element, styles: Styles) -> Role:
    name, style = local_name(element), attribute(element, "style-name")
    looks = styles.properties(style) if name in ("p", "h", "span") else {}
    if name.endswith("-source") or _is_hidden(element, looks):
        return builder.SKIP
    if name == "span":
        return run_role(element, bool(re.match("super|[1-9]", looks.get("text-position", ""))))
    if name in ("p", "h"):
        outline = attribute(element, "outline-level")
        level = None if name == "p" else int(outline) if outline.isdecimal() else 1
        role = paragraph_role(styles.name(style), level)
        listed = role == builder.BLOCK and local_name(element.getparent()) == "list-item"
        return builder.LIST_ITEM if listed else role
    if name == "title" and local_name(element.getparent()) in ("p", "h", "span"):
        return builder.INLINE  # A field that prints the title, and not a picture's description.
    return _ROLES.get(name, builder.INLINE)


def _is_hidden(element: Element, looks: dict[str, str]) -> bool:
    fields = [element, *element.iterchildren("{*}hidden-paragraph")]
    return (
        "none" in (looks.get("display"), attribute(element, "display"))
        or looks.get("text-line-through-style", "none") != "none"
        or any(attribute(field, "is-hidden") == "true" for field in fields)
    )
