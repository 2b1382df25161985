"""Whether one sentence denies or reverses the other: views of the one reading of a pair."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.batch import Batch, Row
from quasiphrase.hybrid.core.change import ChangeKind
from quasiphrase.hybrid.core.signal import Measure
from quasiphrase.hybrid.signals.alignment import worse_coverage
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def confidence_of(kind: ChangeKind, in_graphs: bool = False) -> Measure:
    """Measure the likeliest claim of one kind, or the likeliest that the graphs show too."""

    def likeliest(pair: Row) -> float | None:
        if in_graphs and not (pair.suspect.amr and pair.source.amr):
            return None
        if not _can_read(pair):
            return None
        claims = (claim for claim in pair.reading.claims if claim.in_graphs or not in_graphs)
        return next((claim.confidence for claim in claims if claim.kind == kind), 0.0)

    return each_pair(likeliest)


def _can_read(pair: Row) -> bool:
    return pair.suspect.analysis.has_tree and pair.source.analysis.has_tree


def _reversals(batch: Batch) -> list[float | None]:
    return [pair.reading.reversal if _can_read(pair) else None for pair in batch.rows]


REVERSAL = Signal(
    "reversal",
    "mixed",
    "Changes",
    "The claim is reversed",
    "The probability that one sentence denies or reverses what the other says.",
    _reversals,
    trend=-1,
)


def _in_a_near_copy(batch: Batch) -> NDArray[np.float64]:
    """A doubtful reversal tells against a small edit, and is mostly noise in a free rewording."""
    scale = batch.pairs.scale.words
    nearness = np.interp(batch.shared(worse_coverage), (scale.chance, scale.synonym), (0, 1))
    return np.array(batch.shared(_reversals), np.float64) * nearness


REVERSED_COPY = Signal(
    "reversed_copy",
    "mixed",
    "Changes",
    "Reversed by a small edit",
    "The probability of a reversal, as far as the words of the two answer to each other.",
    _in_a_near_copy,
    trend=-1,
)
