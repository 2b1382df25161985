"""A dataset's two texts, with their signals, shortlists and searches each worked out once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.progress import progress
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import cached
from quasiphrase.hybrid.core.batch import Batch, Floats, Mode
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search.best import search
from quasiphrase.hybrid.search.channels import channels_for
from quasiphrase.hybrid.search.shortlist import Shortlist
from quasiphrase.parsers.analysis.analyser import Analyser

IndexPairs = NDArray[np.intp]
"""One row a pair: the place of its suspect sentence, then of its source."""
Result = TypeVar("Result")

_PAIRS_AT_ONCE = 256
_SOURCES_AT_ONCE = 1024
"""Pairs are measured by blocks of sources, few enough that their graphs stay prepared."""


@dataclass(frozen=True, eq=False)
class Material:
    """Suspect and source sentences: the two columns of a table, or two whole texts.

    They are analysed only when something about them is not in the cache.
    """

    analyser: Analyser
    suspects: Text
    sources: Text
    whole: bool = False
    """Whether they are whole texts, so that signals may look at the rest of them."""
    own_scores: Mapping[str, Floats] = field(default_factory=dict, repr=False)
    """The user's score columns, one value a row of the table."""
    barred: Mapping[int, int] = field(default_factory=dict, repr=False)
    """By query, a source that is never its candidate."""
    _shortlists: dict[Scorer, Shortlist] = field(default_factory=dict, repr=False)
    _known: dict[bytes, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def fingerprint(self) -> str:
        """Stands for the content in cache keys."""
        texts = self.suspects.fingerprint, self.sources.fingerprint
        return fingerprint(texts, self.whole, self.barred)

    @property
    def rows(self) -> IndexPairs:
        """The pairs that the rows of a table make."""
        return np.arange(len(self.suspects)).repeat(2).reshape(-1, 2)

    def texts(self, pairs: IndexPairs) -> NDArray[np.object_]:
        """Return the two utterances of each pair."""
        ours, theirs = (np.fromiter(t.utterances, object) for t in (self.suspects, self.sources))
        return np.column_stack([ours[pairs[:, 0]], theirs[pairs[:, 1]]])

    def excluded(self, query: int) -> list[int]:
        """Return the sources that are no candidates for a query."""
        return [self.barred[query]] if query in self.barred else []

    def candidates(self, queries: Sequence[int]) -> IndexPairs:
        """Return each query paired with every source that is not barred to it."""
        sources = np.arange(len(self.sources))
        return listed_pairs(queries, [np.delete(sources, self.excluded(q)) for q in queries])

    def measure(self, scorer: Scorer, pairs: IndexPairs, signals: Sequence[Signal] = ()) -> Batch:
        """Return all the scorer's signals of the pairs, or some *signals*."""
        signals = signals or scorer.signals
        names = tuple(signal.name for signal in signals)
        mode: Mode = "search" if self.whole else "pair"
        own = [signal for signal in signals if signal.own]
        if 0 < len(own) < len(signals):
            groups = [signal for signal in signals if not signal.own], own
            parts = [self.measure(scorer, pairs, group) for group in groups]
            columns = {name: part.column(name) for part in parts for name in part.names}
            return parts[0].with_columns(columns).select(names)

        def measured(rows: NDArray[np.intp]) -> bytes:
            if self.whole:
                return codec.pack(self.shortlist(scorer).measure(pairs[rows], signals).values)
            given = [(self.suspects.analyses[i], self.sources.analyses[j]) for i, j in pairs[rows]]
            return codec.pack(scorer.measure(scorer.paired(given), mode, signals).values)

        def measure() -> Floats:
            _ = self.suspects.analyses, self.sources.analyses  # They show progress of their own.
            order = np.argsort(pairs[:, 1] // _SOURCES_AT_ONCE, kind="stable")
            parts = np.array_split(order, len(pairs) // _PAIRS_AT_ONCE + 1)
            values = np.empty((len(pairs), len(names)))
            with progress("Measuring signals", len(pairs)) as advance, threadpool_limits(1):
                found = in_parallel(measured, parts, lambda rows: advance(len(rows)), not own)
                values[order] = np.vstack([codec.unpack(part) for part in found])
            return values

        key = ("signals", scorer.signals_fingerprint, names, pairs)
        if own:  # The user may edit them, so they are kept only as long as this object.
            return Batch(
                mode, names, cached(None, (*key, *map(id, own)), measure, known=self._known)
            )
        return Batch(mode, names, self._cached(key, measure))

    def logits(self, scorer: Scorer, pairs: IndexPairs) -> Floats:
        """Return the log-odds of the pairs, with the larger models' term if the effort has it."""
        batch = self.measure(scorer, pairs)
        logits = scorer.ranker.logits(batch)
        if not scorer.effort.large_models:
            return logits

        def reread() -> Floats:
            texts = [(one, other) for one, other in self.texts(pairs)]
            return scorer.close_reader.terms(texts, logits, batch.mode)

        return logits + self._cached(("reread", scorer.fingerprint, pairs), reread)

    def listed(
        self, scorer: Scorer, queries: Sequence[int], signals: Sequence[Signal] = ()
    ) -> IndexPairs:
        """Return the queries' candidates, likeliest first, from the channels of the signals."""
        signals = signals or scorer.signals

        def draw() -> IndexPairs:
            blocks = self.shortlist(scorer).candidates(signals, self.excluded)
            lists = [sources for _, block in blocks for sources in block]
            return listed_pairs(range(len(lists)), lists)

        channels = [channel.name for channel in channels_for(signals)]
        every = self._cached(
            ("shortlist", scorer.signals_fingerprint, scorer.effort.name, channels), draw
        )
        return every[np.isin(every[:, 0], queries)]

    def best(self, scorer: Scorer, keep: int) -> tuple[IndexPairs, Floats]:
        """Return the matches that `find` keeps for every suspect sentence, and their scores."""

        def run() -> tuple[IndexPairs, Floats]:
            _ = self.suspects.analyses, self.sources.analyses  # They show progress of their own.
            with progress("Ranking", len(self.suspects)) as advance:
                found = search(self.shortlist(scorer), keep, 0, self.excluded, advance)
            scores = np.array([pair.score for pair in found.values()])
            return np.array(list(found), np.intp).reshape(-1, 2), scores

        return self._cached(("best", scorer.fingerprint, keep), run)

    def shortlist(self, scorer: Scorer) -> Shortlist:
        """Return the two texts as a search sees them."""
        if scorer not in self._shortlists:
            self._shortlists[scorer] = Shortlist(scorer, self.suspects, self.sources)
        return self._shortlists[scorer]

    def _cached(self, question: tuple[object, ...], compute: Callable[[], Result]) -> Result:
        inputs = (self.analyser.models.fingerprint, self.fingerprint, *question)
        return cached(self.analyser.cache, inputs, compute, known=self._known)


def listed_pairs(queries: Sequence[int], lists: Sequence[NDArray]) -> IndexPairs:
    """Return each query paired with each source of its list."""
    sizes = np.array([len(row) for row in lists], np.intp)
    sources = np.concatenate([np.empty(0, np.intp), *lists]).astype(np.intp)
    return np.column_stack([np.array(queries, np.intp).repeat(sizes), sources])
