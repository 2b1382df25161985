"""Shared letters and phrases. Across languages they say nothing, and are left out."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def wording(pair: Row) -> float:
    """Return how much of the wording is shared: the mean overlap of words and of word pairs."""
    if not pair.has_words:
        return 0.0
    return (_dice(set(pair.suspect.forms), set(pair.source.forms)) + _shared_phrases(pair)) / 2


def _shared_phrases(pair: Row) -> float:
    one, other = (set(pairwise(["", *side.forms, ""])) for side in (pair.suspect, pair.source))
    return _dice(one, other)


def _dice(one: set, other: Collection) -> float:
    return 2 * len(one.intersection(other)) / (len(one) + len(other))


def _characters(pair: Row) -> float | None:
    if not pair.same_language:
        return None
    one, other = pair.suspect.grams, pair.source.grams
    shared = np.count_nonzero(other[other.searchsorted(one) % len(other)] == one)
    return shared / (len(one) * len(other)) ** 0.5


CHARACTERS = Signal(
    "characters",
    "surface",
    "Wording",
    "Shared spelling",
    "The overlap of runs of four letters, which survives inflection and scanning errors.",
    each_pair(_characters),
    channels=("characters",),
)
PHRASES = Signal(
    "phrases",
    "surface",
    "Wording",
    "Shared phrases",
    "The overlap of pairs of adjacent words.",
    each_pair(lambda pair: _shared_phrases(pair) if pair.same_language else None),
    channels=("words",),
)
