"""Shared letters and phrases. Across languages they say nothing, and are left out."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from quasiphrase.hybrid.core.batch import Pairs, Row
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def wording(pairs: Pairs, suspect: int, source: int) -> float:
    """Return how much of the wording is shared: the mean overlap of words and of word pairs."""
    ours, theirs = pairs.suspects.forms_of(suspect), pairs.sources.forms_of(source)
    if not (ours and theirs):
        return 0.0
    return (_dice(set(ours), set(theirs)) + _shared_phrases(ours, theirs)) / 2


def _shared_phrases(ours: list[str], theirs: list[str]) -> float:
    return _dice(*(set(pairwise(["", *forms, ""])) for forms in (ours, theirs)))


def _phrases(pair: Row) -> float | None:
    return _shared_phrases(pair.suspect.forms, pair.source.forms) if pair.same_language else None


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
    each_pair(_phrases),
    channels=("words",),
)
