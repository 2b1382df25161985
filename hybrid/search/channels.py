"""The ways in which the shortlist looks at sentences, and what each makes of a set of queries."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.search import features, loops
from quasiphrase.hybrid.search.loops import Floats
from quasiphrase.hybrid.search.spaces import DenseSpace, Space, SparseSpace
from quasiphrase.hybrid.signals.clause import Clauses, clause_vectors, topic_vectors
from quasiphrase.hybrid.signals.cosine import sentence_vectors
from quasiphrase.hybrid.signals.idea import idea_clauses, idea_vectors

NEIGHBOURS = 10
BLOCK_CELLS = 600_000
"""The most query-source cosines that a channel holds at once."""
BLOCK_QUERIES = 32
MOST_PROBES = 600
FEWEST_PROBES = 200
ITSELF = 0.997
SOURCE_SHARE = 0.7
QUERY_SHARE = 0.3
FEW_SHARE, MOST_SHARE = 0.55, 0.85
"""The shares of the queries whose nearest source is another query's too."""


@dataclass(frozen=True)
class Channel:
    """One form of the sentences."""

    name: str
    space: Callable[[Pool], Space]
    weight: float = 1.0
    crosses_languages: bool = True
    clauses: tuple[Callable[[Pool], Clauses], float] | None = None
    """The same form of each clause, and the weight of the nearest two."""


CHANNELS = (
    Channel("cosine", partial(DenseSpace, sentence_vectors), 0.5),
    Channel("idea", partial(DenseSpace, idea_vectors), 3.0, clauses=(idea_clauses, 3.0)),
    Channel("topic", partial(DenseSpace, topic_vectors), 0.7, clauses=(clause_vectors, 1.2)),
    Channel("words", partial(SparseSpace, features.words), 0.5, crosses_languages=False),
    Channel("characters", partial(SparseSpace, features.characters), 0.8, crosses_languages=False),
    Channel("concepts", partial(SparseSpace, features.concepts), 0.4),
    Channel("fragments", partial(SparseSpace, features.fragments), 0.3),
)


def channels_for(signals: Iterable[Signal]) -> list[Channel]:
    """Return the channels that *signals* name; words and concepts if they name none."""
    names = {name for signal in signals for name in signal.channels} or {"words", "concepts"}
    return [channel for channel in CHANNELS if channel.name in names]


def blocks(queries: int, sources: int) -> Iterator[slice]:
    """Divide the queries so that no whole query-by-source matrix is ever held."""
    size = min(BLOCK_QUERIES, max(1, BLOCK_CELLS // sources))
    return (slice(first, min(first + size, queries)) for first in range(0, queries, size))


class _Look(NamedTuple):
    queries: Places
    cosines: Floats
    facts: Floats
    """For each query: its mean cosine with its neighbours, its highest, and that one's crowding."""


class Survey:
    """One channel's view of the queries against the sources."""

    def __init__(
        self, channel: Channel, space: Space, queries: Pool, sources: Pool, shelf: Space | None
    ) -> None:
        """*shelf* is a sample of what the sources were picked from."""
        self.channel, self._space, self._shelf = channel, space, shelf or space
        both = np.unique(np.append(queries.languages, sources.languages), return_inverse=True)[1]
        self._languages, self._source_languages = np.split(both.astype(np.int16), [len(queries)])
        self._rows = space.rows(queries)
        self._crowding, self._sharing = self._probe()
        self._discounts = SOURCE_SHARE * (1 - self._sharing) * self._crowding
        self._last = self._look(np.arange(0))

    def scores(self, block: slice) -> Floats:
        """Return the block's cosines with every source, less what each source has with anything."""
        self._last = self._look(np.arange(block.start, block.stop))
        scores = self._last.cosines - self._discounts
        if not self.channel.crosses_languages:
            scores *= self._languages[block, None] == self._source_languages
        return scores

    def contrasts(self, queries: Places, sources: Places) -> dict[str, NDArray[np.float64]]:
        """Return each pair's ``standout`` and ``shortfall``.

        The first is how far its cosine is above those of its sentences' other neighbours. Where
        many queries make one source's point, its crowding does not speak against it: all of a
        query's sources then get the discount of its nearest, so that no best match gains. The
        second is how far it is behind that nearest, as far as queries share their sources.
        """
        own, around, highest, crowded = facts = np.empty((4, len(queries)))
        for look in self._looks(np.unique(queries)):
            pairs = np.flatnonzero(np.isin(queries, look.queries))
            rows = look.queries.searchsorted(queries[pairs])
            facts[:, pairs] = look.cosines[rows, sources[pairs]], *look.facts[:, rows]
        crowding = (1 - self._sharing) * self._crowding[sources] + self._sharing * crowded
        standout = own - SOURCE_SHARE * crowding - QUERY_SHARE * around
        if not self.channel.crosses_languages:
            standout[self._languages[queries] != self._source_languages[sources]] = np.nan
        return {"standout": standout, "shortfall": self._sharing * (highest - own)}

    def _looks(self, queries: Places) -> Iterator[_Look]:
        if np.isin(queries, self._last.queries).all():
            yield self._last
        else:
            yield from (
                self._look(queries[own]) for own in blocks(len(queries), len(self._crowding))
            )

    def _look(self, queries: Places) -> _Look:
        cosines = self._space.cosines(self._rows, queries)
        nearest = loops.highest(cosines, NEIGHBOURS)
        best = np.take_along_axis(cosines, nearest, axis=1)
        facts = best.sum(axis=1) / NEIGHBOURS, best[:, 0], self._crowding[nearest[:, 0]]
        return _Look(queries, cosines, np.array(facts))

    def _probe(self) -> tuple[Floats, float]:
        """Return each source's crowding, and from 0 to 1 how far the queries share their sources.

        Each source is probed with the queries, and with other sources if the queries are few.
        """
        count, size = len(self._languages), len(self._source_languages)
        probes = evenly(count, MOST_PROBES)
        fellows = evenly(self._shelf.sources.shape[0], FEWEST_PROBES - count)
        nearest, chosen = np.zeros((NEIGHBOURS, size), dtype=np.float32), []
        for rows, wanted in ((self._rows, probes), (self._shelf.sources, fellows)):
            for block in blocks(len(wanted), size):
                cosines = self._space.cosines(rows, wanted[block])
                if wanted is probes:
                    chosen += cosines.argmax(axis=1)[cosines.max(axis=1) > 0].tolist()
                elif self._shelf is self._space:
                    cosines[np.arange(len(cosines)), wanted[block]] = 0
                else:
                    cosines[cosines > ITSELF] = 0
                loops.keep_highest(nearest, cosines)
        shared = (len(chosen) - len(set(chosen))) / max(len(chosen), 1)
        return nearest.mean(axis=0), float(np.interp(shared, (FEW_SHARE, MOST_SHARE), (0, 1)))


def evenly(size: int, most: int) -> Places:
    """Return up to *most* places, spread over *size*."""
    return np.linspace(0, size, max(0, min(size, most)), endpoint=False).astype(np.int64)
