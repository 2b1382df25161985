"""The notes at the foot of a page, and the raised marks that call for them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from quasiphrase.data.readers.layout.sheet import HYPHENS, ends_sentence, last_mark, letters
from quasiphrase.data.readers.printed.page import Line, Page, Word

LABEL = re.compile(
    r"(?:\d{1,3}[.)]?|[*∗†‡§¹²³⁰⁴-⁹]+\)?|[\[(](?:\d{1,3}|[a-z*†])[\])])\s*(?=[^\W\d]|[\"'“‘«(\[])"
)
_CALL = re.compile(r"[\[(]?(?:\d{1,4}(?:[,–-]\d{1,4})*|[*∗†‡§¶]+)[\])]?,?|\([a-z]\)")
_TAKES_A_POWER = re.compile(r"\W*(?:[^\W\d]|10|[kcm]m|ft)")
_SMALLER = 0.92
_SET_APART = 1.5
_MOST_FOOTER_WORDS = 5


def is_call(line: Line, place: int) -> bool:
    """Whether a word is a raised mark for a note, and no power or end of an abbreviation."""
    word = line.words[place]
    if not _is_raised(word, line):
        return False
    before = line.words[place - 1].text if place else ""
    if len(word.text) == 1 and word.text.islower():
        return not before[-1:].isalnum()
    return bool(_CALL.fullmatch(word.text.strip())) and not _TAKES_A_POWER.fullmatch(before)


def _is_raised(word: Word, line: Line) -> bool:
    small = word.size < 0.9 * line.size
    return word.raised or (small and line.baseline - word.baseline > 0.15 * line.size)


class Footnotes:
    """Takes the notes from page after page, and joins those that run over."""

    def __init__(self, pages: Sequence[Page], size: float) -> None:
        self.notes: list[list[tuple[str, Line]]] = []
        """The lines of each, with the label of the page on which they stand."""
        self._size = size
        self._pages = len(pages)
        self._last_lines = Counter(letters(x.text) for page in pages for x in _lowest(page.lines))
        self._open = False

    def take(self, page: Page) -> list[Line]:
        """Return the page's lines without its notes."""
        taken = set()
        feet = self._feet(page.lines)
        for above, foot in feet:
            starts = _note_starts(foot)
            first = self._carried_over(above, foot[: starts[0] if starts else len(foot)])
            for place in range(first, len(foot)):
                if place in starts or not (self._open or place > first):
                    self.notes.append([])
                self.notes[-1].append((page.label, foot[place]))
                taken.add(foot[place])
            self._open = first < len(foot)
        # A plate or a blank leaf may stand between the halves of a note.
        self._open = self._open and (bool(taken) or len(page.lines) < 4)
        return [line for line in page.lines if line not in taken]

    def _feet(self, lines: Sequence[Line]) -> list[tuple[Line, list[Line]]]:
        """Return each column's last line of text, and the small type under it."""
        footers = [line for line in _lowest(lines) if self._is_footer(line, lines)]
        free = [line for line in lines if not line.kind and line not in footers]
        text = [line for line in free if line.size >= _SMALLER * self._size]
        feet: list[tuple[Line, list[Line]]] = []
        for line in free:
            if line.size >= _SMALLER * self._size:
                continue
            above = max(filter(line.overlaps, text), key=lambda x: x.baseline, default=None)
            if above and above.baseline < line.baseline:
                if feet and feet[-1][1][-1].baseline < line.baseline:
                    feet[-1][1].append(line)
                else:
                    feet.append((above, [line]))
        return feet

    def _is_footer(self, line: Line, lines: Sequence[Line]) -> bool:
        """Whether one of the lowest lines is a page number, a running foot or a catchword."""
        key = letters(line.text)
        if self._last_lines[key] > max(2, self._pages / 3) or line.text.strip("-–—[] ").isdecimal():
            return True
        over = [other for other in lines if other.baseline < line.baseline and other.overlaps(line)]
        last = max(over, key=lambda other: other.baseline, default=line)
        set_in = line.left - last.left > 4 * self._size and not LABEL.match(line.text)
        return len(line.words) <= _MOST_FOOTER_WORDS and (set_in or "    " in line.text)

    def _carried_over(self, above: Line, lines: Sequence[Line]) -> int:
        """Return where a note without a label begins among *lines*, which may be a quotation."""
        if not lines:
            return 0
        gaps = [
            place
            for place, (upper, lower) in enumerate(pairwise([above, *lines]))
            if lower.baseline - upper.baseline > _SET_APART * upper.size
        ]
        last = self.notes[-1][-1][1] if self._open else None
        if last and abs(last.size - lines[-1].size) < 0.1 * last.size:
            if not ends_sentence(last.text):
                return gaps[-1] if gaps else 0
            if gaps and last_mark([above, *lines][gaps[-1]].text) not in ":,":
                return gaps[-1]
        # Nothing but a note stands under a full line that stops in the middle of a sentence.
        cut_short = last_mark(above.text).islower() or above.text.endswith(HYPHENS)
        full = above.right > max(line.right for line in lines) - above.size
        prose = len(above.words) > _MOST_FOOTER_WORDS and "    " not in above.text
        return 0 if gaps[:1] == [0] and cut_short and full and prose else len(lines)


def _lowest(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.baseline)[-2:]


def _note_starts(foot: Sequence[Line]) -> list[int]:
    raised = [place for place, line in enumerate(foot) if is_call(line, 0)]
    return raised or [
        place
        for place, line in enumerate(foot)
        if (label := LABEL.match(line.text))
        # Wrapping may bring "20 men" to the margin.
        and not (label[0].strip().isdecimal() and line.text[label.end()].islower())
    ]
