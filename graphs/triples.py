"""The form in which graphs are compared."""

import re
from functools import lru_cache

from quasiphrase.errors import InputError
from quasiphrase.graphs.graph import Graph
from quasiphrase.graphs.limits import check_size
from quasiphrase.graphs.penman_io import GraphLike, as_graph
from quasiphrase.graphs.penman_syntax import forward_role

_SENSE = re.compile(r"(?<=[^\d-])-\d\d$")


def strip_sense(concept: str) -> str:
    """Return *concept* without its sense number.

    >>> strip_sense("sink-01")
    'sink'
    """
    return _SENSE.sub("", concept)


def plain_label(label: str) -> str:
    """Return a concept or constant in lower case, without its quotation marks."""
    quoted = len(label) > 1 and label[0] == label[-1] == '"'
    return (label[1:-1] if quoted else label).lower()


@lru_cache(4096)
def plain_role(role: str) -> tuple[str, bool]:
    """Return an edge's role in lower case, and whether the edge must be turned round.

    >>> plain_role("ARG0-of"), plain_role("domain")
    (('arg0', True), ('mod', True))
    """
    role, inverted = forward_role(role.lower())
    return ("mod", not inverted) if role == "domain" else (role, inverted)


def checked_graph(given: GraphLike) -> Graph:
    """Refuse a graph that is empty, too large, or refers to a node that it lacks."""
    graph = as_graph(given)
    check_size(graph)
    if not graph.concepts:
        raise InputError("the graph has no nodes")
    used = [graph.root, *[node for node, _, _ in graph.attributes]]
    if graph.edges:
        sources, _, targets = zip(*graph.edges, strict=True)
        used += sources + targets
    if min(used) < 0 or max(used) >= len(graph.concepts):
        raise InputError(f"the graph refers to a node outside 0 to {len(graph.concepts) - 1}")
    return graph


def normalise(graph: GraphLike) -> Graph:
    """Return *graph* as the metrics see it. Its nodes keep their numbers.

    Labels are lower case and unquoted, edges point forwards, ``:domain`` becomes the inverse of
    ``:mod``, and a repeated triple stands once.
    """
    graph = checked_graph(graph)
    edges = []
    for source, written, target in graph.edges:
        role, inverted = plain_role(written)
        edges.append((target, role, source) if inverted else (source, role, target))
    attributes = [(n, role.lower(), plain_label(value)) for n, role, value in graph.attributes]
    return Graph(
        tuple(map(plain_label, graph.concepts)),
        tuple(dict.fromkeys(edges)),
        tuple(dict.fromkeys(attributes)),
        graph.root,
        graph.spans,
        graph.variables,
    )
