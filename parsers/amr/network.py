"""The parser's network: words give nodes, one after another, and nodes choose their edges.

This runs it in NumPy, with 8-bit products, so that parsing needs no torch.
`hybrid/training/parser/network.py` has the same layers for training, and names the weights.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.parsers.amr.features import Batch
from quasiphrase.parsers.amr.universal import FARTHEST_KIN
from quasiphrase.parsers.amr.vocabulary import CANDIDATE_TRAITS
from quasiphrase.parsers.encoders.runtime import Linear

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

SMALL = 64
ARC_WIDTH = 96
KINSHIPS = (FARTHEST_KIN + 1) ** 2
GAP_STEPS = (-20, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 11, 21)
IMPOSSIBLE = -1e4
EDGE_PRIOR = -3
CHILDREN_SHARE, PRODUCT_SHARE = 0.5, 0.3
_NORM_EPSILON = 1e-5
_FEWEST_ROUNDED = 32
"""A layer with fewer outputs takes longer to round than to multiply."""


class EdgeScores(NamedTuple):
    """Scores indexed by sentence, head node and dependent node."""

    tree: Floats
    """That the head is the dependent's parent in a spanning tree."""
    edge: Floats
    """That a forward edge joins them, in the tree or not."""
    roots: Floats
    inner: tuple[NDArray[Any], ...]
    """What roles are scored from."""


