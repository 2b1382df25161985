"""Headings, and the chapters that they open."""

import re
from collections.abc import Sequence
from itertools import groupby

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.markers import BULLET, note_markers
from quasiphrase.data.readers.layout.sheet import (
    QUOTES,
    Block,
    Line,
    blocks,
    ends_sentence,
    in_capitals,
    in_title_case,
    joined,
    last_mark,
    mark,
)

_MOST_LINES = 4
_LONGEST = 260
_LONGEST_TITLE = 80
_LONGEST_VERSE = 70
_WRAPPED = 55
_NUMERAL = re.compile(rf"(?:§ ?)?(?:{terms.ROMAN.upper()}|\d{{1,3}}|[A-Z])\.?")
_SECTION_NUMBER = re.compile(rf"(?:{terms.ROMAN.upper()}|\d{{1,2}}(?:\.\d+)*)\.? +")
_BULLET = re.compile(rf"(?:{BULLET})\s")
_UNFINISHED = re.compile(
    r"[a-z]{4}[.!?] | (?:the|an?|and|of|to|from|with|that|de|du|da|do|que|et|e|y|und|der|di)$"
)
_RULE = re.compile(r"={3,}|-{3,}")
_OPENS_SPEECH = (*QUOTES, "—", "–", "-", "(", "[", "¿", "¡")


def mark_headings(lines: Sequence[Line], guess_titles: bool) -> None:
    """Mark headings and ornaments. *guess_titles* admits those known only by standing alone."""
    free = [line for line in lines if not line.kind]
    capitals_tell = sum(len(x.text) for x in free if x.text.isupper()) < 0.6 * sum(
        len(line.text) for line in free
    )
    for block in blocks(lines):
        if block[0].kind:
            continue
        if _is_heading_block(block, capitals_tell):
            mark(block, regions.HEADING)
        elif len(block) > 1:
            _mark_heading_lines(block, capitals_tell, guess_titles)
    for line in free:
        if not line.kind and not any(map(str.isalnum, line.text)) and len(line.text) > 2:
            line.kind = regions.ORNAMENT
    _mark_titles(list(blocks(lines)), guess_titles)


def _is_heading_block(block: Block, capitals_tell: bool) -> bool:
    if len(block) > _MOST_LINES or block[-1].end - block[0].start > _LONGEST:
        return False
    if len(block) == 2 and _RULE.fullmatch(block[1].text):
        return not ends_sentence(block[0].text)
    first = block[0].text
    wrapped = len(first) >= _WRAPPED and not ends_sentence(first)
    if len(block) == 1 or wrapped or all(in_capitals(line.text) for line in block):
        return _reads_as_heading(joined(block), capitals_tell)
    return False


def _reads_as_heading(text: str, capitals_tell: bool) -> bool:
    if text.startswith(_OPENS_SPEECH) or last_mark(text) == "!":
        return False
    if _NUMERAL.fullmatch(text) or re.match(r"#{1,6} \w", text):
        return True
    if capitals_tell and in_capitals(text):
        return True
    if division := terms.division(text):
        return _is_title_of(division)
    return not text[0].islower() and len(text) < 60 and _is_section_name(text)


def _is_section_name(text: str) -> bool:
    section = terms.section(text)
    if section == terms.END:
        return text.lower().strip("._") not in ("fine", "fin") or not ends_sentence(text)
    return section is not None and (in_title_case(text) or not ends_sentence(text))


def _is_title_of(division: terms.Division) -> bool:
    """Whether what follows a division's name is its title, and not the rest of a sentence."""
    title = division.rest.lstrip(" .:—–-")
    if not title.strip("_*=#"):
        return True
    if title[0].islower() or title[0] in ",;" or re.search(r"[a-z]{4}[.?] \w+ [a-z]", title):
        return False
    plain = title.startswith("_") or in_title_case(title) or not ends_sentence(title)
    return plain or in_capitals(title) or division.name.lower().startswith(("chap", "cap", "kap"))


def _mark_heading_lines(block: Block, capitals_tell: bool, guess_titles: bool) -> None:
    """Mark the headings that no blank line sets off."""
    width = max(len(line.text) for line in block)
    for place, line in enumerate(block):
        capitals = line.text.isupper()
        if (len(line.text) > _LONGEST_TITLE and not capitals) or line.text[0].islower():
            continue
        before = block[place - 1] if place else None
        after = block[place + 1].text if place + 1 < len(block) else ""
        if (before and not before.kind and not ends_sentence(before.text)) or after[:1].islower():
            continue
        division = terms.division(line.text)
        short = len(line.text) < 0.8 * width or (division and not division.rest.strip(". "))
        titled = guess_titles and len(after) > max(_WRAPPED, 1.6 * len(line.text))
        if ((short or capitals) and _reads_as_heading(line.text, capitals_tell)) or (
            titled and _is_bare_title(line.text) and not _is_verse(block)
        ):
            line.kind = regions.HEADING


