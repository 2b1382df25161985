"""Runs the network over clauses and reads graphs off its scores."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from quasiphrase.graphs.graph import Graph
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.arborescence import best_tree
from quasiphrase.parsers.amr.assembly import Arc, Node, assemble
from quasiphrase.parsers.amr.features import Batch, Features, Featuriser, padded
from quasiphrase.parsers.amr.network import IMPOSSIBLE, EdgeScores, Floats, Ints, Network
from quasiphrase.parsers.amr.vocabulary import MOST_NODES_A_WORD, Vocabulary
from quasiphrase.parsers.amr.words import Origin, Words

MUST_BE_KEPT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
STOP_PENALTY = 0.4
"""The likeliest graph has too few nodes; this evens precision and recall on dev."""
EXTRA_EDGE_SCORE = 0.0
BATCH_TOKENS = 1200


class Decoder:
    """Parses clauses with one network."""

    def __init__(self, weights: Mapping[str, NDArray[np.float16]], vocabulary: Vocabulary) -> None:
        self._network, self._vocabulary = Network(weights, len(vocabulary.relations)), vocabulary
        self._featuriser = Featuriser(vocabulary)
        self._literal_concepts = np.array(
            [*map(self._featuriser.concept_number, vocabulary.literals)]
        )

    def graphs(self, clauses: Sequence[Words]) -> list[Graph | None]:
        """Return each clause's graph, or None where no word gave a concept."""
        found: dict[int, Graph | None] = {}
        for batch in batches_by_length([len(clause.tokens) for clause in clauses], BATCH_TOKENS):
            graphs = self._decode([clauses[index] for index in batch])
            found.update(zip(batch, graphs, strict=True))
        return [found[index] for index in range(len(clauses))]

    def _decode(self, clauses: Sequence[Words]) -> list[Graph | None]:
        features = [self._featuriser.features(clause) for clause in clauses]
        batch = Batch(features)
        words = self._network.words(batch)
        nodes = self._nodes(clauses, features, batch, words)
        table = padded(
            [np.array([(n.token, *n[2:]) for n in own] or [(0, 0, 0, 0)]) for own in nodes]
        )
        counts = np.array([max(1, len(own)) for own in nodes])
        vectors = self._network.label_vectors(table[..., 1:])[1]
        scores = self._network.edges(batch, words, table[..., 0], vectors, counts)
        shapes = list(_shapes(nodes, scores))
        wanted = [(row, *pair[:2]) for row, (_, pairs) in enumerate(shapes) for pair in pairs]
        columns = np.array(wanted, dtype=np.int64).reshape(-1, 3).T
        chances = iter(softmax(self._network.roles(scores, *columns), axis=1) if wanted else ())
        graphs: list[Graph | None] = []
        for clause, own, (root, pairs) in zip(clauses, nodes, shapes, strict=True):
            arcs = [Arc(head, child, next(chances), in_tree) for head, child, in_tree in pairs]
            roles = self._vocabulary.roles
            graphs.append(assemble(clause, own, root, arcs, roles) if root >= 0 else None)
        return graphs

    def _nodes(
        self, clauses: Sequence[Words], features: Sequence[Features], batch: Batch, words: Floats
    ) -> list[list[Node]]:
        """Let every word give labels until it stops."""
        is_word = np.arange(words.shape[1]) < batch.lengths[:, None]
        candidates = batch.candidates[is_word]
        states, offers = self._network.start(words[is_word], candidates)
        places = np.argwhere(is_word).tolist()
        literals = self._vocabulary.literals
        given = np.zeros((len(places), len(literals) + candidates.shape[1]), np.float32)
        given[:, 0] = -STOP_PENALTY
        active = np.arange(len(places))
        nodes: list[list[Node]] = [[] for _ in clauses]
        for slot in range(MOST_NODES_A_WORD):
            scores = self._network.labels(states, offers[active], candidates[active])
            scores += given[active]
            answers = scores.argmax(axis=1)
            if slot == 0:
                self._keep_content_words(clauses, features, scores, answers)
            speaking = answers > 0
            active, answers = active[speaking], answers[speaking]
            if not len(active):
                break
            given[active, answers] = IMPOSSIBLE
            facts = self._facts(candidates, active, answers, slot)
            for word, answer, own in zip(
                active.tolist(), answers.tolist(), facts.tolist(), strict=True
            ):
                sentence, token = places[word]
                nodes[sentence].append(
                    Node(token, self._label(features[sentence], token, answer), *own)
                )
            states = states[speaking] + self._network.label_vectors(facts)[0]
        return [
            sorted(_denied_once(clause, own), key=lambda node: (node.token, node.slot))
            for clause, own in zip(clauses, nodes, strict=True)
        ]

    def _label(self, features: Features, token: int, answer: int) -> str:
        literals = self._vocabulary.literals
        column = answer - len(literals)
        return literals[answer] if column < 0 else features.labels[token][column]

    def _facts(self, candidates: Ints, words: Ints, answers: Ints, slot: int) -> Ints:
        """Return the concept, the origin and the slot of each word's answer."""
        columns = answers - len(self._literal_concepts)
        chosen = candidates[words, columns.clip(0)]
        concepts = np.where(
            columns < 0, self._literal_concepts.take(answers, mode="clip"), chosen[:, 4]
        )
        return np.column_stack([concepts, chosen[:, 0] * (columns >= 0), np.full(len(words), slot)])

    def _keep_content_words(
        self,
        clauses: Sequence[Words],
        features: Sequence[Features],
        scores: Floats,
        answers: Ints,
    ) -> None:
        """Overrule the silence of a content word that no other node of its clause stands for."""
        first_candidate = len(self._vocabulary.literals)
        rows = enumerate(answers.tolist())
        for clause, own in zip(clauses, features, strict=True):
            silent, covered = [], set()
            for token, (row, answer) in enumerate(islice(rows, len(clause.tokens))):
                if not answer:
                    silent.append((token, row))
                    continue
                covered.update(labels.stem(self._label(own, token, answer)).split("-"))
                covered.update(clause.glosses[token : clause.number_ends.get(token, token + 1)])
            for token, row in silent:
                gloss, word = clause.glosses[token], clause.tokens[token]
                if (
                    word.pos in MUST_BE_KEPT
                    and own.labels[token]
                    and not {gloss, word.text.lower()} & covered
                    and not self._vocabulary.is_light(gloss, word.pos)
                ):
                    answers[row] = first_candidate + scores[row, first_candidate:].argmax()
                    covered.add(gloss)


