"""Two texts seen through the channels: which pairs are worth scoring, and their signals."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.hybrid.core.batch import Batch, Mode, Pairs
from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search.backdrop import Backdrop
from quasiphrase.hybrid.search.channels import (
    BLOCK_QUERIES,
    CHANNELS,
    Channel,
    Survey,
    blocks,
    channels_for,
)
from quasiphrase.hybrid.search.loops import Floats, highest
from quasiphrase.hybrid.search.screening import is_long_text
from quasiphrase.hybrid.search.spaces import ClauseSpace, with_sources

Barred = Callable[[int], Collection[int]]
"""Gives the sources that a query may not match."""

OWN_CANDIDATES = 3
"""What each channel adds, so that one that alone sees a match is not outvoted."""


class Shortlist:
    """One text's sentences, the queries, against another's. A word's rarity depends on both.

    A pair is named by its *cell*: the index of its query, and that of its source.
    """

    def __init__(
        self,
        scorer: Scorer,
        suspect: Text,
        source: Text,
        backdrop: Backdrop | None = None,
        closed: Collection[int] = (),
    ) -> None:
        """The *closed* sources are never shortlisted, but others must stand out from them too."""
        self.scorer, self.suspect, self.source, self.backdrop = scorer, suspect, source, backdrop
        self.closed, self.is_long = sorted(closed), is_long_text(suspect, scorer.effort)
        self._open = np.delete(np.arange(len(source)), self.closed)
        self.known: Mapping[bytes, Mapping[bytes, bytes]] = {}
        """Evidence from earlier searches, by the stamps of its two sentences."""
        self._surveys: dict[str, Survey] = {}
        self._clauses: dict[str, ClauseSpace] = {}

    @cached_property
    def fingerprint(self) -> str:
        """Stands for all that it is made of. An index may hold analyses by older models."""
        analyses = ([one.digest for one in text.analyses] for text in (self.suspect, self.source))
        return fingerprint(self.scorer.fingerprint, self.is_long, self.closed, *analyses)

    @cached_property
    def queries(self) -> Pool:
        """The suspect's sentences."""
        return Pool(self.suspect.analyses, self._rarity, self.scorer.lexicon, 2 * BLOCK_QUERIES)

    @cached_property
    def sources(self) -> Pool:
        """The source's."""
        return Pool(self.source.analyses, self._rarity, self.scorer.lexicon)

    def candidates(
        self,
        signals: Sequence[Signal],
        barred: Barred | None = None,
        least: int = 0,
        only: slice | None = None,
    ) -> Iterator[tuple[slice, list[Places]]]:
        """Yield blocks of queries with the sources that the channels of *signals* put first."""
        if not self.suspect.sentences or not len(self._open):
            return
        queries, sources = len(self.suspect), len(self.source)
        count = self.scorer.effort.shortlisted(queries, sources)
        surveys = [self._survey(channel) for channel in self._usable(channels_for(signals))]
        for block in [only] if only else blocks(queries, sources):
            bars = _bars([barred(q) if barred else () for q in range(queries)[block]], sources)
            bars = None if bars is None else self._of_open(bars)
            fused, picks = np.zeros((block.stop - block.start, len(self._open)), np.float32), []
            for weight, scores in self._votes(surveys, block):
                scores *= (weight / (_spread(scores) + 1e-6))[:, None]
                if bars is not None:
                    scores += bars
                picks.append(highest(scores, OWN_CANDIDATES))
                fused += scores
            picks.append(highest(fused, max(count, 2 * least)))
            yield block, [self._open[own] for own in map(_in_order, np.hstack(picks), fused)]

    def pairs(self, cells: Places) -> Pairs:
        """Return the sentences at some cells."""
        return self.scorer.of_cells(self.queries, self.sources, cells)

    def measure(self, cells: Places, signals: Sequence[Signal]) -> Batch:
        """Return the batch of some cells, with the signals that only a search has."""
        wanted = {signal.name.rpartition("_")[0] for signal in signals if not signal.measure}
        given = {
            f"{channel.name}_{kind}": values
            for channel in self._usable(CHANNELS)
            if channel.name in wanted and len(cells)
            for kind, values in self._survey(channel).contrasts(*cells.T).items()
        }
        # The curves of a search lean on its own signals. With none chosen, those for pairs serve.
        in_search = any(signal.search_only for signal in (*self.scorer.signals, *signals))
        mode: Mode = "search" if in_search else "pair"
        return self.scorer.measure(self.pairs(cells), mode, signals, given)

    @cached_property
    def _rarity(self) -> Rarity:
        both = chain(self.suspect.analyses, self.source.analyses)
        return self.backdrop.rarity if self.backdrop else Rarity(both)

    def _votes(self, surveys: Sequence[Survey], block: slice) -> Iterator[tuple[float, Floats]]:
        for survey in surveys:
            channel = survey.channel
            yield channel.weight, self._of_open(survey.scores(block))
            if channel.clauses:
                form, weight = channel.clauses
                if channel.name not in self._clauses:
                    sides = self.queries.view(form), self.sources.view(form)
                    self._clauses[channel.name] = ClauseSpace(*sides, self._open)
                yield weight, self._clauses[channel.name].cosines(block)

    def _of_open(self, table: Floats) -> Floats:
        return table.take(self._open, axis=1) if self.closed else table

    def _usable(self, channels: Sequence[Channel]) -> list[Channel]:
        """Leave out the channels of spelling when the two sides share no language."""
        crossing = [channel for channel in channels if channel.crosses_languages]
        return list(channels) if self._share_a_language or not crossing else crossing

    @cached_property
    def is_english(self) -> bool:
        """Whether most of each side is."""
        return self.suspect.language == self.source.language == "en"

    @cached_property
    def _share_a_language(self) -> bool:
        asking = {sentence.language for sentence in self.suspect.sentences}
        return not asking.isdisjoint(sentence.language for sentence in self.source.sentences)

    def _survey(self, channel: Channel) -> Survey:
        if channel.name not in self._surveys:
            shelf, sources = self.backdrop.space(channel) if self.backdrop else None, self.sources
            space = with_sources(shelf, sources) if shelf else channel.space(sources)
            self._surveys[channel.name] = Survey(channel, space, self.queries, sources, shelf)
        return self._surveys[channel.name]


def cells_of(block: slice, candidates: Sequence[Places]) -> Places:
    """Return the cell of each candidate of a block of queries."""
    queries = np.repeat(np.arange(block.start, block.stop), list(map(len, candidates)))
    return np.column_stack([queries, np.concatenate(candidates)])


def _bars(barred: Sequence[Collection[int]], sources: int) -> Floats | None:
    """Return what puts each query's barred sources last, unless there are none."""
    if not any(map(len, barred)):
        return None
    bars = np.zeros((len(barred), sources), dtype=np.float32)
    for row, own in enumerate(barred):
        if row and own is barred[row - 1]:
            bars[row] = bars[row - 1]
        else:
            bars[row, list(own)] = -np.inf
    return bars


def _spread(scores: Floats) -> Floats:
    """Return each row's standard deviation, in a third of the time that `std` takes."""
    squares = np.einsum("ij,ij->i", scores, scores) / scores.shape[1]
    return np.sqrt((squares - scores.mean(axis=1) ** 2).clip(0))


def _in_order(picks: Places, scores: Floats) -> Places:
    """Return each pick that is not barred once, the highest scored first."""
    allowed = np.unique(picks[np.isfinite(scores[picks])])
    return allowed[np.argsort(-scores[allowed], kind="stable")]
