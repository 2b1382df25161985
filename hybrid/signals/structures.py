"""Runs a graph metric over the dependency trees or the AMR graphs of a batch."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from quasiphrase import graphs
from quasiphrase.hybrid.core.batch import Batch, Row
from quasiphrase.hybrid.core.profile import Profile, Structure

Pick = Callable[[Profile], Structure | None]
Grade = Callable[[Row, Structure, Structure], NDArray[np.float32]]
Matches = list["graphs.GraphMatch | None"]


def match_all(metric: "graphs.Metric", batch: Batch, pick: Pick, grade: Grade | None) -> Matches:
    """Return each pair's match, or None where a side lacks the structure."""
    present = [
        (row, pair, one, other)
        for row, pair in enumerate(batch.rows)
        if (one := pick(pair.suspect)) and (other := pick(pair.source))
    ]
    prepared = [(one.prepared, other.prepared) for _, _, one, other in present]
    matrices = [grade(*item[1:]) for item in present] if grade else None
    found: Matches = [None] * len(batch)
    for (row, *_), match in zip(
        present, metric.match_all(prepared, matrices, workers=1), strict=True
    ):
        found[row] = match
    return found


def scores(matches: Matches) -> list[float | None]:
    """Return the matches' scores."""
    return [match.score if match else None for match in matches]


def by_label(pair: Row, one: Structure, other: Structure) -> NDArray[np.float32]:
    """Grade nodes 1 if their labels are equal, and 0 otherwise."""
    return (one.labels[:, None] == other.labels).astype(np.float32)


def by_vector(pair: Row, one: Structure, other: Structure) -> NDArray[np.float32]:
    """Grade unequal nodes by the cosine of their words in context."""
    if not pair.has_words:
        return by_label(pair, one, other)
    cosines = pair.cosines.take(one.tokens, 0).take(other.tokens, 1)
    scale = pair.scale.words
    graded = np.minimum((cosines - scale.unlike) / (scale.sure - scale.unlike), 1)
    graded *= one.has_token[:, None] & other.has_token
    return np.maximum(graded, by_label(pair, one, other))
