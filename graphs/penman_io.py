"""Graphs from and to PENMAN text and files."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Union

from quasiphrase.errors import ArgumentError, InputError
from quasiphrase.graphs.graph import Graph
from quasiphrase.graphs.limits import MAX_FILE_BYTES
from quasiphrase.graphs.penman_syntax import (
    STRING,
    SYMBOL,
    Entry,
    GraphSyntaxError,
    Parser,
    graph_texts,
)
from quasiphrase.text import decode as decode_text
from quasiphrase.unpacking import check_unpacked, gunzip

if TYPE_CHECKING:
    import penman

__all__ = [
    "Entry",
    "GraphLike",
    "GraphSyntaxError",
    "as_graph",
    "decode",
    "encode",
    "read_graph_texts",
    "read_graphs",
    "variable_names",
]

GraphLike = Union[Graph, str, Entry, "penman.Graph", "penman.Tree"]

_INDENT = "      "
_IS_SYMBOL = re.compile(SYMBOL).fullmatch
_IS_STRING = re.compile(STRING).fullmatch


def decode(text: str) -> Graph:
    """Return the one graph in *text*, or raise `GraphSyntaxError`.

    >>> decode("(b / boat :ARG1-of (s / sink-01))").edges
    ((1, 'ARG1', 0),)
    """
    if not isinstance(text, str):
        raise ArgumentError.of("What is decoded", "PENMAN text", text)
    entries = list(Parser().entries(text))
    if len(entries) != 1:
        raise GraphSyntaxError(f"expected one graph, found {len(entries)}")
    return entries[0].graph


def as_graph(graph: GraphLike) -> Graph:
    """Take a `Graph`, PENMAN text, or the penman package's graph or tree."""
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str):
        return decode(graph)
    import penman

    try:
        if isinstance(graph, penman.Graph | penman.Tree):
            return decode((penman.encode if hasattr(graph, "triples") else penman.format)(graph))
    except penman.PenmanError as error:
        raise InputError(f"penman cannot write this graph: {error}") from error
    if isinstance(graph, Entry):
        return graph.graph
    raise ArgumentError.of("A graph", "a Graph, PENMAN text or a penman.Graph", graph)


def read_graphs(path: str | PathLike[str]) -> list[Entry]:
    """Return every graph of a PENMAN file, which may be gzipped."""
    entries = list(Parser(path).entries(_read_text(Path(path))))
    if not entries:
        raise InputError("the file holds no graph", path)
    return entries


def read_graph_texts(path: str | PathLike[str]) -> list[str]:
    """Return each graph of a well-formed file as it is written there, on one line."""
    return list(graph_texts(_read_text(Path(path))))


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    check_unpacked(len(content), len(content), MAX_FILE_BYTES, path)
    return decode_text(gunzip(content, path, MAX_FILE_BYTES), path)[0]


def encode(graph: GraphLike, *, metadata: Mapping[str, str] | None = None) -> str:
    """Return *graph* as indented PENMAN, under a ``# ::key value`` line for each of *metadata*.

    >>> print(encode(Graph(("boat", "sink-01"), ((1, "ARG1", 0),))))
    (b / boat
          :ARG1-of (s / sink-01))
    """
    graph = as_graph(graph)
    comments = (
        f"# ::{key} {' '.join(str(value).splitlines())}".rstrip() + "\n"
        for key, value in (metadata or {}).items()
    )
    return "".join(comments) + written(graph, variable_names(graph), _INDENT)


def written(graph: Graph, names: Sequence[str], indent: str | None = None) -> str:
    """Return *graph* as PENMAN with these variables, on one line unless it has an *indent*."""
    branches, parts = _lay_out(graph), []
    pending: list[str | tuple[int, int]] = [(graph.root, 1)]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        node, depth = item
        concept = graph.concepts[node]
        parts.append(f"({names[node]} / {concept if _IS_SYMBOL(concept) else _quoted(concept)}")
        pending.append(")")
        for role, value, defines in reversed(branches[node]):
            if isinstance(value, str):
                pending.append(_constant(value))
            else:
                pending.append((value, depth + 1) if defines else names[value])
            pending.append(f"\n{indent * depth}:{role} " if indent else f" :{role} ")
    return "".join(parts)


def variable_names(graph: Graph) -> tuple[str, ...]:
    """Return the graph's own variables if they are usable, or else initials with numbers."""
    constants = {value for _, _, value in graph.attributes}
    own = graph.variables
    if len(set(own) - constants) == len(own) == len(graph.concepts) and all(map(_IS_SYMBOL, own)):
        return own
    names = []
    uses: dict[str, int] = {}
    for concept in graph.concepts:
        initial = concept[0].lower() if concept[:1].isalpha() and concept[0].isascii() else "x"
        name = None
        while name is None or name in constants:
            count = uses[initial] = uses.get(initial, 0) + 1
            name = initial if count == 1 else f"{initial}{count}"
        names.append(name)
    return tuple(names)


def _lay_out(graph: Graph) -> list[list[tuple[str, int | str, bool]]]:
    """List each node's branches: the role, the node or constant, and whether it is defined there.

    An edge is inverted only where its source cannot be reached otherwise.
    """
    leaving: list[list[int]] = [[] for _ in graph.concepts]
    arriving: list[list[int]] = [[] for _ in graph.concepts]
    for index, (source, _, target) in enumerate(graph.edges):
        leaving[source].append(index)
        arriving[target].append(index)
    reached: list[int] = []
    defined_by: dict[int, int] = {}

    def reach_forwards(start: int, edge: int) -> None:
        defined_by[start] = edge
        queue = [start]
        for node in queue:
            for index in leaving[node]:
                if (target := graph.edges[index][2]) not in defined_by:
                    defined_by[target] = index
                    queue.append(target)
        reached.extend(queue)

    reach_forwards(graph.root, -1)
    for node in reached:
        for index in arriving[node]:
            if (source := graph.edges[index][0]) not in defined_by:
                reach_forwards(source, index)
    if len(reached) < len(graph.concepts):
        raise InputError("PENMAN cannot write a graph whose nodes are not all connected")

    branches: list[list[tuple[str, int | str, bool]]] = [[] for _ in graph.concepts]
    for node, role, value in graph.attributes:
        branches[node].append((role, value, False))
    for index, (source, role, target) in enumerate(graph.edges):
        if defined_by[source] == index:
            branches[target].append((f"{role}-of", source, True))
        else:
            branches[source].append((role, target, defined_by[target] == index))
    return branches


def _constant(value: str) -> str:
    value = " ".join(value.splitlines())
    return value if _IS_SYMBOL(value) or _IS_STRING(value) else _quoted(value)


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", " ".join(text.splitlines())) + '"'
