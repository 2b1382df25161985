"""Headings, and the chapters that they open."""

import re
from collections.abc import Sequence

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.markers import BULLET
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
_SHORTEST_INSCRIPTION = 5
_LONGEST_SECTION_TITLE = 12
_NUMERAL = re.compile(rf"(?:§ ?)?(?:{terms.ROMAN.upper()}|\d{{1,3}}|[A-Z])\.?")
_SECTION_NUMBER = re.compile(rf"(?:{terms.ROMAN.upper()}|\d{{1,2}}(?:\.\d+)*)\.? +")
_BULLET = re.compile(rf"(?:{BULLET})\s")
_UNFINISHED = re.compile(
    r"[a-z]{4}[.!?] | (?:the|an?|and|of|to|from|with|that|de|du|da|do|que|et|e|y|und|der|di)$"
)
_ITALIC_TITLE = re.compile(r"[-—.: ]+_[^_]+_\.? ?")
_BEFORE_SPEECH = (regions.SPEAKER, regions.DIRECTION)
_RULE = re.compile(r"={3,}|-{3,}")
_OPENS_SPEECH = (*QUOTES, "—", "–", "-", "(", "[", "¿", "¡")


def mark_headings(lines: Sequence[Line], speakers: Sequence[Region], guess_titles: bool) -> None:
    """Mark headings and ornaments. *guess_titles* admits those known only by standing alone."""
    free = [line for line in lines if not line.kind]
    capitals_tell = sum(len(x.text) for x in free if x.text.isupper()) < 0.6 * sum(
        len(line.text) for line in free
    )
    before: Line | None = None
    for block in blocks(lines):
        introduced = before is not None and not before.kind and before.text.endswith((":", ","))
        spoken = before is not None and before.kind in _BEFORE_SPEECH
        before = block[-1]
        if block[0].kind or _is_inscription(block, introduced):
            continue
        if _is_heading_block(block, capitals_tell):
            mark(block, regions.HEADING)
        elif len(block) > 1:
            _mark_heading_lines(block, capitals_tell, guess_titles and not spoken)
    for line in free:
        if not line.kind and not any(map(str.isalnum, line.text)) and len(line.text) > 2:
            line.kind = regions.ORNAMENT
    _mark_titles(list(blocks(lines)), guess_titles)
    speeches = {label.start for label in speakers}
    mark([line for line in free if line.start in speeches and line.kind == regions.HEADING], None)


def _is_inscription(block: Block, introduced: bool) -> bool:
    """Whether capitals are words that the text quotes, since what stands before leads to them."""
    first = block[0].text
    if not introduced or block[0].gap > 1 or not in_capitals(first) or terms.division(first):
        return False
    return len(joined(block).split()) >= _SHORTEST_INSCRIPTION


def _is_heading_block(block: Block, capitals_tell: bool) -> bool:
    division = terms.division(block[0].text) if len(block) <= 2 * _MOST_LINES else None
    if division and _ITALIC_TITLE.fullmatch(f"{division.rest} {joined(block[1:])}"):
        return True
    if len(block) > _MOST_LINES or block[-1].end - block[0].start > _LONGEST:
        return False
    if len(block) == 2 and _RULE.fullmatch(block[1].text):
        return not ends_sentence(block[0].text)
    first = block[0].text
    if _opens_scene(first) and all(len(line.text) >= _WRAPPED for line in block[:-1]):
        return True
    wrapped = len(first) >= _WRAPPED and not ends_sentence(first)
    if len(block) == 1 or wrapped or all(in_capitals(line.text) for line in block):
        return _reads_as_heading(joined(block), capitals_tell)
    return False


def _opens_scene(text: str) -> bool:
    """Whether *text* names an act or a scene, whose setting may run to several sentences."""
    division = terms.division(text)
    if not division or division.kind not in terms.SCENES | terms.ACTS:
        return False
    return re.match(r"[_*]*(?:[.:,]|\s*[-–—(\[]|\s+[A-Z_]|$)", division.rest) is not None


def _reads_as_heading(text: str, capitals_tell: bool) -> bool:
    if _opens_scene(text):
        return True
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
    if title.startswith("_") or in_capitals(title) or terms.division(title.lstrip(", ")):
        return True
    if re.match(r"\.?\s*(?:--|—)", division.rest) and division.rank != terms.SECTION_RANK:
        return True
    if title[0].islower() or title[0] in ",;":
        return False
    if division.kind.startswith(("chap", "capi", "kap")):
        return True
    if re.search(r"[a-z]{4}[.?] \w+ [a-z]", title) or title[-1] in ",;:":
        return False
    run_in = division.rank >= terms.SECTION_RANK and len(title.split()) > _LONGEST_SECTION_TITLE
    return in_title_case(title) or not (run_in or ends_sentence(title))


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
        short = short or _opens_scene(line.text) or bool(division and before and before.kind)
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
        return before is None or before.kind not in _BEFORE_SPEECH
    stacked = in_title_case(before.text) and _is_bare_title(before.text) and before.start < 200
    return ends_sentence(before.text) or stacked
