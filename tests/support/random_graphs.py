"""Hypothesis strategies for graphs, and a small label similarity."""

import numpy as np
from hypothesis import strategies as st

from quasiphrase.graphs import Graph


@st.composite
def graphs(
    draw,
    most=12,
    concepts=("cat", "cap", "dog", "see-01"),
    roles=("ARG0", "ARG1", "mod"),
    attributes=(("polarity", "-"), ("quant", "2"), ("op1", '"Ann"')),
    loops=True,
):
    """Connected graphs with so few labels that many branches look alike."""
    size = draw(st.integers(1, most))
    node, role = st.integers(0, size - 1), st.sampled_from(roles)
    edges = []
    for child in range(1, size):
        edge = draw(st.integers(0, child - 1)), draw(role), child
        edges.append(edge[::-1] if draw(st.booleans()) else edge)
    extra = draw(st.lists(st.tuples(node, role, node), max_size=4))
    edges += [edge for edge in extra if loops or edge[0] != edge[2]]
    constants = draw(st.lists(st.tuples(node, st.sampled_from(attributes)), max_size=3))
    return Graph(
        tuple(draw(st.sampled_from(concepts)) for _ in range(size)),
        tuple(dict.fromkeys(edges)),
        tuple(dict.fromkeys((at, *attribute) for at, attribute in constants)),
        draw(node),
    )


def shuffled(graph, random):
    """The same graph, with its nodes renumbered and its branches reordered."""
    order = random.sample(range(len(graph.concepts)), len(graph.concepts))
    new = {old: place for place, old in enumerate(order)}
    edges = [(new[source], role, new[target]) for source, role, target in graph.edges]
    attributes = [(new[node], role, value) for node, role, value in graph.attributes]
    return Graph(
        tuple(graph.concepts[old] for old in order),
        tuple(random.sample(edges, len(edges))),
        tuple(random.sample(attributes, len(attributes))),
        new[graph.root],
    )


class SameInitial:
    """Labels with one initial are half alike."""

    def matrices(self, pairs):
        return [
            np.array([[((a == b) + (a[:1] == b[:1])) / 2 for b in second] for a in first])
            for first, second in pairs
        ]
