"""Project Gutenberg's header, credits and licence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from quasiphrase.data.document import Document, Region
from quasiphrase.data.readers.regions import BOILERPLATE, overlay

_START = re.compile(
    r"\*{3}\s*START OF (?:TH\w+ )?PROJECT GUTENBERG[^*]{0,300}\*{3}"
    r"|\*END\*?\s?THE SMALL PRINT.*",
    re.IGNORECASE,
)
_END = re.compile(
    r"^[^\S\n]*(?:\*{3}\s*)?End of (?:th\w+ )?Project Gutenberg|\*{3} ?START: FULL LICENSE",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(
    r"(?:\s*(?:(?:This )?(?:e-?text|e-?book|file) (?:was )?)?"
    r"(?:(?:produced|prepared|transcribed|scanned|digiti[sz]ed) (?:by|from)\b"
    r"|Note: Project Gutenberg)"
    r"(?:(?:[^\n]|\n(?![^\S\n]*\n)){0,500}+(?=\n[^\S\n]*\n)|.{0,300}+(?=\n)))+",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"^\W*(?:The )?Project Gutenberg(?:'s | E-?(?:book|text)\b)", re.IGNORECASE | re.M
)
_FOOTER_WORDS = re.compile(r"Project\s+Gutenberg|gutenberg\.(?:org|net)|FULL LICENSE", re.I)
_LONGEST_SCRAP = 300
_HEADER_REACH = 30_000
_FOOTER_REACH = 25_000


def mark_gutenberg(document: Document) -> Document:
    """Leave out the boilerplate, and take author, title and date from it where none is known.

    A file may hold several books, and other text before, between or after them.
    """
    text = document.text
    if "gutenberg" not in text.lower():
        return document
    headers = list(_headers(text))
    boilerplate = [*headers, *_footers(text, headers)]
    fields = [text[header.start : header.end] for header in headers]
    return replace(
        document,
        omitted=overlay(document.omitted, boilerplate),
        author=_all(_field(header, "Authors?") for header in fields) or document.author,
        title=_all(_field(header, "Title") for header in fields) or document.title,
        translator=_all(_field(header, "Translators?") for header in fields) or document.translator,
        date=_all(map(_first_published, fields)) or document.date,
        released=_all(map(_released, fields)) or document.released,
    )


def _headers(text: str) -> Iterator[Region]:
    done = 0
    for opening in _START.finditer(text):
        reach = max(done, opening.start() - _HEADER_REACH)
        # The book before this one, if there is one, has ended by its last closing line.
        floor = max((end.end() for end in _END.finditer(text, reach, opening.start())), default=0)
        named = _HEADER.search(text, max(reach, floor), opening.start())
        start = named.start() if named else opening.start() if reach or floor else 0
        credits = _CREDITS.match(text, opening.end())
        done = (credits or opening).end()
        yield Region(start, done, BOILERPLATE)


def _footers(text: str, headers: list[Region]) -> Iterator[Region]:
    """Yield what follows each book's end, as far as its licence goes."""
    starts = [0, *(header.end for header in headers)]
    for start, limit in zip(
        starts, [*(header.start for header in headers), len(text)], strict=True
    ):
        while closing := _END.search(text, start, limit):
            reach = min(closing.start() + _FOOTER_REACH, limit)
            start = _end_of_footer(text, closing.end(), reach)
            yield Region(closing.start(), start, BOILERPLATE)


def _end_of_footer(text: str, start: int, reach: int) -> int:
    """Return the end of the last paragraph that belongs to a footer, unless only scraps follow."""
    last = max((word.end() for word in _FOOTER_WORDS.finditer(text, start, reach)), default=start)
    end = text.find("\n\n", last, reach)
    return reach if end < 0 or reach - end < _LONGEST_SCRAP else end


def _all(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values))) or None


def _field(header: str, name: str) -> str | None:
    match = re.search(
        rf"^[^\S\n]*{name} ?: *(\S.*(?:\n[^\S\n]+[^\s:][^:\n]*$)*)", header, re.M | re.I
    )
    return " ".join(match[1].split()) if match else None


def _first_published(header: str) -> str | None:
    year = re.search(r"\b\d{4}\b", _field(header, "Original publication") or "")
    return year[0] if year else None


def _released(header: str) -> str:
    return (_field(header, "Release Date") or "").partition("[")[0].strip()
