"""The parser's network: words give nodes, one after another, and nodes choose their edges.

This runs it in NumPy, with 8-bit products, so that parsing needs no torch.
`hybrid/training/parser/network.py` has the same layers for training, and names the weights.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.parsers.amr.features import Batch
from quasiphrase.parsers.amr.lstm import TwoWayLstm
from quasiphrase.parsers.amr.places import place_traits
from quasiphrase.parsers.amr.runs import Ints, Runs, blocks
from quasiphrase.parsers.amr.vocabulary import CANDIDATE_TRAITS
from quasiphrase.parsers.encoders.runtime import Floats, Linear

SMALL = 64
ARC_WIDTH = 96
IMPOSSIBLE = -1e4
EDGE_PRIOR = -3
CHILDREN_SHARE, PRODUCT_SHARE = 0.5, 0.3
_LSTMS = ("words.first", "words.second", "edges.context")
_HEAD, _DEPENDENT, _PARENT, _CHILD = Runs([SMALL, SMALL, ARC_WIDTH, ARC_WIDTH])
"""The first columns that ``edges.ends`` gives."""
_ZEROS = np.zeros(2**14, np.float32)
_NORM_EPSILON = 1e-5
_FEWEST_ROUNDED = 32
"""A layer with fewer outputs takes longer to round than to multiply."""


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
        self._relation_count = relation_count
        self._lstms = {name: TwoWayLstm(weights, name) for name in _LSTMS}
        self._weights = {
            name: array.astype(np.float32)
            for name, array in weights.items()
            if not name.endswith("_l0")
        }
        self._weights["words.tags.weight"][0] = 0  # Padding.
        self._arc_weights = self._weights.pop("edges.arcs.weight").T.copy()
        self._arc_biases = self._weights.pop("edges.arcs.bias").reshape(2, 1, 1)
        self._arc_biases[1] += EDGE_PRIOR
        self._layers = {
            name: _layer(self._weights.pop(f"{name}.weight"), self._weights[key])
            for key in list(self._weights)
            if (name := key.removesuffix(".bias")) != key and not name.endswith("norm")
        }

    def words(self, batch: Batch) -> Floats:
        """Read each sentence's words in context."""
        states = [
            self._linear("words.states", own.states.astype(np.float32, copy=False))
            for own in batch.sentences
        ]
        parts = [
            self._norm("words.states_norm", np.concatenate(states)),
            self._rows("words.words", batch.words),
            self._summed("words.tags", batch.tags),
        ]
        rows = self._context("words.first", np.concatenate(parts, axis=1), batch.runs)
        kin = _relu(self._linear("words.to_kin", rows))
        for own, run in zip(batch.sentences, batch.runs, strict=True):
            kin[run, SMALL:] = (own.kinship == 1).astype(np.float32) @ kin[run, SMALL:]
        kin[:, SMALL:] *= CHILDREN_SHARE
        kin[:, :SMALL] = kin[batch.heads, :SMALL]
        rows += self._linear("words.from_kin", kin)
        return self._context("words.second", rows, batch.runs)

    def start(self, batch: Batch, words: Floats) -> tuple[Floats, Offers]:
        """Return each word's state before any label, and the batch's candidates."""
        present = batch.candidates[..., 0] > 0
        facts = batch.candidates[present]
        facts[:, 4] += CANDIDATE_TRAITS
        summed = self._summed("labels.traits", facts[:, :5])
        vectors = np.concatenate([np.zeros((1, summed.shape[1]), np.float32), summed])
        rows = np.zeros(present.shape, np.int64)
        rows[present] = np.arange(1, len(vectors))
        states = self._linear("labels.word", words)
        states += self._linear("labels.offered", _summed(vectors, rows)).take(batch.kinds, axis=0)
        return states, Offers(rows, vectors, np.append(0, facts[:, 5]))

    def labels(self, states: Floats, offers: Offers, kinds: Ints) -> Floats:
        """Return scores for stopping, for each literal, and then for each candidate."""
        hidden = _relu(states.copy())
        hidden += _relu(self._linear("labels.hidden", hidden))
        offered = offers.rows.take(kinds, axis=0)
        words, places = offered.nonzero()
        rows = offered[words, places]
        queries = self._linear("labels.query", hidden).take(words, axis=0)
        own = np.full(offered.shape, IMPOSSIBLE, np.float32)
        own[words, places] = np.einsum("ij,ij->i", offers.vectors.take(rows, axis=0), queries)
        literals = self._linear("labels.literals", hidden)
        # A literal that is also a candidate is scored once, as the candidate.
        [twice] = offers.literals[rows].nonzero()
        literals[words[twice], offers.literals[rows[twice]]] += IMPOSSIBLE
        return np.concatenate([literals, own], axis=1)

    def label_vectors(self, concepts: Ints, origins: Ints, slot: int) -> list[Floats]:
        """Embed labels, for the word's next label and for edges."""
        joined = self._rows("concepts", concepts) + self._rows("origins", origins)
        joined += self._weights["slots.weight"][slot]
        return np.split(self._linear("widen", joined), 2, axis=-1)

    def edges(
        self, batch: Batch, words: Floats, tokens: Ints, labels: Floats, runs: Runs
    ) -> EdgeScores:
        """Score nodes given by their *tokens*, as rows of *words*, and their *labels*' vectors."""
        nodes = self._linear("edges.word", words.take(tokens, axis=0))
        nodes += 2 * labels
        nodes = self._context("edges.context", nodes, runs)
        by_head = Runs(runs.lengths.repeat(runs.lengths))
        heads = by_head.owners
        dependents = by_head.places + runs.starts[runs.owners][heads]
        traits = self._traits(batch, tokens, heads, dependents)
        ends = self._linear("edges.ends", nodes)
        # A sentence at a time, so that its pairs stay in the processor's cache.
        pairs = zip(runs, Runs(runs.lengths**2), strict=True)
        arcs = [self._arcs(ends[run], traits[own]) for run, own in pairs]
        return EdgeScores(arcs, self._linear("edges.root", nodes)[:, 0], (tokens, nodes, ends))

    def _arcs(self, ends: Floats, traits: Ints) -> Floats:
        count = len(ends)
        pairs = ends[:, _HEAD].repeat(count, axis=0)
        square = pairs.reshape(count, count * SMALL)
        square += ends[:, _DEPENDENT].ravel()
        pairs += self._summed("edges.places", traits)
        # The rest of a row is the node as parent and child, and then as source and target.
        halves = ends[:, _PARENT.start :].reshape(count, 2, 2, ARC_WIDTH)
        arcs = halves[:, :, 0].transpose(1, 0, 2) @ halves[:, :, 1].transpose(1, 2, 0)
        arcs /= ARC_WIDTH**0.5
        arcs += (_relu(pairs) @ self._arc_weights).T.reshape(arcs.shape)
        arcs += self._arc_biases
        return arcs

    def roles(self, batch: Batch, scores: EdgeScores, heads: Ints, dependents: Ints) -> Floats:
        """Return the chance of each role for the given edges."""
        tokens, nodes, ends = scores.inner
        traits = self._traits(batch, tokens, heads, dependents)
        chances = np.empty((len(heads), len(self._weights["edges.role_output.bias"])), np.float32)
        for block in blocks(len(heads)):
            one, other = heads[block], dependents[block]
            pairs = ends[one, _HEAD] + ends[other, _DEPENDENT]
            pairs += self._rows("edges.places", traits[block, -1])
            pairs += self._summed("edges.places", traits[block, :-1])
            products = PRODUCT_SHARE * ends[one, _PARENT] * ends[other, _CHILD]
            parts = [nodes.take(one, axis=0), nodes.take(other, axis=0), _relu(pairs), products]
            hidden = self._linear("edges.role_hidden", np.concatenate(parts, axis=1))
            found = self._linear("edges.role_output", _relu(hidden))
            found -= found.max(axis=1, keepdims=True)
            np.exp(found, out=found)
            np.divide(found, found.sum(axis=1, keepdims=True), out=chances[block])
        return chances

    def _traits(self, batch: Batch, tokens: Ints, heads: Ints, dependents: Ints) -> Ints:
        one, other = tokens[heads], tokens[dependents]
        relations = batch.relations[one], batch.relations[other]
        gaps = other - one, dependents - heads
        traits = place_traits(batch.kinship(one, other), relations, *gaps, self._relation_count)
        return np.array(traits).T

    def _context(self, name: str, rows: Floats, runs: Runs) -> Floats:
        """Overwrites *rows*."""
        for block, read in self._lstms[name].read(rows, runs):
            read *= self._weights[f"{name}.gain"]
            rows[block] += read
            self._norm(f"{name}.norm", rows[block])
        return rows

    def _rows(self, name: str, numbers: Ints) -> Floats:
        return self._weights[f"{name}.weight"].take(numbers, axis=0)

    def _summed(self, name: str, numbers: Ints) -> Floats:
        return _summed(self._weights[f"{name}.weight"], numbers)

    def _linear(self, name: str, rows: Floats) -> Floats:
        return self._layers[name](rows)

    def _norm(self, name: str, rows: Floats) -> Floats:
        """Overwrites *rows*."""
        rows -= rows.mean(axis=-1, keepdims=True)
        variance = np.einsum("...i,...i->...", rows, rows) / rows.shape[-1]
        rows /= np.sqrt(variance + _NORM_EPSILON)[..., None]
        rows *= self._weights[f"{name}.weight"]
        rows += self._weights[f"{name}.bias"]
        return rows


def _layer(weight: Floats, bias: Floats) -> Callable[[Floats], Floats]:
    if len(weight) >= _FEWEST_ROUNDED:
        return Linear(weight, bias)
    columns = np.ascontiguousarray(weight.T)
    return lambda rows: rows @ columns + bias


def _summed(vectors: Floats, numbers: Ints) -> Floats:
    """Return, for each row of *numbers*, the sum of those *vectors*."""
    total = vectors.take(numbers[:, 0], axis=0)
    for column in numbers.T[1:]:
        total += vectors.take(column, axis=0)
    return total


def _relu(values: Floats) -> Floats:
    """Overwrites *values*."""
    # NumPy compares with an array four times as fast as with a number.
    flat = values.reshape(-1)
    for block in blocks(len(flat), len(_ZEROS)):
        part = flat[block]
        np.maximum(part, _ZEROS[: len(part)], out=part)
    return flat.reshape(values.shape)
