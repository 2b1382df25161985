"""Sections, stanzas and verses, whose numbers stand in the text and not in headings."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from quasiphrase.data.document import Location, Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.numerals import ROMAN, value
from quasiphrase.data.readers.layout.sheet import Line, blocks, ends_sentence

_FIGURE = rf"{ROMAN.upper()}|\d{{1,4}}"
_OPENING = re.compile(
    rf"""[_*]*(?:
        (?P<word>§|¶|(?i:sect?|section|art|article|artigo|artículo|prop|proposition)\b)[.,]?\s*
        (?P<named>{_FIGURE}|premier|primeiro)(?:\.?[º°o]|er)?
        (?:[_*]*[.:)—–-]+[_*]*\s*|\s+(?=[^\sa-z])|$)
      | (?P<figure>{_FIGURE})
        (?P<stop>\.[_*]*(?:\s+|--|—)(?!(?<=\d\.\ )[a-z&]|(?<=_\ )[a-z&])|\s+)(?=[^\s\d])
    )""",
    re.VERBOSE,
)
_ALONE = re.compile(rf"({_FIGURE}|{ROMAN})\.?")
_CHAPTER_AND_VERSE = re.compile(r"(?<!\S)\{?(\d{1,3}):(\d{1,3})\}?(?=\s+[^\s\d])")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_NAMES = ("Article", "Proposition", "§")
_STANZA = "Stanza"
_ROMAN, _ARABIC, _STOPLESS = "I.", "1.", "1"
_SHORTEST = {_ROMAN: 3, _ARABIC: 3, _STOPLESS: 5}
_SONNET = 14
_PREAMBLE = 600
_WIDEST_VERSE = 75


class _Number(NamedTuple):
    start: int
    end: int
    value: int
    figure: str
    set_off: bool = True
    """Whether it opens a paragraph in upright type, as a cross-reference seldom does."""


def mark_stanzas(lines: Sequence[Line]) -> None:
    """Mark the lone numbers that each head one stanza, so that none is taken for a heading."""
    lone = [n for n, line in enumerate(lines[:-1]) if len(line.text) < 10 and _is_lone(line)]
    sizes = {a: b - a - 1 for a, b in pairwise(lone) if _is_stanza(lines, a + 1, b)}
    if not sizes or median(sizes.values()) == _SONNET:
        return
    stanzas: set[int] = set()
    for before, after in pairwise(lone):
        if before in sizes and _value(lines[after]) == _value(lines[before]) + 1:
            stanzas |= {before, after}
    # Numbered poems, of which a few have one stanza, are divisions of their own.
    for roman in (True, False):
        series = [place for place in lone if lines[place].text[0].isalpha() == roman]
        if 2 * len(stanzas.intersection(series)) > len(series):
            for place in series:
                lines[place].kind = regions.NUMBERING


def _is_lone(line: Line) -> bool:
    return line.kind in (None, regions.NUMBERING) and _ALONE.fullmatch(line.text) is not None


def _value(line: Line) -> int:
    return value(line.text.rstrip(".").lower()) or 0


def _is_stanza(lines: Sequence[Line], first: int, end: int) -> bool:
    if not 2 <= end - first <= 2 * _SONNET:
        return False
    verses = next(blocks(lines[first:end]))
    capitals = sum(not line.text[0].islower() for line in verses)
    narrow = max(len(line.text) for line in verses) < (
        _WIDEST_VERSE if capitals > 0.7 * len(verses) else 50
    )
    return narrow and len(verses) == end - first


def free_section_numbers(lines: Sequence[Line]) -> None:
    """Mark the other lone figures as headings, which their sequence may yet disown."""
    lone = [n for n, line in enumerate(lines) if line.kind == regions.NUMBERING and _is_lone(line)]
    if 2 * sum(_is_stanza(lines, a + 1, b) for a, b in pairwise(lone)) < len(lone) - 1:
        for place in lone:
            lines[place].kind = regions.HEADING


def add_small_steps(
    text: str, lines: Sequence[Line], chapters: Sequence[Region], parts: Sequence[Region]
) -> tuple[tuple[Region, ...], list[Region]]:
    """Return *chapters* divided by the numbers in the text, and where those numbers stand."""
    headings = [line.start for line in lines if line.kind in (regions.HEADING, regions.BOILERPLATE)]
    found = _candidates(lines, parts)
    divided, labels = _divided_by_verses(text, lines, tuple(chapters), headings)
    for series in (*_NAMES, _STANZA, _ROMAN, _ARABIC, _STOPLESS):
        free = [n for n in found[series] if not _is_undivided(regions.label_at(divided, n.start))]
        if not free:
            continue
        steps: list[Region] = []
        edges = sorted({0, len(text), *(edge for r in divided for edge in (r.start, r.end))})
        for believed in _believed(text, _chains(free, edges), series, edges, headings):
            chain = _completed(text, believed, series, edges, headings)
            steps += _steps(text, chain, series, divided, edges, headings)
            labels += [Region(n.start, n.end, regions.NUMBERING) for n in chain if len(free) > 1]
        divided = regions.overlay(divided, steps)
    return divided, labels


def _believed(
    text: str,
    chains: Sequence[list[_Number]],
    series: str,
    edges: Sequence[int],
    headings: Sequence[int],
) -> list[list[_Number]]:
    """Keep the chains that number sections. A book that has a long one may have short ones too."""
    kept: list[list[_Number]] = []
    for chain in chains:
        reached = kept[-1][-1] if kept else None
        if reached and chain[0].start < reached.end:
            continue
        resumes = (
            series in _NAMES and chain[0].set_off and reached and reached.value < chain[0].value
        )
        if resumes or _numbers_sections(text, chain, series, edges, headings):
            kept.append(chain)
    if max(map(len, kept), default=0) < _SHORTEST.get(series, 1):
        return []
    # A number that one division has twice is no place.
    firsts = Counter(bisect_right(edges, chain[0].start) for chain in kept if chain[0].value <= 2)
    return [chain for chain in kept if firsts[bisect_right(edges, chain[0].start)] < 2]


def _is_undivided(path: str | None) -> bool:
    """Whether a division takes no smaller steps: it has one already, or is a list of notes."""
    path = path or ""
    return Location(path).division != (path or None) or terms.section(path) == regions.NOTES


def _candidates(lines: Sequence[Line], parts: Sequence[Region]) -> dict[str, list[_Number]]:
    found = defaultdict(list)
    for before, line in zip([None, *lines], lines, strict=False):
        if line.kind == regions.NUMBERING and (alone := _ALONE.fullmatch(line.text)):
            found[_STANZA].append(_Number(line.start, line.end, _value(line), alone[1]))
        if line.kind or not (opening := _OPENING.match(line.text)):
            continue
        opens = line.gap or not before or before.kind or ends_sentence(before.text)
        apparatus = regions.label_at(parts, line.start) in (regions.NOTES, regions.INDEX)
        figure, word = opening["named"] or opening["figure"], (opening["word"] or "").lower()
        stopless = not word and "." not in opening["stop"]
        if apparatus or (word[:1].isalpha() and not line.text.lstrip("_*")[0].isupper()):
            continue
        if word:
            series = next((name for name in _NAMES if name.lower().startswith(word[:3])), "§")
        else:
            series = _STOPLESS if stopless else _ARABIC if figure.isdecimal() else _ROMAN
        if figure.isdecimal() if stopless else opens:
            number = value(figure.lower()) or 0
            figure = str(number) if figure.islower() else figure
            set_off = (line.gap > 0 or bool(before and before.kind)) and line.text[0] != "_"
            end = line.start + opening.end()
            found[series].append(_Number(line.start, end, number, figure, set_off))
    return found


def _chains(numbers: Sequence[_Number], edges: Sequence[int]) -> list[list[_Number]]:
    """Group the numbers that count on from one another, past the lists that lie among them."""
    chains: list[list[_Number]] = []
    live: list[list[_Number]] = []
    for number in numbers:
        fresh = not live or bisect_right(edges, number.start) > max(
            bisect_right(edges, chain[-1].start) for chain in live
        )
        steps = [(number.value - chain[-1].value, chain) for chain in reversed(live)]
        step, chain = min(((s, c) for s, c in steps if s > 0), key=lambda p: p[0], default=(0, []))
        if 0 < step <= (2 if fresh else 3):
            chain.append(number)
        else:
            chains.append([number])
            live = [*([] if fresh and number.value <= 2 else live[-4:]), chains[-1]]
    for outer, inner in pairwise(chains):
        # A list as long as its section's number has taken the sections that follow it.
        last = outer[-1]
        same = bisect_right(edges, last.start) == bisect_right(edges, inner[0].start)
        if same and last.start < inner[0].start and inner[0].value == 1 < last.value:
            outer += [number for number in inner if number.value > last.value]
    return chains


def _numbers_sections(
    text: str, chain: Sequence[_Number], series: str, edges: Sequence[int], headings: Sequence[int]
) -> bool:
    """Whether a chain divides the whole of its text, as the items of a list do not."""
    if series == _STANZA:
        return len(chain) > 1
    first, last = chain[0], chain[-1]
    start, end = _opening(first.start, edges, headings), _closing(last.end, edges, headings)
    lead, span = text[start : first.start].rstrip(), last.start - first.start
    if series in _NAMES:
        believed = len(chain) > 2 or all(number.set_off for number in chain)
        return believed and (len(lead) < max(span, _PREAMBLE) or len(chain) >= 10)
    in_step = sum(after.value == number.value + 1 for number, after in pairwise(chain))
    divisions = {bisect_right(edges, number.start) for number in chain}
    skipped = max(divisions) - min(divisions) + 1 - len(divisions)
    if in_step < max(1, 0.6 * (len(chain) - 1)) or skipped > len(divisions):
        return False
    if lead.endswith((":", ",", ":--", ":—")) or end - last.start > span * (
        2 if len(chain) < 4 else 1
    ):
        return False
    if first.value == 2:
        return len(lead) < span
    return (first.value == 1 or len(chain) >= 10) and len(lead) < max(0.25 * span, 100)


def _opening(place: int, edges: Sequence[int], headings: Sequence[int]) -> int:
    """Return where the last heading before *place* stands."""
    return max(
        [edges[bisect_right(edges, place) - 1], *headings[: bisect_left(headings, place)][-1:]]
    )


def _closing(place: int, edges: Sequence[int], headings: Sequence[int]) -> int:
    after = bisect_left(headings, place)
    return min([edges[bisect_left(edges, place)], *headings[after : after + 1]])


def _completed(
    text: str, chain: Sequence[_Number], series: str, edges: Sequence[int], headings: Sequence[int]
) -> list[_Number]:
    """Add the first number, which printers leave out, and those that stand inside a paragraph."""
    first, whole = chain[0], []
    if first.value == 2 and chain[1:]:
        start = _opening(first.start, edges, headings)
        if series in _SHORTEST:
            whole.append(_Number(start, start, 1, "1" if first.figure.isdecimal() else "I"))
    for number, after in pairwise(chain):
        whole.append(number)
        if after.value == number.value + 2:
            inside = re.compile(rf"(?<=[.!?] )(?:§ ?|Sect\. )?({_FIGURE})\.\s+(?=[A-Z])")
            for match in inside.finditer(text, number.end, after.start):
                if value(match[1].lower()) == whole[-1].value + 1 < after.value:
                    whole.append(_Number(*match.span(), number.value + 1, match[1]))
    return [*whole, chain[-1]]


def _steps(
    text: str,
    chain: Sequence[_Number],
    series: str,
    chapters: Sequence[Region],
    edges: Sequence[int],
    headings: Sequence[int],
) -> Iterator[Region]:
    for number, after in zip(chain, [*chain[1:], None], strict=True):
        end = edges[bisect_right(edges, number.start)]
        if after and after.start <= end:
            end = after.start
        else:
            end = _closing(max(number.end, number.start + 1), edges, headings)
        if series == _STANZA or (after and after.value > number.value + 1):
            # Where a number was missed, only the first paragraph is sure.
            paragraph = _PARAGRAPH_END.search(text, min(number.end + 5, end), end)
            end = paragraph.end() if paragraph else end
        path = regions.label_at(chapters, number.start)
        name = "§" if series in _SHORTEST else series
        holder = terms.division((path or "").rpartition(", ")[2])
        if series == _STOPLESS and holder and holder.rank == terms.SECTION_RANK - 1:
            name = "Verse"
        yield Region(number.start, end, ", ".join(filter(None, (path, f"{name} {number.figure}"))))


def _divided_by_verses(
    text: str, lines: Sequence[Line], chapters: tuple[Region, ...], headings: Sequence[int]
) -> tuple[tuple[Region, ...], list[Region]]:
    """Follow numbers such as ``3:16``, each of which comes next after the one before."""
    if sum(bool(_CHAPTER_AND_VERSE.match(line.text)) for line in lines) < 3:
        return chapters, []
    found = [(m, int(m[1]), int(m[2])) for m in _CHAPTER_AND_VERSE.finditer(text)]
    verses: dict[re.Match[str], None] = {}
    for (match, chapter, verse), (after, *numbers) in pairwise(found):
        if numbers in ([chapter, verse + 1], [chapter + 1, 1]):
            verses |= {match: None, after: None}
    steps = []
    for match, following in zip(verses, [*list(verses)[1:], None], strict=False):
        end = _closing(match.end(), [following.start() if following else len(text)], headings)
        path = regions.label_at(chapters, match.start()) or ""
        holder = terms.division(path.rpartition(", ")[2])
        headed = holder and holder.number == int(match[1]) and holder.rank > 1
        names = (path, "" if headed else f"Chapter {int(match[1])}", f"Verse {int(match[2])}")
        steps.append(Region(match.start(), end, ", ".join(filter(None, names))))
    labels = [Region(*match.span(), regions.NUMBERING) for match in verses]
    return regions.overlay(chapters, steps), labels
