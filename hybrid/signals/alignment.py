"""Soft word alignment: every key word looks for its nearest counterpart in the other sentence."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals import cosine
from quasiphrase.hybrid.signals.pair import Pairs
from quasiphrase.hybrid.signals.signal import Signal

CHANCE_COSINE = 0.45
"""What a word's nearest counterpart in an unrelated sentence often reaches."""
SURE_COSINE = 0.9
FAINT_COSINE = 0.3
NEAR_COSINE = 0.6
STRETCH = 6


def _align(pairs: Pairs) -> NDArray[np.float64]:
    """Return a row for each of the measures that the signals below read."""
    found = np.full((len(pairs), 6), np.nan)
    rows = (row for row, pair in enumerate(pairs) if pair.has_words)
    for suspect, run in groupby(rows, key=lambda row: pairs[row].suspect):
        own = list(run)
        found[own] = _against(suspect, [pairs[row].source for row in own])
    return found.T


def _against(suspect: Profile, sources: list[Profile]) -> NDArray[np.float64]:
    vectors, scales = map(np.concatenate, zip(*(one.key_vectors for one in sources), strict=True))
    own_vectors, own_scales = suspect.key_vectors
    cosines = vectors.astype(np.float32) @ own_vectors.T.astype(np.float32)
    cosines *= scales[:, None] * own_scales
    starts = np.cumsum([0, *(len(source.keys) for source in sources[:-1])])
    weights = np.concatenate([source.weights for source in sources]).astype(np.float64)
    own_weights = suspect.weights.astype(np.float64)
    totals = np.add.reduceat(weights, starts)
    forward, backward = np.maximum.reduceat(cosines, starts), cosines.max(axis=1)
    found_forward = (_sureness(forward) * own_weights).sum(axis=1)
    found_backward = np.add.reduceat(_sureness(backward) * weights, starts)
    return np.column_stack(
        [
            (forward * own_weights).sum(axis=1) / own_weights.sum(),
            np.add.reduceat(backward * weights, starts) / totals,
            np.minimum(found_forward, found_backward),
            np.minimum(own_weights.sum() - found_forward, totals - found_backward),
            (
                _best_stretches(forward, own_weights, len(own_weights) * np.arange(len(sources)))
                + _best_stretches(backward, weights, starts)
            )
            / 2,
            np.maximum(own_weights.sum() - found_forward, totals - found_backward),
        ]
    )


def _best_stretches(cosines: NDArray, weights: NDArray, starts: NDArray) -> NDArray[np.float64]:
    """Return each sentence's most likeness within a few key words in a row."""
    likeness = (np.maximum(cosines - FAINT_COSINE, 0) * weights).ravel()
    sums = np.concatenate([[0], likeness.cumsum()])
    limits = np.repeat([*starts[1:], len(likeness)], np.diff([*starts, len(likeness)]))
    ends = np.minimum(np.arange(len(likeness)) + STRETCH, limits)
    return np.maximum.reduceat(sums[ends] - sums[:-1], starts)


def _sureness(cosines: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.clip((cosines - CHANCE_COSINE) / (SURE_COSINE - CHANCE_COSINE), 0, 1)


def _excess(pairs: Pairs) -> NDArray[np.float64]:
    nearness = np.interp(pairs.shared(cosine.cosines), (NEAR_COSINE, 1), (0, 1))
    return pairs.shared(_align)[5] * nearness


SIGNALS = (
    Signal(
        "alignment",
        "distributional",
        "Meaning",
        "Word-by-word likeness",
        "How near each word is to its best counterpart, on the side that is worse covered.",
        lambda pairs: pairs.shared(_align)[:2].min(axis=0),
        cheap=True,
    ),
    Signal(
        "suspect_coverage",
        "distributional",
        "Meaning",
        "Suspect sentence covered",
        "How well the source accounts for the suspect sentence's words.",
        lambda pairs: pairs.shared(_align)[0],
        cheap=True,
    ),
    Signal(
        "source_coverage",
        "distributional",
        "Meaning",
        "Source sentence covered",
        "How well the suspect sentence accounts for the source's words.",
        lambda pairs: pairs.shared(_align)[1],
        cheap=True,
    ),
    Signal(
        "matched",
        "distributional",
        "Meaning",
        "Amount in common",
        "The summed rarity of the words that have a counterpart.",
        lambda pairs: pairs.shared(_align)[2],
        cheap=True,
    ),
    Signal(
        "unmatched",
        "distributional",
        "Meaning",
        "Amount that differs",
        "The summed rarity of the words without a counterpart, on the side that has fewer.",
        lambda pairs: pairs.shared(_align)[3],
        trend=-1,
        cheap=True,
    ),
    Signal(
        "surplus",
        "distributional",
        "Meaning",
        "Amount added",
        "The summed rarity of the words without a counterpart, on the side that has more.",
        lambda pairs: pairs.shared(_align)[5],
        trend=-1,
        cheap=True,
    ),
    Signal(
        "excess",
        "distributional",
        "Meaning",
        "Added to a close match",
        "The amount added, as far as the sentence vectors are near and so overlook it.",
        _excess,
        trend=-1,
        cheap=True,
    ),
    Signal(
        "stretch",
        "distributional",
        "Meaning",
        "Closest stretch",
        "The most likeness within any six key words in a row, as when one phrase is borrowed.",
        lambda pairs: pairs.shared(_align)[4],
        cheap=True,
    ),
)
