"""The nearest two clauses, which finds a borrowing inside a long sentence."""

from quasiphrase.hybrid.search.features import clause_vectors
from quasiphrase.hybrid.signals.pair import Pair
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def _nearest(pair: Pair) -> float:
    return float((pair.suspect.view(clause_vectors) @ pair.source.view(clause_vectors).T).max())


CLAUSE = Signal(
    "clause",
    "distributional",
    "Meaning",
    "Closest clauses",
    "The best cosine between a clause of one sentence and a clause of the other.",
    each_pair(_nearest),
    cheap=True,
)
