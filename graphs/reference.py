"""Scores from the `smatch` package, faults included, for comparison with published figures."""

import random

import amr
import smatch

from quasiphrase.errors import InputError
from quasiphrase.graphs.metric import GraphMatch
from quasiphrase.graphs.smatch import counted_match


def reference_match(first: str, second: str, *, root_concept: bool = False) -> GraphMatch:
    """Score two one-line PENMAN graphs. The package searches at random, so reruns may differ."""
    triples = _triples(first, "a", root_concept), _triples(second, "b", root_concept)
    # The package reseeds the global generator, and keeps a cache that is wrong for the next pair.
    state = random.getstate()
    try:
        mapping, matched = smatch.get_best_match(*triples[0], *triples[1], "a", "b")
    finally:
        smatch.match_triple_dict.clear()
        random.setstate(state)
    sizes = [sum(map(len, kinds)) for kinds in triples]
    node_pairs = tuple((node, other) for node, other in enumerate(mapping) if other >= 0)
    return counted_match(float(matched), sizes[0], sizes[1], node_pairs)


def _triples(text: str, prefix: str, root_concept: bool) -> tuple[list[tuple[str, str, str]], ...]:
    graph = amr.AMR.parse_AMR_line(text)
    if graph is None:
        raise InputError(f"the smatch package cannot read the graph {text[:60]!r}")
    graph.rename_node(prefix)
    instances, attributes, relations = graph.get_triples()
    if root_concept:
        top = instances[0][2]
        attributes = [(r, node, top if r == "TOP" else value) for r, node, value in attributes]
    return instances, attributes, relations
