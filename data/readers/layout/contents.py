"""Tables of contents."""

import re
from collections.abc import Sequence
from itertools import chain, groupby, islice, pairwise

from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.sheet import (
    Block,
    Line,
    blocks,
    ends_sentence,
    in_capitals,
    joined,
    letters,
    mark,
)

_NUMBERED = re.compile(rf"(?:\d{{1,3}}|{terms.ROMAN.upper()})(?:[.):]|\s)")
_PAGE_AT_END = re.compile(r"[\s.]\d{1,4}\.?$")
_LEADER = re.compile(r"(?:\. ?\. ?\.|…|\t| {4})\s*\d{1,4}$")
_LONGEST_ENTRY = 300
_AT_THE_BACK = 0.85


def mark_contents(lines: Sequence[Line]) -> None:
    """Mark each table that a heading announces."""
    unread = regions.PAGE_FURNITURE | {regions.BOILERPLATE}
    found = [block for block in blocks(lines) if block[0].kind not in unread]
    for place, block in enumerate(found):
        if block[0].kind == regions.HEADING and terms.section(block[0].text) == regions.CONTENTS:
            at_the_back = block[0].start > max(_AT_THE_BACK * found[-1][-1].end, 20_000)
            rest = [part for part in (block[1:], *found[place + 1 :]) if part]
            mark(block[:1], regions.CONTENTS)
            for entry in _to_next_section(rest) if at_the_back else _entries(rest):
                mark(entry, regions.CONTENTS)
    # An entry whose page number a scan has lost still stands among the others.
    runs = [list(run) for _, run in groupby(found, key=lambda block: block[0].kind)]
    for place, (before, run) in enumerate(pairwise(runs), 2):
        after = islice(chain.from_iterable(runs[place : place + 2]), 2)
        if before[-1][0].kind == regions.CONTENTS in (block[0].kind for block in after):
            for block in run if run[0][0].kind == regions.HEADING else ():
                mark(block, regions.CONTENTS)


def mark_page_lists(lines: Sequence[Line]) -> None:
    """Mark each run of titles that end in rising page numbers, announced or not."""
    for listed, run in groupby(lines, key=_names_a_page):
        entries = list(run) if listed else []
        pages = [int(re.findall(r"\d+", line.text)[-1]) for line in entries]
        distinct = len({letters(line.text) for line in entries})
        if distinct > 2 and sum(a <= b for a, b in pairwise(pages)) >= 0.75 * (len(pages) - 1):
            mark(entries, regions.CONTENTS)


def _names_a_page(line: Line) -> bool:
    text = line.text
    if line.kind or not text[-1].isdecimal():
        return False
    titled = in_capitals(text) or terms.division(text)
    return bool(_LEADER.search(text[-12:]) or (titled and _ends_in_page(text)))


def _to_next_section(following: Sequence[Block]) -> Sequence[Block]:
    """A table at the back may summarise each chapter in prose, so only a heading ends it."""
    for place, block in enumerate(following):
        section = terms.section(joined(block)) if block[0].kind == regions.HEADING else None
        long_prose = len(joined(block)) > 3 * _LONGEST_ENTRY and place < 3
        if long_prose or (place > 3 and section in (regions.NOTES, regions.INDEX)):
            return following[:place]
    return following


def _entries(following: Sequence[Block]) -> Sequence[Block]:
    """Return the entries: up to the first prose, or until the first of them comes again."""
    entries: list[Block] = []
    first, listed = "", False
    for block in following:
        if block[0].kind == regions.CONTENTS:
            listed = True
            continue
        key = _key(block[0].text)
        if len(entries) > 1 and block[0].kind == regions.HEADING and first and first == key:
            return entries
        if not _is_entry(block):
            entries += _leading_entries(block)
            break
        entries.append(block)
        if not first and key not in ("page", "chapter", "chapterpage"):
            first = key
    return entries[: len(entries) - _opening_headings(entries[0 if listed else 1 :])]


def _opening_headings(entries: Sequence[Block]) -> int:
    """Count the last blocks that head the prose: a title, and divisions that grow larger."""
    if not entries:
        return 0
    count, rank = 0, None
    entry = entries[len(entries) // 2][0]
    for block in reversed(entries[-4:]):
        division = terms.division(joined(block))
        larger = rank is None or (division is not None and division.rank < rank)
        alike = block[0].indent and (block[0].indent, block[0].gap) == (entry.indent, entry.gap)
        if block[0].kind != regions.HEADING or _ends_in_page(block[-1].text) or alike or not larger:
            break
        count, rank = count + 1, division.rank if division else rank
    return count


def _key(text: str) -> str:
    division = terms.division(text)
    return division.name.lower() if division else letters(text)


def _ends_in_page(text: str) -> bool:
    division = terms.division(text)
    return bool(_PAGE_AT_END.search(division.rest if division else text))


def _is_entry_line(text: str) -> bool:
    numbered = _NUMBERED.match(text) or terms.division(text) or _PAGE_AT_END.search(text)
    return len(text) < _LONGEST_ENTRY and bool(numbered or in_capitals(text))


def _is_entry(block: Block) -> bool:
    if block[0].kind:
        return True
    text = joined(block)
    if len(text) < _LONGEST_ENTRY and (_is_entry_line(text) or not re.search(r"[.!?:,;]", text)):
        return True
    listed = sum(_is_entry_line(line.text) for line in block)
    bare = all(not line.text[0].islower() and line.text[-1].isalnum() for line in block)
    return listed > 0.6 * len(block) or (bare and not ends_sentence(text) and len(block) > 1)


def _leading_entries(block: Block) -> list[Block]:
    """Return the entries of a table that runs into the prose with no blank line."""
    count = next((n for n, line in enumerate(block) if not _is_entry_line(line.text)), len(block))
    return [block[:count]] if count > 1 else []
