"""Assembles predicted nodes and edges into a well-formed graph."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.graphs.graph import Edge, Graph, Span
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.words import Words

CONJUNCTIONS = ("and", "or")
SPANS_ITS_CONSTANTS = ("name", "-entity", "-quantity")


class Node(NamedTuple):
    """A predicted node."""

    token: int
    label: str


Arc = tuple[tuple[int, int, bool], int, float, NDArray[np.float32]]
"""A head, a dependent and whether the tree has that edge; its likeliest role, the chance of that,
and the chance of each role."""


def assemble(
    words: Words, nodes: Sequence[Node], root: int, arcs: Sequence[Arc], roles: Sequence[str]
) -> Graph:
    """Return the graph. *arcs* must hold a tree over *nodes* in which constants are leaves."""
    nodes, named = _complete_names(words, list(nodes), _choose_roles(nodes, arcs, roles))
    named.sort(key=lambda edge: (edge[0], nodes[edge[2]].token, edge[2]))
    uses = {(node, "op"): 1 for node in _continuing(nodes, named)}
    concepts = [i for i, (_, label) in enumerate(nodes) if not labels.is_constant(label)]
    places = {node: place for place, node in enumerate(concepts)}
    spans = [_span(words, token, label) for token, label in nodes]
    edges, attributes = [], []
    for source, role, target in named:
        if role in labels.NUMBERED_ROLES:
            uses[source, role] = uses.get((source, role), 0) + 1
            role = f"{role}{uses[source, role]}"
        if target in places:
            edges.append((places[source], role, places[target]))
            continue
        attributes.append((places[source], role, nodes[target].label.removeprefix(labels.CONSTANT)))
        if nodes[source].label.endswith(SPANS_ITS_CONSTANTS):
            spans[source] = _cover(spans[source], spans[target])
    for source, role, target in named:
        if role == "name" and nodes[source].token == nodes[target].token:
            spans[source] = spans[target]
    return Graph(
        tuple([nodes[node].label for node in concepts]),
        tuple(edges),
        tuple(dict.fromkeys(attributes)),
        places[root],
        tuple([spans[node] for node in concepts]),
    )


def _continuing(nodes: Sequence[Node], edges: Sequence[Edge]) -> Iterator[int]:
    """Yield each "and" or "or" that opens a sentence, and so lacks its first operand."""
    for index, node in enumerate(nodes):
        if node.label in CONJUNCTIONS:
            operands = [end for start, role, end in edges if start == index and role == "op"]
            if len(operands) == 1 and nodes[operands[0]].token > node.token:
                yield index


def _choose_roles(nodes: Sequence[Node], arcs: Sequence[Arc], roles: Sequence[str]) -> list[Edge]:
    """Give the surest edges their roles first, and no node the same argument twice."""
    edges, taken, listed = list[Edge](), set[tuple[int, str]](), set[int]()

    def add(source: int, role: str, target: int, in_tree: bool) -> bool:
        """Add the edge if it may have this role. Return whether that settles it."""
        if role.startswith(labels.INVERSE):
            if not in_tree or labels.is_constant(nodes[target].label):
                return False
            role, source, target = role[1:], target, source
        if role in labels.NUMBERED_ROLES:
            # Nothing is an item of two lists.
            if not in_tree and target in listed:
                return True
            listed.add(target)
        elif role.startswith("ARG") or role == "name":
            if (source, role) in taken:
                return not in_tree
            taken.add((source, role))
        edges.append((source, role, target))
        return True

    surest_first = sorted(arcs, key=lambda arc: (arc[0][2], arc[2]), reverse=True)
    for (head, dependent, in_tree), likeliest, _, chances in surest_first:
        # The likeliest role nearly always serves, so the rest are sorted only if it does not.
        if not add(head, roles[likeliest], dependent, in_tree):
            for number in (-chances).argsort(kind="stable")[1:]:
                if add(head, roles[number], dependent, in_tree):
                    break
    return edges


def _complete_names(
    words: Words, nodes: list[Node], edges: Sequence[Edge]
) -> tuple[list[Node], list[Edge]]:
    """Put each stray word of a name under a ``name`` node, and spell out each empty name."""
    names = {source: target for source, role, target in edges if role == "name"}
    strings = {index for index, (_, label) in enumerate(nodes) if labels.is_string(label)}
    completed = []
    for source, role, target in edges:
        if target in strings and role != "value":
            role = "op"
            if nodes[source].label != "name":
                if source not in names or nodes[names[source]].label != "name":
                    names[source] = len(nodes)
                    nodes.append(nodes[target]._replace(label="name"))
                    completed.append((source, "name", names[source]))
                source = names[source]
        completed.append((source, role, target))
    spelled = {source for source, _, _ in completed}
    for index, node in enumerate(list(nodes)):
        if node.label == "name" and index not in spelled:
            completed.append((index, "op", len(nodes)))
            nodes.append(node._replace(label=labels.string_label(words.tokens[node.token].text)))
    return nodes, completed


def _span(words: Words, first: int, label: str) -> Span:
    if first not in words.number_ends and ("-" not in label or "-" not in labels.stem(label)):
        return words.tokens[first][1:3]
    last, stem = first, labels.stem(label)
    if labels.is_constant(label) and not labels.is_string(label):
        last = words.number_ends.get(last, last + 1) - 1
    for part in stem.split("-")[1:]:
        following = [token.text.lower() for token in words.tokens[last + 1 : last + 3]]
        if following[:1] == [part] or following == ["-", part]:
            last += following.index(part) + 1
    return words.tokens[first].start, words.tokens[min(last, len(words.tokens) - 1)].end


def _cover(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])
