"""Project Gutenberg's header, credits and licence."""

import re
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
_HEADER_REACH = 30_000


def mark_gutenberg(document: Document) -> Document:
    """Leave out the boilerplate, and take author, title and date from it where none is known."""
    text = document.text
    opening = _START.search(text, 0, _HEADER_REACH)
    start = opening.end() if opening else 0
    if opening and (credits := _CREDITS.match(text, start)):
        start = credits.end()
    closing = _END.search(text, start) if "gutenberg" in text.lower() else None
    if not opening and not closing:
        return document
    end = closing.start() if closing else len(text)
    boilerplate = Region(0, start, BOILERPLATE), Region(end, len(text), BOILERPLATE)
    header = text[:start]
    return replace(
        document,
        omitted=overlay(document.omitted, boilerplate),
        author=_field(header, "Authors?") or document.author,
        title=_field(header, "Title") or document.title,
        translator=_field(header, "Translators?") or document.translator,
        date=_date(header) or document.date,
    )


def _field(header: str, name: str) -> str | None:
    match = re.search(
        rf"^[^\S\n]*{name} ?: *(\S.*(?:\n[^\S\n]+[^\s:][^:\n]*$)*)", header, re.M | re.I
    )
    return " ".join(match[1].split()) if match else None


def _date(header: str) -> str | None:
    original = re.search(r"\b\d{4}\b", _field(header, "Original publication") or "")
    if original:
        return original[0]
    # Said in full, since nobody should cite the day of an upload as the date of the work.
    release = _field(header, "Release Date")
    return f"{release.partition('[')[0].strip()} (e-text release)" if release else None