class Network:
    """The three stages, and the label vectors that the last two share."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], relation_count: int) -> None:
        self._relation_count = relation_count
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._weights["words.tags.weight"][0] = 0  # Padding.
        names = ("words.first", "words.second", "edges.context")
        self._lstms = {name: _TwoWayLstm(self._weights, name) for name in names}
        self._layers = {
            name: _layer(self._weights.pop(f"{name}.weight"), self._weights[key])
            for key in list(self._weights)
            if (name := key.removesuffix(".bias")) != key and not name.endswith("norm")
        }

    def words(self, batch: Batch) -> Floats:
        """Read each sentence's words in context."""
        parts = [
            self._norm("words.states_norm", self._linear("words.states", batch.states)),
            self._rows("words.words", batch.words),
            self._rows("words.tags", batch.tags).sum(axis=2),
        ]
        rows = self._context("words.first", np.concatenate(parts, axis=-1), batch.lengths)
        as_head, as_child = np.split(_relu(self._linear("words.to_kin", rows)), 2, axis=-1)
        children = (batch.kinship == 1).astype(np.float32) @ as_child
        kin = np.concatenate([_pick(as_head, batch.heads), CHILDREN_SHARE * children], axis=-1)
        rows += self._linear("words.from_kin", kin)
        return self._context("words.second", rows, batch.lengths)

    def start(self, words: Floats, candidates: Ints) -> tuple[Floats, Floats]:
        """Return each word's state before any label, and its candidates' vectors."""
        present = candidates[..., 0] > 0
        traits = candidates[present][:, :5] + np.array([0, 0, 0, 0, CANDIDATE_TRAITS])
        summed = self._rows("labels.traits", traits.T).sum(axis=0)
        vectors = np.zeros((*present.shape, summed.shape[1]), np.float32)
        vectors[present] = summed
        offered = self._linear("labels.offered", present[:, None].astype(np.float32) @ vectors)
        return self._linear("labels.word", words) + offered[:, 0], vectors

    def labels(self, states: Floats, vectors: Floats, candidates: Ints) -> Floats:
        """Return scores for stopping, for each literal, and then for each candidate."""
        hidden = np.maximum(states, 0)
        hidden += _relu(self._linear("labels.hidden", hidden))
        own = (vectors @ self._linear("labels.query", hidden)[..., None])[..., 0]
        own[candidates[..., 0] == 0] = IMPOSSIBLE
        literals = self._linear("labels.literals", hidden)
        # A literal that is also a candidate is scored once, as the candidate.
        words, places = candidates[..., 5].nonzero()
        literals[words, candidates[words, places, 5]] += IMPOSSIBLE
        return np.concatenate([literals, own], axis=1)

    def label_vectors(self, nodes: Ints) -> list[Floats]:
        """Embed rows of (concept, origin, slot), for the word's next label and for edges."""
        joined = self._rows("concepts", nodes[..., 0]) + self._rows("origins", nodes[..., 1])
        joined += self._rows("slots", nodes[..., 2])
        return np.split(self._linear("widen", joined), 2, axis=-1)

    def edges(
        self, batch: Batch, words: Floats, tokens: Ints, labels: Floats, counts: Ints
    ) -> EdgeScores:
        """Score nodes given by their *tokens* and the vectors of their *labels*."""
        nodes = self._linear("edges.word", _pick(words, tokens)) + 2 * labels
        nodes = self._context("edges.context", nodes, counts)
        cuts = np.cumsum([SMALL, SMALL, *[ARC_WIDTH] * 3])
        ends = np.split(self._linear("edges.ends", nodes), cuts, axis=-1)
        head, dependent, parent, child, source, target = ends
        *own, gaps = place_traits(batch.kinship, batch.relations, tokens, self._relation_count)
        traits, by_order = np.array(own), self._rows("edges.places", gaps)
        arcs = np.zeros((*traits.shape[1:], 2), np.float32)
        # A sentence at a time, so that its pairs stay in the processor's cache.
        for sentence, count in enumerate(counts.tolist()):
            pairs = head[sentence, :count, None] + dependent[sentence, :count]
            pairs += by_order[:count, :count]
            for trait in traits[:, sentence, :count, :count]:
                pairs += self._rows("edges.places", trait)
            arcs[sentence, :count, :count] = self._linear("edges.arcs", _relu(pairs))
        return EdgeScores(
            arcs[..., 0] + parent @ child.mT / ARC_WIDTH**0.5,
            arcs[..., 1] + source @ target.mT / ARC_WIDTH**0.5 + EDGE_PRIOR,
            self._linear("edges.root", nodes)[..., 0],
            (nodes, head, dependent, parent, child, traits, by_order),
        )

    def roles(self, scores: EdgeScores, sentences: Ints, heads: Ints, dependents: Ints) -> Floats:
        """Return the scores of each role for the given edges."""
        nodes, head, dependent, parent, child, traits, by_order = scores.inner
        pairs = (
            head[sentences, heads] + dependent[sentences, dependents] + by_order[heads, dependents]
        )
        pairs += self._rows("edges.places", traits[:, sentences, heads, dependents]).sum(axis=0)
        parts = [
            nodes[sentences, heads],
            nodes[sentences, dependents],
            _relu(pairs),
            PRODUCT_SHARE * parent[sentences, heads] * child[sentences, dependents],
        ]
        hidden = self._linear("edges.role_hidden", np.concatenate(parts, axis=-1))
        return self._linear("edges.role_output", _relu(hidden))

    def _context(self, name: str, rows: Floats, lengths: Ints) -> Floats:
        read = self._lstms[name].read(rows, lengths)
        return self._norm(f"{name}.norm", rows + self._weights[f"{name}.gain"] * read)

    def _rows(self, name: str, numbers: Ints) -> Floats:
        return self._weights[f"{name}.weight"].take(numbers, axis=0)

    def _linear(self, name: str, rows: Floats) -> Floats:
        return self._layers[name](rows)

    def _norm(self, name: str, rows: Floats) -> Floats:
        rows = rows - rows.mean(axis=-1, keepdims=True)
        variance = np.einsum("...i,...i->...", rows, rows) / rows.shape[-1]
        rows /= np.sqrt(variance + _NORM_EPSILON)[..., None]
        rows *= self._weights[f"{name}.weight"]
        rows += self._weights[f"{name}.bias"]
        return rows


