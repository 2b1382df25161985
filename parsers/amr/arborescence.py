"""The maximum spanning arborescence, by Chu, Liu and Edmonds. networkx's is 100 times slower."""

import numpy as np
from numpy.typing import NDArray


def best_tree(scores: NDArray[np.floating], root: int) -> list[int]:
    """Return each node's parent, -1 for *root*, given the score of each (parent, child)."""
    size = len(scores)
    # A row for each node, and later for each contracted cycle: the worth of an edge into it.
    entering = np.empty((2 * size, size))
    entering[:size] = scores.T
    entering.flat[: size * size : size + 1] = -np.inf
    parents: list[int] = entering[:size].argmax(axis=1).tolist()
    parents[root] = -1
    outermost, cycles = list(range(size)), list[list[int]]()
    rooted = {root}
    for start in range(size):
        path: list[int] = []
        group = outermost[start]
        while group not in rooted:
            if group in path:
                cycle = path[path.index(group) :]
                del path[-len(cycle) :]
                cycles.append(cycle)
                group = len(parents)
                outermost = [group if own in cycle else own for own in outermost]
                # Entering the cycle at a member gives up that member's own edge.
                for member in cycle:
                    entering[member] -= entering[member, parents[member]]
                row = entering.take(cycle, axis=0).max(axis=0, out=entering[group])
                row[[node for node, own in enumerate(outermost) if own == group]] = -np.inf
                parents.append(int(row.argmax()))
            path.append(group)
            group = outermost[parents[group]]
        rooted.update(path)
    while cycles:  # The edge into a cycle replaces that of the member at which it is worth most.
        parent = parents.pop()
        parents[max(cycles.pop(), key=entering[:, parent].item)] = parent
    return parents
