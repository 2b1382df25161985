"""Soft word alignment: every key word looks for its nearest counterpart in the other sentence."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.model import WordCosines
from quasiphrase.hybrid.core.batch import Batch, Pairs
from quasiphrase.hybrid.core.pool import Places
from quasiphrase.hybrid.core.signal import Measure
from quasiphrase.hybrid.signals import cosine
from quasiphrase.hybrid.signals.signal import Signal

STRETCH = 6
SENTENCE, PASSAGE = 40.0, 70.0
"""In summed rarity. Two passages on one idea always differ by many words."""


def _align(batch: Batch) -> NDArray[np.float64]:
    """Return a row for each of the measures that the signals below read."""
    found = np.full((len(batch), 6), np.nan)
    for suspect, rows, sources in batch.pairs.by_suspect():
        found[rows] = _against(batch.pairs, suspect, sources)
    return found.T


def _against(pairs: Pairs, suspect: int, sources: Places) -> NDArray[np.float64]:
    ours, theirs, scale = pairs.suspects, pairs.sources, pairs.scale.words
    own, (words, starts) = ours.keys[1][suspect], theirs.keys[1].gathered(sources)
    vectors, scales = (each.take(words, axis=0) for each in theirs.key_vectors)
    own_vectors, own_scales = (each[own] for each in ours.key_vectors)
    cosines = own_vectors.astype(np.float32) @ vectors.astype(np.float32).T
    cosines *= own_scales[:, None] * scales
    weights = theirs.weights[words].astype(np.float64)
    own_weights = ours.weights[own].astype(np.float64)
    totals = np.add.reduceat(weights, starts)
    forward, backward = np.maximum.reduceat(cosines, starts, axis=1).T, cosines.max(axis=0)
    found_forward = (_sureness(forward, scale) * own_weights).sum(axis=1)
    found_backward = np.add.reduceat(_sureness(backward, scale) * weights, starts)
    return np.column_stack(
        [
            (forward * own_weights).sum(axis=1) / own_weights.sum(),
            np.add.reduceat(backward * weights, starts) / totals,
            np.minimum(found_forward, found_backward),
            np.minimum(own_weights.sum() - found_forward, totals - found_backward),
            (
                _best_stretches(
                    forward - scale.faint, own_weights, len(own_weights) * np.arange(len(sources))
                )
                + _best_stretches(backward - scale.faint, weights, starts)
            )
            / 2,
            np.maximum(own_weights.sum() - found_forward, totals - found_backward),
        ]
    )


def _best_stretches(margins: NDArray, weights: NDArray, starts: NDArray) -> NDArray[np.float64]:
    """Return each sentence's most likeness within a few key words in a row."""
    likeness = (np.maximum(margins, 0) * weights).ravel()
    sums = np.concatenate([[0], likeness.cumsum()])
    stops = np.append(starts[1:], len(likeness))
    limits = stops.repeat(stops - starts)
    ends = np.minimum(np.arange(len(likeness)) + STRETCH, limits)
    return np.maximum.reduceat(sums[ends] - sums[:-1], starts)


def _sureness(cosines: NDArray[np.float32], scale: WordCosines) -> NDArray[np.float32]:
    return np.clip((cosines - scale.chance) / (scale.sure - scale.chance), 0, 1)


def worse_coverage(batch: Batch) -> NDArray[np.float64]:
    """Return the mean cosine of each word with its counterpart, on the side where it is lower."""
    return batch.shared(_align)[:2].min(axis=0)


def _excess(batch: Batch) -> NDArray[np.float64]:
    nearness = np.interp(
        batch.shared(cosine.cosines), (batch.pairs.scale.sentences.near, 1), (0, 1)
    )
    longer = np.maximum(*batch.pairs.both(lambda pool: pool.total_weights))
    return batch.shared(_align)[5] * nearness * np.interp(longer, (SENTENCE, PASSAGE), (1, 0))


def _signal(name: str, label: str, description: str, measure: Measure, trend: int = 1) -> Signal:
    kind: Final = "distributional", "Meaning"
    return Signal(name, *kind, label, description, measure, trend, cheap=True, channels=("topic",))


SIGNALS = (
    _signal(
        "alignment",
        "Word-by-word likeness",
        "How near each word is to its best counterpart, on the side that is worse covered.",
        worse_coverage,
    ),
    _signal(
        "suspect_coverage",
        "Suspect sentence covered",
        "How well the source accounts for the suspect sentence's words.",
        lambda batch: batch.shared(_align)[0],
    ),
    _signal(
        "source_coverage",
        "Source sentence covered",
        "How well the suspect sentence accounts for the source's words.",
        lambda batch: batch.shared(_align)[1],
    ),
    _signal(
        "matched",
        "Amount in common",
        "The summed rarity of the words that have a counterpart.",
        lambda batch: batch.shared(_align)[2],
    ),
    _signal(
        "unmatched",
        "Amount that differs",
        "The summed rarity of the words without a counterpart, on the side that has fewer.",
        lambda batch: batch.shared(_align)[3],
        trend=-1,
    ),
    _signal(
        "surplus",
        "Amount added",
        "The summed rarity of the words without a counterpart, on the side that has more.",
        lambda batch: batch.shared(_align)[5],
        trend=-1,
    ),
    _signal(
        "excess",
        "Added to a close match",
        "The amount added to a sentence, as far as the vectors are near and so overlook it.",
        _excess,
        trend=-1,
    ),
    _signal(
        "stretch",
        "Closest stretch",
        "The most likeness within any six key words in a row, as when one phrase is borrowed.",
        lambda batch: batch.shared(_align)[4],
    ),
)
