"""Each pronoun is parsed as a node of its own, near its verb, and then merged with its referent."""

from collections.abc import Iterable
from types import MappingProxyType

from quasiphrase.graphs.graph import Graph

SAME = "same-as"
"""The role from a pronoun to what it stands for. No finished graph has it."""
_FORMS = (
    "i me my mine myself",
    "you your yours yourself yourselves",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "we us our ours ourselves",
    "they them their theirs themselves",
)
PRONOUNS = MappingProxyType({form: row.split()[0] for row in _FORMS for form in row.split()})
"""The concept of each English personal pronoun."""
ONE_A_SENTENCE = frozenset(PRONOUNS.values()) - {"it"}
"""Pronouns that nearly always mean the same one throughout a sentence."""


def merge_mentions(graph: Graph) -> Graph:
    """Return *graph* with one node for all the mentions of each referent."""
    concepts = graph.concepts
    kept = list(range(len(concepts)))
    for one, other in _same(graph):
        stays, goes = sorted((kept[one], kept[other]), key=lambda n: (concepts[n] in PRONOUNS, n))
        if concepts[goes] in PRONOUNS:
            kept = [stays if node == goes else node for node in kept]
    places = {node: place for place, node in enumerate(sorted(set(kept)))}
    place = [places[node] for node in kept]
    edges = [
        (place[source], "mod" if role == SAME else role, place[target])
        for source, role, target in graph.edges
        if place[source] != place[target]
    ]
    return Graph(
        tuple(map(concepts.__getitem__, places)),
        tuple(dict.fromkeys(edges)),
        tuple(dict.fromkeys((place[at], role, value) for at, role, value in graph.attributes)),
        place[graph.root],
        tuple(map(graph.spans.__getitem__, places)),
    )


def _same(graph: Graph) -> Iterable[tuple[int, int]]:
    yield from ((source, target) for source, role, target in graph.edges if role == SAME)
    for node, concept in enumerate(graph.concepts):
        if concept in ONE_A_SENTENCE and (first := graph.concepts.index(concept)) != node:
            yield first, node
