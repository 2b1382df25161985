"""The cosines of the vectors that were tuned on reworkings, for whole sentences and clauses."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import unit_rows
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def idea_vectors(side: Profile) -> NDArray[np.float32]:
    """Return the unit vector of the sentence, and then those of its clauses."""
    return unit_rows(side.analysis.ideas)


def idea_vector(side: Profile) -> NDArray[np.float32]:
    """Return that of the whole sentence."""
    return unit_rows(side.analysis.ideas[:1])[0]


def _cosines(pair: Row) -> NDArray[np.float32]:
    return pair.suspect.view(idea_vectors) @ pair.source.view(idea_vectors).T


IDEA = Signal(
    "idea",
    "distributional",
    "Meaning",
    "Same idea",
    "The cosine of two vectors from an encoder that was tuned on retellings and shared ideas.",
    each_pair(lambda pair: float(_cosines(pair)[0, 0])),
    cheap=True,
    channels=("idea",),
)
IDEA_CLAUSE = Signal(
    "idea_clause",
    "distributional",
    "Meaning",
    "Same idea in one clause",
    "The best such cosine between any clause of one sentence and any of the other.",
    each_pair(lambda pair: float(_cosines(pair).max())),
    cheap=True,
    channels=("idea",),
)
