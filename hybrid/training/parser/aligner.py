"""Decides which word each node of a training graph comes from.

Spelling proposes; counts of which labels go with which words, learned by expectation
maximisation, cover the rest; and neighbours in the graph pull towards neighbours in the tree.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from quasiphrase.graphs.graph import Edge, Graph
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.glossary import Glossary
from quasiphrase.parsers.amr.universal import steps_up
from quasiphrase.parsers.amr.vocabulary import MOST_NODES_A_WORD
from quasiphrase.parsers.amr.words import Origin, Words

Floats = NDArray[np.float64]
ROUNDS = 3
FLOOR = 0.002
SPELLING_WEIGHT = 4.0
SPELLED = 0.4
"""A match at least this good ties a node to a word of its own."""
BY_TREE_DISTANCE = (1.0, 1.0, 0.45, 0.18, 0.08, 0.04)


@dataclass(frozen=True)
class Nodes:
    """A graph with its constants as leaves."""

    labels: list[str]
    edges: list[Edge]
    root: int

    @staticmethod
    def of(graph: Graph) -> "Nodes":
        """Return *graph* in this form."""
        first = len(graph.concepts)
        constants = [labels.CONSTANT + value for _, _, value in graph.attributes]
        leaves = [(node, role, first + i) for i, (node, role, _) in enumerate(graph.attributes)]
        edges = [edge for edge in graph.edges if edge[0] != edge[2]]
        return Nodes([*graph.concepts, *constants], edges + leaves, graph.root)


class Aligner:
    """Aligns one graph with one sentence."""

    def __init__(self, words: Words, nodes: Nodes, glossary: Glossary) -> None:
        self.words, self.nodes = words, nodes
        self._spelling = self._match_spelling(glossary)
        self.spelled = self._spelling.max(axis=1) >= SPELLED
        self._hosts = self._find_hosts()
        self._free = [node for node in range(len(nodes.labels)) if node not in self._hosts]
        size = len(nodes.labels)
        self._links = np.zeros((size, size), dtype=np.float32)
        for source, _, target in nodes.edges:
            one, other = self._host(source), self._host(target)
            if one != other:
                self._links[one, other] = self._links[other, one] = 1
        up = steps_up(words.heads)
        distance = np.minimum(up + up.T, len(BY_TREE_DISTANCE) - 1)
        places = np.arange(len(distance))
        beside = 0.3 / (1 + np.abs(places[:, None] - places))
        self._nearness = (np.array(BY_TREE_DISTANCE)[distance] + beside).astype(np.float32)

    def count(self, known: "Associations", into: "Associations") -> None:
        """Add this sentence's expected label-word pairs to *into*."""
        beliefs = self._beliefs(self._evidence(known))[self._free]
        into.words.update(self.words.glosses)
        for row, token in zip(*np.nonzero(beliefs > 0.03), strict=True):
            label = self.nodes.labels[self._free[row]]
            into.pairs[label][self.words.glosses[token]] += beliefs[row, token]

    def align(self, known: "Associations") -> list[int]:
        """Return each node's token, settling the surest nodes first."""
        evidence = self._evidence(known)
        beliefs = self._beliefs(evidence)
        names = np.array(self.nodes.labels)
        load = np.zeros(len(self.words.tokens))
        weights = Counter(self._host(node) for node in range(len(names)))
        chosen = {}
        for node in sorted(self._free, key=lambda n: (not self.spelled[n], -beliefs[n].max())):
            score = evidence[node] + self._links[node] @ np.log(beliefs @ self._nearness)
            token = chosen[node] = int(
                (score - 20 * (load + weights[node] > MOST_NODES_A_WORD)).argmax()
            )
            beliefs[node] = np.arange(len(load)) == token
            load[token] += weights[node]
            evidence[names == names[node], token] -= 3
            if self.spelled[node]:
                evidence[self.spelled, token] -= 1.5
        return [chosen[self._host(node)] for node in range(len(names))]

    def _evidence(self, known: "Associations") -> Floats:
        glosses = self.words.glosses
        seen = np.array([known.words[gloss] + 4 for gloss in glosses])
        together = np.zeros(self._spelling.shape)
        for node in self._free:
            if counts := known.pairs.get(self.nodes.labels[node]):
                together[node] = [counts.get(gloss, 0.0) for gloss in glosses]
        first_mention = -0.02 * np.arange(len(glosses))
        return np.log(FLOOR + SPELLING_WEIGHT * self._spelling + together / seen) + first_mention

    def _beliefs(self, evidence: Floats) -> Floats:
        beliefs = _softmax(evidence)
        for _ in range(2):
            beliefs = _softmax(evidence + 0.7 * self._links @ np.log(beliefs @ self._nearness))
        return beliefs

    def _match_spelling(self, glossary: Glossary) -> NDArray[np.float32]:
        words, names = self.words, self.nodes.labels
        stems = [labels.stem(label) for label in names]
        forms = [token.text.lower() for token in words.tokens]
        match = np.zeros((len(names), len(forms)), dtype=np.float32)
        for node, (label, stem) in enumerate(zip(names, stems, strict=True)):
            for token, proposed in enumerate(words.proposals):
                if label in proposed and label != labels.NEGATION:
                    match[node, token] = 1.0 if proposed[label] <= Origin.FORM else 0.7
            if not match[node].any() and not label.endswith("-91") and label != labels.NEGATION:
                match[node] = [
                    max(_resemblance(stem, form), _resemblance(stem, gloss))
                    for form, gloss in zip(forms, words.glosses, strict=True)
                ]
            if labels.is_string(label) and not match[node].any():
                match[node] = [
                    0.3 * SequenceMatcher(None, stem, form).ratio() + 0.02
                    if token.text.istitle()
                    else 0
                    for form, token in zip(forms, words.tokens, strict=True)
                ]
        if words.language != "en":
            close = np.clip(glossary.similarity(stems, words.vectors) - 0.25, 0, 0.4) / 0.4
            content = np.array([token.is_content for token in words.tokens])
            match = np.maximum(match, 0.6 * close**2 * content)
        for node, role, target in self.nodes.edges:
            if role == "polarity" and names[target] == labels.NEGATION:
                denied = [own.get(names[node]) == Origin.NEGATED for own in words.proposals]
                match[target] = 0.3 * np.array(denied)
        return match

    def _find_hosts(self) -> dict[int, int]:
        """Tie each node that has no word of its own to the neighbour whose word implies it."""
        names, hosts = self.nodes.labels, {}
        tokens = self.words.tokens
        branches: dict[int, dict[str, int]] = defaultdict(dict)
        for source, role, target in self.nodes.edges:
            branches[source].setdefault(role, target)
        for node, own in branches.items():
            word = tokens[self._spelling[node].argmax()]
            is_named = "name" in own and (not self.spelled[node] or word.pos == "PROPN")
            for role in ("name",) if is_named else _implying_roles(names[node]):
                if role in own and (is_named or names[node] == "name" or not self.spelled[node]):
                    hosts[node] = own[role]
                    break
        for source, role, target in self.nodes.edges:
            if target in hosts or self.spelled[target]:
                continue
            if role == "mode" or (names[target] == "you" and "mode" in branches[source]):
                hosts[target] = source
            elif names[target] in ("person", "thing") and role.startswith("ARG"):
                noun = tokens[self._spelling[source].argmax()].pos in ("NOUN", "PROPN")
                holds_role = names[source].endswith("-role-91") and role == "ARG0"
                if (noun and self.spelled[source]) or holds_role:
                    hosts[target] = source
        return _without_cycles(hosts)

    def _host(self, node: int) -> int:
        while node in self._hosts:
            node = self._hosts[node]
        return node


