"""Runs the network over clauses and reads graphs off its scores."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, groupby, islice

import numpy as np
from numpy.typing import NDArray

from quasiphrase.graphs.graph import Graph
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.arborescence import best_tree
from quasiphrase.parsers.amr.assembly import Node, assemble
from quasiphrase.parsers.amr.features import Featuriser
from quasiphrase.parsers.amr.network import IMPOSSIBLE, Network
from quasiphrase.parsers.amr.nodes import Labeller
from quasiphrase.parsers.amr.vocabulary import Vocabulary
from quasiphrase.parsers.amr.words import Words
from quasiphrase.parsers.encoders.rounding import Floats

EXTRA_EDGE_SCORE = 0.0
BATCH_TOKENS = 2500


class Decoder:
    """Parses clauses with one network."""

    def __init__(self, weights: Mapping[str, NDArray[np.float16]], vocabulary: Vocabulary) -> None:
        self._network, self._roles = Network(weights, len(vocabulary.relations)), vocabulary.roles
        self._featuriser = Featuriser(vocabulary)
        self._labeller = Labeller(self._network, vocabulary, self._featuriser)

    def graphs(self, clauses: Sequence[Words]) -> list[Graph | None]:
        """Return each clause's graph, or None where no word gave a concept."""
        found: dict[int, Graph | None] = {}
        for batch in _even_batches([len(clause.tokens) for clause in clauses]):
            graphs = self._decode([clauses[index] for index in batch])
            found.update(zip(batch, graphs, strict=True))
        return [found[index] for index in range(len(clauses))]

    def _decode(self, clauses: Sequence[Words]) -> list[Graph | None]:
        batch = self._featuriser.batch(clauses)
        words = self._network.words(batch)
        nodes = self._labeller.nodes(clauses, batch, words)
        if not len(nodes.words):
            return [None] * len(clauses)
        scores = self._network.edges(batch, words, nodes.words, nodes.vectors, nodes.runs)
        root_scores = (scores.roots[run] for run in nodes.runs)
        shapes = list(map(_shape, nodes.by_clause, root_scores, scores.arcs))
        wanted = [pair for _, pairs in shapes for pair in pairs]
        ends = np.fromiter(chain.from_iterable(wanted), np.int64).reshape(-1, 3).T[:2]
        ends += nodes.runs.starts[:-1].repeat([len(pairs) for _, pairs in shapes])
        chances = self._network.roles(batch, scores, *ends)
        likeliest = chances.argmax(axis=1)
        sureness = chances[np.arange(len(chances)), likeliest]
        arcs = zip(wanted, likeliest.tolist(), sureness.tolist(), chances, strict=True)
        return [
            assemble(clause, own, root, list(islice(arcs, len(pairs))), self._roles)
            if root >= 0
            else None
            for clause, own, (root, pairs) in zip(clauses, nodes.by_clause, shapes, strict=True)
        ]


def _shape(
    nodes: Sequence[Node], roots: Floats, arcs: Floats
) -> tuple[int, list[tuple[int, int, bool]]]:
    """Return the root, -1 if there is none, and the edges as (head, dependent, in the tree)."""
    leaves = [index for index, node in enumerate(nodes) if labels.is_constant(node.label)]
    if len(leaves) == len(nodes):
        return -1, []
    tree, edge = arcs
    for leaf in leaves:
        roots[leaf] = tree[leaf] = IMPOSSIBLE
    root = int(roots.argmax())
    parents = best_tree(tree, root)
    pairs = [(parent, child, True) for child, parent in enumerate(parents) if parent >= 0]
    heads, dependents = (edge > np.maximum(edge.T, EXTRA_EDGE_SCORE)).nonzero()
    return root, pairs + [
        (a, b, False)
        for a, b in zip(heads.tolist(), dependents.tolist(), strict=True)
        if parents[b] != a and parents[a] != b and a not in leaves and b not in leaves
    ]


def _even_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Group indexes by length, into as few equal shares of the tokens as `BATCH_TOKENS` allows."""
    total, order = sum(lengths), sorted(range(len(lengths)), key=lengths.__getitem__)
    count = math.ceil(total / BATCH_TOKENS)
    ends = dict(zip(order, accumulate(lengths[index] for index in order), strict=True))
    for _, batch in groupby(order, lambda index: (ends[index] - 1) * count // total):
        yield list(batch)
