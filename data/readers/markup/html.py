"""HTML pages, and the pages of an EPUB."""

import re
from dataclasses import replace
from html import escape

from lxml import etree

from quasiphrase.data.document import Document
from quasiphrase.data.readers import limits, regions
from quasiphrase.data.readers.content import Warn
from quasiphrase.data.readers.markup import builder
from quasiphrase.data.readers.markup.builder import LINE, PARAGRAPH, Role, TextBuilder
from quasiphrase.data.readers.markup.css import mark_hidden
from quasiphrase.data.readers.markup.xml import Element, text_of

UNSHOWN = frozenset(
    {"head", "title", "script", "style", "noscript", "template", "svg", "math", "iframe", "object"}
    | {"select", "datalist", "button", "textarea", "rt", "rp", "del", "noembed", "noframes"}
    | {"audio", "video", "canvas", "s", "strike", "epub:case"}
)
_BLOCKS = (
    "p div section article main header aside blockquote center address figure fieldset form hr"
    " table tr td th ul ol dl dt dd details summary body hgroup legend dialog"
)
_ROLES = {
    **dict.fromkeys(UNSHOWN, builder.SKIP),
    **dict.fromkeys(_BLOCKS.split(), builder.BLOCK),
    **{f"h{level}": replace(builder.HEADING, level=level) for level in range(1, 7)},
    "br": builder.LINE_BREAK,
    "li": builder.LIST_ITEM,
    "pre": Role(PARAGRAPH, verbatim=True),
    "nav": Role(PARAGRAPH, omit=regions.CONTENTS),
    "footer": Role(PARAGRAPH, omit=regions.BOILERPLATE),
    "caption": Role(PARAGRAPH, omit=regions.CAPTION),
    "figcaption": Role(PARAGRAPH, omit=regions.CAPTION),
}
# The names that Gutenberg, Wikisource, EPUB and ARIA give to classes, ids, types and roles.
_OMITTED = {
    regions.CONTENTS: "toc contents tableofcontents landmarks loi",
    regions.BOILERPLATE: "pgboilerplate navigation navbar banner contentinfo mweditsection",
    regions.PAGE_NUMBER: "pagenum pageno pagenumber pagebreak xebookmakerpageno",
    regions.NOTE_MARKER: "noteref fnanchor footnoteref backlink footnoteback",
    regions.NUMBERING: "linenum lnum versenum",
    regions.SPEAKER: "speaker persona",
    regions.MARGIN: "sidenote marginnote",
    regions.CAPTION: "caption",
}
_PARTS = {
    regions.NOTES: "footnote footnotes foot endnote endnotes rearnote rearnotes references"
    " transnote",
    regions.INDEX: "index",
    regions.FRONT: "frontmatter titlepage halftitlepage preface foreword imprint copyrightpage",
    regions.BACK: "backmatter colophon appendix bibliography glossary afterword",
}
_OMITTED_BY_NAME = {name: label for label, names in _OMITTED.items() for name in names.split()}
_PART_BY_NAME = {name: label for label, names in _PARTS.items() for name in names.split()}
_CALL = re.compile(r"[\[(]?(?:\d{1,4}|[*†‡]+)[\])]?|\[[a-zA-Z]\]|↩.?")
_PAGE = re.compile(r"(?:\d+|\b[ivxlc]+\b)(?=\W*$)", re.IGNORECASE)
_PAGE_ANCHOR = re.compile(r"page_?(\d+|[ivxlc]+)", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(?![bh]r\b|html\b|body\b)([a-z][\w:]*+)((?:\s[^<>]*)?)/>")
_HIDDEN_TEXT = "//*[@hidden]//text()[not(parent::script or parent::style)]"
_CDATA = re.compile(r"<!\[CDATA\[((?:[^\]<]++|\](?!\]>)|<(?!!\[CDATA))*+)\]\]>")
_CDATA_IN_STYLE = re.compile(r"(<style\b[^<>]*>[\s/*]*+)<!\[CDATA\[")


def read_html(text: str, path: str, warn: Warn = lambda _: None) -> Document:
    """Read a page, with the author, title and date of its head."""
    root = parse_html(text, path)
    mark_hidden(root)
    text_builder = TextBuilder(path, html_role)
    text_builder.add(root)
    document = text_builder.document("html")
    if len("".join(root.xpath(_HIDDEN_TEXT)).split()) > len(document.text.split()):
        warn(f"{path}: most of the page is hidden, and is not read; print it to PDF with all shown")
    named = {
        re.sub(r"^(dc|dcterms|citation|og|article)[._:]", "", name.lower()): content.strip()
        for meta in root.iter("meta")
        if (name := meta.get("name") or meta.get("property")) and (content := meta.get("content"))
    }
    dates = (named.get(key) for key in ("date", "publication_date", "issued", "published_time"))
    return replace(
        document,
        title=named.get("title") or text_of(root.find("head/title")),
        author=named.get("author") or named.get("creator"),
        date=next(filter(None, dates), None),
    )


def parse_html(text: str, path: str) -> Element:
    """Return the root of a page, however loosely it is written."""
    limits.check_markup(text.encode(), path)
    # In XHTML a CDATA section is text, where HTML would take it for a comment.
    text = _CDATA.sub(lambda section: escape(section[1]), _CDATA_IN_STYLE.sub(r"\1", text))
    # XHTML may close any tag on itself, where HTML would take the rest of the page as its content.
    text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    # The parser drops what follows the end of the page, where browsers show it.
    text = re.sub(r"</(?:body|html)\s*>", "", text, flags=re.IGNORECASE)
    root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    return etree.Element("html") if root is None else root


def html_role(element: Element) -> Role:
    """Say what an element means for the text."""
    role = _ROLES.get(element.tag, builder.INLINE)
    if role.skip:
        return role
    if element.tag == "dialog" and "open" not in element.attrib:
        return builder.SKIP
    if element.tag == "img":
        return Role(insert=_initial(element))
    if element.tag in ("sup", "a") and _is_note_call(element):
        return builder.NOTE_MARKER
    if element.tag == "pre" and element.find("code") is not None:
        role = replace(role, omit=regions.CODE)
    if role.breaks and _is_list_of_links(element):
        return replace(role, omit=regions.CONTENTS)
    return _with_attributes(element, role) if element.attrib else role


def _with_attributes(element: Element, role: Role) -> Role:
    declared = _names(element, "epub:type", "role")
    styled = [] if element.tag in ("body", "html") else _names(element, "class", "id")
    omit = next(filter(None, map(_OMITTED_BY_NAME.get, declared + styled)), role.omit)
    # Web pages use "contents" and "index" for their whole body, so these must be declared.
    if omit == regions.CONTENTS and "contents" in styled and not _is_list_of_links(element):
        omit = role.omit
    parts = [*declared, *(name for name in styled if name != "index")]
    part = next(filter(None, map(_PART_BY_NAME.get, parts)), None)
    page = None
    if omit == regions.PAGE_NUMBER:
        shown = element.get("title") or element.get("aria-label") or text_of(element)
        number = _PAGE.search(shown or element.get("id", ""))
        page = number[0] if number else None
        if role.breaks and len(text_of(element) or "") > 20:
            omit = page = None
    elif element.tag == "a":
        anchor = _PAGE_ANCHOR.fullmatch(element.get("id") or element.get("name") or "")
        page = anchor[1] if anchor else None
    # A hidden note is shown when it is called, and a hidden page number still turns the page.
    if element.get("hidden") not in (None, "until-found") and part != regions.NOTES:
        return Role(skip=True, page=page)
    if "heading" in declared:
        level = element.get("aria-level", "")
        return replace(builder.HEADING, level=int(level) if level.isdecimal() else role.level or 2)
    breaks = role.breaks
    if {"line", "verse", "l"} & set(styled) and element.tag in ("div", "p", "span"):
        breaks = LINE if element.tag == "div" or "line" in styled else breaks
    aside = part == regions.NOTES and (not breaks or bool((element.tail or "").strip()))
    return replace(
        role,
        breaks=PARAGRAPH if aside else breaks,
        aside=aside,
        omit=omit,
        part=part,
        page=page,
        line=line if (line := element.get("data-line", "")).isdecimal() else None,
    )


def _initial(image: Element) -> str:
    """Return the letter of a drop capital that is a picture, unless the text has it as well."""
    letter, after = image.get("alt", "").strip("\"'“‘"), image.tail or ""
    is_initial = len(letter) == 1 and letter.isupper() and not _text_before(image).strip()
    return letter if is_initial and after.strip() and not after.lstrip().startswith(letter) else ""


def _names(element: Element, *attributes: str) -> list[str]:
    words = " ".join(element.get(attribute, "") for attribute in attributes).lower().split()
    return [re.sub(r"^(?:doc-|\w+:)|[-_]", "", word) for word in words]


def _is_note_call(element: Element) -> bool:
    if element.tag == "a" and "#" not in element.get("href", ""):
        return False
    call = text_of(element) or ""
    if element.tag == "a" and call.isdecimal():  # A bare number in a sentence is a reference.
        return element.find("sup") is not None or not _text_before(element)[-1:].isspace()
    return bool(_CALL.fullmatch(call)) and not _text_before(element)[-1:].isdigit()


def _text_before(element: Element) -> str:
    previous = element.getprevious()
    return (element.getparent().text if previous is None else previous.tail) or ""


def _is_list_of_links(element: Element) -> bool:
    """Whether a paragraph, list or table is mostly links, as menus and contents are."""
    if element.tag not in ("p", "ul", "ol", "table", "div") or element.find(".//p") is not None:
        return False
    links = [text_of(link) or "" for link in element.iter("a") if link.get("href")]
    titles = [title for title in links if not _CALL.fullmatch(title)]
    if len(titles) < 3:
        return False
    text = text_of(element) or ""
    one_a_line = sum(1 for _ in element.iter("br", "li", "tr")) >= len(titles) - 1
    prose = re.search(r"[a-z]{3}\.(?:\s|$)", text) and sum(map(len, titles)) < 0.7 * len(text)
    return not prose and (one_a_line or sum(map(len, titles)) > 0.7 * len(text))
