"""The ranker, and each of its signals alone."""

from collections.abc import Sequence

from quasiphrase.hybrid.study.material import IndexPairs, Material
from quasiphrase.hybrid.study.meter import Meter
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.metrics.ranking import Ranking
from quasiphrase.hybrid.study.systems.interface import System, rankings_of


class Hybrid(System):
    """The fused score, as `score` and `find` give it before neighbouring matches add context."""

    def __init__(self, name: str, meter: Meter) -> None:
        super().__init__(name)
        self.meter = meter

    @property
    def model(self) -> str:
        return f"ranker {self.meter.ranker_version}, {self.meter.versions}"

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        return self.meter.fused(self.meter.measure(material, pairs))

    def rank(self, material: Material, queries: Sequence[int]) -> list[Ranking]:
        (pairs,) = self.meter.shortlists(material, queries, [self.meter.ranker_signals])
        return rankings_of(pairs, self.score(material, pairs), queries)


class SignalAlone(System):
    """One signal's own value. In retrieval it ranks a shortlist made for that signal only."""

    def __init__(self, name: str, meter: Meter, signal: str) -> None:
        super().__init__(name)
        self._meter, self._signal = meter, signal

    @property
    def model(self) -> str:
        return f"signal {self._signal}, {self._meter.versions}"

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        # A table is small, and all its signals serve the other systems too.
        table = self._meter.measure(material, pairs, [self._signal] if material.whole else None)
        return (
            self._meter.direction(self._signal) * table.values[:, table.names.index(self._signal)]
        )

    def rank(self, material: Material, queries: Sequence[int]) -> list[Ranking]:
        (pairs,) = self._meter.shortlists(material, queries, [[self._signal]])
        return rankings_of(pairs, self.score(material, pairs), queries)
