"""The parser's network: words give nodes, one after another, and nodes choose their edges.

This runs it in NumPy, with 8-bit products, so that parsing needs no torch.
`hybrid/training/parser/network.py` has the same layers for training, and names the weights.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.runs import Ints, Runs, blocks
from quasiphrase.parsers.amr.features import Batch
from quasiphrase.parsers.amr.layers import Layers, relu, summed
from quasiphrase.parsers.amr.places import place_traits
from quasiphrase.parsers.amr.vocabulary import CANDIDATE_TRAITS
from quasiphrase.parsers.encoders.rounding import Floats

SMALL = 64
ARC_WIDTH = 96
IMPOSSIBLE = -1e4
EDGE_PRIOR = -3
CHILDREN_SHARE, PRODUCT_SHARE = 0.5, 0.3
_HEAD, _DEPENDENT, _PARENT, _CHILD = Runs([SMALL, SMALL, ARC_WIDTH, ARC_WIDTH])
"""The first columns that ``edges.ends`` gives. Those of a source and a target follow."""


class Offers(NamedTuple):
    """The candidates of a batch's kinds of word."""

    rows: Ints
    """For each kind, each candidate's row in the other arrays, or 0 where there is none."""
    vectors: Floats
    literals: Ints
    """Each candidate's place among the literals, or 0."""


class EdgeScores(NamedTuple):
    """The scores of a batch's nodes."""

    arcs: list[Floats]
    """For each sentence, two matrices by head and dependent: that the head is the dependent's
    parent in a spanning tree, and that a forward edge joins them, in the tree or not."""
    roots: Floats
    inner: tuple[Ints, Floats, Floats]
    """What roles are scored from."""


