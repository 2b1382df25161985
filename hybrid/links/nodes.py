"""Align two meaning graphs through the word links, so that the two cannot disagree."""

from collections.abc import Sequence

from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.core.profile import Structure


def align_nodes(
    one: Structure, other: Structure, links: Sequence[WordLink]
) -> tuple[tuple[int, int], ...]:
    """Pair the nodes of linked words, and then like nodes with no word that hang from those."""
    ours, theirs = one.nodes_by_word, other.nodes_by_word
    concepts, others = one.graph.concepts, other.graph.concepts
    offers = [
        (concepts[a] == others[b], link.strength, -a, -b)
        for link in links
        for a in ours.get(link.suspect, ())
        for b in theirs.get(link.source, ())
    ]
    paired: dict[int, int] = {}
    taken: set[int] = set()
    waiting = [(-a, -b) for *_, a, b in sorted(offers, reverse=True)]
    around, around_there = one.wordless_neighbours, other.wordless_neighbours
    for a, b in waiting:
        if a not in paired and b not in taken:
            paired[a] = b
            taken.add(b)
            waiting += [
                (near, far)
                for way, near in around.get(a, ())
                for way_there, far in around_there.get(b, ())
                if way == way_there and concepts[near] == others[far]
            ]
    return tuple(sorted(paired.items()))
