"""The cosines of the vectors that were tuned on reworkings, for whole sentences and clauses."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import inverse_lengths
from quasiphrase.data.runs import Runs
from quasiphrase.hybrid.core.batch import Batch, Floats
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.signals.clause import Clauses, clause_cosines
from quasiphrase.hybrid.signals.signal import Signal


def idea_clauses(pool: Pool) -> Clauses:
    """Return the vector of each sentence, and then those of its clauses."""
    parts = [np.concatenate([pool.analyses[n].ideas for n in part]) for part in pool.parts()]
    scales = np.concatenate([inverse_lengths(part) for part in parts])
    return Clauses(np.concatenate(parts), scales, Runs([len(one.ideas) for one in pool.analyses]))


def idea_vectors(pool: Pool) -> NDArray[np.float32]:
    """Return the unit vector of each whole sentence."""
    clauses = pool.view(idea_clauses)
    return clauses.units(clauses.runs.starts[:-1])


def _cosines(batch: Batch) -> Floats:
    return clause_cosines(batch.pairs, idea_clauses)


IDEA = Signal(
    "idea",
    "distributional",
    "Meaning",
    "Same idea",
    "The cosine of two vectors from an encoder that was tuned on retellings and shared ideas.",
    lambda batch: batch.shared(_cosines)[0],
    cheap=True,
    channels=("idea",),
)
IDEA_CLAUSE = Signal(
    "idea_clause",
    "distributional",
    "Meaning",
    "Same idea in one clause",
    "The best such cosine between any clause of one sentence and any of the other.",
    lambda batch: batch.shared(_cosines)[1],
    cheap=True,
    channels=("idea",),
)
