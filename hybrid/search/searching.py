"""Searches a collection: a wide shortlist, a cheap first ranking, then every signal."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis
from quasiphrase.hybrid.core.comparison import Comparison
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.scoring.engine import BATCH_PAIRS, Engine
from quasiphrase.hybrid.search.channels import CHANNELS, Channel, Survey, blocks, channels_for
from quasiphrase.hybrid.search.spaces import ClauseSpace, Floats, Places
from quasiphrase.hybrid.signals.pair import Pairs
from quasiphrase.hybrid.signals.signal import Signal

Exclude = Callable[[int], Collection[int]]
Cells = Sequence[tuple[int, int]] | NDArray[np.int64]
FUSED_CANDIDATES = 80
OWN_CANDIDATES = 3
"""What each channel adds, so that one that alone sees a match is not outvoted."""
CLAUSE_WEIGHT = 1.5
SPARE_FINALISTS = 0.5
KEPT_PROFILES = 4000
"""How many sentences keep their graphs ready for the next pair, at about 50 kB each."""


class Hit(NamedTuple):
    """A source sentence, by its place in the collection, and its score."""

    source: int
    comparison: Comparison


class Search:
    """One collection of source sentences. The work on the latest queries is kept."""

    def __init__(self, engine: Engine, sources: Sequence[Analysis]) -> None:
        self._engine, self._sources = engine, sources
        self._latest: _Inquiry | None = None

    def shortlist(
        self,
        queries: Sequence[Analysis],
        exclude: Exclude | None = None,
        signals: Collection[str] | None = None,
    ) -> list[Places]:
        """Return each query's candidates, best first, from the channels that serve *signals*."""
        if not queries or not self._sources:
            return [np.empty(0, dtype=np.int64) for _ in queries]
        found = self._inquiry(queries).shortlists(signals or self._engine.names, exclude, 0)
        return [candidates for _, own in found for candidates in own]

    def finalists(self, queries: Sequence[Analysis], keep: int, engine: Engine) -> list[Places]:
        """Return the candidates that `run` would score in full, were *engine* its own."""
        found = self._inquiry(queries).finalists(engine, None, _with_spares(keep))
        return [candidates for _, own in found for candidates in own]

    def measure(self, queries: Sequence[Analysis], pairs: Cells) -> SignalTable:
        """Return the signals of each (query, source), with those that only a search has."""
        tables = [table.values for _, table in self._measured(queries, pairs)]
        names = self._engine.names
        return SignalTable(names, np.vstack([np.empty((0, len(names))), *tables]))

    def compare(self, queries: Sequence[Analysis], pairs: Cells) -> list[Comparison]:
        """Return the score of each (query, source), with its evidence."""
        measured = self._measured(queries, pairs)
        return [found for batch in measured for found in self._engine.explain(*batch)]

    def run(
        self,
        queries: Sequence[Analysis],
        keep: int,
        exclude: Exclude | None = None,
        advance: Callable[[int], object] | None = None,
        depth: int = 0,
    ) -> list[list[Hit]]:
        """Return the best *keep* sources of each query, best first, then runners-up to *depth*."""
        wanted = max(keep, depth)
        if not queries or not self._sources or wanted < 1:
            return [[] for _ in queries]
        engine, inquiry = self._engine, self._inquiry(queries)
        hits = []
        for block, candidates in inquiry.finalists(engine, exclude, max(_with_spares(keep), depth)):
            cells = _cells(block, candidates)
            pairs, table = inquiry.measure(cells, engine.signals)
            best = _best(candidates, engine.ranker.logits(table), wanted)
            explained = iter(engine.explain(pairs, table, np.concatenate(best).tolist()))
            hits += [[Hit(s, next(explained)) for s in cells[rows, 1].tolist()] for rows in best]
            if advance:
                advance(len(candidates))
        return hits

    def _measured(
        self, queries: Sequence[Analysis], pairs: Cells
    ) -> Iterator[tuple[Pairs, SignalTable]]:
        cells = np.array(pairs, dtype=np.int64).reshape(-1, 2)
        for first in range(0, len(cells), BATCH_PAIRS):
            part = cells[first : first + BATCH_PAIRS]
            yield self._inquiry(queries).measure(part, self._engine.signals)

    def _inquiry(self, queries: Sequence[Analysis]) -> "_Inquiry":
        if self._latest is None or self._latest.queries != list(queries):
            self._latest = _Inquiry(self._engine, list(queries), self._sources)
        return self._latest


