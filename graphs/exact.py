"""The best pairing of nodes as an integer program.

It shares no code with the default search, so each is a check on the other.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from quasiphrase.errors import LimitError
from quasiphrase.graphs.compiled import Floats
from quasiphrase.graphs.grading import Matrix
from quasiphrase.graphs.graph import Graph
from quasiphrase.graphs.limits import MAX_EXACT_NODES, MAX_EXACT_SECONDS
from quasiphrase.graphs.metric import Pair
from quasiphrase.graphs.triple_matching import ANY_TOP, Matching

_NodePair = tuple[int, int]
_EdgePair = tuple[int, int, _NodePair, _NodePair]


def solve_all(pairs: Sequence[Pair], matrices: Sequence[Matrix] | None, top: int) -> list[Matching]:
    """Return the proven best matching of each pair."""
    return [
        _solve(first.normal, second.normal, None if matrices is None else matrices[index], top)
        for index, (first, second) in enumerate(pairs)
    ]


def _solve(first: Graph, second: Graph, matrix: Matrix | None, top: int) -> Matching:
    if max(len(first.concepts), len(second.concepts)) > MAX_EXACT_NODES:
        raise LimitError(f"the exact solver takes graphs of up to {MAX_EXACT_NODES} nodes")
    gain = _node_gains(first, second, matrix, top)
    edge_pairs = [
        (index, other_index, (source, other_source), (target, other_target))
        for index, (source, role, target) in enumerate(first.edges)
        for other_index, (other_source, other_role, other_target) in enumerate(second.edges)
        if role == other_role and (source == target) == (other_source == other_target)
    ]
    ends = {end for edge_pair in edge_pairs for end in edge_pair[2:]}
    candidates = sorted(ends | {(row, column) for row, column in np.argwhere(gain).tolist()})
    chosen = _choose(candidates, edge_pairs, gain) if candidates else set()

    matched_edges = [pair[2:] for pair in edge_pairs if chosen.issuperset(pair[2:])]
    earning = {pair for pair in chosen if gain[pair]}.union(*matched_edges)
    matched = len(matched_edges) + float(sum(sorted(gain[pair] for pair in chosen)))
    sizes = [len(g.concepts) + len(g.edges) + len(g.attributes) + 1 for g in (first, second)]
    return Matching(matched, sizes[0], sizes[1], tuple(sorted(earning)), matched)


def _node_gains(first: Graph, second: Graph, matrix: Matrix | None, top: int) -> Floats:
    if matrix is None:
        matrix = np.array([[a == b for b in second.concepts] for a in first.concepts], float)
    gain = np.nan_to_num(np.array(matrix, float)).clip(0, 1)
    gain[first.root, second.root] += 1 if top == ANY_TOP else gain[first.root, second.root]
    for node, *attribute in first.attributes:
        for other, *other_attribute in second.attributes:
            gain[node, other] += attribute == other_attribute
    return gain


def _choose(
    candidates: list[_NodePair], edge_pairs: list[_EdgePair], gain: Floats
) -> set[_NodePair]:
    """Solve for one variable a candidate node pair and one an edge pair."""
    columns = {pair: column for column, pair in enumerate(candidates)}
    at_most_one: dict[Hashable, dict[int, int]] = defaultdict(dict)
    for (node, other), column in columns.items():
        at_most_one[0, node][column] = at_most_one[1, other][column] = 1
    # All the uses of one edge that meet at one node pair need that pair. Summing them, rather than
    # bounding each, keeps the relaxation so tight that the solver seldom has to branch.
    at_most_none: dict[Hashable, dict[int, int]] = defaultdict(dict)
    for column, (edge, other_edge, *ends) in enumerate(edge_pairs, len(candidates)):
        for which, end in enumerate(ends):
            for key in ((0, edge, which, end), (1, other_edge, which, end)):
                at_most_none[key].update({column: 1, columns[end]: -1})

    rows = [*at_most_one.values(), *at_most_none.values()]
    entries = [(value, at, column) for at, row in enumerate(rows) for column, value in row.items()]
    values, *places = np.array(entries, np.int32).T
    worth = np.array([gain[pair] for pair in candidates] + [1.0] * len(edge_pairs))
    limits = [1] * len(at_most_one) + [0] * len(at_most_none)
    constraints = LinearConstraint(csr_array((values, tuple(places))), ub=limits)
    # The relaxation is several times quicker, and an answer in whole numbers settles the matter.
    for whole in (0, 1):
        result = milp(
            -worth,
            constraints=constraints,
            integrality=np.full(len(worth), whole),
            bounds=Bounds(0, 1),
            options={"mip_rel_gap": 0, "time_limit": MAX_EXACT_SECONDS, "presolve": False},
        )
        if not result.success:
            raise LimitError(
                f"the exact solver gave up on a pair after {MAX_EXACT_SECONDS} seconds"
            )
        if np.abs(result.x - result.x.round()).max() < 1e-6:
            break
    return {pair for pair, column in columns.items() if result.x[column] > 0.5}
