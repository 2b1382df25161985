"""Lets every word give labels until it stops."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quasiphrase.data.runs import Ints, Runs, blocks
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.assembly import Node
from quasiphrase.parsers.amr.features import Batch, Featuriser
from quasiphrase.parsers.amr.network import IMPOSSIBLE, Network, Offers
from quasiphrase.parsers.amr.vocabulary import MOST_NODES_A_WORD, Vocabulary
from quasiphrase.parsers.amr.words import Origin, Word, Words
from quasiphrase.parsers.encoders.rounding import Floats

MUST_BE_KEPT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
STOP_PENALTY = 0.4
"""The likeliest graph has too few nodes; this evens precision and recall on dev."""


class Nodes(NamedTuple):
    """A batch's nodes, in word order."""

    by_clause: list[list[Node]]
    runs: Runs
    words: Ints
    """Each node's word, as a row of the batch."""
    vectors: Floats
    """Each node's label, as edges are scored from it."""


class Labeller:
    """The network's first answers. An answer is 0 to stop, a literal, or after them a candidate."""

    def __init__(self, network: Network, vocabulary: Vocabulary, featuriser: Featuriser) -> None:
        self._network, self._vocabulary = network, vocabulary
        self._literals = vocabulary.literals
        self._literal_concepts = np.array([*map(featuriser.concept_number, self._literals)])

    def nodes(self, clauses: Sequence[Words], batch: Batch, words: Floats) -> Nodes:
        """Return the nodes of the *clauses*, given their *words* in context."""
        states, offers = self._network.start(batch, words)
        active = np.arange(len(words))
        given = np.empty((len(words), 0), np.int64)
        speakers, names, vectors = [], [], []
        for slot in range(MOST_NODES_A_WORD):
            answers, runners_up = self._answers(offers, batch.kinds[active], states, given)
            if slot == 0:
                self._keep_content_words(clauses, batch, answers, runners_up)
            [speaking] = answers.nonzero()
            active, answers = active[speaking], answers[speaking]
            for_labels, for_edges = self._vectors(batch, active, answers, slot)
            speakers.append(active)
            names += self._labels(batch, active, answers)
            vectors.append(for_edges)
            if not len(active):
                break
            given = np.column_stack([given[speaking], answers])
            states = states.take(speaking, axis=0)
            states += for_labels
        return _in_order(clauses, batch, np.concatenate(speakers), names, np.concatenate(vectors))

    def _answers(self, offers: Offers, kinds: Ints, states: Floats, given: Ints) -> Ints:
        """Return each word's best answer not yet *given*, and then its best candidate."""
        found, first_candidate = np.empty((2, len(kinds)), np.int64), len(self._literals)
        for block in blocks(len(kinds)):
            scores = self._network.labels(states[block], offers, kinds[block])
            scores[:, 0] -= STOP_PENALTY
            scores[np.arange(len(scores))[:, None], given[block]] += IMPOSSIBLE
            found[0, block] = scores.argmax(axis=1)
            found[1, block] = first_candidate + scores[:, first_candidate:].argmax(axis=1)
        return found

    def _labels(self, batch: Batch, words: Ints, answers: Ints) -> list[str]:
        literals, offered, count = self._literals, batch.labels, len(self._literals)
        return [
            literals[answer] if answer < count else offered[kind][answer - count]
            for kind, answer in zip(batch.kinds[words].tolist(), answers.tolist(), strict=True)
        ]

    def _vectors(self, batch: Batch, words: Ints, answers: Ints, slot: int) -> list[Floats]:
        columns = answers - len(self._literals)
        chosen = batch.candidates[batch.kinds[words], np.maximum(columns, 0)]
        concepts = np.where(
            columns < 0, self._literal_concepts.take(answers, mode="clip"), chosen[:, 4]
        )
        return self._network.label_vectors(concepts, chosen[:, 0] * (columns >= 0), slot)

    def _keep_content_words(
        self, clauses: Sequence[Words], batch: Batch, answers: Ints, candidates: Ints
    ) -> None:
        """Overrule the silence of a content word that no other node of its clause stands for."""
        for clause, run in zip(clauses, batch.runs, strict=True):
            own, glosses = answers[run].tolist(), clause.glosses
            silent = [
                index
                for index, token in enumerate(clause.tokens)
                if not own[index]
                and token.pos in MUST_BE_KEPT
                and batch.labels[batch.kinds[run.start + index]]
                and not self._vocabulary.is_light(glosses[index], token.pos)
            ]
            if not silent:
                continue
            [speaking] = answers[run].nonzero()
            names = self._labels(batch, run.start + speaking, answers[run][speaking])
            covered = set("-".join(map(labels.stem, names)).split("-"))
            for index in speaking.tolist():
                covered.update(glosses[index : clause.number_ends.get(index, index + 1)])
            for index in silent:
                if covered.isdisjoint((glosses[index], clause.tokens[index].text.lower())):
                    answers[run.start + index] = candidates[run.start + index]
                    covered.add(glosses[index])


def _in_order(
    clauses: Sequence[Words], batch: Batch, words: Ints, names: Sequence[str], vectors: Floats
) -> Nodes:
    """Sort nodes, given slot by slot, into their clauses."""
    owners, tokens = batch.runs.owners[words], batch.runs.places[words]
    is_kept = np.ones(len(words), bool)
    for row in [row for row, name in enumerate(names) if name == labels.NEGATION]:
        others = [names[other] for other in (words == words[row]).nonzero()[0]]
        is_kept[row] = not _denies_twice(clauses[owners[row]].kinds[tokens[row]], others)
    order = np.argsort(words, kind="stable")
    order = order[is_kept[order]]
    runs = Runs(np.bincount(owners[order], minlength=len(clauses)))
    nodes = list(map(Node, tokens[order].tolist(), map(names.__getitem__, order.tolist())))
    return Nodes([nodes[run] for run in runs], runs, words[order], vectors.take(order, axis=0))


def _denies_twice(word: Word, names: Sequence[str]) -> bool:
    """Whether a negated word such as "uncertain" also kept its own spelling as its concept."""
    is_negated = word.proposals.get(labels.NEGATION) == Origin.NEGATED
    return is_negated and word.gloss in map(labels.stem, names)
