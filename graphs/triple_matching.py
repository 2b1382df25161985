"""The compiled loop behind Smatch, S2match and the best shared subgraph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quasiphrase.graphs.batch import Batch, linked_nodes, make_batch, node_similarity, ordered_pair
from quasiphrase.graphs.compiled import Floats, Ints, compiled, inner
from quasiphrase.graphs.grading import Matrix
from quasiphrase.graphs.metric import Effort, Pair
from quasiphrase.graphs.packing import ATTRIBUTES, EDGES, NODES, ROOT, Packed, unpack
from quasiphrase.graphs.search import arm_matches, best_pairing

NO_TOP, ANY_TOP, CONCEPT_TOP = range(3)
"""What paired roots earn: nothing, 1, or the similarity of their concepts."""

_ROUNDS = {"full": 300, "quick": 3}
_MOST_CELLS = 20_000_000  # Rounds times node pairs: keeps the largest graphs to seconds.
# Whole-number scores are optimal once the bound is less than 1 away.
_WHOLE_GAP, _GRADED_GAP = 1 - 1e-6, 1e-3


class Matching(NamedTuple):
    """The triples that a pairing matches, and how many each graph has."""

    matched: float
    first_size: int
    second_size: int
    node_pairs: tuple[tuple[int, int], ...]
    bound: float
    """No pairing matches more."""


def match_triples(
    pairs: Sequence[Pair],
    matrices: Sequence[Matrix] | None,
    top: int,
    effort: Effort,
    *,
    connected: bool = False,
) -> list[Matching]:
    """Pair the nodes of each two graphs. If *connected*, keep the best connected part only."""
    batch, bounds = make_batch(pairs, matrices)
    partners, totals = np.full(bounds[-1], -1, np.int64), np.zeros((len(pairs), 4))
    gap = _WHOLE_GAP if matrices is None else _GRADED_GAP
    _match_batch(batch, top, _ROUNDS[effort], gap, connected, partners, totals)
    found = partners.tolist()
    return [
        Matching(matched, int(one), int(two), linked_nodes(found, at, pair), bound)
        for pair, at, (matched, bound, one, two) in zip(
            pairs, bounds, totals.tolist(), strict=False
        )
    ]


@inner
def _keep_best_part(one: Packed, two: Packed, gain: Floats, partner: Ints, credit: Floats) -> float:
    """Zero the *credit* of nodes outside the connected part that matches most; return its value.

    An edge joins a part only if one of its ends is matched for its own sake.
    """
    nodes = len(partner)
    part, queue = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    for node in range(nodes):
        part[node] = -1
    best, best_value = -1, 0.0
    for seed in range(nodes):
        if part[seed] >= 0:
            continue
        part[seed], queue[0], waiting, value = seed, seed, 1, 0.0
        while waiting:
            waiting -= 1
            node = queue[waiting]
            value += gain[node, partner[node]]
            for arm in range(one.first_arm[node], one.first_arm[node + 1]):
                target = one.targets[arm]
                alike = gain[node, partner[node]] + gain[target, partner[target]] > 0
                if alike and arm_matches(one, two, node, arm, partner):
                    value += 0.5
                    if part[target] < 0:
                        part[target], queue[waiting] = seed, target
                        waiting += 1
        if value > best_value:
            best, best_value = seed, value
    for node in range(nodes):
        if part[node] != best:
            credit[node] = 0.0
    return best_value


@compiled
def _match_batch(
    batch: Batch, top: int, rounds: int, gap: float, connected: bool, partners: Ints, totals: Floats
) -> None:
    for pair in range(len(totals)):
        small, large, swapped, output = ordered_pair(batch, pair)
        one, two = unpack(small), unpack(large)
        gain = node_similarity(batch, pair, one, two, swapped)
        if top != NO_TOP:
            gain[small[ROOT], large[ROOT]] += (
                1 if top == ANY_TOP else gain[small[ROOT], large[ROOT]]
            )
        for at in range(0, len(one.attributes), 2):
            for rival in range(0, len(two.attributes), 2):
                if one.attributes[at + 1] == two.attributes[rival + 1]:
                    gain[one.attributes[at], two.attributes[rival]] += 1

        affordable = 2 + _MOST_CELLS // (small[NODES] * large[NODES])
        allowed = rounds if rounds < affordable else affordable
        partner, value, bound = best_pairing(one, two, gain, allowed, gap)
        credit = np.empty((1, len(partner)), np.float64)[0]
        for node in range(len(partner)):
            credit[node] = gain[node, partner[node]]
            for arm in range(one.first_arm[node], one.first_arm[node + 1]):
                credit[node] += arm_matches(one, two, node, arm, partner)
        if connected:
            value = _keep_best_part(one, two, gain, partner, credit)

        for node in range(len(partner)):
            mine, theirs = one.original[node], two.original[partner[node]]
            if credit[node] > 0:
                partners[output + (theirs if swapped else mine)] = mine if swapped else theirs
        totals[pair, 0], totals[pair, 1] = value, bound
        totals[pair, 2 + swapped] = (
            small[NODES] + small[EDGES] + small[ATTRIBUTES] + (top != NO_TOP)
        )
        totals[pair, 3 - swapped] = (
            large[NODES] + large[EDGES] + large[ATTRIBUTES] + (top != NO_TOP)
        )
