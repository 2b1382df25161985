"""The Weisfeiler-Leman kernel: the neighbourhoods that two graphs have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from quasiphrase.graphs.batch import Batch, linked_nodes, make_batch, ordered_pair
from quasiphrase.graphs.compiled import Floats, Ints, compiled, inner, mix, ranking
from quasiphrase.graphs.grading import Matrix
from quasiphrase.graphs.metric import ChunkedMetric, GraphMatch, Pair
from quasiphrase.graphs.packing import Packed, unpack

_DEPTH = 2


@dataclass(frozen=True)
class WL(ChunkedMetric):
    """The cosine of shared labels, labelled edges, and neighbourhoods one and two steps deep.

    Labels are compared for equality; a matrix is ignored. Nodes with equal labels are aligned,
    those whose neighbourhoods agree furthest first.
    """

    def _match_chunk(
        self, pairs: Sequence[Pair], matrices: Sequence[Matrix] | None
    ) -> list[GraphMatch]:
        batch, bounds = make_batch(pairs, None, constants_as_nodes=True)
        partners, totals = np.full(bounds[-1], -1, np.int64), np.zeros((len(pairs), 3))
        _compare_batch(batch, partners, totals)
        found = partners.tolist()
        return [
            GraphMatch(
                shared / sqrt(one * two), shared / one, shared / two, linked_nodes(found, at, pair)
            )
            for pair, at, (shared, one, two) in zip(pairs, bounds, totals.tolist(), strict=False)
        ]


@inner
def _colours(graph: Packed) -> Ints:
    """Return each node's colour at each depth, one depth after another, then each edge's."""
    nodes = len(graph.labels)
    colours = np.empty((_DEPTH + 1) * nodes + len(graph.roles) // 2, np.int64)
    for node in range(nodes):
        colours[node] = graph.labels[node]
    for level in range(0, _DEPTH * nodes, nodes):
        for node in range(nodes):
            around = 0
            for arm in range(graph.first_arm[node], graph.first_arm[node + 1]):
                branch = mix(graph.roles[arm], colours[level + graph.targets[arm]])
                around += branch
                if level == 0 and graph.roles[arm] & 1 == 0:
                    colours[(_DEPTH + 1) * nodes + graph.edges[arm]] = mix(colours[node], branch)
            colours[level + nodes + node] = mix(colours[level + node], around)
    return colours


@inner
def _pair_equals(mine: Ints, theirs: Ints, partner: Ints, taken: Ints) -> int:
    """Count the colours in common. Pair free nodes that have one, unless *partner* is empty."""
    my_order, their_order = ranking(mine), ranking(theirs)
    shared = start = 0
    for at in range(len(mine)):
        if at and mine[my_order[at]] == mine[my_order[at - 1]]:
            start += start < len(theirs) and theirs[their_order[start]] == mine[my_order[at]]
        node = my_order[at]
        while start < len(theirs) and theirs[their_order[start]] < mine[node]:
            start += 1
        shared += start < len(theirs) and theirs[their_order[start]] == mine[node]
    at = 0
    for place in range(len(partner)):
        node = my_order[place]
        while at < len(theirs) and (theirs[their_order[at]] < mine[node] or taken[their_order[at]]):
            at += 1
        if partner[node] < 0 and at < len(theirs) and theirs[their_order[at]] == mine[node]:
            partner[node], taken[their_order[at]] = their_order[at], 1
    return shared


@compiled
def _compare_batch(batch: Batch, partners: Ints, totals: Floats) -> None:
    for pair in range(len(totals)):
        small, large, swapped, output = ordered_pair(batch, pair)
        one, two = unpack(small), unpack(large)
        nodes, others = len(one.labels), len(two.labels)
        partner, taken = np.empty(nodes, np.int64), np.empty(others, np.int64)
        for node in range(nodes):
            partner[node] = -1
        for other in range(others):
            taken[other] = 0
        all_mine, all_theirs = _colours(one), _colours(two)
        my_end, their_end = len(all_mine), len(all_theirs)
        for level in range(_DEPTH + 1, -1, -1):
            mine, theirs = all_mine[level * nodes : my_end], all_theirs[level * others : their_end]
            my_end, their_end = level * nodes, level * others
            is_edges = level > _DEPTH
            weight = 0.25 if is_edges else 0.25**level
            pairing = partner[0 : 0 if is_edges else nodes]
            totals[pair, 0] += weight * _pair_equals(mine, theirs, pairing, taken)
            totals[pair, 1 + swapped] += weight * len(mine)
            totals[pair, 2 - swapped] += weight * len(theirs)
        for node in range(nodes):
            if partner[node] >= 0:
                left, right = one.original[node], two.original[partner[node]]
                partners[output + (right if swapped else left)] = left if swapped else right
