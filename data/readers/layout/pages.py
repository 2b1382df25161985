"""Page numbers and running heads, and the pages that they reveal."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.catchwords import mark_catchwords
from quasiphrase.data.readers.layout.folios import renumbered
from quasiphrase.data.readers.layout.markers import PAGE_MARK
from quasiphrase.data.readers.layout.sheet import (
    Line,
    ends_sentence,
    in_capitals,
    in_title_case,
    letters,
)

_HEAD_LENGTH = 70
_REPEATS = 3
_FOLIO = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.|p[aá]gina|seite) )?(\d{1,4})"
    r"(?: ?(?:of|/|de|sur|von) ?\d+)?[-–—\]) ]*",
    re.IGNORECASE,
)
_ROMAN_FOLIO = re.compile(terms.ROMAN)
# Scanning often puts a space between the figures of a page number.
_EDGE_NUMBER = re.compile(r"^(\d(?: ?\d){0,3})\s+(?=\D)|(?<=\D)\s(\d(?: ?\d){0,3})$")
_MARGINAL = re.compile(r"[^a-z][^!?]{0,23}")
_REFERENCE = re.compile(r"\d\s?[:,-]\s?\d|^\d+[.)] ")


def mark_pages(text: str, lines: Sequence[Line], known: Sequence[Region]) -> tuple[Region, ...]:
    """Mark the page furniture, and return the pages: the *known* ones, or else those found."""
    if "\f" in text.strip():
        return _mark_fed_pages(text, lines, known)
    _mark_running_heads(lines)
    _mark_folios(lines)
    furniture = [line for line in lines if line.kind in regions.PAGE_FURNITURE]
    if len(furniture) >= _REPEATS:
        _mark_stray_heads(lines, {_head_key(line) for line in furniture})
    mark_catchwords(text, lines)
    marks = [(match.start(), match[1]) for match in PAGE_MARK.finditer(text)]
    return tuple(known) or regions.successive(marks, len(text)) or _printed_pages(lines, len(text))


def _number(line: Line) -> int | None:
    if folio := _FOLIO.fullmatch(line.text):
        return int(folio[1])
    edge = _EDGE_NUMBER.search(line.text)
    return int((edge[1] or edge[2]).replace(" ", "")) if edge else None


def _is_short(line: Line) -> bool:
    text = line.text
    return line.kind is None and (len(text) <= _HEAD_LENGTH or "    " in text[-_HEAD_LENGTH:])


def _is_numbered_head(line: Line) -> bool:
    text = line.text
    return (
        (text[0].isdigit() or text[-1].isdigit())
        and _is_short(line)
        and _number(line) is not None
        and not _REFERENCE.search(text)
        and (in_capitals(text) or in_title_case(text))
        and not _is_division(text)
    )


def _is_division(text: str) -> bool:
    division = terms.division(text)
    return division is not None and not division.rest[-1:].isdigit()


def _stands_alone(lines: Sequence[Line], place: int) -> bool:
    return lines[place].gap > 0 and (place + 1 == len(lines) or lines[place + 1].gap > 0)


def _interrupts(lines: Sequence[Line], place: int) -> bool:
    """Whether a line stands in the middle of a sentence."""
    before = next(
        (line for line in reversed(lines[max(place - 3, 0) : place]) if not line.kind), None
    )
    after = next((line for line in lines[place + 1 : place + 4] if not line.kind), None)
    return bool(before and after and after.text[0].islower() and not ends_sentence(before.text))


def _mark_fed_pages(
    text: str, lines: Sequence[Line], known: Sequence[Region]
) -> tuple[Region, ...]:
    """Handle a text whose pages are parted by form feeds, as a PDF's are."""
    starts = [0, *(match.end() for match in re.finditer("\f", text))]
    pages = [list(page) for _, page in groupby(lines, key=lambda x: bisect_right(starts, x.start))]
    edges = [list(dict.fromkeys(page[:2] + page[-2:])) for page in pages]
    repeats = Counter(key for edge in edges for key in {letters(x.text) for x in edge})
    for edge in edges:
        for line in edge:
            outermost = line in (edge[0], edge[-1])
            if _FOLIO.fullmatch(line.text) or (outermost and _ROMAN_FOLIO.fullmatch(line.text)):
                line.kind = regions.PAGE_NUMBER
            elif not line.kind and _is_head(
                line, repeats[letters(line.text)], len(pages), outermost
            ):
                line.kind = regions.RUNNING_HEAD
    mark_catchwords(text, lines)
    sheets = tuple(known) or regions.successive(
        [(start, str(sheet)) for sheet, start in enumerate(starts, 1)], len(text)
    )
    read = [
        (int(sheet), number)
        for line in lines
        if line.kind in (regions.PAGE_NUMBER, regions.RUNNING_HEAD)
        and (number := _number(line)) is not None
        and (sheet := regions.label_at(sheets, line.start) or "").isdecimal()
    ]
    return renumbered(sheets, read)


