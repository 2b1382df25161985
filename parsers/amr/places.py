"""Numbers the ways in which the words of two nodes can stand to each other."""

import numpy as np

from quasiphrase.data.runs import Ints
from quasiphrase.parsers.amr.universal import FARTHEST_KIN

KINSHIPS = (FARTHEST_KIN + 1) ** 2
GAP_STEPS = (-20, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 11, 21)
_BANDS = np.searchsorted(GAP_STEPS, np.arange(GAP_STEPS[0] - 1, GAP_STEPS[-1] + 1), "right")


def place_traits(
    kinship: Ints,
    relations: tuple[Ints, Ints],
    word_gaps: Ints,
    node_gaps: Ints,
    relation_count: int,
) -> list[Ints]:
    """Return four traits for pairs of a head and a dependent, whose *relations* come in that order.

    A gap is the dependent's place less the head's.
    """
    kin, first_gap = kinship * relation_count, 2 * KINSHIPS * relation_count
    return [
        kin + relations[1],
        kin + relations[0] + KINSHIPS * relation_count,
        first_gap + _band(word_gaps),
        first_gap + _band(node_gaps) + len(GAP_STEPS) + 1,
    ]


def _band(gaps: Ints) -> Ints:
    return _BANDS.take(gaps - (GAP_STEPS[0] - 1), mode="clip")
