"""A text as lines that can be marked, and the looks of a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from quasiphrase.data.document import Region
from quasiphrase.data.readers.regions import region_at

LINE = re.compile(r"[^\n\r\f\v\x85\u2028\u2029]+")
WIDEST_WRAP = 130
"""A longer line is a whole paragraph."""
QUOTES = "\"'“”‘’«»„‚‹›「」『』"
STOPS = ".!?…。！？؟۔।॥։።"
HYPHENS = ("-", "¬", "\xad", "\u2010", "=", "⸗", "⹀")
"""What may end a line in the middle of a word."""
_TRAILING = QUOTES + ")]_* \u00a0\u202f"
_MARKER_AT_END = re.compile(r"(?:\[\d+\]|\([*+]\)|(?<=[.!?])[\d¹²³⁰⁴-⁹]{1,3})$")
_LONG_WORD = re.compile(r"[^\W\d_][\w'’]{3,}")


@dataclass(slots=True, eq=False)
class Line:
    """A line that is not blank, without the space around it."""

    start: int
    end: int
    text: str
    indent: int
    gap: int
    """How many blank lines stand before it; at least one if it opens a paragraph."""
    kind: str | None = None
    """Why it is left out, if it is."""


Block = Sequence[Line]


def read_lines(text: str, omitted: Sequence[Region] = ()) -> list[Line]:
    """Return the lines of *text*. Those wholly inside an *omitted* region take its label."""
    lines: list[Line] = []
    for match in LINE.finditer(text):
        if content := match[0].strip():
            indent = match[0].index(content[0])
            start = match.start() + indent
            between = text[lines[-1].end : start] if lines else "\n\n"
            gap = max(between.count("\n") - 1, "\f" in between or "\u2029" in between)
            if not gap and not content[0].islower():
                gap = max(len(content), len(lines[-1].text)) > WIDEST_WRAP
            line = Line(start, start + len(content), content, indent, int(gap))
            if omitted and (region := region_at(omitted, start)) and line.end <= region.end:
                line.kind = region.label
            lines.append(line)
    if _is_double_spaced(lines):
        for line in lines[1:]:
            line.gap //= 2
    return lines


def _is_double_spaced(lines: Sequence[Line]) -> bool:
    """Whether a blank line follows nearly every line, even the full ones inside sentences."""
    if len(lines) < 4 or sum(line.gap > 0 for line in lines) < 0.95 * len(lines):
        return False
    full = 0.8 * sorted(len(line.text) for line in lines)[len(lines) * 3 // 4]
    run_on = sum(
        after.text[0].islower() and len(line.text) >= full and line.text[-1] != ":"
        for line, after in pairwise(lines)
        if after.gap == 1 and after.text[1:2] != ")"
    )
    return run_on > max(2, 0.3 * len(lines)) and any(line.text[0].isupper() for line in lines)


def blocks(lines: Sequence[Line]) -> Iterator[Block]:
    """Yield the paragraphs: runs of lines of one kind with no blank line among them."""
    first = 0
    for place in range(1, len(lines) + 1):
        if place == len(lines) or lines[place].gap or lines[place].kind != lines[first].kind:
            yield lines[first:place]
            first = place


def joined(block: Block) -> str:
    """Return a block's text on one line."""
    return " ".join(" ".join(line.text for line in block).split())


def mark(block: Block, kind: str | None) -> None:
    """Give every line of *block* its kind."""
    for line in block:
        line.kind = kind


def marked_regions(lines: Sequence[Line]) -> Iterator[Region]:
    """Yield one region for each run of lines that are left out for one reason."""
    for kind, group in groupby(lines, key=lambda line: line.kind):
        if kind:
            run = list(group)
            yield Region(run[0].start, run[-1].end, kind)


def last_mark(text: str) -> str:
    """Return the last character of *text* before any closing quotes and note markers.

    >>> last_mark('“Go home.”[12]')
    '.'
    """
    tail = _MARKER_AT_END.sub("", text[-24:]).rstrip(_TRAILING)
    return tail[-1:] or text[-1:]


def ends_sentence(text: str) -> bool:
    """Whether *text* ends with a stop."""
    return last_mark(text) in STOPS


def in_capitals(text: str) -> bool:
    """Whether *text* is in capitals, but for a slip or two."""
    if text[:12].islower():
        return False
    capitals = sum(map(str.isupper, text))
    return capitals > 1 and capitals >= 0.75 * sum(map(str.isalpha, text))


def in_title_case(text: str) -> bool:
    """Whether every longer word of *text* has a capital, and there is one."""
    words = _LONG_WORD.findall(text)
    return bool(words) and all(word[0].isupper() for word in words)


def letters(text: str) -> str:
    """Return the form in which lines are compared: their letters, in lower case."""
    return "".join(filter(str.isalpha, text.casefold()))
