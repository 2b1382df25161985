"""A tree kernel on the dependency trees."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase import graphs
from quasiphrase.hybrid.core.batch import Batch, Row
from quasiphrase.hybrid.core.profile import Structure
from quasiphrase.hybrid.signals.signal import Signal
from quasiphrase.hybrid.signals.structures import by_label, match_all, scores


def _by_link(pair: Row, one: Structure, other: Structure) -> NDArray[np.float32]:
    """Grade nodes by lemma or by the lexicon's links, which also hold across languages."""
    strengths = np.zeros((len(pair.suspect.tokens), len(pair.source.tokens)), dtype=np.float32)
    for link in pair.links:
        strengths[link.suspect, link.source] = link.strength * (link.kind != "opposite")
    return np.maximum(strengths[one.tokens][:, other.tokens], by_label(pair, one, other))


def _measure(batch: Batch) -> list[float | None]:
    return scores(match_all(graphs.TreeKernel(), batch, lambda side: side.tree, _by_link))


DEPENDENCY = Signal(
    "dependency",
    "symbolic",
    "Structure",
    "Shared grammar",
    "A tree kernel on the dependency trees, in which active and passive agree.",
    _measure,
    channels=("words", "concepts"),
)
