"""The user's corrections to the divisions that were found."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from quasiphrase.data.document import Document, Location, Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.content import StrPath
from quasiphrase.data.readers.layout.sheet import LINE, ends_sentence
from quasiphrase.data.readers.metadata import DOCUMENT, names_document
from quasiphrase.data.readers.naming import plain
from quasiphrase.data.readers.selection import Words
from quasiphrase.data.tables import Column, Row, read_table
from quasiphrase.errors import ConfigError

_COLUMNS = (
    replace(DOCUMENT, aliases=("file", "file name", "fichier", "ficheiro"), required=False),
    Column("from", ("start", "line", "file line", "words", "opening words", "heading")),
    Column("to", ("end", "until"), required=False),
    Column("chapter", ("division", "place", "path", "chapitre", "capitulo"), allow_empty=True),
)
_NOT_HEADINGS = regions.PAGE_FURNITURE | {regions.BOILERPLATE, regions.CONTENTS}
_LONGEST_HEADING = 80


class Corrections:
    """Sets divisions by *patterns* for headings, the outermost first, and then by a *table*."""

    def __init__(self, patterns: Sequence[str], table: StrPath | None) -> None:
        self._patterns = [_compiled(pattern) for pattern in patterns]
        self._rows = read_table(table, _COLUMNS).rows if table else ()
        self._unmatched = set(self._patterns)
        self._unused = {row.line: row for row in self._rows}

    def apply(self, document: Document) -> Document:
        """Return *document* with its divisions corrected."""
        if self._patterns:
            document = self._by_patterns(document)
        rows = [row for row in self._rows if names_document(row["document"], document)]
        return self._by_table(document, rows) if rows else document

    def warnings(self) -> tuple[str, ...]:
        """Name the patterns and rows that applied to nothing."""
        patterns = [pattern.pattern for pattern in self._patterns if pattern in self._unmatched]
        return (
            *(f"No line of this side opens with the heading {text!r}" for text in patterns),
            *(
                f"{row.path}:{row.line}: {row['from']!r} is in no document of this side"
                for row in self._unused.values()
                if not row["document"]
            ),
            *(
                [f"{self._rows[0].path}: no row names a document of this side"]
                if self._rows and len(self._unused) == len(self._rows) and self._rows[0]["document"]
                else []
            ),
        )

    def _by_patterns(self, document: Document) -> Document:
        steps: dict[int, str] = {}
        starts: list[tuple[int, str | None]] = []
        headings = []
        for start, line in _lines(document):
            matches = [
                (n, m) for n, p in enumerate(self._patterns) if (m := p.match(line)) and m[0]
            ]
            for level, match in matches:
                self._unmatched.discard(match.re)
                steps = {outer: name for outer, name in steps.items() if outer < level}
                steps[level] = plain(" ".join(filter(None, match.groups())) or match[0])
            if matches:
                rest = line[matches[-1][1].end() :]
                alone = len(line) <= _LONGEST_HEADING and _is_title(
                    rest, document, start + len(line)
                )
                end = start + len(line) - (0 if alone else len(rest))
                starts.append((start, ", ".join(filter(None, steps.values()))))
                headings.append(Region(start, end, regions.HEADING))
        if not starts:
            return document
        given = regions.successive(starts, len(document.text))
        document = replace(document, omitted=regions.overlay(document.omitted, headings))
        return replace(document, chapters=_with_small_steps(given, document.chapters, headings))

    def _by_table(self, document: Document, rows: Sequence[Row]) -> Document:
        words = Words(document)
        placed = []
        for row in rows:
            if (span := _place(row, "from", document, words, 0)) is not None:
                self._unused.pop(row.line, None)
                placed.append((span[0], row))
        placed.sort(key=lambda pair: pair[0])
        given = []
        for (start, row), after in zip(placed, [*placed[1:], None], strict=False):
            closing = _place(row, "to", document, words, start) if row["to"] else None
            end = closing[1] if closing else _next_found(document, start, row["chapter"])
            given.append(Region(start, min(end, after[0]) if after else end, row["chapter"]))
        chapters = regions.overlay(document.chapters, _with_small_steps(given, document.chapters))
        return replace(document, chapters=tuple(region for region in chapters if region.label))


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ConfigError(f"The heading {pattern!r} is no regular expression: {error}.") from None


def _lines(document: Document) -> Iterator[tuple[int, str]]:
    for line in LINE.finditer(document.text):
        start = line.end() - len(line[0].lstrip())
        if regions.label_at(document.omitted, start) not in _NOT_HEADINGS:
            yield start, line[0].strip()


def _is_title(rest: str, document: Document, end: int) -> bool:
    """Whether the *rest* of a matched line belongs to the heading, and not to the text."""
    closes = not document.text[end : end + 2].strip()
    return not any(map(str.isalpha, rest)) or rest.isupper() or (closes and not ends_sentence(rest))


def _place(
    row: Row, column: str, document: Document, words: Words, after: int
) -> tuple[int, int] | None:
    """Return the line with a cell's number, or the one place that has its words."""
    cell, text = row[column], document.text
    if cell.isdecimal():
        edges = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
        found = [(edges[n - 1], edges[n]) for n in [int(cell)] if 0 < n < len(edges)]
        found = [span for span in found if span[1] > after]
    else:
        found = [span for span in words.find(cell) if span[0] >= after]
    if len(found) > 1 and column == "from":
        raise row.error(f"{cell!r} occurs {len(found)} times in {document.name}; give more words")
    if not found:
        if row["document"] or column == "to":
            raise row.error(f"{cell!r} is not in {document.name}")
        return None
    start, end = found[0]
    while text[start : start + 1].isspace():  # A blank line stands for the text under it.
        start += 1
    while start and not text[start - 1].isalnum() and not text[start - 1].isspace():
        start -= 1
    return start, end


def _next_found(document: Document, start: int, path: str) -> int:
    """Return where the text under *start* gives way to another division as large as *path*."""
    small = Location(path).division != (path or None)

    def name(label: str | None) -> str | None:
        return label if small else Location(label).division

    # The headings that stand together, as an act's over its first scene's, are one place.
    opening = regions.region_at(document.omitted, start)
    start = max(start, opening.end - 1) if opening else start
    here = name(regions.label_at(document.chapters, start))
    later = document.chapters[bisect_right(document.chapters, start, key=lambda r: r.start) :]
    return next((r.start for r in later if name(r.label) != here), len(document.text))


def _with_small_steps(
    given: Sequence[Region], found: Sequence[Region], headings: Sequence[Region] = ()
) -> tuple[Region, ...]:
    """Keep the numbered sections, stanzas and verses that were found within *given* divisions."""
    kept = []
    taken = {heading.start for heading in headings}
    for region in found:
        step = region.label.removeprefix(Location(region.label).division or "").lstrip(", ")
        holder = regions.region_at(given, region.start)
        if not step or not holder or region.start in taken:
            continue
        if Location(holder.label).division == holder.label:
            end = min(region.end, holder.end)
            kept.append(Region(region.start, end, f"{holder.label}, {step}"))
    return regions.overlay(given, kept)
