"""What the network should answer for an aligned graph, and the vocabulary behind it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.training.parser.aligner import Nodes
from quasiphrase.hybrid.training.parser.batch import Features
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.arborescence import best_tree
from quasiphrase.parsers.amr.features import Featuriser, label_class
from quasiphrase.parsers.amr.mentions import SAME
from quasiphrase.parsers.amr.tags import traits_of, word_tags
from quasiphrase.parsers.amr.universal import steps_up
from quasiphrase.parsers.amr.vocabulary import MOST_NODES_A_WORD, SILENT, TOTAL, Vocabulary
from quasiphrase.parsers.amr.words import Origin, Words

ANY_CANDIDATE = -1
"""The answer where the true label is out of the word's reach, as a silver misspelling is."""
INVERSE_COST = 2.5
SAME_COST = 50
FOLDS = 6
LONGEST_STRETCH = 100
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
    group: str
    """Shared by its translations too."""

    @property
    def remembered(self) -> Iterator[tuple[str, str]]:
        """What the sentence adds to `Vocabulary.memory`, as keys and labels."""
        found: dict[int, set[str]] = defaultdict(set)
        for label, token in zip(self.nodes.labels, self.tokens, strict=True):
            found[token].add(label)
        for index, gloss in enumerate(self.words.glosses):
            for key in (gloss, f"{gloss}/{self.words.tokens[index].pos}"):
                for label in (TOTAL, *sorted(found.get(index, [SILENT]))):
                    yield key, label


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
    english = _distinct_english(sentences)
    unproposed: dict[str, set[str]] = defaultdict(set)
    for item in english:
        for label, token in zip(item.nodes.labels, item.tokens, strict=True):
            if label not in item.words.proposals[token]:
                unproposed[label].add(item.words.glosses[token])
    memory, frequencies = _remember(english)
    roles = _frequent(_plain(role) for item in english for _, role, _ in item.nodes.edges)[1:]
    literals = [
        label
        for label, glosses in sorted(unproposed.items())
        if len(glosses) >= FEWEST_WORDS_FOR_LITERAL and not labels.is_string(label)
    ]
    concepts = {label for label, count in frequencies.items() if count >= FEWEST_FOR_CONCEPT}
    concepts = {label for label in concepts if not labels.is_string(label)}
    traits = (own for item in sentences for own in traits_of(item.words, item.silver))
    return Vocabulary(
        words=_frequent(gloss for item in sentences for gloss in item.words.glosses),
        tags=_frequent(tag for own in traits for tag in word_tags(own)),
        relations=_frequent(relation for item in sentences for relation in item.words.relations),
        concepts=["", *sorted({*concepts, *literals, *map(label_class, frequencies)})],
        roles=["mod", *(r for r in roles if r != "mod"), *(labels.INVERSE + r for r in roles)],
        literals=["", *literals],
        memory=memory,
        frequencies=frequencies,
    )


def build_targets(sentences: Sequence[Aligned], vocabulary: Vocabulary) -> list[Target]:
    """Return the arrays of each sentence whose graph can be produced.

    Each is shown only what other stretches of the corpora taught about its words, so that the
    network meets rare words as it will later. Taking out a sentence's own labels would not do:
    the gap that they leave in the counts gives them away.
    """
    places = {name: place for place, name in enumerate(dict.fromkeys(s.group for s in sentences))}
    stretch = max(1, min(LONGEST_STRETCH, len(places) // FOLDS**2))
    folds = {name: place // stretch % FOLDS for name, place in places.items()}
    english, targets = _distinct_english(sentences), []
    for fold in range(FOLDS):
        memory, frequencies = _remember([item for item in english if folds[item.group] != fold])
        featuriser = Featuriser(replace(vocabulary, memory=memory, frequencies=frequencies))
        own = (item for item in sentences if folds[item.group] == fold)
        targets += [target for item in own if (target := _target(item, vocabulary, featuriser))]
    return targets


def _distinct_english(sentences: Sequence[Aligned]) -> list[Aligned]:
    return list({item.identity: item for item in sentences if item.words.language == "en"}.values())


def _remember(sentences: Sequence[Aligned]) -> tuple[dict[str, Counter[str]], Counter[str]]:
    """Count the labels that each word gave, and each label."""
    memory: dict[str, Counter[str]] = defaultdict(Counter)
    for item in sentences:
        for key, given in item.remembered:
            memory[key][given] += 1
    return dict(memory), Counter(label for item in sentences for label in item.nodes.labels)


def _target(item: Aligned, vocabulary: Vocabulary, featuriser: Featuriser) -> Target | None:
    if max(Counter(item.tokens).values()) > MOST_NODES_A_WORD:
        return None
    features = Features.of(item.words, featuriser, item.silver)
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
    edges: Mapping[tuple[int, int], str], tokens: NDArray[np.int64], root: int, words: Words
) -> NDArray[np.int64]:
    """Of a node's several parents, prefer a forward edge from the nearest word.

    How a file happens to be laid out would be noise to the network.
    """
    up = steps_up(words.heads)
    distance = (up + up.T)[tokens][:, tokens] + 0.01 * np.abs(tokens[:, None] - tokens)
    scores = np.full(distance.shape, -1e3)
    for (source, target), role in edges.items():
        forward = -distance[source, target] - SAME_COST * (role == SAME)
        scores[source, target] = forward
        scores[target, source] = max(scores[target, source], forward - INVERSE_COST)
    return np.array(best_tree(scores, root))


def _plain(role: str) -> str:
    return re.sub(rf"^({'|'.join(labels.NUMBERED_ROLES)})\d+$", r"\1", role)


def _frequent(items: Iterable[str]) -> list[str]:
    return ["", *sorted(item for item, count in Counter(items).items() if count >= FEWEST and item)]
