"""Measures for ranked lists. Each is its mean over all orders of tied candidates."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CUTOFFS = (1, 5, 10)
RANKING_METRICS = (
    *(f"hit@{k}" for k in CUTOFFS),
    *(f"p@{k}" for k in CUTOFFS),
    "mrr",
    *(f"ndcg@{k}" for k in CUTOFFS),
)


class Ranking(NamedTuple):
    """The sources listed for one query, with their scores, in any order."""

    sources: NDArray[np.intp]
    scores: NDArray[np.float64]

    @classmethod
    def best(cls, sources: ArrayLike, scores: ArrayLike, depth: int) -> "Ranking":
        """Keep the top *depth*, best first, and all that tie with the last. NaN is unlisted."""
        sources, scores = np.asarray(sources, np.intp), np.asarray(scores, float)
        kept = np.flatnonzero(~np.isnan(scores))
        if len(kept) > depth:
            kept = kept[scores[kept] >= np.partition(scores[kept], -depth)[-depth]]
        kept = kept[np.argsort(-scores[kept], kind="stable")]
        return cls(sources[kept], scores[kept])


def query_metrics(ranking: Ranking, answers: Mapping[int, float]) -> dict[str, float]:
    """Return `RANKING_METRICS` for one query. *answers* maps sources to grades above 0.

    >>> tied = Ranking(np.arange(4), np.full(4, 0.5))
    >>> round(query_metrics(tied, {0: 1})["mrr"], 4)
    0.5208
    """
    gains = np.zeros(len(ranking.sources))
    for source, grade in answers.items():
        gains[ranking.sources == source] = grade
    _, tie, sizes = np.unique(-ranking.scores, return_inverse=True, return_counts=True)
    relevant = np.bincount(tie, gains > 0, minlength=len(sizes))
    share_at = np.repeat(relevant / sizes, sizes)
    gain_at = np.repeat(np.bincount(tie, gains, minlength=len(sizes)) / sizes, sizes)
    ranks, chances = _first_answer(relevant, sizes)
    ideal = sorted(answers.values(), reverse=True)
    return {
        **{f"hit@{k}": min(float(chances[ranks <= k].sum()), 1.0) for k in CUTOFFS},
        **{f"p@{k}": float(share_at[:k].sum() / k) for k in CUTOFFS},
        "mrr": float((chances / ranks).sum()),
        **{f"ndcg@{k}": _discounted(gain_at[:k]) / _discounted(ideal[:k]) for k in CUTOFFS},
    }


def per_query(
    rankings: Iterable[Ranking], answers: Iterable[Mapping[int, float]]
) -> dict[str, NDArray[np.float64]]:
    """Return each measure for each query. A query that lists nothing scores 0."""
    rows = [query_metrics(*query) for query in zip(rankings, answers, strict=True)]
    return {name: np.array([row[name] for row in rows]) for name in RANKING_METRICS}


def ranking_metrics(
    rankings: Iterable[Ranking], answers: Iterable[Mapping[int, float]]
) -> dict[str, float]:
    """Return the mean of each measure over the queries, each of which must have an answer."""
    return {name: float(values.mean()) for name, values in per_query(rankings, answers).items()}


def _first_answer(relevant: NDArray, sizes: NDArray) -> tuple[NDArray, NDArray]:
    """Return the ranks at which the first answer can stand, and the chance of each."""
    if not relevant.any():
        return np.empty(0), np.empty(0)
    tie = int(np.argmax(relevant > 0))
    passed = np.arange(sizes[tie] - int(relevant[tie]) + 1)
    here = relevant[tie] / (sizes[tie] - passed)
    none_before = np.r_[1.0, np.cumprod(1 - here)[:-1]]
    return sizes[:tie].sum() + passed + 1, none_before * here


def _discounted(gains: Sequence[float] | NDArray) -> float:
    return float((np.asarray(gains) / np.log2(np.arange(len(gains)) + 2)).sum())
