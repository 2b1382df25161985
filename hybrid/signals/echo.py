"""Rare words that stand close together in both sentences, whatever surrounds them."""

from typing import NamedTuple

import numpy as np

from quasiphrase.graphs.compiled import Floats, Ints, compiled, inner
from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.core.profile import text_hash
from quasiphrase.hybrid.signals.signal import Signal
from quasiphrase.text import fold

REACH = 7
"""How many words apart the first and the last of them may be."""
STEM_LETTERS = 5
COMMON_WEIGHT = 1.0
"""A word counts by how much rarer than this it is."""
FADES_FROM = 0.4
"""The share of the less covered sentence's telling words that the other has."""


class _Stems(NamedTuple):
    """The telling words of each sentence, in its order."""

    starts: Ints
    stems: Ints
    places: Ints
    weights: Floats
    are_first: Ints
    """Whether each is the sentence's first of its stem."""


def _stems(pool: Pool) -> _Stems:
    """A shared name is no phrase, and a long list of one word would take quadratic time."""
    words, runs = pool.words
    stems = pool.each_token(lambda t, _: text_hash(fold(t.text)[:STEM_LETTERS]), np.int64)[words]
    are_names = pool.each_token(lambda token, _: token.pos == "PROPN", bool)[words]
    weights = pool.token_weights[words].astype(np.float64) - COMMON_WEIGHT
    telling = np.flatnonzero((weights > 0) & ~are_names)
    keys = (runs.owners[telling] << 32) + stems[telling]
    order = np.argsort(keys, kind="stable")
    earlier = np.empty_like(order)
    earlier[order] = np.arange(len(order)) - keys[order].searchsorted(keys[order])
    kept, are_first = telling[earlier < REACH], earlier[earlier < REACH] == 0
    return _Stems(
        runs.of(kept).starts, stems[kept], kept, weights[kept], are_first.astype(np.int64)
    )


def _echoes(batch: Batch) -> Floats:
    pairs = batch.pairs
    comparable = np.flatnonzero(pairs.has_words & pairs.same_language)
    found = np.full(len(batch), np.nan)
    if len(comparable):
        ours, theirs = (tuple(pool.view(_stems)) for pool in (pairs.suspects, pairs.sources))
        found[comparable] = echo_each(ours, theirs, pairs.cells[comparable])
    return found


@compiled
def echo_each(ours: tuple, theirs: tuple, cells: Ints) -> Floats:
    """Sum the rarity of the best cluster, less its rarest word: one word alone is no phrase.

    It fades as the two become copies, whose shared words the other signals already count.
    """
    starts, stems, places, weights, are_first = ours
    their_starts, their_stems, their_places, their_weights, their_firsts = theirs
    found = np.zeros(len(cells))
    for row in range(len(cells)):
        first, last = starts[cells[row, 0]], starts[cells[row, 0] + 1]
        their_first, their_last = their_starts[cells[row, 1]], their_starts[cells[row, 1] + 1]
        hits, count = np.empty((REACH * (last - first), 3), np.int64), 0
        hit_weights = np.empty(len(hits))
        shared, whole, their_shared, their_whole = 0.0, 0.0, 0.0, 0.0
        for there in range(their_first, their_last):
            their_whole += their_weights[there] * their_firsts[there]
        for here in range(first, last):
            whole += weights[here] * are_first[here]
            for there in range(their_first, their_last):
                if stems[here] == their_stems[there] and count < len(hits):
                    hits[count, 0], hits[count, 1] = places[here], their_places[there]
                    hits[count, 2] = stems[here]
                    hit_weights[count] = min(weights[here], their_weights[there])
                    count += 1
                    if are_first[here] and their_firsts[there]:
                        shared += weights[here]
                        their_shared += their_weights[there]
        if count > 1:
            copied = min(shared / whole, their_shared / their_whole)
            fading = min(1.0, max(0.0, 1 - copied) / (1 - FADES_FROM))
            found[row] = _best_cluster(hits, hit_weights, count) * fading
    return found


@inner
def _best_cluster(hits: Ints, weights: Floats, count: int) -> float:
    """*hits* are rows of a place on each side and a stem. Each stem counts once, by its last."""
    best, seen = 0.0, np.empty(4 * REACH, np.int64)
    for first in range(count):
        total, rarest, distinct = 0.0, 0.0, 0
        for hit in range(min(first + 4 * REACH, count) - 1, first - 1, -1):
            is_new = hits[hit, 0] - hits[first, 0] <= REACH
            is_new = is_new and abs(hits[hit, 1] - hits[first, 1]) <= REACH
            for earlier in range(distinct):
                is_new = is_new and seen[earlier] != hits[hit, 2]
            if is_new:
                seen[distinct], distinct = hits[hit, 2], distinct + 1
                total, rarest = total + weights[hit], max(rarest, weights[hit])
        best = max(best, total - rarest)
    return best


ECHO = Signal(
    "echo",
    "surface",
    "Against the rest",
    "A rare phrase in common",
    "The summed rarity of shared words that stand close together in both, in any order.",
    _echoes,
    cheap=True,
    channels=("words",),
    search_only=True,
    inherited=True,
)
