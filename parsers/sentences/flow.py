"""Decide which line ends are only wrapping, and which close a stretch of text."""

import re
from collections.abc import Iterator, Sequence

from quasiphrase.data.document import Span
from quasiphrase.data.readers.layout.markers import BULLET
from quasiphrase.data.readers.layout.sheet import (
    HYPHENS,
    STOPS,
    WIDEST_WRAP,
    Block,
    Line,
    blocks,
    ends_sentence,
    last_mark,
    read_lines,
)
from quasiphrase.parsers.sentences.cleaning import VANISHED
from quasiphrase.parsers.sentences.words import UNSPACED, WordLists

_BULLET = re.compile(rf"(?:{BULLET})\s+(?=\S)")
_FIRST_LETTER = re.compile(r"[^\W_]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n\s*+(\S)")
_PAGE_TURN = re.compile(rf"\f|\n *+{VANISHED}++ *+\n")
_FEWEST_STRAYS = 20
_FULL_LINE = 60
_NARROWEST_WRAP = 25


def has_stray_blank_lines(text: str) -> bool:
    """Whether blank lines so often fall inside sentences, as in a scan, that they mean nothing."""
    breaks = [match[1] for match in _BLANK_LINE.finditer(text)]
    inside = sum(map(str.islower, breaks))
    return max(_FEWEST_STRAYS, 0.15 * len(breaks)) <= inside < 0.9 * len(breaks)


def passages(text: str, lists: WordLists, scanned: bool) -> Iterator[Span]:
    """Yield the paragraphs, stanzas and list items of *text*, less their bullets."""
    start: int | None = None
    found = list(blocks(read_lines(text)))
    for place, block in enumerate(found):
        bulleted = _bullets(block)
        breaks = _hard_breaks(block, bulleted, lists)
        if place + 1 == len(found):
            breaks.append(True)
        elif scanned:
            breaks.append(
                bool(_BULLET.match(found[place + 1][0].text)) and ends_sentence(block[-1].text)
            )
        else:
            breaks.append(not _runs_on(text, block, found[place + 1], lists))
        for line, bullet, closes in zip(block, bulleted, breaks, strict=True):
            if start is None:
                start = line.start + bullet
            if closes:
                yield start, line.end
                start = None


def _bullets(block: Block) -> list[int]:
    """Return the length of each line's bullet or number, or 0."""
    matches = [_BULLET.match(line.text) for line in block]
    lengths: list[int] = []
    for place, match in enumerate(matches):
        before = block[place - 1].text if place else "."
        listed = any(matches[max(place - 1, 0) : place]) or any(matches[place + 1 : place + 2])
        if match and not (listed or any(lengths)):
            # A number that wrapping has brought to the margin follows a full line.
            full = place and len(before) > _FULL_LINE and before[-1] != ":"
            match = match if last_mark(before) in STOPS + ":" and not full else None
        lengths.append(match.end() if match else 0)
    return lengths


def _starts_small(text: str) -> bool:
    letter = _FIRST_LETTER.search(text)
    return letter is not None and letter[0].islower()


def _leads_on(text: str, lists: WordLists) -> bool:
    return text.endswith(HYPHENS) or text.rsplit(None, 1)[-1] in lists.leading


def _hard_breaks(block: Block, bulleted: Sequence[int], lists: WordLists) -> list[bool]:
    """Say for each line but the last whether its end closes a unit, whatever its punctuation."""
    if len(block) == 1:
        return []
    width = max(len(line.text) for line in block)
    marks = [last_mark(line.text) for line in block]
    if _is_plain_list(block, marks, width, lists):
        return [True] * (len(block) - 1)
    verse = any(mark in ",;" for mark in marks)
    wrapped = any(_starts_small(line.text) for line in block[1:])
    breaks: list[bool] = []
    closed = True
    for place in reversed(range(len(block) - 1)):
        line, after = block[place].text, block[place + 1].text
        punctuated = not marks[place].isalnum() and marks[place] != ":"
        if bulleted[place + 1]:
            closed = True
        elif _starts_small(after) or _leads_on(line, lists) or punctuated:
            closed = False
        elif len(after) > max(70, 1.8 * len(line)):
            closed = True
        else:
            full = (wrapped or bool(UNSPACED.match(line[-1]))) and len(line) >= 0.7 * width
            closed = closed and marks[place + 1].isalnum() and not verse and not full
        breaks.append(closed)
    return breaks[::-1]


def _is_plain_list(block: Block, marks: Sequence[str], width: int, lists: WordLists) -> bool:
    """Whether the lines have no punctuation, and end where no wrapping would have ended them."""
    if len(block) < 3 or not all(mark.isalnum() for mark in marks[1:]):
        return False
    if any(_leads_on(line.text, lists) or ". " in line.text for line in block):
        return False
    early = sum(_had_room(block[place], block[place + 1], width) for place in range(len(block) - 1))
    return marks[0] == ":" or width < _NARROWEST_WRAP or early >= (len(block) - 1) / 2


def _had_room(line: Line, after: Line, width: int) -> bool:
    return len(line.text) + len(after.text.split()[0]) < width


def _runs_on(text: str, block: Block, following: Block, lists: WordLists) -> bool:
    """Whether a sentence goes on across a blank line, as at a page's end or round a quotation."""
    last, after = block[-1], following[0]
    mark = last_mark(last.text)
    if ends_sentence(last.text) or _BULLET.match(after.text):
        return False
    if last.text[-2:-1].isalpha() and _leads_on(last.text, lists):
        return True
    page_turns = _PAGE_TURN.search(text, last.end, after.start) is not None
    if _starts_small(after.text):
        is_item = len(last.text) < _NARROWEST_WRAP or _BULLET.match(last.text)
        return mark in ",;:" or page_turns or len(block) > 1 or not is_item
    width = max(len(line.text) for line in block)
    wrapped = any(_starts_small(line.text) for line in block) and width < WIDEST_WRAP
    full = len(last.text) >= max(0.7 * width, _NARROWEST_WRAP)
    return (mark.isalpha() or mark == ",") and wrapped and full and (page_turns or mark != ",")
