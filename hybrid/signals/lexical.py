"""Overlap of words through WordNet, weighted by rarity."""

from collections.abc import Sequence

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

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.lemmas = {entry.lemma for entry in entries}
        self.senses = {sense for entry in entries for sense in entry.common_senses}
        self.reach = {c for entry in entries for c in entry.reach if c not in entry.opposite}

    def credit(self, entry: Entry) -> float:
        if entry.lemma in self.lemmas:
            return 1.0
        if not self.senses.isdisjoint(entry.common_senses):
            return SYNONYM
        if not self.reach.isdisjoint(entry.common_senses):
            return KIN
        reached = self.senses.intersection(entry.reach)
        return KIN if reached and not reached <= entry.opposite.keys() else 0.0


def _overlaps(batch: Batch) -> NDArray[np.float64]:
    """Return rows for the overlap and for the rare concepts shared."""
    concepts: dict[Profile, _Concepts] = {}

    def credits(side: Profile, other: Profile) -> NDArray[np.float64]:
        if other not in concepts:
            concepts[other] = _Concepts(other.entries)
        return np.array(list(map(concepts[other].credit, side.entries)))

    found = np.full((2, len(batch)), np.nan)
    for row, pair in enumerate(batch.rows):
        if pair.has_words and _comparable(pair):
            one, other = pair.suspect, pair.source
            sides = ((credits(one, other), one), (credits(other, one), other))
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
