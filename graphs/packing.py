"""A graph as one array of integers, with its nodes in an order that depends on structure alone.

Scores are computed on this form, so variable names and branch order cannot affect them.
"""

from typing import NamedTuple

import numpy as np

from quasiphrase.graphs.compiled import Ints, compiled, inner, mix, ranking

NODES, EDGES, ATTRIBUTES, ROOT, FINGERPRINT, HEADER = range(6)
# Trying every way to break a tie is cubic, so it is kept for graphs of this size or less.
_LOOKAHEAD_NODES = 150


class Packed(NamedTuple):
    """Views into a packed graph. Each edge is listed twice, as an *arm* of each of its ends."""

    labels: Ints
    original: Ints
    """For each node, its number in the `Graph`."""
    first_arm: Ints
    """The arms of node *i* run from ``first_arm[i]`` to ``first_arm[i + 1]``, sorted by role."""
    roles: Ints
    """Even on an arm that leaves its node, and one more on an arm that arrives."""
    targets: Ints
    edges: Ints
    attributes: Ints
    """A node and a label, alternately."""


@inner
def unpack(array: Ints) -> Packed:
    """Name the parts of a packed graph."""
    nodes, arms = array[NODES], 2 * array[EDGES]
    start = HEADER + 3 * nodes + 1
    return Packed(
        array[HEADER : HEADER + nodes],
        array[HEADER + nodes : HEADER + 2 * nodes],
        array[HEADER + 2 * nodes : start],
        array[start : start + arms],
        array[start + arms : start + 2 * arms],
        array[start + 2 * arms : start + 3 * arms],
        array[start + 3 * arms : start + 3 * arms + 2 * array[ATTRIBUTES]],
    )


@inner
def _refine(colours: Ints, edges: Ints) -> tuple[Ints, int]:
    """Recolour nodes by their neighbours until no class splits. Return the order and classes."""
    around = np.empty(len(colours), np.int64)
    before = -1
    while True:
        order = ranking(colours)
        classes = 1
        for place in range(1, len(order)):
            classes += colours[order[place]] != colours[order[place - 1]]
        if classes <= before or classes == len(colours):
            return order, classes
        before = classes
        for node in range(len(colours)):
            around[node] = 0
        for at in range(0, len(edges), 3):
            source, role, target = edges[at], edges[at + 1], edges[at + 2]
            around[source] += mix(role, colours[target])
            around[target] += mix(role + 1, colours[source])
        for node in range(len(colours)):
            colours[node] = mix(colours[node], around[node])


@inner
def _canonical_order(colours: Ints, edges: Ints) -> Ints:
    """Order the nodes, singling out one look-alike at a time.

    Look-alikes in a tree are interchangeable. With cycles they may not be, so each is tried.
    """
    nodes = len(colours)
    try_each = len(edges) >= 3 * nodes and nodes <= _LOOKAHEAD_NODES
    trial = np.empty(nodes, np.int64)
    order, classes = _refine(colours, edges)
    while classes < nodes:
        place = 0
        while colours[order[place]] != colours[order[place + 1]]:
            place += 1
        chosen, tied, lowest = order[place], colours[order[place]], 2**63 - 1
        while try_each and place < nodes and colours[order[place]] == tied:
            for node in range(nodes):
                trial[node] = colours[node]
            trial[order[place]] = mix(tied, classes)
            _refine(trial, edges)
            outcome = 0
            for node in range(nodes):
                outcome += trial[node]
            if outcome < lowest:
                chosen, lowest = order[place], outcome
            place += 1
        colours[chosen] = mix(tied, classes)
        order, classes = _refine(colours, edges)
    return order


@compiled
def pack(flat: Ints) -> Ints:
    """Pack a header, the node labels, (source, role, target) edges and (node, label) attributes.

    Roles must be even numbers, and no edge may be repeated or join a node to itself.
    """
    nodes, arms = flat[NODES], 2 * flat[EDGES]
    edges = flat[HEADER + nodes : HEADER + nodes + 3 * flat[EDGES]]
    attributes = flat[HEADER + nodes + len(edges) : len(flat)]
    colours = np.empty(nodes, np.int64)
    for node in range(nodes):
        colours[node] = flat[HEADER + node] + (node == flat[ROOT])
    for at in range(0, len(attributes), 2):
        colours[attributes[at]] += mix(attributes[at + 1], attributes[at + 1])
    order = _canonical_order(colours, edges)
    rank = ranking(order)

    array = np.empty(HEADER + 3 * nodes + 1 + 3 * arms + len(attributes), np.int64)
    for field in range(ROOT):
        array[field] = flat[field]
    array[ROOT], array[FINGERPRINT] = rank[flat[ROOT]], 0
    graph = unpack(array)
    for node in range(nodes):
        graph.labels[node], graph.original[node] = flat[HEADER + order[node]], order[node]
        array[FINGERPRINT] = mix(array[FINGERPRINT], colours[order[node]])
    for at in range(0, len(attributes), 2):
        graph.attributes[at], graph.attributes[at + 1] = rank[attributes[at]], attributes[at + 1]

    # A key holds the arm's node (14 bits), role (34) and target (14).
    keys = np.empty(arms, np.int64)
    for arm in range(arms):
        at, arrives = 3 * (arm >> 1), arm & 1
        node, target = rank[edges[at + 2 * arrives]], rank[edges[at + 2 - 2 * arrives]]
        keys[arm] = node << 48 | (edges[at + 1] + arrives) << 14 | target
        array[FINGERPRINT] += mix(keys[arm], keys[arm])
    by_key = ranking(keys)
    place = 0
    for node in range(nodes + 1):
        graph.first_arm[node] = place
        while place < arms and keys[by_key[place]] >> 48 == node:
            key = keys[by_key[place]]
            graph.roles[place], graph.targets[place] = key >> 14 & 2**34 - 1, key & 2**14 - 1
            graph.edges[place] = by_key[place] >> 1
            place += 1
    return array
