"""Assembles predicted nodes and edges into a well-formed graph."""

from collections import Counter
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
    """A predicted node, with the numbers by which the network knows it."""

    token: int
    label: str
    concept: int
    origin: int
    slot: int


class Arc(NamedTuple):
    """A predicted edge, with the chance of each role."""

    head: int
    dependent: int
    chances: NDArray[np.float32]
    in_tree: bool


def assemble(
    words: Words, nodes: Sequence[Node], root: int, arcs: Sequence[Arc], roles: Sequence[str]
) -> Graph:
    """Return the graph. *arcs* must hold a tree over *nodes* in which constants are leaves."""
    nodes, named = _complete_names(words, list(nodes), _choose_roles(nodes, arcs, roles))
    named.sort(key=lambda edge: (edge[0], nodes[edge[2]].token, edge[2]))
    uses = Counter((node, "op") for node in _continuing(nodes, named))
    concepts = [i for i, node in enumerate(nodes) if not labels.is_constant(node.label)]
    places = {node: place for place, node in enumerate(concepts)}
    spans = [_span(words, node) for node in nodes]
    edges, attributes = [], []
    for source, role, target in named:
        if role in labels.NUMBERED_ROLES:
            uses[source, role] += 1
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
        tuple(nodes[node].label for node in concepts),
        tuple(edges),
        tuple(dict.fromkeys(attributes)),
        places[root],
        tuple(spans[node] for node in concepts),
    )


def _continuing(nodes: Sequence[Node], edges: Sequence[Edge]) -> Iterator[int]:
    """Yield each "and" or "or" that opens a sentence, and so lacks its first operand."""
    for index, node in enumerate(nodes):
        if node.label in CONJUNCTIONS:
            operands = [nodes[end] for start, role, end in edges if (start, role) == (index, "op")]
            if len(operands) == 1 and operands[0].token > node.token:
                yield index


def _choose_roles(nodes: Sequence[Node], arcs: Sequence[Arc], roles: Sequence[str]) -> list[Edge]:
    """Give the surest edges their roles first, and no node the same argument twice."""
    edges, taken, listed = [], set(), set()
    for arc in sorted(
        arcs, key=lambda arc: (not arc.in_tree, -arc.chances.item(arc.chances.argmax()))
    ):
        may_invert = arc.in_tree and not labels.is_constant(nodes[arc.dependent].label)
        for number in _likeliest_first(arc.chances):
            role, source, target = roles[number], arc.head, arc.dependent
            if role.startswith(labels.INVERSE):
                if not may_invert:
                    continue
                role, source, target = role[1:], target, source
            # Nothing is an item of two lists.
            if role in labels.NUMBERED_ROLES and not arc.in_tree and target in listed:
                break
            if (source, role) not in taken:
                edges.append((source, role, target))
                if role in labels.NUMBERED_ROLES:
                    listed.add(target)
                if role.startswith("ARG") or role == "name":
                    taken.add((source, role))
                break
            if not arc.in_tree:
                break
    return edges


def _likeliest_first(chances: NDArray[np.float32]) -> Iterator[int]:
    """The first nearly always serves, so the rest are sorted only if asked for."""
    yield int(chances.argmax())
    yield from np.argsort(-chances, kind="stable")[1:].tolist()


def _complete_names(
    words: Words, nodes: list[Node], edges: Sequence[Edge]
) -> tuple[list[Node], list[Edge]]:
    """Put each stray word of a name under a ``name`` node, and spell out each empty name."""
    names = {source: target for source, role, target in edges if role == "name"}
    completed = []
    for source, role, target in edges:
        if labels.is_string(nodes[target].label) and role != "value":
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


def _span(words: Words, node: Node) -> Span:
    last = node.token
    if last not in words.number_ends and "-" not in labels.stem(node.label):
        return words.tokens[last][1:3]
    if labels.is_constant(node.label) and not labels.is_string(node.label):
        last = words.number_ends.get(last, last + 1) - 1
    for part in labels.stem(node.label).split("-")[1:]:
        following = [token.text.lower() for token in words.tokens[last + 1 : last + 3]]
        if following[:1] == [part] or following == ["-", part]:
            last += following.index(part) + 1
    return words.tokens[node.token].start, words.tokens[min(last, len(words.tokens) - 1)].end


def _cover(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])