def _is_verse(block: Block) -> bool:
    return all(len(line.text) < _LONGEST_VERSE and not line.text[0].islower() for line in block)


def _is_bare_title(text: str) -> bool:
    """Whether *text* is short, opens with a capital and has no closing punctuation."""
    if number := _SECTION_NUMBER.match(text):
        text = text[number.end() :]
    text = text.strip("_*")
    return (
        len(text) <= _LONGEST_TITLE
        and len(text.split()) <= 10
        and (text[:1].isupper() or text.startswith("by "))
        and last_mark(text).isalnum()
        and not _UNFINISHED.search(text)
        and ("," not in text or in_title_case(text))
    )


def _mark_titles(found: Sequence[Block], guess_titles: bool) -> None:
    """Mark the lone lines that head prose, working backwards so that titles can be stacked."""
    heads_prose = False
    for place in reversed(range(len(found))):
        block = found[place]
        before = found[place - 1][-1] if place else None
        if not block[0].kind and len(block) <= 2 and _may_follow(before):
            text = joined(block)
            subtitle = before is not None and before.kind == regions.HEADING
            italic = subtitle and re.fullmatch(r"_[^_]+_\.?", text)
            bare = len(block) == 1 and _is_bare_title(text) and guess_titles
            if heads_prose and (italic or bare):
                mark(block, regions.HEADING)
        if not block[0].kind:
            text = block[0].text
            opens = not text[0].islower() and not _BULLET.match(text)
            heads_prose = opens and any(
                ends_sentence(line.text) or ". " in line.text for line in block
            )


def _may_follow(before: Line | None) -> bool:
    """Whether a title can come after a line. It cannot inside a sentence or a list."""
    if before is None or before.kind:
        return True
    stacked = in_title_case(before.text) and _is_bare_title(before.text) and before.start < 200
    return ends_sentence(before.text) or stacked


def heading_runs(lines: Sequence[Line]) -> list[list[Block]]:
    """Return the headings, with those that follow one another grouped."""
    kept = [line for line in lines if line.kind not in regions.PASSED_OVER]
    return [
        [part for block in blocks(list(run)) for part in _divided(block)]
        for kind, run in groupby(kept, key=lambda line: line.kind)
        if kind == regions.HEADING
    ]


def _divided(block: Block) -> list[Block]:
    """Part the headings that were typed on successive lines."""
    parts: list[list[Line]] = []
    for line in block:
        if not parts or terms.division(line.text) or terms.section(parts[-1][-1].text):
            parts.append([])
        parts[-1].append(line)
    return list(parts)


def find_chapters(
    lines: Sequence[Line], end: int, marked_up: Sequence[Region]
) -> tuple[Region, ...]:
    """Name each stretch by its heading, after the larger divisions that hold it."""
    runs = heading_runs(lines)
    numbered = sum(any(terms.division(joined(block)) for block in run) for run in runs) > 1
    open_divisions: dict[int, str] = {}
    starts: list[tuple[int, str | None]] = []
    for run in runs:
        titles = [_title(block) for block in run]
        first = run[0][0]
        name = _numbered_name(titles, open_divisions)
        set_off = first.gap > 1 or regions.region_at(marked_up, first.start) is not None
        sections = [title for title in titles if terms.section(title)]
        if not name and (sections or set_off or not numbered):
            name = sections[-1] if sections else " ".join(titles[:2] if starts else titles[:1])
            if _NUMERAL.fullmatch(name) and numbered:
                name = ", ".join([*open_divisions.values(), name])
        if name:
            starts.append((first.start, _shortened(name)))
    return regions.successive(starts, end)


def _title(block: Block) -> str:
    text = joined(block)
    return regions.blank_out(text, note_markers(text)).replace("_", "").strip("#=* -")


def _numbered_name(titles: Sequence[str], open_divisions: dict[int, str]) -> str | None:
    """Return a name such as ``Book II, Chapter 3: Of Ships``, and record its divisions."""
    title = None
    for text in titles:
        pieces = re.split(r"(?<=[.,:])\s+(?=\w{4})|--|—", text)
        while pieces and not terms.division(" ".join(pieces)) and title is None:
            pieces.pop(0)
        rest = " ".join(pieces)
        if title == "" and not terms.division(rest):
            title = rest
        while division := terms.division(rest):
            for rank in [rank for rank in open_divisions if rank >= division.rank]:
                del open_divisions[rank]
            open_divisions[division.rank] = division.name
            title = rest = division.rest.strip(" .,:—–-")
    if title is None:
        return None
    return ", ".join(open_divisions.values()) + (f": {title}" if title else "")


def _shortened(name: str) -> str:
    name = " ".join(name.split()).rstrip(".,:")
    return name if len(name) <= 120 else name[:120].rpartition(" ")[0] + "…"
