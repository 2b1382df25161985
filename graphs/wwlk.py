"""The Wasserstein Weisfeiler-Leman kernel: optimal transport between nodes in their context."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from quasiphrase.graphs.batch import Batch, make_batch, node_similarity, ordered_pair
from quasiphrase.graphs.compiled import Floats, compiled, inner
from quasiphrase.graphs.grading import LabelSimilarity, Matrix, grade
from quasiphrase.graphs.metric import ChunkedMetric, Effort, GraphMatch, Pair, check_effort
from quasiphrase.graphs.packing import Packed, unpack
from quasiphrase.graphs.transport import transport

_ITERATIONS = 2
_CONTEXT = 0.3  # The neighbours' share of a node pair's similarity, at each iteration.
_OTHER_ROLE = 0.5  # What a neighbour counts for when it is reached by another role.


@dataclass(frozen=True)
class WWLK(ChunkedMetric):
    """One less the earth mover's distance between the nodes (after Opitz and others, 2021).

    Nodes are compared by *similarity*, or else by equality, and then twice blended with their
    neighbours. Constants are nodes too, but `node_pairs` and `weights` leave out their part of the
    plan. With ``effort="quick"`` each node simply moves to its nearest counterpart.
    """

    similarity: LabelSimilarity | None = None
    _: KW_ONLY
    effort: Effort = "full"

    def __post_init__(self) -> None:
        check_effort(self.effort)

    def _grade(self, pairs: Sequence[Pair]) -> Sequence[Matrix] | None:
        if self.similarity is None:
            return None
        return grade(self.similarity, [(first.labels, second.labels) for first, second in pairs])

    def _match_chunk(
        self, pairs: Sequence[Pair], matrices: Sequence[Matrix] | None
    ) -> list[GraphMatch]:
        batch, _ = make_batch(pairs, matrices, constants_as_nodes=True)
        totals = np.zeros((len(pairs), 3))
        plans = [_compare(batch, pair, self.effort == "full", totals) for pair in range(len(pairs))]
        results = []
        for (first, second), plan, figures in zip(pairs, plans, totals.tolist(), strict=True):
            plan = plan[: len(first.graph.concepts), : len(second.graph.concepts)]
            rows, columns = np.nonzero(plan)
            node_pairs = tuple(zip(rows.tolist(), columns.tolist(), strict=True))
            score, precision, recall = (min(figure, 1.0) for figure in figures)
            weights = tuple(plan[rows, columns].tolist())
            results.append(GraphMatch(score, precision, recall, node_pairs, weights))
        return results


@inner
def _blend(one: Packed, two: Packed, similarity: Floats) -> Floats:
    """Mix each node pair's similarity with that of their best-matching neighbours."""
    nodes, others = similarity.shape
    blended = np.empty((nodes, others), np.float64)
    met = np.empty((2, len(two.roles) + others), np.float64)
    for node in range(nodes):
        for place in range(met.shape[1]):
            met[0, place] = met[1, place] = 0.0
        for arm in range(one.first_arm[node], one.first_arm[node + 1]):
            role, target = one.roles[arm], one.targets[arm]
            for other in range(others):
                best = 0.0
                for rival in range(two.first_arm[other], two.first_arm[other + 1]):
                    value = similarity[target, two.targets[rival]]
                    value *= 1.0 if two.roles[rival] == role else _OTHER_ROLE
                    best = value if value > best else best
                    met[1, rival] = value if value > met[1, rival] else met[1, rival]
                met[0, other] += best
        for other in range(others):
            total, arms = met[0, other], one.first_arm[node + 1] - one.first_arm[node]
            for rival in range(two.first_arm[other], two.first_arm[other + 1]):
                total, arms = total + met[1, rival], arms + 1
            own = similarity[node, other]
            blended[node, other] = own + _CONTEXT * (total / arms - own) if arms else own
    return blended


@compiled
def _compare(batch: Batch, pair: int, exact: bool, totals: Floats) -> Floats:
    """Put the score, precision and recall in *totals*, and return the plan."""
    small, large, swapped, _ = ordered_pair(batch, pair)
    one, two = unpack(small), unpack(large)
    similarity = node_similarity(batch, pair, one, two, swapped)
    for _ in range(_ITERATIONS):
        similarity = _blend(one, two, similarity)

    nodes, others = similarity.shape
    flow = np.empty((nodes, others), np.float64)
    covered = 0.0
    for node in range(nodes):
        nearest = 0
        for other in range(others):
            flow[node, other] = 0.0
            nearest = other if similarity[node, other] > similarity[node, nearest] else nearest
        covered += similarity[node, nearest]
        flow[node, nearest] = 0.0 if exact else others / 2
    totals[pair, 1 + swapped], covered = covered / nodes, 0.0
    for other in range(others):
        nearest = 0
        for node in range(nodes):
            nearest = node if similarity[node, other] > similarity[nearest, other] else nearest
        covered += similarity[nearest, other]
        flow[nearest, other] += 0.0 if exact else nodes / 2
    totals[pair, 2 - swapped] = covered / others
    if exact:
        transport(similarity, flow)

    plan = np.empty((others, nodes) if swapped else (nodes, others), np.float64)
    for node in range(nodes):
        for other in range(others):
            totals[pair, 0] += flow[node, other] * similarity[node, other]
            row, column = one.original[node], two.original[other]
            if swapped:
                row, column = column, row
            plan[row, column] = flow[node, other] / (nodes * others)
    totals[pair, 0] /= nodes * others
    return plan
