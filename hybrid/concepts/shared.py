"""The abstract graph that the two sentences of a pair share."""

from typing import NamedTuple

from quasiphrase.graphs.graph import Edge, Graph
from quasiphrase.hybrid.concepts.ancestors import Ancestors
from quasiphrase.hybrid.concepts.counterparts import Counterparts
from quasiphrase.hybrid.concepts.sides import CLASSES, PERSONS
from quasiphrase.parsers.amr.labels import stem

ANYTHING, ANYONE, ANY_DEED = "something", "someone", "do-something"
_ONE_WORD = ("same", "inflected", "synonym", "translated")
_DENIAL = ("polarity", "-")


class SharedNode(NamedTuple):
    """A node of each graph, and what stands for both."""

    suspect: int
    source: int
    concept: str
    denied: bool
    """Whether both sentences negate it."""


class Shared(NamedTuple):
    """Nodes that answer to each other, and the edges that both graphs have between them."""

    nodes: list[SharedNode]
    edges: list[Edge]

    def graph(self) -> Graph | None:
        """Return it as one graph, with its parts under ``and`` if there are several."""
        if not self.nodes:
            return None
        import networkx as nx  # It takes half a second, and `find` draws no such graph.

        concepts, edges = [node.concept for node in self.nodes], list(self.edges)
        whole = nx.DiGraph([(head, tail) for head, _, tail in edges])
        whole.add_nodes_from(range(len(concepts)))
        parts = sorted(map(sorted, nx.weakly_connected_components(whole)), key=len, reverse=True)
        tops = [min(part, key=whole.in_degree) for part in parts]
        if len(tops) > 1:
            edges += [(len(concepts), f"op{n}", top) for n, top in enumerate(tops, 1)]
            tops = [len(concepts)]
            concepts.append("and")
        denials = tuple((n, *_DENIAL) for n, node in enumerate(self.nodes) if node.denied)
        return Graph(tuple(concepts), tuple(edges), denials, tops[0])


def shared_graph(both: Counterparts, ancestors: Ancestors) -> Shared:
    """Return what both graphs say, with a common ancestor in place of concepts that differ."""
    ours, theirs, paired = both.suspect.graph, both.source.graph, both.nodes
    echoed = set(theirs.edges)
    edges = [e for e in ours.edges if (paired.get(e[0]), e[1], paired.get(e[2])) in echoed]
    joined = {end for head, _, tail in edges for end in (head, tail)}
    nodes = []
    for one, other in sorted(paired.items()):
        concept = _concept(both, one, other, ancestors)
        telling = both.suspect.spelled.get(one) in both.suspect.words and concept != "name"
        if one in joined or (telling and concept not in (ANYTHING, ANYONE, ANY_DEED)):
            denied = (one, *_DENIAL) in ours.attributes and (other, *_DENIAL) in theirs.attributes
            nodes.append(SharedNode(one, other, concept, denied))
    places = {node.suspect: place for place, node in enumerate(nodes)}
    return Shared(nodes, [(places[head], role, places[tail]) for head, role, tail in edges])


def _concept(both: Counterparts, one: int, other: int, ancestors: Ancestors) -> str:
    new, old = both.suspect.graph.concepts[one], both.source.graph.concepts[other]
    link = both.links.get((both.suspect.spelled.get(one, -1), both.source.spelled.get(other, -1)))
    if stem(new) == stem(old):
        return old
    words = [stem(concept).replace("-", " ") for concept in (old, new)]
    tokens = both.source.token_of(other), both.suspect.token_of(one)
    tags = {CLASSES.get(token.pos) for token in tokens if token}
    are_frames = stem(old) != old and stem(new) != new
    pos = "ADJ" if tags == {"ADJ"} else "VERB" if are_frames else "NOUN"
    if link and link.kind in _ONE_WORD:
        return old
    if {new, old} & PERSONS:
        return ANYONE
    if (not link or link.kind != "opposite" or pos == "NOUN") and (
        top := ancestors.of(words[0], words[1], pos)
    ):
        return old if top.name == words[0] else top.name.replace(" ", "-")
    return ANY_DEED if pos == "VERB" else ANYTHING
