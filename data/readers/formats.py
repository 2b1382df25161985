"""Choose the reader for a file, by its content where that is decisive and else by its name."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers import limits, records
from quasiphrase.data.readers.content import (
    ZIP_MAGIC,
    EmptyError,
    Warn,
    decode,
    open_archive,
    plain_suffix,
    read_stored,
    unpack,
)
from quasiphrase.data.readers.markup.docx import read_docx
from quasiphrase.data.readers.markup.epub import read_epub
from quasiphrase.data.readers.markup.html import read_html
from quasiphrase.data.readers.markup.markdown import read_markdown
from quasiphrase.data.readers.markup.odt import read_flat_odt, read_odt
from quasiphrase.data.readers.markup.tei import read_tei
from quasiphrase.data.readers.printed import ocr
from quasiphrase.data.readers.printed.pdf import read_pdf
from quasiphrase.data.readers.printed.series import find_series, page_number
from quasiphrase.errors import InputError

_OPENING = 2000
_PROLOGUE = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_HTML = re.compile(_PROLOGUE + r"<(?:!doctype\s+)?html\b", re.IGNORECASE | re.DOTALL)
_XML = re.compile(r"\s*<\?xml\s|\s*<TEI\b")
_JSON = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_PACKING = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd")
_CONVERT = "save it as DOCX, xlsx or plain text"


def read_documents(
    path: str, encoding: str | None, text_column: str | None, warn: Warn
) -> list[Document]:
    """Return the documents of one file. Their language is empty unless a record states it."""
    stored = read_stored(path)
    documents = _read(unpack(stored, path), path, encoding, text_column, warn)
    for document in documents:
        limits.check_document(document.text, path)
    checksum = hashlib.sha256(stored).hexdigest()
    return [replace(document, path=path, checksum=checksum) for document in documents]


def read_scan(name: str, paths: Sequence[str], encoding: str | None) -> Document:
    """Return the one book whose pages are the ALTO or hOCR files at *paths*."""
    checksum = hashlib.sha256()

    def text_of(path: str) -> str:
        checksum.update(stored := read_stored(path))
        return decode(unpack(stored, path), path, encoding)[0]

    book = ocr.read_ocr(((path, text_of(path), page_number(path)) for path in paths), name)
    return replace(book, path=name, checksum=checksum.hexdigest())


def _read(
    data: bytes, path: str, encoding: str | None, text_column: str | None, warn: Warn
) -> list[Document]:
    suffix = plain_suffix(path)
    if not data or data.isspace():
        raise EmptyError("the file is empty", path)
    if data[:_OPENING].lstrip().startswith(b"%PDF-"):
        return [read_pdf(data, path, warn)]
    if data.startswith(ZIP_MAGIC):
        return _read_archive(data, path, text_column, warn)
    if _OTHER_PACKING.match(data):
        raise InputError("only gzip and zip can be unpacked here; unpack this file first", path)
    if data.startswith((_OLD_OFFICE, b"{\\rtf")):
        raise InputError(f"RTF, and old or locked Office files, cannot be read; {_CONVERT}", path)
    if suffix in (".pdf", ".epub", ".docx", ".odt", ".xlsx"):
        raise InputError(f"the file is damaged, or is not the {suffix} that its name says", path)
    if suffix in (".csv", ".tsv"):
        return records.read_rows(data, path, encoding, text_column)
    text, encoding = decode(data, path, encoding)
    documents = _read_text(text, path, text_column, warn)
    return [replace(document, encoding=encoding) for document in documents]


def _read_archive(data: bytes, path: str, text_column: str | None, warn: Warn) -> list[Document]:
    with open_archive(data, path) as archive:
        names = archive.namelist()
        if "META-INF/container.xml" in names:
            return [read_epub(archive, path)]
        if "xl/workbook.xml" in names:
            return records.read_rows(data, path, None, text_column)
        if any(name.startswith("word/") for name in names):
            return [read_docx(archive, path, warn)]
        if "content.xml" in names:
            return [read_odt(archive, path)]
        if len(books := find_series(names, archive.read)) == 1:
            (pages,) = books.values()
            texts = ((path, decode(archive.read(x), path)[0], page_number(x)) for x in pages)
            return [ocr.read_ocr(texts, path)]
    raise InputError(
        f"this archive is not EPUB, DOCX, ODT, xlsx or one scan; unpack it, or {_CONVERT}", path
    )


def _read_text(text: str, path: str, text_column: str | None, warn: Warn) -> list[Document]:
    suffix, opening = plain_suffix(path), text[:_OPENING]
    if suffix in (".jsonl", ".ndjson", ".json") or _JSON.match(opening):
        return records.read_json(text, path, text_column)
    if ocr.ocr_format(text[: ocr.OPENING]):
        return [ocr.read_ocr([(path, text, 1)], path)]
    if suffix in (".md", ".markdown"):
        return [read_markdown(text, path)]
    if suffix in (".html", ".htm", ".xhtml") or _HTML.match(opening):
        return [read_html(text, path, warn)]
    if "<office:document " in opening and _XML.match(opening):
        return [read_flat_odt(text, path)]
    if suffix in (".xml", ".tei") or _XML.match(opening):
        return read_tei(text, path)
    return [Document(path, text, "")]
