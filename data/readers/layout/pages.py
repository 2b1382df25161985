"""Page numbers and running heads, and the pages that they reveal."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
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
    r"[-–—\[( ]*(?:(?:page|p\.|p[aá]gina|seite) )?(\d{1,4})(?: ?(?:of|/|de|sur|von) ?\d+)?[-–—\]) ]*",
    re.IGNORECASE,
)
_ROMAN_FOLIO = re.compile(terms.ROMAN)
# Scanning often puts a space between the figures of a page number.
_EDGE_NUMBER = re.compile(r"^(\d(?: ?\d){0,3})\s+(?=\D)|(?<=\D)\s(\d(?: ?\d){0,3})$")
_REFERENCE = re.compile(r"\d\s?[:,-]\s?\d|^\d+[.)] ")


def mark_pages(text: str, lines: Sequence[Line], known: Sequence[Region]) -> tuple[Region, ...]:
    """Mark the page furniture, and return the pages: the *known* ones, or else those found."""
    if "\f" in text.strip():
        return _mark_fed_pages(text, lines, known)
    _mark_running_heads(lines)
    _mark_folios(lines)
    furniture = [line for line in lines if line.kind in regions.PAGE_FURNITURE]
    if len(furniture) >= _REPEATS:
        _mark_stray_heads(lines, {letters(line.text) for line in furniture})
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
    pages = {
        sheet: list(page)
        for sheet, page in groupby(lines, key=lambda line: bisect_right(starts, line.start))
    }
    edges = {sheet: list(dict.fromkeys(page[:2] + page[-2:])) for sheet, page in pages.items()}
    repeats = Counter(key for edge in edges.values() for key in {letters(x.text) for x in edge})
    enough = max(2, min(_REPEATS, len(pages) - 1))
    leads: dict[int, int] = {}
    for sheet, edge in edges.items():
        for line in edge:
            outermost = line in (edge[0], edge[-1])
            if _FOLIO.fullmatch(line.text) or (outermost and _ROMAN_FOLIO.fullmatch(line.text)):
                line.kind = regions.PAGE_NUMBER
            elif _is_short(line) and _is_head(
                line, repeats[letters(line.text)] >= enough, outermost
            ):
                line.kind = regions.RUNNING_HEAD
            if line.kind in regions.PAGE_FURNITURE and (number := _number(line)) is not None:
                leads.setdefault(sheet, number - sheet)
    sheets = tuple(known) or regions.successive(
        [(start, str(sheet)) for sheet, start in enumerate(starts, 1)], len(text)
    )
    return _renumbered(sheets, starts, leads)


def _is_head(line: Line, repeated: bool, outermost: bool) -> bool:
    text = line.text
    if _is_division(text):
        return False
    titled = in_capitals(text) or in_title_case(text)
    plain = outermost and not ends_sentence(text) and not text[0].islower()
    return (repeated and (titled or plain)) or (outermost and _is_numbered_head(line))


def _renumbered(
    pages: tuple[Region, ...], starts: Sequence[int], leads: dict[int, int]
) -> tuple[Region, ...]:
    """Replace the count of sheets by the printed numbers, where these keep step with it."""
    lead, votes = Counter(leads.values()).most_common(1)[0] if leads else (0, 0)
    if votes < max(2, len(leads) / 2):
        return pages
    renumbered = []
    for page in pages:
        sheet = bisect_right(starts, page.start)
        if page.label.isdecimal():
            label = str(int(page.label) + lead) if page.label == str(sheet) else page.label
            page = Region(page.start, page.end, label if int(label) > 0 else f"[{sheet}]")
        renumbered.append(page)
    return tuple(renumbered)


def _mark_running_heads(lines: Sequence[Line]) -> None:
    """Mark the titles that recur with changing numbers, or that break into sentences."""
    places: dict[str, list[int]] = {}
    for place, line in enumerate(lines):
        if _is_numbered_head(line) or (
            _is_short(line) and not line.text[0].islower() and _is_lone_title(lines, place)
        ):
            places.setdefault(letters(line.text), []).append(place)
    for found in places.values():
        numbers = {_number(lines[place]) for place in found} - {None}
        breaks = sum(_interrupts(lines, place) for place in found)
        apart = found[-1] - found[0] > 2 * len(found)
        if apart and (len(numbers) >= _REPEATS or breaks >= max(2, len(found) / 5)):
            for place in found:
                lines[place].kind = regions.RUNNING_HEAD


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


def _mark_stray_heads(lines: Sequence[Line], heads: set[str]) -> None:
    """In a paged text, mark the heads that are too rare or too garbled to have recurred."""
    for place, line in enumerate(lines):
        if not _is_short(line) or not _stands_alone(lines, place) or _is_division(line.text):
            continue
        key = letters(line.text)
        titled = in_capitals(line.text) or in_title_case(line.text)
        beside = {other.kind for other in lines[max(place - 1, 0) : place + 2]}
        garbled = any(head and head in key and len(key) - len(head) <= 3 for head in heads)
        numbered = regions.PAGE_NUMBER in beside and not in_capitals(line.text)
        if _is_numbered_head(line) or (titled and (garbled or numbered)):
            line.kind = regions.RUNNING_HEAD
        elif len(key) <= 3 and regions.RUNNING_HEAD in beside and not ends_sentence(line.text):
            line.kind = regions.PAGE_NUMBER
        elif len(line.text) < 25 and not line.text[0].islower() and _interrupts(lines, place):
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
