"""The other extents that a matched sentence might have, and which two look most alike."""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import inverse_lengths, unit_rows
from quasiphrase.data.document import Sentence, Span
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.core.text import Text
from quasiphrase.parsers.sentences.excerpts import Excerpts
from quasiphrase.parsers.syntax.clauses import clause_starts

MOST_SENTENCES, _MOST_TOKENS, _MOST_CLAUSES = 3, 110, 12
_NEEDED_OF_AN_END, _WHOLENESS = 0.02, 0.05

Floats = NDArray[np.float32]


class Extent(NamedTuple):
    """Some sentences in a row, or a span of the clean text of one."""

    places: range
    span: Span | None = None


class Choices(NamedTuple):
    """A sentence's extents, of which the last are windows, with a unit vector each."""

    extents: list[Extent]
    vectors: Floats
    """After the extents' come those of each window less its first sentence, then less its last."""
    windows: int

    @property
    def shares(self) -> list[float]:
        """How much of the sentence each extent keeps."""
        length = max((own.span[1] for own in self.extents if own.span), default=1)
        return [(own.span[1] - own.span[0]) / length if own.span else 1.0 for own in self.extents]

    def without_padding(self, likeness: Floats) -> Floats:
        """Given a row a vector, return a row an extent. A window needs both of its ends."""
        own, shorter = likeness[: len(self.extents)].copy(), likeness[len(self.extents) :]
        windows = own[len(own) - self.windows :]
        best = np.maximum(shorter[: self.windows], shorter[self.windows :])
        windows[windows < best + _NEEDED_OF_AN_END] = -1
        return own


class _Clauses(NamedTuple):
    spans: list[Span]
    vectors: Floats
    """Each one's tuned and word vectors side by side, sized to be added up."""
    whole: Floats


class Extents:
    """Those of one text. They are compared by the vectors that its analyses already hold."""

    def __init__(self, text: Text) -> None:
        self._text, self._excerpts, self._rarity = text, Excerpts(text.corpus), Rarity()
        self._clauses: dict[int, _Clauses] = {}
        self._known_windows: dict[int, list[range]] = {}

    def unit(self, extent: Extent) -> Sentence:
        """Return it as a unit of matching."""
        return self._excerpts.of([self._text.sentences[p] for p in extent.places], extent.span)

    def of(self, place: int, may_change: bool = True) -> Choices:
        """Return the sentence itself, its runs of clauses and its windows."""
        spans, vectors, whole = self._cut(place)
        own = range(place, place + 1)
        extents, sums = [Extent(own)], [whole]
        if may_change and 1 < len(spans) <= _MOST_CLAUSES:
            runs, members = _runs_of(len(spans))
            extents += (Extent(own, (spans[a][0], spans[b - 1][1])) for a, b in runs)
            sums += list(members @ vectors)
        windows = self.windows(place) if may_change else []
        wider = [*windows, *(w[1:] for w in windows), *(w[:-1] for w in windows)]
        sums += (reduce(np.add, [self._cut(p).whole for p in window]) for window in wider)
        units, width = np.array(sums), self._text.analyses[place].ideas.shape[1]
        for half in (units[:, :width], units[:, width:]):
            half *= inverse_lengths(half)[:, None] / 2**0.5
        return Choices([*extents, *map(Extent, windows)], units, len(windows))

    def windows(self, place: int) -> list[range]:
        """Return the runs of sentences that hold one."""
        if place not in self._known_windows:
            self._known_windows[place] = list(self._windows(place))
        return self._known_windows[place]

    def _windows(self, place: int) -> Iterator[range]:
        text = self._text
        for size in range(2, MOST_SENTENCES + 1):
            for first in range(max(0, place - size + 1), min(place, len(text) - size) + 1):
                window = range(first, first + size)
                if sum(len(text.analyses[p].tokens) for p in window) <= _MOST_TOKENS and all(
                    self._excerpts.can_join(text.sentences[a], text.sentences[b])
                    for a, b in pairwise(window)
                ):
                    yield window

    def _cut(self, place: int) -> _Clauses:
        if place not in self._clauses:
            analysis = self._text.analyses[place]
            side, text = Profile(analysis, self._rarity), analysis.text
            cuts = clause_starts(side.tokens)
            if len(analysis.ideas) != len(cuts) + 1 + bool(cuts):  # Analysed by an older release.
                cuts = []
            clause_of = np.searchsorted(cuts, [token.start for token in side.tokens], "right")
            members = np.eye(len(cuts) + 1, dtype=np.float32)[:, clause_of]
            ideas = unit_rows(analysis.ideas[1:] if cuts else analysis.ideas[:1])
            sizes, (vectors, scales) = members.sum(axis=1, keepdims=True), side.key_vectors
            words = vectors * (scales * side.weights)[:, None]
            spans = [_trimmed(text, *span) for span in pairwise([0, *cuts, len(text)])]
            both = np.hstack([sizes * ideas, members[:, side.keys] @ words])
            self._clauses[place] = _Clauses(spans, both, both.sum(axis=0))
        return self._clauses[place]


def nearest(ours: Choices, theirs: Choices) -> tuple[Extent, Extent, float]:
    """Return the likest two extents, and how much nearer they are than the two sentences."""
    every = ours.vectors @ theirs.vectors.T
    likeness = theirs.without_padding(ours.without_padding(every).T).T
    # Leaving out the freer half of a match always makes the rest look nearer.
    likeness += _WHOLENESS * np.log(np.outer(ours.shares, theirs.shares))
    # Two windows of a retold passage are always alike, and would blur its matches together.
    likeness[len(likeness) - ours.windows :, likeness.shape[1] - theirs.windows :] = -1
    one, other = np.unravel_index(likeness.argmax(), likeness.shape)
    return ours.extents[one], theirs.extents[other], float(likeness[one, other] - every[0, 0])


@cache
def _runs_of(clauses: int) -> tuple[list[Span], Floats]:
    """Return every run of so many clauses but the whole, and a row of its members."""
    runs = [(a, b) for a, b in combinations(range(clauses + 1), 2) if b - a < clauses]
    return runs, np.array([[a <= own < b for own in range(clauses)] for a, b in runs], np.float32)


def _trimmed(text: str, start: int, end: int) -> Span:
    """Give an opening mark to the clause that follows, and drop the marks between the two."""
    while start and text[start - 1] in '"“‘«([':
        start -= 1
    if end < len(text):
        end = start + len(text[start:end].rstrip(' "“‘«([').rstrip(" ,;:—–-"))
    return start, end
