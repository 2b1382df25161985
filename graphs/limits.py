"""The largest graphs and graph files that are accepted."""

from quasiphrase.errors import LimitError
from quasiphrase.graphs.graph import Graph

MAX_NODES = 2_000
MAX_RELATIONS = 5_000
MAX_EXACT_NODES = 300
MAX_EXACT_SECONDS = 120
MAX_FILE_BYTES = 512 * 2**20


def size_problem(nodes: int, relations: int) -> str | None:
    """Say why a graph of this size is refused, or return None if it is accepted."""
    if nodes > MAX_NODES:
        return f"the graph is past the limit of {MAX_NODES:,} nodes; split it into sentences"
    if relations > MAX_RELATIONS:
        return f"the graph is past the limit of {MAX_RELATIONS:,} edges and attributes"
    return None


def check_size(graph: Graph) -> None:
    """Raise `LimitError` if *graph* is too large to score."""
    if problem := size_problem(len(graph.concepts), len(graph.edges) + len(graph.attributes)):
        raise LimitError(problem)
