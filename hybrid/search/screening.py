"""Spares a long suspect's hopeless sentences the costly signals, which are most of a search."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.batch import Floats
from quasiphrase.hybrid.core.pool import Places
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.scoring.scorer import Scorer

LONG_SUSPECT = 2000
"""Sentences."""
_FEWEST_A_DOCUMENT = 10
HOPELESS = -2.5
"""The log-odds of a sentence's best source by the cheap signals: a score of 8%."""


def is_long_text(suspect: Text) -> bool:
    """Whether it is a long book. In a file of records, each is a question that needs its answer."""
    return len(suspect) > max(LONG_SUSPECT, _FEWEST_A_DOCUMENT * len(suspect.corpus.documents))


def can_foresee(scorer: Scorer) -> bool:
    """Whether the cheap signals foretell a score. Nothing foretells the user's or larger models."""
    return scorer.can_screen and not (scorer.has_own or scorer.effort.large_models)


def screens(scorer: Scorer, suspect: Text) -> bool:
    """Whether a search does."""
    return is_long_text(suspect) and can_foresee(scorer) and len(scorer.cheap) < len(scorer.signals)


def worth_measuring(queries: Places, logits: Floats) -> NDArray[np.bool_]:
    """Tell it for each pair, given its query and its cheap log-odds. A query's are all alike."""
    return np.isin(queries, queries[logits > HOPELESS])
