"""Spares a long suspect's hopeless sentences the costly signals, which are most of a search."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.core.effort import Effort
from quasiphrase.hybrid.core.pool import Places
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.scoring.scorer import Scorer

LONG_SUSPECT, LONG_WHEN_THRIFTY = 2000, 400
"""Sentences."""
_FEWEST_A_DOCUMENT = 10
HOPELESS = -2.5
"""The log-odds of a source by the cheap signals: a score of 8%."""


def is_long_text(suspect: Text, effort: Effort) -> bool:
    """Whether it is a long book. In a file of records, each is a question that needs its answer."""
    least = LONG_WHEN_THRIFTY if effort.thrifty else LONG_SUSPECT
    return len(suspect) > max(least, _FEWEST_A_DOCUMENT * len(suspect.corpus.documents))


def can_foresee(scorer: Scorer) -> bool:
    """Whether the cheap signals foretell a score. Nothing foretells the user's or larger models."""
    return scorer.can_screen and not (scorer.has_own or scorer.effort.large_models)


def worth_measuring(scorer: Scorer, queries: Places, cheap: Batch, depth: int) -> NDArray[np.bool_]:
    """Tell it for each pair of some ascending *queries*, whose pairs come best first.

    If any pair of a query has a hope, its first *depth* are measured too, to show what chance is.
    """
    if not can_foresee(scorer) or len(scorer.cheap) == len(scorer.signals):
        return np.ones(len(queries), bool)
    have_hope = scorer.ranker.logits(cheap) > HOPELESS
    lead = np.arange(len(queries)) - queries.searchsorted(queries) < depth
    return have_hope | (lead & np.isin(queries, queries[have_hope]))
