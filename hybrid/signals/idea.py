"""The cosines of the vectors that were tuned on reworkings, for whole sentences and clauses."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import unit_rows
from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal


def idea_vectors(side: Profile) -> NDArray[np.float32]:
    """Return the unit vector of the sentence, and then those of its clauses."""
    return unit_rows(side.analysis.ideas)


def idea_vector(side: Profile) -> NDArray[np.float32]:
    """Return that of the whole sentence."""
    return unit_rows(side.analysis.ideas[:1])[0]


def _cosines(batch: Batch) -> list[NDArray[np.float32] | None]:
    """Return each pair's cosines, of sentences and of clauses. A side with no words gives None."""
    return [
        row.suspect.view(idea_vectors) @ row.source.view(idea_vectors).T if row.has_words else None
        for row in batch.rows
    ]


IDEA = Signal(
    "idea",
    "distributional",
    "Meaning",
    "Same idea",
    "The cosine of two vectors from an encoder that was tuned on retellings and shared ideas.",
    lambda batch: [None if own is None else float(own[0, 0]) for own in batch.shared(_cosines)],
    cheap=True,
    channels=("idea",),
)
IDEA_CLAUSE = Signal(
    "idea_clause",
    "distributional",
    "Meaning",
    "Same idea in one clause",
    "The best such cosine between any clause of one sentence and any of the other.",
    lambda batch: [None if own is None else float(own.max()) for own in batch.shared(_cosines)],
    cheap=True,
    channels=("idea",),
)
