"""Cuts long sentences into clauses, so that parsing time grows linearly, and joins the graphs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from quasiphrase.graphs.graph import Attribute, Edge, Graph, Span
from quasiphrase.parsers.amr.words import Words

LONGEST_CLAUSE = 60
SHORTEST_CLAUSE = 12
STRONG_MARKS = frozenset({";", ":", ".", "!", "?", "—", "–", "--"})


def split_clauses(words: Words) -> list[Words]:
    """Return the sentence in parts, cut at strong marks that few dependencies cross."""
    size = len(words.tokens)
    if size <= LONGEST_CLAUSE:
        return [words]
    merits = _cut_merits(words)
    cuts = [0]
    while size - cuts[-1] > LONGEST_CLAUSE:
        first = cuts[-1] + SHORTEST_CLAUSE
        window = merits[first : min(cuts[-1] + LONGEST_CLAUSE, size - SHORTEST_CLAUSE) + 1]
        cuts.append(first + int((window + 0.02 * np.arange(len(window))).argmax()))
    return [_part(words, start, end) for start, end in pairwise([*cuts, size])]


def join_clauses(graphs: Sequence[Graph]) -> Graph:
    """Return the clauses' graphs under one ``and``."""
    if len(graphs) == 1:
        return graphs[0]
    concepts: list[str] = ["and"]
    own = [span for graph in graphs for span in graph.spans if span]
    spans: list[Span | None] = [(min(own)[0], max(end for _, end in own))]
    edges: list[Edge] = []
    attributes: list[Attribute] = []
    for number, graph in enumerate(graphs, 1):
        shift = len(concepts)
        edges.append((0, f"op{number}", graph.root + shift))
        edges += [(source + shift, role, target + shift) for source, role, target in graph.edges]
        attributes += [(node + shift, role, value) for node, role, value in graph.attributes]
        concepts += graph.concepts
        spans += graph.spans
    return Graph(tuple(concepts), tuple(edges), tuple(attributes), 0, tuple(spans))


def _cut_merits(words: Words) -> np.ndarray:
    """Rate a cut before each token."""
    crossing = np.zeros(len(words.tokens) + 1)
    for index, head in enumerate(words.heads):
        if head >= 0 and words.relations[index] not in ("punct", "cc", "conj", "parataxis"):
            crossing[min(index, head) + 1] += 1
            crossing[max(index, head) + 1] -= 1
    merits = -0.7 * crossing.cumsum()
    for index, (before, token) in enumerate(pairwise(words.tokens), 1):
        if token.pos != "PUNCT":
            merits[index] += 5 if before.text in STRONG_MARKS else 2 * (before.text == ",")
            merits[index] += token.pos in ("CCONJ", "SCONJ")
    return merits


def _part(words: Words, start: int, end: int) -> Words:
    return replace(
        words,
        tokens=words.tokens[start:end],
        glosses=words.glosses[start:end],
        heads=[head - start if start <= head < end else -1 for head in words.heads[start:end]],
        relations=words.relations[start:end],
        kinds=words.kinds[start:end],
        number_ends={
            a - start: b - start for a, b in words.number_ends.items() if start <= a < end
        },
        states=words.states[start:end],
        vectors=words.vectors[start:end],
    )