class Associations:
    """How often each label went with each word."""

    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    @staticmethod
    def learn(aligners: Sequence[Aligner]) -> "Associations":
        """Estimate them from unaligned graphs."""
        known = Associations()
        for _ in range(ROUNDS):
            counted = Associations()
            for aligner in aligners:
                aligner.count(known, counted)
            known = counted
        return known


def _implying_roles(concept: str) -> tuple[str, ...]:
    if concept == "name":
        return ("op1",)
    if concept.endswith("-role-91"):
        return ("ARG2",)
    if concept in ("have-degree-91", "have-quant-91"):
        return ("ARG3",)
    if re.search("-(quantity|entity)$", concept):
        return ("unit", "value", "month", "weekday", "year", "dayperiod", "season", "time", "quant")
    return ()


def _without_cycles(hosts: dict[int, int]) -> dict[int, int]:
    kept: dict[int, int] = {}
    for node, host in hosts.items():
        end = host
        while end in kept:
            end = kept[end]
        if end != node:
            kept[node] = host
    return kept


def _resemblance(stem: str, word: str) -> float:
    if stem == word:
        return 0.9
    if stem[:3] != word[:3]:
        return 0.0
    shared = len(list(takewhile(bool, map(str.__eq__, stem, word))))
    return 0.5 if shared >= 5 or shared >= max(3, min(len(stem), len(word)) - 1) else 0.0


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