class _Inquiry:
    """One set of queries against the sources. A word's rarity depends on both."""

    def __init__(
        self, engine: Engine, queries: list[Analysis], sources: Sequence[Analysis]
    ) -> None:
        self.queries, self._engine = queries, engine
        rarity = Rarity([*queries, *sources])
        self._queries = [Profile(query, rarity, engine.lexicon) for query in queries]
        self._sources = [Profile(source, rarity, engine.lexicon) for source in sources]
        self._languages = np.array([source.language for source in sources])
        self._surveys: dict[str, Survey] = {}
        self._recent: dict[Profile, None] = {}

    def shortlists(
        self, signals: Collection[str], exclude: Exclude | None, least: int
    ) -> Iterator[tuple[slice, list[Places]]]:
        """Yield blocks of queries with the candidates of each, at least *least* if there are."""
        surveys = [self._survey(channel) for channel in self._usable(channels_for(signals))]
        for block in blocks(len(self._queries), len(self._sources)):
            barred = np.zeros((block.stop - block.start, len(self._sources)), dtype=np.float32)
            for row in range(len(barred) if exclude else 0):
                barred[row, list(exclude(block.start + row) if exclude else ())] = -np.inf
            fused, picks = barred.copy(), []
            for weight, scores in self._votes(surveys, block):
                picks.append(_largest(scores + barred, OWN_CANDIDATES))
                fused += scores * (weight / (scores.std(axis=1, keepdims=True) + 1e-6))
            picks.append(_largest(fused, max(FUSED_CANDIDATES, 2 * least)))
            yield block, list(map(_in_order, np.hstack(picks), fused))

    def finalists(
        self, engine: Engine, exclude: Exclude | None, count: int
    ) -> Iterator[tuple[slice, list[Places]]]:
        """Narrow each shortlist with the ranker on the cheap signals, if it weighs any."""
        cheap = [signal for signal in engine.signals if signal.cheap]
        can_rank = {signal.name for signal in cheap if signal.trend} & set(engine.ranker.names)
        for block, candidates in self.shortlists(engine.names, exclude, count):
            if can_rank:
                cells = _cells(block, candidates)
                logits = engine.ranker.logits(self.measure(cells, cheap)[1])
                yield block, [cells[rows, 1] for rows in _best(candidates, logits, count)]
            else:
                yield block, candidates

    def measure(self, cells: Places, signals: Sequence[Signal]) -> tuple[Pairs, SignalTable]:
        """Return the pairs and the *signals* of each (query, source)."""
        wanted = {signal.name for signal in signals}
        given = {
            channel.signal: self._survey(channel).standout(cells[:, 0], cells[:, 1])
            for channel in self._usable(CHANNELS)
            if channel.signal in wanted and len(cells)
        }
        profiles = [(self._queries[q], self._sources[s]) for q, s in cells.tolist()]
        if not all(signal.cheap for signal in signals):
            self._make_room(chain.from_iterable(profiles))
        pairs = self._engine.batch(profiles)
        return pairs, self._engine.table(pairs, given, signals)

    def _make_room(self, wanted: Iterable[Profile]) -> None:
        """Let those that were used longest ago forget their graphs."""
        for profile in wanted:
            self._recent.pop(profile, None)
            self._recent[profile] = None
        for profile in list(self._recent)[:-KEPT_PROFILES]:
            del self._recent[profile]
            profile.forget()

    def _votes(self, surveys: Sequence[Survey], block: slice) -> Iterator[tuple[float, Floats]]:
        for survey in surveys:
            yield survey.channel.weight, survey.scores(block)
            if survey.channel.name == "topic":
                yield CLAUSE_WEIGHT, self._clauses.all_cosines(self._queries[block])

    def _usable(self, channels: Sequence[Channel]) -> list[Channel]:
        """Leave out the channels of spelling when the two sides share no language."""
        crossing = [channel for channel in channels if channel.crosses_languages]
        return list(channels) if self._share_a_language or not crossing else crossing

    @cached_property
    def _share_a_language(self) -> bool:
        return not {query.language for query in self.queries}.isdisjoint(self._languages.tolist())

    def _survey(self, channel: Channel) -> Survey:
        if channel.name not in self._surveys:
            space = channel.space(self._sources)
            self._surveys[channel.name] = Survey(channel, space, self._queries, self._languages)
            for profile in self._sources[KEPT_PROFILES:]:
                profile.forget()
        return self._surveys[channel.name]

    @cached_property
    def _clauses(self) -> ClauseSpace:
        return ClauseSpace(self._sources)


def _with_spares(keep: int) -> int:
    return keep + int(SPARE_FINALISTS * keep) + 1


def _largest(scores: Floats, count: int) -> Places:
    count = min(count, scores.shape[1])
    return np.argpartition(scores, -count)[:, -count:]


def _in_order(picks: Places, scores: Floats) -> Places:
    """Return each pick that is not barred once, the highest scored first."""
    allowed = np.unique(picks[np.isfinite(scores[picks])])
    return allowed[np.argsort(-scores[allowed], kind="stable")]


def _cells(block: slice, candidates: Sequence[Places]) -> Places:
    queries = np.repeat(np.arange(block.start, block.stop), list(map(len, candidates)))
    return np.column_stack([queries, np.concatenate(candidates)])


def _best(candidates: Sequence[Places], logits: NDArray[np.float64], count: int) -> list[Places]:
    """Return, for each query, the rows of its *count* highest logits."""
    bounds = pairwise(np.cumsum([0, *map(len, candidates)]))
    return [a + np.argsort(-logits[a:b], kind="stable")[:count] for a, b in bounds]
