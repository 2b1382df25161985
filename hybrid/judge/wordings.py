"""Tells when two source sentences are one thing said twice, and so one try for chance."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.model import Cosines
from quasiphrase.hybrid.core.text import Text

_FEWEST_TOKENS = 7  # Shorter sentences are often alike by chance.
_SHARED_SPELLING = 0.7
_MOST_NEAREST = 300


class Wordings:
    """The sentences that are searched, each known by its number among them."""

    def __init__(self, source: Text, places: Sequence[int], scale: Cosines) -> None:
        self._near = scale.sentences.usual
        self._source, self._places = source, places

    def distinct(self, numbers: Iterable[int], kept: Sequence[int] = ()) -> Iterator[int]:
        """Yield those that restate neither an earlier one nor one that is *kept* already."""
        kept = list(kept)
        for number in numbers:
            if not any(self.alike(number, other) for other in kept):
                kept.append(number)
                yield number

    def alike(self, first: int, second: int) -> bool:
        """Within a text, two must be spelt much alike. Across texts it is enough to mean alike."""
        places = self._places[first], self._places[second]
        one, other = (self._source.analyses[place] for place in places)
        if min(len(one.tokens), len(other.tokens)) < _FEWEST_TOKENS:
            return False
        if self._vectors[first] @ self._vectors[second] < self._near:
            return False
        documents = {self._source.sentences[place].document for place in places}
        if len(documents) > 1 and all(map(self._source.has_neighbours, places)):
            return True
        ours, theirs = _trigrams(one.text), _trigrams(other.text)
        return 2 * len(ours & theirs) >= _SHARED_SPELLING * (len(ours) + len(theirs))

    def nearest(self, query: Analysis) -> list[int]:
        """Return the sentences that are nearest in meaning, in order."""
        cosines = self._vectors @ query.vector.astype(np.float32)
        count = min(_MOST_NEAREST, len(cosines))
        nearest = np.sort(np.argpartition(-cosines, count - 1)[:count])
        return nearest[np.argsort(-cosines[nearest], kind="stable")].tolist()

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        analyses = self._source.analyses
        return np.array([analyses[place].vector for place in self._places], dtype=np.float32)


def _trigrams(text: str) -> set[str]:
    text = text.casefold()
    return {text[start : start + 3] for start in range(len(text) - 2)}
