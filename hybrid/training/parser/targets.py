"""What the network should answer for an aligned graph, and the vocabulary behind it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.training.parser.aligner import Nodes
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.arborescence import best_tree
from quasiphrase.parsers.amr.features import Features, Featuriser, label_class, word_tags
from quasiphrase.parsers.amr.universal import steps_up
from quasiphrase.parsers.amr.vocabulary import MOST_NODES_A_WORD, SILENT, TOTAL, Vocabulary
from quasiphrase.parsers.amr.words import Origin, Words

ANY_CANDIDATE = -1
"""The answer where the true label is out of the word's reach, as a silver misspelling is."""
INVERSE_COST = 2.5
FEWEST = 4
FEWEST_FOR_CONCEPT = 8
FEWEST_WORDS_FOR_LITERAL = 6


@dataclass(frozen=True)
class Aligned:
    """A graph whose nodes are tied to the tokens of a sentence."""

    words: Words
    nodes: Nodes
    tokens: list[int]
    silver: bool
    repeats: float
    identity: str
    """Shared by the tokenised and the typed form of one sentence."""

    def labels_by_token(self) -> list[set[str]]:
        """Return the labels that each token gave."""
        found: list[set[str]] = [set() for _ in self.words.tokens]
        for label, token in zip(self.nodes.labels, self.tokens, strict=True):
            found[token].add(label)
        return found


@dataclass(frozen=True)
class Target:
    """A training sentence as arrays."""

    features: Features
    nodes: NDArray[np.int64]
    """A row a node, in word order: token, concept, origin, slot, answer."""
    parents: NDArray[np.int64]
    edges: NDArray[np.int64]
    """Every forward edge, as source and target."""
    roles: NDArray[np.int64]
    """Head, dependent and role, for the tree's edges and the rest."""
    silver: bool
    repeats: float


def build_vocabulary(sentences: Sequence[Aligned]) -> Vocabulary:
    """Count words, labels and roles."""
    english = {item.identity: item for item in sentences if item.words.language == "en"}.values()
    memory: dict[str, Counter[str]] = defaultdict(Counter)
    unproposed: dict[str, set[str]] = defaultdict(set)
    for item in english:
        for index, own in enumerate(item.labels_by_token()):
            gloss = item.words.glosses[index]
            for key in (gloss, f"{gloss}/{item.words.tokens[index].pos}"):
                memory[key].update([TOTAL, *(sorted(own) or [SILENT])])
            for label in own - item.words.proposals[index].keys():
                unproposed[label].add(gloss)
    frequencies = Counter(label for item in english for label in item.nodes.labels)
    roles = _frequent(_plain(role) for item in english for _, role, _ in item.nodes.edges)[1:]
    literals = [
        label
        for label, glosses in sorted(unproposed.items())
        if len(glosses) >= FEWEST_WORDS_FOR_LITERAL and not labels.is_string(label)
    ]
    concepts = {label for label, count in frequencies.items() if count >= FEWEST_FOR_CONCEPT}
    concepts = {label for label in concepts if not labels.is_string(label)}
    return Vocabulary(
        words=_frequent(gloss for item in sentences for gloss in item.words.glosses),
        tags=_frequent(
            tag
            for item in sentences
            for index in range(len(item.words.tokens))
            for tag in word_tags(item.words, index, item.silver)
        ),
        relations=_frequent(relation for item in sentences for relation in item.words.relations),
        concepts=["", *sorted({*concepts, *literals, *map(label_class, frequencies)})],
        roles=["mod", *(r for r in roles if r != "mod"), *(labels.INVERSE + r for r in roles)],
        literals=["", *literals],
        memory=memory,
        frequencies=frequencies,
    )


def build_target(item: Aligned, vocabulary: Vocabulary, featuriser: Featuriser) -> Target | None:
    """Return the arrays for one sentence, or None if its graph cannot be produced."""
    if max(Counter(item.tokens).values()) > MOST_NODES_A_WORD:
        return None
    features = featuriser.features(item.words, item.silver, item.labels_by_token())
    order = sorted(range(len(item.tokens)), key=lambda node: _emission_order(item, node))
    place = {node: index for index, node in enumerate(order)}
    rows, used = [], Counter[int]()
    for node in order:
        token, label = item.tokens[node], item.nodes.labels[node]
        offered = features.labels[token]
        if label in offered:
            origin = features.candidates[token, offered.index(label), 0]
            answer = len(vocabulary.literals) + offered.index(label)
        else:
            answer = vocabulary.numbers["literals"].get(label, ANY_CANDIDATE)
            origin = Origin.LEMMA if answer == ANY_CANDIDATE else 0
        rows.append((token, featuriser.concept_number(label), origin, used[token], answer))
        used[token] += 1
    nodes = np.array(rows)
    edges = {(place[a], place[b]): _plain(role) for a, role, b in item.nodes.edges}
    parents = _spanning_tree(edges, nodes[:, 0], place[item.nodes.root], item.words)
    named = dict(edges)
    for child, parent in enumerate(parents.tolist()):
        if parent >= 0 and (parent, child) not in edges:
            if (child, parent) not in edges:
                return None
            named[parent, child] = labels.INVERSE + edges[child, parent]
    numbers = vocabulary.numbers["roles"]
    roles = [(*pair, numbers[role]) for pair, role in named.items() if role in numbers]
    return Target(
        features,
        nodes,
        parents,
        np.array(list(edges), dtype=np.int64).reshape(-1, 2),
        np.array(roles, dtype=np.int64).reshape(-1, 3),
        item.silver,
        item.repeats,
    )


def _emission_order(item: Aligned, node: int) -> tuple[int, bool, bool, bool, str]:
    """A word gives the node that it spells first, then those that it implies."""
    token, label = item.tokens[node], item.nodes.labels[node]
    spelled = label in item.words.proposals[token] and label != labels.NEGATION
    return token, not labels.is_string(label), not spelled, label != "name", label


def _spanning_tree(
    edges: Iterable[tuple[int, int]], tokens: NDArray[np.int64], root: int, words: Words
) -> NDArray[np.int64]:
    """Of a node's several parents, prefer a forward edge from the nearest word.

    How a file happens to be laid out would be noise to the network.
    """
    up = steps_up(words.heads)
    distance = (up + up.T)[tokens][:, tokens] + 0.01 * np.abs(tokens[:, None] - tokens)
    scores = np.full(distance.shape, -1e3)
    for source, target in edges:
        scores[source, target] = -distance[source, target]
        inverse = -distance[source, target] - INVERSE_COST
        scores[target, source] = max(scores[target, source], inverse)
    return best_tree(scores, root)


def _plain(role: str) -> str:
    return re.sub(rf"^({'|'.join(labels.NUMBERED_ROLES)})\d+$", r"\1", role)


def _frequent(items: Iterable[str]) -> list[str]:
    return ["", *sorted(item for item, count in Counter(items).items() if count >= FEWEST and item)]
