"""Soft word alignment: every key word looks for its nearest counterpart in the other sentence."""

from typing import Final, NamedTuple

import numpy as np

from quasiphrase.hybrid.core.batch import Batch, Floats
from quasiphrase.hybrid.core.signal import Measure
from quasiphrase.hybrid.signals import cosine
from quasiphrase.hybrid.signals.products import align_words
from quasiphrase.hybrid.signals.signal import Signal

SENTENCE, PASSAGE = 40.0, 70.0
"""In summed rarity. Two passages on one idea always differ by many words."""


class _Alignment(NamedTuple):
    """Each has a row for the suspects of the pairs, and one for their sources."""

    coverage: Floats
    matched: Floats
    unmatched: Floats
    stretch: Floats


def _align(batch: Batch) -> _Alignment:
    pairs, scale = batch.pairs, batch.pairs.scale.words
    ours, theirs = (
        (pool.keys[1].starts, *pool.key_vectors, pool.weights)
        for pool in (pairs.suspects, pairs.sources)
    )
    found, levels = np.full((len(batch), 2, 4), np.nan), (scale.faint, scale.chance, scale.sure)
    found[pairs.has_words] = align_words(ours, theirs, pairs.cells[pairs.has_words], levels)
    return _Alignment(*found.T)


def worse_coverage(batch: Batch) -> Floats:
    """Return the mean cosine of each word with its counterpart, on the side where it is lower."""
    return batch.shared(_align).coverage.min(axis=0)


def _excess(batch: Batch) -> Floats:
    nearness = np.interp(
        batch.shared(cosine.cosines), (batch.pairs.scale.sentences.near, 1), (0, 1)
    )
    longer = np.maximum(*batch.pairs.both(lambda pool: pool.total_weights))
    surplus = batch.shared(_align).unmatched.max(axis=0)
    return surplus * nearness * np.interp(longer, (SENTENCE, PASSAGE), (1, 0))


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
        lambda batch: batch.shared(_align).coverage[0],
    ),
    _signal(
        "source_coverage",
        "Source sentence covered",
        "How well the suspect sentence accounts for the source's words.",
        lambda batch: batch.shared(_align).coverage[1],
    ),
    _signal(
        "matched",
        "Amount in common",
        "The summed rarity of the words that have a counterpart.",
        lambda batch: batch.shared(_align).matched.min(axis=0),
    ),
    _signal(
        "unmatched",
        "Amount that differs",
        "The summed rarity of the words without a counterpart, on the side that has fewer.",
        lambda batch: batch.shared(_align).unmatched.min(axis=0),
        trend=-1,
    ),
    _signal(
        "surplus",
        "Amount added",
        "The summed rarity of the words without a counterpart, on the side that has more.",
        lambda batch: batch.shared(_align).unmatched.max(axis=0),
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
        lambda batch: batch.shared(_align).stretch.mean(axis=0),
    ),
)
