"""Graded similarity between labels, which the caller supplies."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating]
LabelPair = tuple[Sequence[str], Sequence[str]]

DEFAULT_RAMP = (0.15, 0.75)
_NEARLY_ONE = 0.97


class LabelSimilarity(Protocol):
    """Grades concepts and constants, given in lower case and without quotation marks."""

    def matrices(self, pairs: Sequence[LabelPair]) -> Sequence[Matrix]:
        """For each two lists of labels, return their similarities: 0 to 1, and 1 if equal."""


def grade(similarity: LabelSimilarity, pairs: Iterable[LabelPair]) -> list[Matrix]:
    """Return a matrix for each pair.

    The question is always put in sorted order, since rounding in a product of vectors depends on
    their order, and a score must not.
    """
    pairs = list(pairs)
    kinds = [(sorted(set(first)), sorted(set(second))) for first, second in pairs]
    answers = similarity.matrices([(min(kind), max(kind)) for kind in kinds])
    matrices = []
    for (first, second), (rows, columns), answer in zip(pairs, kinds, answers, strict=True):
        matrix = np.asarray(answer).T if rows > columns else np.asarray(answer)
        if rows == columns:
            matrix = np.minimum(matrix, matrix.T)
        matrices.append(matrix.take(_places(first, rows), 0).take(_places(second, columns), 1))
    return matrices


def credit(matrix: Matrix, ramp: tuple[float, float]) -> Matrix:
    """Stretch the similarities within *ramp* from 0 to nearly 1. Only equal labels earn 1."""
    low, high = ramp
    return np.minimum(np.maximum((matrix - low) / (high - low), 0), np.maximum(matrix, _NEARLY_ONE))


def _places(labels: Sequence[str], kinds: list[str]) -> list[int]:
    place = {label: index for index, label in enumerate(kinds)}
    return [place[label] for label in labels]
