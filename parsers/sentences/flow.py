"""Decide which line ends are only wrapping, and which close a stretch of text."""

import re
from collections.abc import Iterator, Sequence

from quasiphrase.data.document import Span
from quasiphrase.data.readers.layout.markers import BULLET
from quasiphrase.data.readers.layout.sheet import (
    Block,
    Line,
    blocks,
    ends_sentence,
    last_mark,
    read_lines,
)
from quasiphrase.parsers.sentences.words import UNSPACED, WordLists

_BULLET = re.compile(rf"(?:{BULLET})\s+(?=\S)")
_FIRST_LETTER = re.compile(r"[^\W_]")
_WIDEST_WRAP = 130
_NARROWEST_WRAP = 25


def passages(text: str, lists: WordLists) -> Iterator[Span]:
    """Yield the paragraphs, stanzas and list items of *text*, less their bullets."""
    start: int | None = None
    found = list(blocks(read_lines(text)))
    for place, block in enumerate(found):
        bulleted = _bullets(block)
        breaks = _hard_breaks(block, bulleted, lists)
        following = found[place + 1] if place + 1 < len(found) else None
        breaks.append(following is None or not _runs_on(text, block, following, lists))
        for line, bullet, closes in zip(block, bulleted, breaks, strict=True):
            if start is None:
                start = line.start + bullet
            if closes:
                yield start, line.end
                start = None


def _bullets(block: Block) -> list[int]:
    """Return the length of each line's bullet or number, or 0."""
    matches = [_BULLET.match(line.text) for line in block]
    lengths = []
    for place, match in enumerate(matches):
        before = block[place - 1].text if place else "."
        listed = any(matches[max(place - 1, 0) : place]) or any(matches[place + 1 : place + 2])
        begins = ends_sentence(before) or before.endswith(":") or listed or any(lengths)
        lengths.append(match.end() if match and begins else 0)
    return lengths


def _starts_small(text: str) -> bool:
    letter = _FIRST_LETTER.search(text)
    return letter is not None and letter[0].islower()


def _leads_on(text: str, lists: WordLists) -> bool:
    return text.endswith(("-", "¬", "\xad")) or text.rsplit(None, 1)[-1] in lists.leading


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
        if bulleted[place + 1]:
            closed = True
        elif _starts_small(after) or _leads_on(line, lists) or marks[place] == ",":
            closed = False
        elif len(line) > _WIDEST_WRAP:
            closed = not ends_sentence(line)
        elif not (marks[place].isalnum() or marks[place] == ":"):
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
    long_enough = len(block) > 1 or len(last.text) >= _NARROWEST_WRAP
    if _starts_small(after.text):
        return mark in ",;:" or (long_enough and not _BULLET.match(block[0].text))
    width = max(len(line.text) for line in block)
    wrapped = any(_starts_small(line.text) for line in block) and width < _WIDEST_WRAP
    page_turns = "\f" in text[last.end : after.start] or after.start - last.end > 12
    full = len(last.text) >= max(0.7 * width, _NARROWEST_WRAP)
    return (mark.isalpha() or mark == ",") and wrapped and full and (page_turns or mark != ",")
