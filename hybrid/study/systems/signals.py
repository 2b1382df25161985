"""The ranker."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from quasiphrase.hybrid.study.material import IndexPairs, Material
from quasiphrase.hybrid.study.meter import Meter
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.metrics.ranking import CUTOFFS, Ranking
from quasiphrase.hybrid.study.systems.interface import System, rankings_of


class Hybrid(System):
    """The fused score, as `score` and `find` give it before neighbouring matches add context."""

    def __init__(self, name: str, meter: Meter) -> None:
        super().__init__(name)
        self.meter = meter

    @property
    def model(self) -> str:
        return f"ranker {self.meter.engine.versions['ranker']}, {self.meter.versions}"

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        return expit(self.meter.engine.ranker.logits(self.meter.measure(material, pairs)))

    def rank(self, material: Material, queries: Sequence[int]) -> list[Ranking]:
        """List what ``find --top 10`` does, then the rest of the shortlist with scores under 0."""
        best = rankings_of(*self.meter.best(material, max(CUTOFFS)), queries)
        listed = self.meter.shortlist(material, queries, self.meter.engine.names)
        in_order = rankings_of(listed, -np.arange(len(listed), dtype=float), queries)
        return [_followed(top, rest) for top, rest in zip(best, in_order, strict=True)]


def _followed(top: Ranking, shortlist: Ranking) -> Ranking:
    rest = shortlist.sources[~np.isin(shortlist.sources, top.sources)]
    return Ranking(np.r_[top.sources, rest], np.r_[top.scores, -1.0 - np.arange(len(rest))])
