"""ALTO and hOCR, the files in which libraries give out the text of their scans."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from lxml import etree

from quasiphrase.data.document import Document
from quasiphrase.data.readers import limits, regions
from quasiphrase.data.readers.layout.sheet import HYPHENS
from quasiphrase.data.readers.markup.html import parse_html
from quasiphrase.data.readers.markup.xml import Element, local_name, parse_xml, text_of
from quasiphrase.data.readers.printed.page import Line, Page, Word, strips
from quasiphrase.data.readers.printed.writer import write_pages

OPENING = 8000
"""How far into a file its format shows."""
_ALTO = re.compile(r"\s*+(?:<[?!][^>]*>\s*+)*+<(?:\w+:)?alto\b")
_HOCR = re.compile(r"""\s*<(?s:.*?)<\w+\s[^<>]*class=["'][^"'<>]*\bocr_page\b""")
_MARGINS = {"LeftMargin": regions.MARGIN, "RightMargin": regions.MARGIN}
_HOCR_KINDS = {"ocr_pageno": regions.PAGE_NUMBER, "ocr_noise": regions.ORNAMENT}
_BOX = re.compile(r"\bbbox (-?\d+) (-?\d+) (-?\d+) (-?\d+)")
_LINE_CLASS = re.compile(r"\bocrx?_(?!word|cinfo|glyph|dropcap|math|chem)")
_IS_MARK = re.compile(r"[\d*†‡]+")
# In a roman type of size 1. The other letters are half as wide as the type is high.
_WIDTHS = {
    **dict.fromkeys(string.ascii_uppercase + "mwæœ", 0.72),
    **dict.fromkeys("cefrszſIJ()-", 0.4),
    **dict.fromkeys("ijlt.,;:!'’‘", 0.28),
}


class _Box(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    raised: bool = False


def ocr_format(opening: str) -> str | None:
    """Name the format of a file that opens so, if it is ALTO or hOCR."""
    return "alto" if _ALTO.match(opening) else "hocr" if _HOCR.match(opening) else None


def read_ocr(files: Iterable[tuple[str, str, int]], name: str) -> Document:
    """Read the pages of one book from the path, text and first sheet's number of each file."""
    pages: list[Page] = []
    sheets: list[int] = []
    kind, words = "", 0
    for path, text, first in files:
        kind = ocr_format(text[:OPENING]) or kind
        read = _alto_pages(parse_xml(text, path)) if kind == "alto" else _hocr_pages(text, path)
        for sheet, page in enumerate(read, first):
            pages.append(page)
            sheets.append(sheet)
            words += sum(len(line.words) for line in page.lines)
            limits.check(6 * words, limits.DOCUMENT_CHARACTERS, "characters in one text", name)
    # Among printed numbers, a sheet's must not pass for one.
    form = "[{}]" if any(page.label for page in pages) else "{}"
    shift = sheets[:1] == [0]
    pages = [
        page._replace(label=page.label or form.format(sheet + shift))
        for page, sheet in zip(pages, sheets, strict=True)
    ]
    return write_pages(pages, name, kind)


def _lines(boxes: Sequence[_Box], row: int, kind: str | None, opens: bool) -> list[Line]:
    """Return one line, cut at its wide gaps."""
    if not boxes:
        return []
    if any(box.right <= box.left for box in boxes):  # Places are optional.
        boxes = [_Box(" ".join(box.text for box in boxes), 0, 0, 0, 0)]
        width = len(boxes[0].text)
        return [
            Line([Word(boxes[0].text, 0, width, 2.4 * row, 2)], 0, width, 2.4 * row, 2, kind, opens)
        ]
    baseline, size = median(box.bottom for box in boxes), _size(boxes)
    words = [
        Word(box.text, box.left, box.right, box.bottom, (box.bottom - box.top) / 0.7)
        if len(box.text) == 1 and box.text.isupper() and box.bottom - box.top > 1.5 * size
        else Word(box.text, box.left, box.right, baseline, size, raised=box.raised)
        for box in boxes
    ]
    first, *rest = (replace(line, size=_size(line.words), kind=kind) for line in strips(words))
    return [replace(first, opens=opens), *rest]


def _size(words: Sequence[_Box | Word]) -> float:
    """Judge the size of type by its width, since its height depends on the letters."""
    width = sum(word.right - word.left for word in words)
    return width / sum(_WIDTHS.get(letter, 0.5) for word in words for letter in word.text)


def _alto_pages(root: Element) -> Iterator[Page]:
    raised = {
        style.get("ID")
        for style in root.iter("{*}TextStyle")
        if "superscript" in style.get("FONTSTYLE", "")
    }
    for page in root.iter("{*}Page"):
        lines: list[Line] = []
        for line in page.iter("{*}TextLine"):
            around = [local_name(holder) for holder in line.iterancestors()]
            kind = next(filter(None, map(_MARGINS.get, around)), None)
            opens = next(line.itersiblings("{*}TextLine", preceding=True), None) is None
            lines += _lines(_alto_words(line, raised), len(lines), kind, opens)
        yield Page(page.get("PRINTED_IMG_NR", "").strip(), lines)


def _alto_words(line: Element, raised: set[str]) -> list[_Box]:
    boxes: list[_Box] = []
    broken = False
    for part in line.iterchildren("{*}String", "{*}HYP"):
        broken = local_name(part) == "HYP" or part.get("SUBS_TYPE") == "HypPart1"
        if local_name(part) == "String" and (text := " ".join(part.get("CONTENT", "").split())):
            left, top, width, height = (
                _number(part, n) for n in ("HPOS", "VPOS", "WIDTH", "HEIGHT")
            )
            is_raised = "superscript" in part.get("STYLE", "") or part.get("STYLEREFS") in raised
            boxes.append(_Box(text, left, top, left + width, top + height, is_raised))
    if boxes and broken and not boxes[-1].text.endswith(HYPHENS):
        boxes[-1] = boxes[-1]._replace(text=f"{boxes[-1].text}-")
    return boxes


def _number(element: Element, name: str) -> float:
    value = element.get(name, "").strip()
    return float(value) if re.fullmatch(r"-?\d{1,9}(?:\.\d*)?", value) else 0.0


def _hocr_pages(text: str, path: str) -> Iterator[Page]:
    root = parse_html(text, path)
    etree.strip_elements(root, "del", with_tail=False)  # The readings that were not chosen.
    for page in _of_class(root, "ocr_page"):
        lines: list[Line] = []
        for line in _hocr_lines(page):
            around = (name for holder in (line, *line.iterancestors()) for name in _classes(holder))
            kind = next(filter(None, map(_HOCR_KINDS.get, around)), None)
            lines += _lines(_hocr_words(line), len(lines), kind, line.getprevious() is None)
        printed = re.search(r"\blpageno\s+[\"']?([^\"';]+)", page.get("title", ""))
        yield Page(printed[1].strip() if printed else "", lines)


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _of_class(root: Element, name: str) -> list[Element]:
    return [element for element in root.iterfind(".//*[@class]") if name in _classes(element)]


def _hocr_lines(holder: Element) -> Iterator[Element]:
    """Yield the innermost elements above the words: programs have many names for a line."""
    blocks = [
        child
        for child in holder.iterchildren(etree.Element)
        if child.tag in ("div", "p") or _LINE_CLASS.search(child.get("class", ""))
    ]
    if not blocks:
        yield holder
    for block in blocks:
        yield from _hocr_lines(block)


def _hocr_words(line: Element) -> list[_Box]:
    boxes = []
    for word in _of_class(line, "ocrx_word") or _of_class(line, "ocr_word") or [line]:
        text = text_of(word) or ""
        if word is not line and _of_class(word, "ocrx_cinfo"):
            text = text.replace(" ", "")
        place = _BOX.search(word.get("title", ""))
        left, top, right, bottom = map(float, place.groups()) if place else (0, 0, 0, 0)
        mark = text_of(word.find(".//sup")) or ""
        stem = text.removesuffix(mark) if _IS_MARK.fullmatch(mark) else text
        cut = left + (right - left) * len(stem) / max(len(text), 1)
        boxes += [
            _Box(stem, left, top, cut, bottom),
            _Box(text[len(stem) :], cut, top, right, bottom, True),
        ]
    return [box for box in boxes if box.text]