def _is_head(line: Line, repeats: int, pages: int, outermost: bool) -> bool:
    """Judge a line at a page's edge, whose letters recur there on so many of the pages."""
    text = line.text
    if _is_division(text):
        return False
    if repeats > max(_REPEATS, pages / 3) or (outermost and _is_numbered_head(line)):
        return True
    titled = in_capitals(text) or in_title_case(text)
    plain = outermost and not ends_sentence(text) and not text[0].islower()
    return repeats >= max(2, min(_REPEATS, pages - 1)) and _is_short(line) and (titled or plain)


def _mark_running_heads(lines: Sequence[Line]) -> None:
    """Mark the titles that recur with changing numbers, or that break into sentences."""
    places: dict[tuple[str, bool], list[int]] = {}
    for place, line in enumerate(lines):
        if _is_numbered_head(line) or (
            _is_short(line) and not line.text[0].islower() and _is_lone_title(lines, place)
        ):
            places.setdefault(_head_key(line), []).append(place)
    for found in places.values():
        numbers = {_number(lines[x]) for x in found if not _is_division(lines[x].text)} - {None}
        breaks = sum(_interrupts(lines, place) for place in found)
        if not breaks and numbers == set(range(1, len(numbers) + 1)):
            continue  # "LETTER No. 1" and its successors are headings.
        apart = found[-1] - found[0] >= 2 * (len(found) - 1)
        if apart and (len(numbers) >= _REPEATS or breaks >= max(2, len(found) / 5)):
            # The first of them, if it has no number, is the title that the others repeat.
            is_title = _number(lines[found[0]]) is None and not _interrupts(lines, found[0])
            for place in found[is_title:]:
                lines[place].kind = regions.RUNNING_HEAD


def _head_key(line: Line) -> tuple[str, bool]:
    return letters(line.text), in_capitals(line.text)


def _is_lone_title(lines: Sequence[Line], place: int) -> bool:
    text = lines[place].text
    return in_capitals(text) or (_stands_alone(lines, place) and in_title_case(text))


def _mark_folios(lines: Sequence[Line]) -> None:
    """Mark the lines that are only a number: as pages, unless they number stanzas or sections."""
    found = [
        place
        for place, line in enumerate(lines)
        if len(line.text) < 20 and not line.kind and _FOLIO.fullmatch(line.text)
    ]
    breaks = sum(_interrupts(lines, place) for place in found)
    headed = any(line.kind == regions.RUNNING_HEAD for line in lines)
    for place in found:
        bare = lines[place].text.isdecimal()
        lone = lines[place].gap or _stands_alone(lines, place) or len(found) >= _REPEATS
        if not bare or (lone and (headed or breaks >= max(1, len(found) / 10))):
            lines[place].kind = regions.PAGE_NUMBER
        elif lone:
            lines[place].kind = regions.NUMBERING


def _mark_stray_heads(lines: Sequence[Line], heads: set[tuple[str, bool]]) -> None:
    """In a paged text, mark the heads that are too rare or too garbled to have recurred."""
    for place, line in enumerate(lines):
        if not _is_short(line) or not _stands_alone(lines, place) or _is_division(line.text):
            continue
        key, capitals = _head_key(line)
        titled = capitals or in_title_case(line.text)
        beside = {other.kind for other in lines[max(place - 1, 0) : place + 2]}
        garbled = not capitals and any(
            head and head in key and len(key) - len(head) <= 3 for head, _ in heads
        )
        numbered = regions.PAGE_NUMBER in beside and not capitals
        if _is_numbered_head(line) or (titled and numbered) or garbled:
            line.kind = regions.RUNNING_HEAD
        elif len(key) <= 3 and regions.RUNNING_HEAD in beside and not ends_sentence(line.text):
            line.kind = regions.PAGE_NUMBER
        elif _MARGINAL.fullmatch(line.text) and _interrupts(lines, place):
            line.kind = regions.MARGIN


def _printed_pages(lines: Sequence[Line], end: int) -> tuple[Region, ...]:
    """Return the pages between the printed numbers, believing only those that run in order."""
    furniture = [line for line in lines if line.kind in (regions.PAGE_NUMBER, regions.RUNNING_HEAD)]
    read = [(line, number) for line in furniture if (number := _number(line)) is not None]
    marks = [(line.start, n) for place, (line, n) in enumerate(read) if _in_order(read, place)]
    if not marks:
        return ()
    headed = any(line.kind == regions.RUNNING_HEAD for line in furniture)
    at_top = furniture[0] is lines[0] or (headed and furniture[-1] is not lines[-1])
    if at_top:
        bounds = [*marks, (end, marks[-1][1] + 1)]
    else:
        bounds = [(0, marks[0][1]), *((start, number + 1) for start, number in marks)]
    return tuple(
        Region(start, stop, f"{first}–{after - 1}" if after > first + 1 else str(first))
        for (start, first), (stop, after) in pairwise(bounds)
    )


def _in_order(read: Sequence[tuple[Line, int]], place: int) -> bool:
    near = range(max(place - 2, 0), min(place + 3, len(read)))
    steps = [
        (read[other][1] - read[place][1]) / (other - place) for other in near if other != place
    ]
    return sum(1 <= step <= 5 for step in steps) >= len(steps) / 2
