"""The forms of a sentence that can be searched with one matrix product."""

import zlib
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.parsers.amr.labels import stem

HASH_BITS = 20
PHRASE_WEIGHT = 0.4
RELATION_WEIGHT = 0.5
KIN_WEIGHT = 0.5
SENSES_A_WORD = 4
Sparse = tuple[NDArray[np.int64], NDArray[np.float32]]
"""Columns, which may repeat, and their weights."""


def sentence_vector(side: Profile) -> NDArray[np.float32]:
    """Return the encoder's vector."""
    return side.analysis.vector.astype(np.float32)


def words(side: Profile) -> Sparse:
    """Return the lemmas, and each two in a row."""
    lemmas = [side.tokens[index].lemma for index in side.words]
    keys = [entry.lemma for entry in side.entries]
    return _hashed(keys, [f"{one} {other}" for one, other in pairwise(lemmas)], PHRASE_WEIGHT)


def characters(side: Profile) -> Sparse:
    """Return the character 4-grams."""
    return (side.grams >> (32 - HASH_BITS)).astype(np.int64), np.ones(len(side.grams), np.float32)


def concepts(side: Profile) -> Sparse:
    """Return WordNet's concepts, which are the same in every language."""
    columns: list[int] = []
    weights: list[float] = []
    for entry in side.entries:
        own = {sense: entry.weights[sense] for sense in entry.senses[:SENSES_A_WORD]}
        for kin in (entry.derived, entry.similar, entry.parents):
            own |= {c: KIN_WEIGHT * w for c, w in kin.items() if w > 0.5 and c not in own}
        length = sum(weight**2 for weight in own.values()) ** 0.5
        columns += own
        weights += [weight / length for weight in own.values()]
    return np.array(columns, dtype=np.int64) % (1 << HASH_BITS), np.array(weights, np.float32)


def fragments(side: Profile) -> Sparse:
    """Return the AMR graph's concepts and constants, and each two that an edge joins."""
    graph = side.analysis.parse.graph
    if graph is None:
        return _hashed([], [], RELATION_WEIGHT)
    names = [stem(concept) for concept in graph.concepts]
    constants = [value.lower() for _, _, value in graph.attributes]
    edges = [f"{names[source]} {names[target]}" for source, _, target in graph.edges]
    return _hashed(names + constants, edges, RELATION_WEIGHT)


def _hashed(singles: list[str], doubles: list[str], double_weight: float) -> Sparse:
    weights = np.repeat(np.array([1, double_weight], np.float32), [len(singles), len(doubles)])
    return _hashes(singles + doubles), weights


def _hashes(items: Iterable[str]) -> NDArray[np.int64]:
    hashes = [zlib.crc32(item.encode(errors="replace")) for item in items]
    return np.array(hashes, dtype=np.int64) % (1 << HASH_BITS)
