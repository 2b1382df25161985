"""Steps that the tasks share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.metrics.pairs import Floats, UndefinedMetricError, two_classes
from quasiphrase.hybrid.study.systems.interface import NotApplicableError, System
from quasiphrase.hybrid.training.material import IndexPairs, Material

Answer = TypeVar("Answer")


def ask(
    bench: Bench, systems: Sequence[System], question: Callable[[System], Answer]
) -> dict[str, Answer]:
    """Put a question to every system, passing over those that cannot answer it."""
    answers = {}
    for system in systems:
        try:
            answers[system.name] = question(system)
        except NotApplicableError as error:
            bench.note(str(error))
    if not answers:
        raise UndefinedMetricError("none of the systems can do this task.")
    return answers


def full_scores(bench: Bench, system: System, material: Material, pairs: IndexPairs) -> Floats:
    """Return a system's scores, with a pair that it could not score at its lowest."""
    scores = system.score(material, pairs)
    missing = np.isnan(scores)
    if missing.any():
        bench.note(f"{system.name} has no value for some pairs; they get its lowest score.")
        return np.where(missing, 0 if missing.all() else scores[~missing].min(), scores)
    return scores


def gold_grades(bench: Bench, split: str) -> Floats:
    """Return a split's grades, or its labels if it has no grades."""
    grades = [pair.grade for pair in bench.pairs(split)]
    if not grades or None in grades:
        raise UndefinedMetricError(f"the {split} split has no table with a score or label column.")
    if len(set(grades)) < 2:
        raise UndefinedMetricError(f"the gold scores are constant: every one is {grades[0]:g}.")
    return np.array(grades, float)


def gold_labels(bench: Bench, split: str) -> NDArray[np.bool_]:
    """Return a split's labels, which must be of both classes."""
    labels = [pair.label for pair in bench.pairs(split)]
    if not labels:
        raise UndefinedMetricError("it needs a table of labelled pairs.")
    if None in labels:
        raise UndefinedMetricError("there are no labels; --positive-from GRADE makes them.")
    return two_classes(np.array(labels))
