"""Words and lines with their places on a page. Distances run rightwards and downwards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_WIDEST_SPACE = 0.7


class Word(NamedTuple):
    """Characters of one size on one baseline, with no space among them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    spaced: bool = True
    """Whether a space stands before it."""
    raised: bool = False
    """Whether the file says that it is a superscript."""


@dataclass(eq=False, slots=True)
class Line:
    """Words that stand side by side."""

    words: list[Word]
    left: float
    right: float
    baseline: float
    size: float
    kind: str | None = None
    """Why it is left out, if it is."""
    opens: bool = False
    """Whether the file says that it opens a paragraph."""

    @classmethod
    def of(cls, words: list[Word]) -> "Line":
        """Measure a line by its longest word, which is no initial or note number."""
        longest = max(words, key=lambda word: (len(word.text), word.size))
        if len(longest.text) < 4:
            longest = max(words, key=lambda word: word.size)
        left, right = min(word.left for word in words), max(word.right for word in words)
        return cls(words, left, right, longest.baseline, longest.size)

    @property
    def text(self) -> str:
        return "".join(" " * word.spaced + word.text for word in self.words).lstrip()

    def overlaps(self, other: "Line") -> bool:
        """Whether one stands over the other."""
        return self.left < other.right and other.left < self.right


class Page(NamedTuple):
    """A page's lines in the file's order, each cut at its wide gaps."""

    label: str
    lines: list[Line]
    has_image: bool = False


def level(one: Word | Line, other: Word | Line) -> bool:
    """Whether two stand on one line, allowing for superscripts."""
    return abs(one.baseline - other.baseline) < 0.6 * max(one.size, other.size)


def gap(one: Word | Line, other: Word | Line) -> float:
    """Return the space between two, whichever way the script runs."""
    return max(other.left - one.right, one.left - other.right)


def strips(words: Iterable[Word]) -> list[Line]:
    """Gather words into lines, which end at any gap that might part two columns."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _adjoins(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Line.of(run) for run in runs]


def _adjoins(last: Word, word: Word) -> bool:
    small, large = sorted((last.size, word.size))
    # A marginal note, in its smaller type, may stand very near.
    widest = _WIDEST_SPACE if small > 0.9 * large else _WIDEST_SPACE / 3
    return level(last, word) and gap(last, word) < widest * large


def text_size(lines: Iterable[Line]) -> float:
    """Return the size of the main text, even where the notes outweigh it."""
    weights: Counter[float] = Counter()
    for line in lines:
        weights[line.size] += len(line.words)
    larger, third = 0, weights.total() / 3
    for size in sorted(weights, reverse=True):
        if (larger := larger + weights[size]) >= third:
            return size
    return 0.0
