"""Overlap of words through ConceptNet's everyday associations."""

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal, each_pair

CONTRARY = frozenset({"Antonym", "DistinctFrom"})


def _associated(side: Profile, other: Profile) -> float:
    lemmas = {entry.lemma for entry in other.entries}
    terms = {entry.term for entry in other.entries if entry.term is not None}
    total = 0.0
    for entry, weight in zip(side.entries, side.weights.tolist(), strict=True):
        if entry.lemma in lemmas:
            total += weight
        elif edges := [entry.neighbours[term] for term in terms if term in entry.neighbours]:
            total += weight * max(edge.strength * (edge.relation not in CONTRARY) for edge in edges)
    return total


def _overlap(pair: Row) -> float | None:
    one, other = pair.suspect, pair.source
    if not one.lexicon.has_conceptnet:
        return None
    if not all(any(entry.term is not None for entry in side.entries) for side in (one, other)):
        return None
    shared = _associated(one, other) + _associated(other, one)
    return min(1.0, shared / (one.total_weight + other.total_weight))


CONCEPTNET = Signal(
    "conceptnet",
    "symbolic",
    "Concepts",
    "Associated words",
    "The share of words that the other has too or that ConceptNet ties to one of its words.",
    each_pair(_overlap),
    channels=("concepts",),
)
