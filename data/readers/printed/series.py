"""A scanned book that comes as one ALTO or hOCR file a page."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath

from quasiphrase.data.readers.printed.ocr import OPENING, ocr_format

_NUMBERED = re.compile(r"(.*?)(\d+)(\D*\.(?:xml|alto|hocr|x?html?)(?:\.gz)?)", re.IGNORECASE)
_PAGE = re.compile(rb"""<(?:\w+:)?Page[\s>]|class=["'][^"'<>]*\bocr_page\b""")


def page_number(path: str) -> int:
    """Return the last number in the name of a page's file."""
    return int(re.findall(r"\d+", PurePath(path).name)[-1])


def find_series(paths: Iterable[str], read: Callable[[str], bytes]) -> dict[str, list[str]]:
    """Return the pages of each book in order, under their name with a star for the number."""
    alike: dict[str, list[str]] = {}
    for path in paths:
        if name := _NUMBERED.fullmatch(PurePath(path).name):
            alike.setdefault(f"{path.removesuffix(name[0])}{name[1]}*{name[3]}", []).append(path)
    books = {}
    for pattern, files in alike.items():
        if len(files) > 1 and any(_is_ocr(read(path)) for path in files[:3]):
            pages = [x for x in files if _is_ocr(data := read(x)) and len(_PAGE.findall(data)) < 2]
            if len(pages) > 1:
                books[pattern] = sorted(pages, key=page_number)
    return books


def _is_ocr(data: bytes) -> bool:
    return bool(ocr_format(data[:OPENING].decode("utf-8-sig", "replace")))
