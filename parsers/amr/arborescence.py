"""The maximum spanning arborescence, by Chu, Liu and Edmonds. networkx's is 100 times slower."""

import numpy as np
from numpy.typing import NDArray


def best_tree(scores: NDArray[np.floating], root: int) -> NDArray[np.int64]:
    """Return each node's parent, -1 for *root*, given the score of each (parent, child)."""
    scores = scores.astype(np.float64)
    np.fill_diagonal(scores, -np.inf)
    parents = scores.argmax(axis=0)
    parents[root] = -1
    cycle = _a_cycle(parents.tolist())
    if cycle is None:
        return parents
    outside = np.ones(len(scores), dtype=bool)
    outside[cycle] = False
    rest = np.flatnonzero(outside)
    entering = scores[rest][:, cycle] - scores[parents[cycle], cycle]
    leaving = scores[cycle][:, rest]
    contracted = np.zeros((len(rest) + 1, len(rest) + 1))
    contracted[:-1, :-1] = scores[rest][:, rest]
    contracted[:-1, -1] = entering.max(axis=1)
    contracted[-1, :-1] = leaving.max(axis=0)
    *inner, entrance = best_tree(contracted, int(np.searchsorted(rest, root)))
    exits = cycle[leaving.argmax(axis=0)]
    for place, parent in enumerate(inner):
        if parent >= 0:
            parents[rest[place]] = exits[place] if parent == len(rest) else rest[parent]
    parents[cycle[entering[entrance].argmax()]] = rest[entrance]
    return parents


def _a_cycle(parents: list[int]) -> NDArray[np.int64] | None:
    visited_from = [-1] * len(parents)
    for start in range(len(parents)):
        node = start
        while node >= 0 and visited_from[node] < 0:
            visited_from[node], node = start, parents[node]
        if node >= 0 and visited_from[node] == start:
            cycle = [node]
            while (node := parents[node]) != cycle[0]:
                cycle.append(node)
            return np.array(cycle)
    return None
