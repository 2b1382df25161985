"""A tree kernel for dependency graphs: how far each word's subtree is found in the other tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quasiphrase.graphs.batch import Batch, linked_nodes, make_batch, node_similarity, ordered_pair
from quasiphrase.graphs.compiled import Floats, Ints, compiled, inner
from quasiphrase.graphs.grading import Matrix
from quasiphrase.graphs.metric import ChunkedMetric, GraphMatch, Pair, harmonic_mean
from quasiphrase.graphs.packing import Packed, unpack

_DEPTH = 2
_DECAY = 0.5


@dataclass(frozen=True)
class TreeKernel(ChunkedMetric):
    """F1 of subtrees two levels deep, each level counting half as much as the one above.

    As in Collins and Duffy's kernel, a node pair earns its own similarity times what its children
    earn under equal roles. Each node takes only its best counterpart, so repeated words and a dense
    matrix cannot inflate the score. Nodes that choose each other are aligned.
    """

    def _match_chunk(
        self, pairs: Sequence[Pair], matrices: Sequence[Matrix] | None
    ) -> list[GraphMatch]:
        batch, bounds = make_batch(pairs, matrices, constants_as_nodes=True)
        partners, totals = np.full(bounds[-1], -1, np.int64), np.zeros((len(pairs), 2))
        _compare_batch(batch, partners, totals)
        found = partners.tolist()
        return [
            GraphMatch(harmonic_mean(one, two), one, two, linked_nodes(found, at, pair))
            for pair, at, (one, two) in zip(pairs, bounds, totals.tolist(), strict=False)
        ]


@inner
def _cover(one: Packed, two: Packed, similarity: Floats, choice: Ints) -> float:
    """Return the share of *one*'s subtrees found in *two*, and note each node's *choice*."""
    nodes, others = similarity.shape
    # The last column holds what each node would earn against itself.
    earned, below = np.empty((nodes, others + 1)), np.empty((nodes, others + 1))
    for depth in range(_DEPTH + 1):
        earned, below = below, earned
        for node in range(nodes):
            for other in range(others + 1):
                own = similarity[node, other] if other < others else 1.0
                children = 0.0
                for arm in range(one.first_arm[node], one.first_arm[node + 1]):
                    if depth == 0 or own == 0 or one.roles[arm] & 1:
                        continue
                    child = one.targets[arm]
                    best = below[child, others] if other == others else 0.0
                    for rival in range(
                        two.first_arm[other], two.first_arm[other + (other < others)]
                    ):
                        if two.roles[rival] == one.roles[arm]:
                            value = below[child, two.targets[rival]]
                            best = value if value > best else best
                    children += best
                earned[node, other] = own * (1 + _DECAY * children)
    found = possible = 0.0
    for node in range(nodes):
        choice[node], best = -1, 0.0
        for other in range(others):
            if earned[node, other] > best or (earned[node, other] == best > 0 and other == node):
                choice[node], best = other, earned[node, other]
        found, possible = found + best, possible + earned[node, others]
    return found / possible


@compiled
def _compare_batch(batch: Batch, partners: Ints, totals: Floats) -> None:
    for pair in range(len(totals)):
        small, large, swapped, output = ordered_pair(batch, pair)
        one, two = unpack(small), unpack(large)
        mine, theirs = np.empty(len(one.labels), np.int64), np.empty(len(two.labels), np.int64)
        forwards = node_similarity(batch, pair, one, two, swapped)
        backwards = node_similarity(batch, pair, two, one, not swapped)
        totals[pair, 0 + swapped] = _cover(one, two, forwards, mine)
        totals[pair, 1 - swapped] = _cover(two, one, backwards, theirs)
        for node in range(len(mine)):
            if mine[node] >= 0 and theirs[mine[node]] == node:
                left, right = one.original[node], two.original[mine[node]]
                partners[output + (right if swapped else left)] = left if swapped else right
