"""The text layer of a PDF."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

from quasiphrase.data.document import Document, Region
from quasiphrase.data.readers import limits, regions
from quasiphrase.data.readers.content import Warn
from quasiphrase.data.readers.layout.sheet import letters
from quasiphrase.errors import InputError, LimitError

# PDFium joins the two lines of a broken word, and leaves one of these for the hyphen.
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_NOTE_NUMBER = re.compile(r"(?:\d{1,3}|[*†‡¹²³⁰⁴-⁹]+)[.)]?\s*(?=[^\W\d]|[\"'“‘«(\[])")
_FEWEST_LETTERS = 20
_HEADING_SIZE, _NOTE_SIZE = 1.15, 0.92
_MOST_HEADING_LINES = 7
_PARAGRAPH_GAP = 1.4
_PLACEHOLDERS = frozenset({"untitled", "anonymous", "unknown", "(anonymous)", "about:blank"})


class _Line(NamedTuple):
    text: str
    size: float
    baseline: float


class _Page(NamedTuple):
    label: str
    lines: list[_Line]
    has_image: bool


def read_pdf(data: bytes, path: str, warn: Warn) -> Document:
    """Read the pages in order. Footnotes are moved to the end, out of the sentences' way."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = _pages(pdf, path)
            about = {key: value.strip() for key, value in pdf.get_metadata_dict().items()}
    except pypdfium2.PdfiumError as error:
        cause = "locked with a password" if "password" in str(error).lower() else "damaged"
        raise InputError(f"the PDF is {cause}", path) from None
    _check_text_layer(pages, path, warn)
    author, title = (
        value if value and value.lower() not in _PLACEHOLDERS else None
        for value in (about.get("Author"), about.get("Title"))
    )
    return _Layout(pages).document(path, author, title)


def _pages(pdf: Any, path: str) -> list[_Page]:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    pages, characters = [], 0
    for number in range(len(pdf)):
        page = pdf[number]
        layer = page.get_textpage()
        characters += layer.count_chars()
        if characters > limits.UNPACKED_BYTES:
            raise LimitError("the PDF unpacks to more text than the limit; divide it", path)
        lines = [_line(layer, match) for match in _LINE.finditer(layer.get_text_range())]
        has_image = any(page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))
        label = pdf.get_page_label(number) or str(number + 1)
        pages.append(_Page(label, [line for line in lines if line.text], has_image))
        page.close()
    return pages


def _line(layer: Any, match: re.Match[str]) -> _Line:
    """Measure a line at its middle, clear of drop capitals and raised note numbers."""
    text = re.sub("[\x02\ufffe]", "-", match[0]).replace("\f", " ")
    letter = re.compile(r"\w").search(text, len(text) // 2)
    index = min(match.start() + (letter.start() if letter else 0), layer.count_chars() - 1)
    _, bottom, _, top = layer.get_charbox(index, loose=True)
    return _Line(text.strip(), round(top - bottom, 1), bottom)


def _check_text_layer(pages: list[_Page], path: str, warn: Warn) -> None:
    counts = [sum(len(letters(line.text)) for line in page.lines) for page in pages]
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


class _Layout:
    """Writes the pages out, telling headings and footnotes by the size of their type."""

    def __init__(self, pages: list[_Page]) -> None:
        self._pages = pages
        sizes: Counter[float] = Counter()
        for page in pages:
            for line in page.lines:
                sizes[line.size] += len(line.text)
        size, characters = sizes.most_common(1)[0]
        # Sizes that OCR has guessed are too uneven to mean anything.
        self._body_size = size if characters > sizes.total() / 2 else None
        self._last_lines = Counter(letters(line.text) for page in pages for line in page.lines[-2:])
        self._pieces: list[str] = []
        self._length = 0
        self._omitted: list[Region] = []

    def document(self, path: str, author: str | None, title: str | None) -> Document:
        starts: list[tuple[int, str | None]] = []
        footnotes = []
        for place, page in enumerate(self._pages):
            self._write("\f" if place else "")
            starts.append((self._length, page.label))
            body, notes = self._without_notes(page.lines)
            self._write_lines(body)
            footnotes += [(page.label, note) for note in notes]
        body_end = self._length
        self._write("\f" if footnotes else "")
        for label, note in footnotes:
            starts.append((self._length, label))
            if number := _NOTE_NUMBER.match(note):
                self._omit(1 + len(number[0].rstrip()), regions.NOTE_MARKER)
            self._write(f"\n{note}\n")
        return Document(
            path,
            "".join(self._pieces),
            "",
            author,
            title,
            format="pdf",
            extracted=True,
            omitted=tuple(self._omitted),
            parts=regions.flatten([Region(body_end, self._length, regions.NOTES)]),
            pages=regions.successive(starts, self._length),
        )

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)

    def _omit(self, length: int, label: str) -> None:
        """Leave out the characters that are written next."""
        self._omitted.append(Region(self._length, self._length + length, label))

    def _write_lines(self, lines: list[_Line]) -> None:
        drops = [above.baseline - line.baseline for above, line in pairwise(lines)]
        usual = min((drop for drop in drops if drop > 0.8 * (self._body_size or 1e9)), default=1e9)
        large_print = sum(map(self._is_large, lines)) > _MOST_HEADING_LINES
        for line, drop in zip(lines, [0, *drops], strict=False):
            leading = usual * max(line.size / (self._body_size or 1e9), 1)
            self._write("\n" if drop > _PARAGRAPH_GAP * leading else "")
            if self._is_large(line) and len(line.text) > 1 and not large_print:
                self._omit(len(line.text), regions.HEADING)
            self._write(f"{line.text}\n")

    def _is_large(self, line: _Line) -> bool:
        return self._body_size is not None and line.size > _HEADING_SIZE * self._body_size

    def _is_footer(self, line: _Line) -> bool:
        key = letters(line.text)
        return not key or self._last_lines[key] > max(2, len(self._pages) / 3)

    def _without_notes(self, lines: list[_Line]) -> tuple[list[_Line], list[str]]:
        """Part a page's text from the numbered lines of small type at its foot."""
        end = len(lines)
        while end and self._is_footer(lines[end - 1]):
            end -= 1
        start = end
        while start and self._body_size and lines[start - 1].size < _NOTE_SIZE * self._body_size:
            start -= 1
        numbered = [n for n in range(max(start, 1), end) if _NOTE_NUMBER.match(lines[n].text)]
        notes = [
            "\n".join(line.text for line in lines[first:last])
            for first, last in zip(numbered, [*numbered[1:], end], strict=False)
        ]
        return (lines[: numbered[0]] + lines[end:] if numbered else lines), notes