class Network:
    """The three stages, and the label vectors that the last two share. A row is a word or node."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], relation_count: int) -> None:
        weights = dict(weights)
        for part in ("weight", "bias"):  # These read the same rows, which are then rounded once.
            both = [weights.pop(f"labels.{name}.{part}") for name in ("literals", "query")]
            weights[f"labels.answers.{part}"] = np.concatenate(both)
        self._layers, self._relation_count = Layers(weights), relation_count
        own = self._layers.weights
        own["words.tags.weight"][0] = 0  # Padding.
        self._arc_weights = own["edges.arcs.weight"].T.copy()
        self._arc_biases = own["edges.arcs.bias"].reshape(2, 1, 1)
        self._arc_biases[1] += EDGE_PRIOR

    def words(self, batch: Batch) -> Floats:
        """Read each sentence's words in context."""
        layers, rows = self._layers, self._embedded(batch)
        layers.add_context("words.first", rows, batch.runs)
        kin = relu(layers.blockwise("words.to_kin", rows))
        [children] = (batch.heads != np.arange(len(rows))).nonzero()
        sums = np.zeros((len(rows), SMALL), np.float32)
        cells = batch.heads[children, None] * SMALL + np.arange(SMALL)
        np.add.at(sums.ravel(), cells.ravel(), kin[children, SMALL:].ravel())
        for block in blocks(len(rows)):
            parts = [kin[batch.heads[block], :SMALL], CHILDREN_SHARE * sums[block]]
            rows[block] += layers.linear("words.from_kin", np.concatenate(parts, axis=1))
        layers.add_context("words.second", rows, batch.runs)
        return rows

    def start(self, batch: Batch, words: Floats) -> tuple[Floats, Offers]:
        """Return each word's state before any label, and the batch's candidates."""
        layers, present = self._layers, batch.candidates[..., 0] > 0
        facts = np.concatenate([np.zeros_like(batch.candidates[0, :1]), batch.candidates[present]])
        facts[:, 4] += CANDIDATE_TRAITS
        vectors = layers.summed("labels.traits", facts[:, :5])
        vectors[0] = 0
        rows = np.zeros(present.shape, np.int64)
        rows[present] = np.arange(1, len(vectors))
        offered = layers.linear("labels.offered", summed(vectors, rows))
        states = offered.take(batch.kinds, axis=0)
        for block in blocks(len(words)):
            states[block] += layers.linear("labels.word", words[block])
        return states, Offers(rows, vectors, facts[:, 5])

    def labels(self, states: Floats, offers: Offers, kinds: Ints) -> Floats:
        """Return scores for stopping, for each literal, for each candidate, and then padding."""
        layers, hidden = self._layers, relu(states.copy())
        hidden += relu(layers.linear("labels.hidden", hidden))
        offered = offers.rows.take(kinds, axis=0)
        words, places = offered.nonzero()
        rows = offered[words, places]
        scores = layers.linear("labels.answers", hidden)
        first = scores.shape[1] - offers.vectors.shape[1]
        own = np.einsum("ij,ij->i", offers.vectors.take(rows, axis=0), scores[words, first:])
        # The candidates' scores take the place of the query that gave them.
        scores[:, first:] = IMPOSSIBLE
        scores[words, first + places] = own
        # A literal that is also a candidate is scored once, as the candidate.
        [twice] = offers.literals[rows].nonzero()
        scores[words[twice], offers.literals[rows[twice]]] += IMPOSSIBLE
        return scores

    def label_vectors(self, concepts: Ints, origins: Ints, slot: int) -> list[Floats]:
        """Embed labels, for the word's next label and for edges."""
        joined = self._layers.rows("concepts", concepts) + self._layers.rows("origins", origins)
        joined += self._layers.weights["slots.weight"][slot]
        return np.split(self._layers.linear("widen", joined), 2, axis=1)

    def edges(
        self, batch: Batch, words: Floats, tokens: Ints, labels: Floats, runs: Runs
    ) -> EdgeScores:
        """Score nodes given by their *tokens*, as rows of *words*, and their *labels*' vectors."""
        layers, nodes = self._layers, 2 * labels
        for block in blocks(len(nodes)):
            nodes[block] += layers.linear("edges.word", words.take(tokens[block], axis=0))
        layers.add_context("edges.context", nodes, runs)
        ends = layers.blockwise("edges.ends", nodes)
        by_head = Runs(runs.sizes.repeat(runs.sizes))
        dependents = by_head.places + runs.starts[runs.owners].repeat(by_head.sizes)
        traits = self._traits(batch, tokens, by_head.owners, dependents)
        # A sentence at a time, so that its pairs stay in the processor's cache.
        pairs = zip(runs, Runs(runs.sizes**2), strict=True)
        arcs = [self._arcs(ends[run], traits[own]) for run, own in pairs]
        return EdgeScores(arcs, layers.linear("edges.root", nodes)[:, 0], (tokens, nodes, ends))

    def roles(self, batch: Batch, scores: EdgeScores, heads: Ints, dependents: Ints) -> Floats:
        """Return the chance of each role for the given edges."""
        layers, (tokens, nodes, ends) = self._layers, scores.inner
        traits = self._traits(batch, tokens, heads, dependents)
        chances = np.empty((len(heads), len(layers.weights["edges.role_output.bias"])), np.float32)
        for block in blocks(len(heads)):
            one, other = heads[block], dependents[block]
            pairs = ends[one, _HEAD] + ends[other, _DEPENDENT]
            pairs += layers.rows("edges.places", traits[block, -1])
            pairs += layers.summed("edges.places", traits[block, :-1])
            products = PRODUCT_SHARE * ends[one, _PARENT] * ends[other, _CHILD]
            parts = [nodes.take(one, axis=0), nodes.take(other, axis=0), relu(pairs), products]
            hidden = layers.linear("edges.role_hidden", np.concatenate(parts, axis=1))
            found = layers.linear("edges.role_output", relu(hidden))
            found -= found.max(axis=1, keepdims=True)
            np.exp(found, out=found)
            np.divide(found, found.sum(axis=1, keepdims=True), out=chances[block])
        return chances

    def _embedded(self, batch: Batch) -> Floats:
        layers = self._layers
        states = (own.astype(np.float32, copy=False) for own in batch.states)
        reduced = np.concatenate([layers.linear("words.states", own) for own in states])
        rows = np.empty((len(reduced), reduced.shape[1] + 2 * SMALL), np.float32)
        for block in blocks(len(rows)):
            parts = [
                layers.norm("words.states_norm", reduced[block]),
                layers.rows("words.words", batch.words[block]),
                layers.summed("words.tags", batch.tags[block]),
            ]
            np.concatenate(parts, axis=1, out=rows[block])
        return rows

    def _arcs(self, ends: Floats, traits: Ints) -> Floats:
        count = len(ends)
        pairs = self._layers.summed("edges.places", traits)
        pairs += ends[:, _HEAD].repeat(count, axis=0)
        by_head = pairs.reshape(count, count * SMALL)
        by_head += ends[:, _DEPENDENT].ravel()
        # One product pairs parents with children, and sources with targets.
        halves = ends[:, _PARENT.start :].reshape(count, 2, 2, ARC_WIDTH)
        arcs = halves[:, :, 0].transpose(1, 0, 2) @ halves[:, :, 1].transpose(1, 2, 0)
        arcs /= ARC_WIDTH**0.5
        arcs += (relu(pairs) @ self._arc_weights).T.reshape(arcs.shape)
        arcs += self._arc_biases
        return arcs

    def _traits(self, batch: Batch, tokens: Ints, heads: Ints, dependents: Ints) -> Ints:
        one, other = tokens[heads], tokens[dependents]
        relations = batch.relations[one], batch.relations[other]
        gaps = other - one, dependents - heads
        traits = place_traits(batch.kinship(one, other), relations, *gaps, self._relation_count)
        return np.array(traits).T
