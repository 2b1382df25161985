"""Runs a graph metric over the dependency trees or the AMR graphs of a batch."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from quasiphrase import graphs
from quasiphrase.hybrid.core.profile import Profile, Structure
from quasiphrase.hybrid.signals.pair import Pair, Pairs

Pick = Callable[[Profile], Structure | None]
Grade = Callable[[Pair, Structure, Structure], NDArray[np.float32]]
Matches = list["graphs.GraphMatch | None"]
UNLIKE_COSINE = 0.4
ALIKE_COSINE = 0.9


def match_all(metric: "graphs.Metric", pairs: Pairs, pick: Pick, grade: Grade | None) -> Matches:
    """Return each pair's match, or None where a side lacks the structure."""
    present = [
        (row, pair, one, other)
        for row, pair in enumerate(pairs)
        if (one := pick(pair.suspect)) and (other := pick(pair.source))
    ]
    prepared = [(one.prepared, other.prepared) for _, _, one, other in present]
    matrices = [grade(*item[1:]) for item in present] if grade else None
    found: Matches = [None] * len(pairs)
    for (row, *_), match in zip(present, metric.match_all(prepared, matrices), strict=True):
        found[row] = match
    return found


def scores(matches: Matches) -> list[float | None]:
    """Return the matches' scores."""
    return [match.score if match else None for match in matches]


def by_label(pair: Pair, one: Structure, other: Structure) -> NDArray[np.float32]:
    """Grade nodes 1 if their labels are equal, and 0 otherwise."""
    return (one.labels[:, None] == other.labels).astype(np.float32)


def by_vector(pair: Pair, one: Structure, other: Structure) -> NDArray[np.float32]:
    """Grade unequal nodes by the cosine of their words in context."""
    if not pair.has_words:
        return by_label(pair, one, other)
    cosines = pair.cosines[one.tokens][:, other.tokens]
    graded = np.clip((cosines - UNLIKE_COSINE) / (ALIKE_COSINE - UNLIKE_COSINE), 0, 1)
    graded[one.tokens < 0] = graded[:, other.tokens < 0] = 0
    return np.maximum(graded, by_label(pair, one, other))
