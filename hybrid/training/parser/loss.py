"""How far the network's answers are from a batch of true graphs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from quasiphrase.hybrid.training.parser.batch import Batch, padded
from quasiphrase.hybrid.training.parser.network import EdgeScores, Network
from quasiphrase.hybrid.training.parser.targets import ANY_CANDIDATE, Target
from quasiphrase.parsers.amr.network import IMPOSSIBLE
from quasiphrase.parsers.amr.vocabulary import MOST_CANDIDATES, MOST_NODES_A_WORD


def losses(network: Network, targets: Sequence[Target]) -> Tensor:
    """Return the summed losses of labels, tree, edges and roles."""
    batch = Batch([target.features for target in targets])
    words = network.words(batch)
    nodes = padded([target.nodes for target in targets])
    counts = torch.tensor([len(target.nodes) for target in targets])
    real = torch.arange(nodes.shape[1]) < counts[:, None]
    for_labels, for_edges = network.label_vectors(nodes[..., 1:4])
    scores = network.edges(batch, words, nodes[..., 0], for_edges, counts)
    sentences, heads, dependents, roles = _stacked([target.roles for target in targets])
    role_scores = scores.roles(sentences, heads, dependents)
    return torch.stack(
        [
            _label_loss(network, batch, words, nodes, real, for_labels),
            _tree_loss(scores, padded([target.parents for target in targets]), real),
            _edge_loss(scores, _stacked([target.edges for target in targets]), real),
            functional.cross_entropy(role_scores, roles, reduction="sum"),
        ]
    )


def _label_loss(
    network: Network, batch: Batch, words: Tensor, nodes: Tensor, real: Tensor, vectors: Tensor
) -> Tensor:
    """Each word answers once with no label behind it, and once more after each of its nodes."""
    is_word = torch.arange(words.shape[1]) < batch.lengths[:, None]
    candidates = batch.candidates[is_word]
    start, offers = network.labels.start(words[is_word], candidates)
    first_word = batch.lengths.cumsum(0) - batch.lengths
    owners = (nodes[..., 0] + first_word[:, None])[real]
    slots, answers = nodes[..., 3][real], nodes[..., 4][real]
    behind = (owners[:, None] == owners) & (slots[:, None] >= slots)
    states = torch.cat([start, start[owners] + behind.float() @ vectors[real]])
    asked = torch.cat([torch.arange(len(start)), owners])
    by_slot = torch.zeros(len(start), MOST_NODES_A_WORD + 1, dtype=torch.int64)
    by_slot[owners, slots] = answers
    wanted = torch.cat([by_slot[:, 0], by_slot[owners, slots + 1]])
    chances = network.labels(states, offers[asked], candidates[asked]).log_softmax(dim=1)
    exact = chances.gather(1, wanted.clamp(min=0)[:, None])[:, 0]
    loose = chances[:, -MOST_CANDIDATES:].logsumexp(dim=1) * (candidates[asked, 0, 0] > 0)
    return -torch.where(wanted == ANY_CANDIDATE, 0.5 * loose, exact).sum()


def _tree_loss(scores: EdgeScores, parents: Tensor, real: Tensor) -> Tensor:
    barred = ~real[:, :, None] | torch.eye(real.shape[1], dtype=torch.bool)
    chances = scores.tree.masked_fill(barred, IMPOSSIBLE).log_softmax(dim=1)
    chosen = chances.gather(1, parents.clamp(min=0)[:, None])[:, 0]
    roots = scores.roots.masked_fill(~real, IMPOSSIBLE).log_softmax(dim=1)
    return -torch.where(parents < 0, roots, chosen)[real].sum()


def _edge_loss(scores: EdgeScores, edges: Tensor, real: Tensor) -> Tensor:
    wanted = torch.zeros_like(scores.edge)
    wanted[tuple(edges)] = 1
    counted = (real[:, :, None] & real[:, None]).float()
    return 0.5 * functional.binary_cross_entropy_with_logits(
        scores.edge, wanted, counted, reduction="sum"
    )


def _stacked(tables: Sequence[np.ndarray]) -> Tensor:
    """Join the sentences' rows behind their sentence's number, and return the columns."""
    numbered = [np.insert(table, 0, number, axis=1) for number, table in enumerate(tables)]
    return torch.from_numpy(np.concatenate(numbered)).T