def place_traits(kinship: Ints, relations: Ints, tokens: Ints, relation_count: int) -> list[Ints]:
    """Describe in four ways how the words of every two nodes stand to each other."""
    sentence = np.arange(len(tokens))[:, None, None]
    kin = kinship[sentence, tokens[:, :, None], tokens[:, None]] * relation_count
    own, order = _pick(relations, tokens), np.arange(tokens.shape[1])
    first_gap = 2 * KINSHIPS * relation_count
    size = kinship.shape[1]
    steps = np.searchsorted(GAP_STEPS, np.arange(-size, size), "right")
    word_gap = steps[size + tokens[:, None] - tokens[:, :, None]]
    node_gap = np.searchsorted(GAP_STEPS, order - order[:, None], "right") + len(GAP_STEPS) + 1
    return [
        kin + own[:, None],
        kin + own[:, :, None] + KINSHIPS * relation_count,
        first_gap + word_gap,
        first_gap + node_gap,
    ]


def _layer(weight: Floats, bias: Floats) -> Callable[[Floats], Floats]:
    if len(weight) >= _FEWEST_ROUNDED:
        return Linear(weight, bias)
    columns = np.ascontiguousarray(weight.T)
    return lambda rows: rows @ columns + bias


class _TwoWayLstm:
    """Steps through both directions at once, with the sentences that have not yet ended."""

    def __init__(self, weights: dict[str, Floats], name: str) -> None:
        def gates(way: str, part: str) -> Floats:
            enter, forget, cell, leave = np.split(weights.pop(f"{name}.{way}.{part}_l0"), 4)
            # A sigmoid is a tanh of half the value, so with halved gates one call serves all four.
            return np.concatenate([enter / 2, forget / 2, leave / 2, cell])

        self._inputs, self._recurrents = [], []
        for way in ("onward", "back"):
            bias = gates(way, "bias_ih") + gates(way, "bias_hh")
            self._inputs.append(Linear(gates(way, "weight_ih"), bias))
            self._recurrents.append(Linear(gates(way, "weight_hh")))

    def read(self, rows: Floats, lengths: Ints) -> Floats:
        longest_first = np.argsort(-lengths, kind="stable")
        steps, ranks = np.nonzero(np.arange(rows.shape[1])[:, None] < lengths[longest_first])
        sentences, width = longest_first[ranks], rows.shape[2] // 2
        places = steps, lengths[sentences] - 1 - steps
        given = [
            layer(rows[sentences, own]).reshape(-1, 4, width).swapaxes(0, 1)
            for layer, own in zip(self._inputs, places, strict=True)
        ]
        states = np.empty((2, len(steps), width), np.float32)
        hidden, cell = np.zeros((2, 2, len(rows), width), np.float32)
        first = 0
        for count in np.bincount(steps).tolist():
            now, gates = slice(first, first + count), np.empty((4, 2, count, width), np.float32)
            for way, layer in enumerate(self._recurrents):
                remembered = layer(hidden[way, :count]).reshape(count, 4, width).swapaxes(0, 1)
                np.add(remembered, given[way][:, now], out=gates[:, way])
            np.tanh(gates, out=gates)
            gates[:3] *= 0.5
            gates[:3] += 0.5
            cell = cell[:, :count] * gates[1]
            cell += gates[0] * gates[3]
            hidden = np.multiply(gates[2], np.tanh(cell), out=states[:, now])
            first += count
        read = np.zeros((*rows.shape[:2], 2, width), np.float32)
        for way, own in enumerate(places):
            read[sentences, own, way] = states[way]
        return read.reshape(rows.shape)


def _pick(rows: NDArray[Any], places: Ints) -> NDArray[Any]:
    return rows[np.arange(len(rows))[:, None], places]


def _relu(values: Floats) -> Floats:
    """Overwrites *values*."""
    return np.maximum(values, 0, out=values)