def _denied_once(clause: Words, nodes: Sequence[Node]) -> list[Node]:
    """Drop the negation of a word such as "uncertain" that kept its own spelling as its concept."""
    whole = {
        node.token
        for node in nodes
        if clause.proposals[node.token].get(labels.NEGATION) == Origin.NEGATED
        and labels.stem(node.label) == clause.glosses[node.token]
    }
    return [node for node in nodes if node.label != labels.NEGATION or node.token not in whole]


def _shapes(
    nodes: Sequence[Sequence[Node]], scores: EdgeScores
) -> Iterator[tuple[int, list[tuple[int, int, bool]]]]:
    """Yield each root, -1 if there is none, and the edges as (head, dependent, in the tree)."""
    may_head: NDArray[np.bool_] = np.zeros(scores.roots.shape, dtype=bool)
    for row, own in zip(may_head, nodes, strict=True):
        row[: len(own)] = [not labels.is_constant(node.label) for node in own]
    barred = IMPOSSIBLE * ~may_head
    trees = scores.tree + IMPOSSIBLE * np.eye(may_head.shape[1]) + barred[..., None]
    trees = log_softmax(trees, axis=1) + barred[..., None]
    roots = np.where(may_head.any(axis=1), (scores.roots + barred).argmax(axis=1), -1)
    are_extra = (scores.edge > EXTRA_EDGE_SCORE) & (scores.edge > scores.edge.mT)
    are_extra &= may_head[:, None] & may_head[..., None]
    for own, root, tree, extra in zip(nodes, roots.tolist(), trees, are_extra, strict=True):
        if root < 0:
            yield root, []
            continue
        parents = best_tree(tree[: len(own), : len(own)], root).tolist()
        pairs = [(parent, child, True) for child, parent in enumerate(parents) if parent >= 0]
        others = zip(*(ends.tolist() for ends in extra.nonzero()), strict=True)
        yield (
            root,
            pairs + [(a, b, False) for a, b in others if parents[b] != a and parents[a] != b],
        )


def batches_by_length(lengths: Sequence[float], budget: int) -> list[list[int]]:
    """Group indexes so that each group, padded to its longest, holds about *budget* tokens."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
