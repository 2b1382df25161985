"""EPUB books: the pages of the spine, in order."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote
from zipfile import ZipFile

from quasiphrase.data.document import Document
from quasiphrase.data.readers.content import decode
from quasiphrase.data.readers.markup.builder import TextBuilder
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
    builder = TextBuilder(path, html_role)
    for page in pages:
        builder.add(parse_html(decode(archive.read(page), path)[0]))
    authors = filter(None, map(text_of, find_all(package, "metadata", "creator")))
    return replace(
        builder.document("epub"),
        author="; ".join(authors) or None,
        title=first_text(package, "metadata", "title"),
        date=(first_text(package, "metadata", "date") or "").partition("T")[0] or None,
    )


def _spine(package: Element, folder: str) -> list[str]:
    files = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in find_all(package, "manifest", "item")
        if "html" in item.get("media-type", "html")
    }
    order = (reference.get("idref") for reference in find_all(package, "spine", "itemref"))
    return [files[key] for key in dict.fromkeys(order) if key in files]
