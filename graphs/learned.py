"""A metric fitted to human judgements of similarity."""

import json
from collections.abc import Sequence
from importlib import resources
from os import PathLike
from pathlib import Path

import numpy as np

from quasiphrase.errors import ResourceError
from quasiphrase.graphs.compiled import Floats
from quasiphrase.graphs.differences import NAMES, Differences, measure
from quasiphrase.graphs.grading import LabelSimilarity, Matrix
from quasiphrase.graphs.metric import GraphMatch, Metric, Pair

FORMAT, VERSION = "quasiphrase-learned-metric", 1
_SMALL, _LARGE = 6, 20


class Learned(Metric):
    """``exp(-d)``, where *d* is a weighted sum of the ways in which two graphs differ.

    The shipped *coefficients* were fitted with the default label similarity. Precision, recall and
    the alignment are S2match's, on the dereified graphs. A matrix is ignored.
    """

    def __init__(
        self, similarity: LabelSimilarity, coefficients: str | PathLike[str] | None = None
    ) -> None:
        self._similarity = similarity
        self._weights = _read_coefficients(coefficients)

    def _match_block(
        self, pairs: Sequence[Pair], matrices: Sequence[Matrix] | None, workers: int
    ) -> list[GraphMatch]:
        found = measure([(one.graph, two.graph) for one, two in pairs], self._similarity, workers)
        scores = np.exp(-(design(found) * self._weights).sum(axis=1))
        return [
            GraphMatch(score, match.precision, match.recall, match.node_pairs)
            for score, match in zip(scores.tolist(), found.matches, strict=True)
        ]


def design(differences: Differences) -> Floats:
    """Share each measure between a column for small graphs and one for large, by the pair's size.

    One changed word matters more in a caption than in a news sentence.
    """
    largeness = ((differences.sizes[:, None] - _SMALL) / (_LARGE - _SMALL)).clip(0, 1)
    return np.hstack([differences.values * (1 - largeness), differences.values * largeness])


def coefficients_text(weights: Floats, fitted_on: str) -> str:
    """Return the file that holds *weights*, one for each column of `design`."""
    small, large = (dict(zip(NAMES, half, strict=True)) for half in weights.reshape(2, -1).tolist())
    table = {"format": FORMAT, "version": VERSION, "fitted_on": fitted_on}
    return json.dumps({**table, "small": small, "large": large}, indent=1) + "\n"


def _read_coefficients(path: str | PathLike[str] | None) -> Floats:
    shipped = resources.files("quasiphrase") / "assets" / "model" / "learned.json"
    file = shipped if path is None else Path(path)
    try:
        table = json.loads(file.read_bytes())
        if (table["format"], table["version"]) != (FORMAT, VERSION):
            raise ResourceError(
                f"{file} is {table['format']} version {table['version']}, and this release reads "
                f"{FORMAT} version {VERSION}. Upgrade quasiphrase, or fit the metric again."
            )
        weights = np.array([float(table[size][n]) for size in ("small", "large") for n in NAMES])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ResourceError(f"{file} is not a readable table of coefficients: {error}") from error
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ResourceError(f"{file} is damaged: coefficients must be finite and not negative.")
    return weights
