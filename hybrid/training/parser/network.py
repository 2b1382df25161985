"""The parser's network as it is trained. `parsers/amr/network.py` runs the same layers in NumPy."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from quasiphrase.hybrid.training.parser.batch import Batch
from quasiphrase.parsers.amr.network import (
    ARC_WIDTH,
    CHILDREN_SHARE,
    EDGE_PRIOR,
    IMPOSSIBLE,
    PRODUCT_SHARE,
    SMALL,
)
from quasiphrase.parsers.amr.places import GAP_STEPS, KINSHIPS, place_traits
from quasiphrase.parsers.amr.vocabulary import CANDIDATE_TRAITS, MOST_NODES_A_WORD, Vocabulary

WORD_WIDTH = 320
NODE_WIDTH = 256
QUERY_WIDTH = 96


def _embedding(count: int, width: int, spread: float = 0.2) -> nn.Embedding:
    table = nn.Embedding(count, width)
    nn.init.normal_(table.weight, std=spread)
    return table


def _pick(rows: Tensor, places: Tensor) -> Tensor:
    return rows.gather(1, places[..., None].expand(-1, -1, rows.shape[-1]))


def _drop(values: Tensor, rate: float, training: bool) -> Tensor:
    """Drop the same dimensions all along a sentence, which is cheap and suits an LSTM."""
    if not training:
        return values
    keep = torch.rand(values.shape[0], 1, values.shape[-1]) >= rate
    return values * (keep / (1 - rate))


class Context(nn.Module):
    """A residual bidirectional LSTM that padding cannot reach, without slow packed sequences."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(width, width // 2, batch_first=True)
        self.back = nn.LSTM(width, width // 2, batch_first=True)
        self.norm = nn.LayerNorm(width)
        self.gain = nn.Parameter(torch.full((width,), 3.0))

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        reverse = (lengths[:, None] - 1 - torch.arange(rows.shape[1])) % rows.shape[1]
        dropped = _drop(rows, 0.12, self.training)
        back = _pick(self.back(_pick(dropped, reverse))[0], reverse)
        return self.norm(rows + self.gain * torch.cat([self.onward(dropped)[0], back], dim=-1))


class WordLayers(nn.Module):
    """Reads a sentence's words in context."""

    def __init__(self, vocabulary: Vocabulary, state_width: int) -> None:
        super().__init__()
        self.states = nn.Linear(state_width, WORD_WIDTH - 2 * SMALL)
        self.states_norm = nn.LayerNorm(WORD_WIDTH - 2 * SMALL)
        self.words = _embedding(len(vocabulary.words), SMALL, 0.5)
        self.tags = nn.EmbeddingBag(len(vocabulary.tags), SMALL, mode="sum", padding_idx=0)
        nn.init.normal_(self.tags.weight, std=0.4)
        self.first, self.second = Context(WORD_WIDTH), Context(WORD_WIDTH)
        self.to_kin = nn.Linear(WORD_WIDTH, 2 * SMALL)
        self.from_kin = nn.Linear(2 * SMALL, WORD_WIDTH)

    def forward(self, batch: Batch) -> Tensor:
        words = batch.words
        if self.training:
            words = words * (torch.rand(words.shape) > 0.08)
        parts = [
            self.states_norm(self.states(_drop(batch.states, 0.15, self.training))),
            self.words(words),
            self.tags(batch.tags.flatten(0, 1)).unflatten(0, words.shape),
        ]
        rows = self.first(torch.cat(parts, dim=-1), batch.lengths)
        as_head, as_child = self.to_kin(rows).relu().chunk(2, dim=-1)
        is_child = (batch.kinship == 1).float()
        kin = torch.cat([_pick(as_head, batch.heads), CHILDREN_SHARE * is_child @ as_child], dim=-1)
        return _drop(self.second(rows + self.from_kin(kin), batch.lengths), 0.12, self.training)


class LabelLayers(nn.Module):
    """Scores a word's next label, given the labels that it already has."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.word = nn.Linear(WORD_WIDTH, NODE_WIDTH)
        self.hidden = nn.Linear(NODE_WIDTH, NODE_WIDTH)
        self.literals = nn.Linear(NODE_WIDTH, len(vocabulary.literals))
        self.query = nn.Linear(NODE_WIDTH, QUERY_WIDTH)
        self.traits = nn.EmbeddingBag(
            CANDIDATE_TRAITS + len(vocabulary.concepts), QUERY_WIDTH, mode="sum"
        )
        nn.init.normal_(self.traits.weight, std=0.05)
        self.offered = nn.Linear(QUERY_WIDTH, NODE_WIDTH)

    def start(self, words: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
        """Return each word's state before any label, and its candidates' vectors."""
        present = candidates[..., 0] > 0
        traits = candidates[present][:, :5] + torch.tensor([0, 0, 0, 0, CANDIDATE_TRAITS])
        vectors = words.new_zeros(*present.shape, QUERY_WIDTH)
        vectors[present] = self.traits(traits)
        return self.word(words) + self.offered(vectors.sum(dim=1)), vectors

    def forward(self, states: Tensor, vectors: Tensor, candidates: Tensor) -> Tensor:
        """Return scores for stopping, for each literal, and then for each candidate."""
        hidden = states.relu()
        hidden = hidden + self.hidden(hidden).relu()
        own = (vectors * self.query(hidden)[:, None]).sum(dim=-1)
        # A literal that is also a candidate is scored once, as the candidate.
        twice = torch.zeros(len(states), self.literals.out_features)
        twice.scatter_(1, candidates[..., 5], IMPOSSIBLE)[:, 0] = 0
        return torch.cat(
            [self.literals(hidden) + twice, own.masked_fill(candidates[..., 0] == 0, IMPOSSIBLE)], 1
        )


class EdgeLayers(nn.Module):
    """Scores edges between nodes, and their roles."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.relation_count = len(vocabulary.relations)
        self.word = nn.Linear(WORD_WIDTH, NODE_WIDTH)
        self.context = Context(NODE_WIDTH)
        self.root = nn.Linear(NODE_WIDTH, 1)
        self.ends = nn.Linear(NODE_WIDTH, 2 * SMALL + 4 * ARC_WIDTH)
        self.places = nn.EmbeddingBag(
            2 * KINSHIPS * self.relation_count + 2 * len(GAP_STEPS) + 2, SMALL, mode="sum"
        )
        nn.init.normal_(self.places.weight, std=0.2)
        self.arcs = nn.Linear(SMALL, 2)
        self.role_hidden = nn.Linear(2 * NODE_WIDTH + SMALL + ARC_WIDTH, NODE_WIDTH)
        self.role_output = nn.Linear(NODE_WIDTH, len(vocabulary.roles))

    def forward(
        self, batch: Batch, words: Tensor, tokens: Tensor, labels: Tensor, counts: Tensor
    ) -> "EdgeScores":
        """Score nodes given by their *tokens* and the vectors of their *labels*."""
        nodes = self.context(self.word(_pick(words, tokens)) + 2 * labels, counts)
        nodes = _drop(nodes, 0.1, self.training)
        sizes = [SMALL, SMALL, *[ARC_WIDTH] * 4]
        head, dependent, parent, child, source, target = self.ends(nodes).split(sizes, dim=-1)
        pairs = (head[:, :, None] + dependent[:, None] + self._places(batch, tokens)).relu()
        tree, edge = self.arcs(pairs).unbind(dim=-1)
        tree = tree + parent @ child.mT / ARC_WIDTH**0.5
        edge = edge + source @ target.mT / ARC_WIDTH**0.5 + EDGE_PRIOR
        roots = self.root(nodes)[..., 0]
        return EdgeScores(self, tree, edge, roots, (nodes, pairs, parent, child))

    def _places(self, batch: Batch, tokens: Tensor) -> Tensor:
        """Describe how the words of every two nodes stand to each other."""
        sentence, order = np.arange(len(tokens))[:, None, None], np.arange(tokens.shape[1])
        heads, dependents = tokens.numpy()[:, :, None], tokens.numpy()[:, None]
        relations = batch.relations.numpy()
        each = place_traits(
            batch.kinship.numpy()[sentence, heads, dependents],
            (relations[sentence, heads], relations[sentence, dependents]),
            dependents - heads,
            order - order[:, None],
            self.relation_count,
        )
        traits = torch.from_numpy(np.stack(np.broadcast_arrays(*each), axis=-1))
        return self.places(traits.flatten(0, 2)).unflatten(0, traits.shape[:3])


class EdgeScores:
    """Scores indexed by sentence, head node and dependent node."""

    def __init__(
        self,
        layers: EdgeLayers,
        tree: Tensor,
        edge: Tensor,
        roots: Tensor,
        inner: tuple[Tensor, Tensor, Tensor, Tensor],
    ) -> None:
        self._layers, self._inner = layers, inner
        self.tree = tree
        """That the head is the dependent's parent in a spanning tree."""
        self.edge = edge
        """That a forward edge joins them, in the tree or not."""
        self.roots = roots

    def roles(self, sentences: Tensor, heads: Tensor, dependents: Tensor) -> Tensor:
        """Return the scores of each role for the given edges."""
        nodes, pairs, parent, child = self._inner
        parts = [
            nodes[sentences, heads],
            nodes[sentences, dependents],
            pairs[sentences, heads, dependents],
            PRODUCT_SHARE * parent[sentences, heads] * child[sentences, dependents],
        ]
        hidden = self._layers.role_hidden(torch.cat(parts, dim=-1))
        return self._layers.role_output(functional.relu(hidden))


class Network(nn.Module):
    """The three stages, and the label vectors that the last two share."""

    def __init__(self, vocabulary: Vocabulary, state_width: int) -> None:
        super().__init__()
        self.words = WordLayers(vocabulary, state_width)
        self.labels = LabelLayers(vocabulary)
        self.edges = EdgeLayers(vocabulary)
        self.concepts = _embedding(len(vocabulary.concepts), QUERY_WIDTH, 0.5)
        self.origins = _embedding(CANDIDATE_TRAITS, QUERY_WIDTH, 0.5)
        self.slots = _embedding(MOST_NODES_A_WORD, QUERY_WIDTH, 0.5)
        self.widen = nn.Linear(QUERY_WIDTH, 2 * NODE_WIDTH)

    def label_vectors(self, nodes: Tensor) -> tuple[Tensor, Tensor]:
        """Embed rows of (concept, origin, slot), for the word's next label and for edges."""
        concepts, origins, slots = nodes.unbind(dim=-1)
        joined = self.concepts(concepts) + self.origins(origins) + self.slots(slots)
        for_labels, for_edges = self.widen(joined).chunk(2, dim=-1)
        return for_labels, for_edges

    def weights(self) -> dict[str, NDArray[Any]]:
        """Return them as a `Model` holds them, at half precision."""
        return {name: value.half().numpy() for name, value in self.state_dict().items()}
