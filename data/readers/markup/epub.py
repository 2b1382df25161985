"""EPUB books: the pages of the spine, in order."""

import posixpath
from dataclasses import replace
from functools import cache, partial
from urllib.parse import unquote
from zipfile import ZipFile

from quasiphrase.data.document import Document
from quasiphrase.data.readers import limits
from quasiphrase.data.readers.content import decode
from quasiphrase.data.readers.markup.builder import TextBuilder
from quasiphrase.data.readers.markup.css import mark_hidden
from quasiphrase.data.readers.markup.html import html_role, parse_html
from quasiphrase.data.readers.markup.xml import Element, find_all, first_text, parse_xml, text_of
from quasiphrase.errors import InputError

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(archive: ZipFile, path: str) -> Document:
    """Read a book, with the author, title and date of its package file."""
    container = parse_xml(archive.read("META-INF/container.xml"), path)
    package_name = next((e.get("full-path", "") for e in find_all(container, "rootfile")), "")
    package = parse_xml(archive.read(package_name), path)
    pages = _spine(package, posixpath.dirname(package_name))
    if _ENCRYPTION in archive.namelist():
        locked = find_all(parse_xml(archive.read(_ENCRYPTION), path), "CipherReference")
        if any(unquote(reference.get("URI", "")) in pages for reference in locked):
            raise InputError("the book is locked with DRM", path)
    size = sum(archive.getinfo(page).file_size for page in pages)
    limits.check(size, limits.MARKUP_BYTES, "bytes of markup", path)

    @cache
    def style_sheet(folder: str, link: str) -> str:
        name = _member(folder, link)
        return decode(archive.read(name), path)[0] if name in archive.NameToInfo else ""

    builder = TextBuilder(path, html_role)
    for page in pages:
        root = parse_html(decode(archive.read(page), path)[0], path)
        mark_hidden(root, partial(style_sheet, posixpath.dirname(page)))
        builder.add(root)
    authors = filter(None, map(text_of, find_all(package, "metadata", "creator")))
    return replace(
        builder.document("epub"),
        author="; ".join(authors) or None,
        title=first_text(package, "metadata", "title"),
        date=(first_text(package, "metadata", "date") or "").partition("T")[0] or None,
    )


def _member(folder: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(link)))


def _spine(package: Element, folder: str) -> list[str]:
    files = {
        item.get("id"): _member(folder, item.get("href", ""))
        for item in find_all(package, "manifest", "item")
        if not item.get("media-type", "").startswith(("image/", "audio/", "video/"))
    }
    order = (reference.get("idref") for reference in find_all(package, "spine", "itemref"))
    return [files[key] for key in dict.fromkeys(order) if key in files]
