"""Overlap of words through WordNet, weighted by rarity."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.batch import Batch, Row
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal
from quasiphrase.parsers.lexicon.lexicon import Entry

SYNONYM = 0.8
KIN = 0.5
"""For a derivation, a similar adjective, or a broader or narrower word."""
ORDINARY_WEIGHT = 2.0


class _Concepts:
    """A sentence's words as sets that are quick to intersect."""

    def __init__(self, side: Profile) -> None:
        self.lemmas = {entry.lemma for entry in side.entries}
        self.senses = set[int]().union(*[entry.common_senses for entry in side.entries])
        self.reach = set[int]().union(*[entry.agreeing for entry in side.entries])

    def credit(self, entry: Entry) -> float:
        if entry.lemma in self.lemmas:
            return 1.0
        if not self.senses.isdisjoint(entry.common_senses):
            return SYNONYM
        if not self.reach.isdisjoint(entry.common_senses):
            return KIN
        return 0.0 if self.senses.isdisjoint(entry.agreeing) else KIN


def _credits(side: Profile, other: Profile) -> NDArray[np.float64]:
    return np.array(list(map(other.view(_Concepts).credit, side.entries)))


def _overlaps(batch: Batch) -> NDArray[np.float64]:
    """Return rows for the overlap and for the rare concepts shared."""

    found = np.full((2, len(batch)), np.nan)
    for row, pair in enumerate(batch.rows):
        if pair.has_words and _comparable(pair):
            one, other = pair.suspect, pair.source
            sides = ((_credits(one, other), one), (_credits(other, one), other))
            shared = sum(credit @ side.weights for credit, side in sides)
            rare = min(c @ np.maximum(side.weights - ORDINARY_WEIGHT, 0) for c, side in sides)
            found[:, row] = min(1.0, shared / (one.total_weight + other.total_weight)), rare
    return found


def _comparable(pair: Row) -> bool:
    return pair.same_language or (pair.suspect.has_lexicon and pair.source.has_lexicon)


LEXICAL = Signal(
    "lexical",
    "symbolic",
    "Concepts",
    "Shared words and synonyms",
    "The share of words, weighted by rarity, that the other has too or reaches through WordNet.",
    lambda batch: batch.shared(_overlaps)[0],
    channels=("words", "concepts"),
)
RARE_CONCEPTS = Signal(
    "rare_concepts",
    "symbolic",
    "Concepts",
    "Shared rare concepts",
    "How many uncommon words or their synonyms stand in both, and how rare they are.",
    lambda batch: batch.shared(_overlaps)[1],
    channels=("words", "concepts"),
)
