"""Reciprocal-rank fusion."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.metrics.ranking import Ranking
from quasiphrase.hybrid.study.systems.interface import DEPTH, System
from quasiphrase.hybrid.training.material import IndexPairs, Material

K = 60


class RankFusion(System):
    """Sums 1 / (60 + rank) over its members. Tied scores share their mean rank."""

    def __init__(self, name: str, members: Sequence[System]) -> None:
        super().__init__(name)
        self._members = members

    @property
    def model(self) -> str:
        return f"reciprocal-rank fusion, k {K}, of " + " + ".join(m.model for m in self._members)

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        """Rank the pairs against each other, as if there were `DEPTH`, so that splits compare."""
        scores = (member.score(material, pairs) for member in self._members)
        ranks = [rankdata(np.nan_to_num(-own, nan=np.inf)) for own in scores]
        return np.sum(1 / (K + np.array(ranks) * DEPTH / len(pairs)), axis=0)

    def rank(self, material: Material, queries: Sequence[int]) -> list[Ranking]:
        rankings = [member.rank(material, queries) for member in self._members]
        return [_fuse(own) for own in zip(*rankings, strict=True)]


def _fuse(rankings: Sequence[Ranking]) -> Ranking:
    sources, place = np.unique(np.concatenate([r.sources for r in rankings]), return_inverse=True)
    votes = np.concatenate([1 / (K + rankdata(-ranking.scores)) for ranking in rankings])
    return Ranking.best(sources, np.bincount(place, votes), DEPTH)
