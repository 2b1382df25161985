"""The text layer of a PDF."""

import re
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from quasiphrase.data.document import Document
from quasiphrase.data.readers import limits
from quasiphrase.data.readers.content import Warn
from quasiphrase.data.readers.layout.sheet import letters
from quasiphrase.data.readers.printed.page import Page
from quasiphrase.data.readers.printed.writer import write_pages
from quasiphrase.errors import InputError
from quasiphrase.unpacking import MEGABYTE, allowance, check_unpacked

_FEWEST_LETTERS = 20
_PLACEHOLDERS = frozenset({"untitled", "anonymous", "unknown", "(anonymous)", "about:blank"})
_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")


def read_pdf(data: bytes, path: str, warn: Warn) -> Document:
    """Read the pages in order. Footnotes are moved to the end, out of the sentences' way."""
    import pypdfium2

    _check_streams(data, path)
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = _pages(pdf, path, allowance(len(data), limits.DOCUMENT_CHARACTERS))
            about = {key: value.strip() for key, value in pdf.get_metadata_dict().items()}
    except pypdfium2.PdfiumError as error:
        cause = "locked with a password" if "password" in str(error).lower() else "damaged"
        raise InputError(f"the PDF is {cause}", path) from None
    _check_text_layer(pages, path, warn)
    author, title = (
        value if value and value.lower() not in _PLACEHOLDERS else None
        for value in (about.get("Author"), about.get("Title"))
    )
    return replace(write_pages(pages, path, "pdf"), author=author, title=title)


def _check_streams(data: bytes, path: str) -> None:
    """Measure what PDFium would unpack, as it sets no limit of use. Pictures stay packed."""
    total = 0
    for stream in _STREAM.finditer(data):
        about = data[max(stream.start() - 1000, 0) : stream.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image\b", about):
            continue
        inflater, place = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):
            while not inflater.eof and place < len(data):
                total += len(inflater.decompress(data[place : (place := place + MEGABYTE // 256)]))
                check_unpacked(total, len(data), limits.UNPACKED_BYTES, path)


def _pages(pdf: Any, path: str, most_characters: int) -> list[Page]:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    from quasiphrase.data.readers.printed.glyphs import page_lines

    pages, characters = [], 0
    for number in range(len(pdf)):
        page = pdf[number]
        lines = page_lines(page, path)
        characters += sum(len(word.text) + 1 for line in lines for word in line.words)
        limits.check(characters, most_characters, "characters in one text", path)
        has_image = len(lines) < 20 and any(page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))
        pages.append(Page(pdf.get_page_label(number) or str(number + 1), lines, has_image))
        page.close()
    return pages


def _check_text_layer(pages: list[Page], path: str, warn: Warn) -> None:
    counts = [sum(len(letters(line.text)) for line in page.lines[:20]) for page in pages]
    scanned = [
        page.label
        for page, count in zip(pages, counts, strict=True)
        if page.has_image and count < _FEWEST_LETTERS
    ]
    if not any(counts) or len(scanned) == len(pages):
        raise InputError("the PDF has no text layer; it needs OCR (with OCRmyPDF, say)", path)
    if scanned:
        some = ", ".join(scanned[:8]) + (", ..." if len(scanned) > 8 else "")
        warn(f"{path}: {len(scanned)} of {len(pages)} pages have no text and need OCR: {some}")
