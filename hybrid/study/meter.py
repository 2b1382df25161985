"""The engine's signals, shortlists and searches on a bench's material, each computed once."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.progress import progress
from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.scoring.engine import BATCH_PAIRS, Engine
from quasiphrase.hybrid.search.channels import channels_for
from quasiphrase.hybrid.search.searching import Search
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.material import Column, IndexPairs, Material, listed_pairs
from quasiphrase.hybrid.study.store import Arrays

_SOURCES_AT_ONCE = 1024
"""Pairs are measured by blocks of sources, few enough that their graphs stay prepared."""


class Meter:
    """Analyses a split only when something about it is not in the cache."""

    def __init__(self, bench: Bench, ranker: Path | None = None) -> None:
        self._bench, self.engine = bench, Engine(ranker)
        self._analysed: dict[str, list[Analysis]] = {}
        self._searches: dict[tuple[str, tuple[str, ...]], Search] = {}

    @cached_property
    def versions(self) -> str:
        """What decides the signals."""
        both = {**self._bench.analysis_versions, **self.engine.versions}
        return ", ".join(f"{name} {value}" for name, value in both.items() if name != "ranker")

    def measure(
        self, material: Material, pairs: IndexPairs, only: Sequence[str] = ()
    ) -> SignalTable:
        """Return every signal of the pairs, or *only* some."""
        engine = Engine(self.engine.ranker, only, self.engine.lexicon) if only else self.engine
        key = ("signals", self._stamp, engine.names, material.digest, pairs)
        values = self._bench.store.array(key, partial(self._measure, engine, material, pairs))
        return SignalTable(engine.names, values)

    def shortlist(
        self, texts: Material, queries: Sequence[int], signals: Sequence[str]
    ) -> IndexPairs:
        """Return the queries' candidates, likeliest first, from the channels of *signals*."""

        def draw() -> IndexPairs:
            suspects = self.analyses(texts.suspects)
            lists = self._search(texts, self.engine).shortlist(suspects, texts.excluded, signals)
            return listed_pairs(range(len(lists)), lists)

        channels = [channel.name for channel in channels_for(signals)]
        every = self._bench.store.array(("shortlist", self._stamp, channels, texts.digest), draw)
        return every[np.isin(every[:, 0], queries)]

    def best(self, texts: Material, keep: int) -> tuple[IndexPairs, NDArray[np.float64]]:
        """Return the matches that `find` keeps for every suspect sentence, and their scores."""

        def run() -> Arrays:
            suspects, search = self.analyses(texts.suspects), self._search(texts, self.engine)
            with progress("Ranking", len(suspects)) as advance:
                rows = search.run(suspects, keep, texts.excluded, advance)
            lists = [np.array([hit.source for hit in row], np.intp) for row in rows]
            scores = np.array([hit.comparison.score for row in rows for hit in row])
            return {"pairs": listed_pairs(range(len(rows)), lists), "scores": scores}

        ranker = self.engine.signature
        found = self._bench.store.arrays(("best", self._stamp, ranker, keep, texts.digest), run)
        return found["pairs"], found["scores"]

    def analyses(self, column: Column) -> list[Analysis]:
        """Return one analysis a sentence."""
        if column.digest not in self._analysed:
            self._analysed[column.digest] = self._bench.service.analyse(column.sentences)
        return self._analysed[column.digest]

    @cached_property
    def _stamp(self) -> tuple[object, ...]:
        return self._bench.analysis_versions, self.engine.signals_signature

    def _measure(self, engine: Engine, material: Material, pairs: IndexPairs) -> NDArray:
        suspects, sources = self.analyses(material.suspects), self.analyses(material.sources)
        order = np.argsort(pairs[:, 1] // _SOURCES_AT_ONCE, kind="stable")
        values = np.empty((len(pairs), len(engine.names)))
        with progress("Measuring signals", len(pairs)) as advance:
            for rows in np.array_split(order, len(pairs) // BATCH_PAIRS + 1):
                if material.whole:
                    table = self._search(material, engine).measure(suspects, pairs[rows])
                else:
                    table = engine.measure([(suspects[i], sources[j]) for i, j in pairs[rows]])
                values[rows] = table.values
                advance(len(rows))
        return values

    def _search(self, material: Material, engine: Engine) -> Search:
        key = material.sources.digest, engine.names
        if key not in self._searches:
            self._searches[key] = Search(engine, self.analyses(material.sources))
        return self._searches[key]
