"""The graph type shared by AMR parses and dependency trees."""

from dataclasses import dataclass

Span = tuple[int, int]
Edge = tuple[int, str, int]
Attribute = tuple[int, str, str]


@dataclass(frozen=True)
class Graph:
    """A rooted, directed graph whose nodes are numbered from 0.

    Roles have no colon, and edges point forwards: ``ARG0``, never ``ARG0-of``.
    """

    concepts: tuple[str, ...]
    edges: tuple[Edge, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    """Constants as PENMAN writes them: ``-``, ``12``, ``imperative``, or a string in quotes."""
    root: int = 0
    spans: tuple[Span | None, ...] = ()
    """For each node, the characters of the sentence behind it. Empty if unaligned."""
    variables: tuple[str, ...] = ()
    """For each node, its name in the file that it was read from. Empty if it had none."""
