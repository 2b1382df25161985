"""The sparse forms of a pool's sentences: a row a sentence, and a column a hashed feature."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from quasiphrase.data.runs import Runs
from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.core.profile import GRAM_LENGTH, gram_hashes, spelled_out, text_hash
from quasiphrase.parsers.amr.labels import stem
from quasiphrase.parsers.lexicon.lexicon import Entry

HASH_BITS = 20
PHRASE_WEIGHT = 0.4
RELATION_WEIGHT = 0.5
KIN_WEIGHT = 0.5
SENSES_A_WORD = 4

Counts = Any
"""A `scipy.sparse.csr_array`."""
Hashes = NDArray[np.uint32]


def words(pool: Pool) -> Counts:
    """Return the lemmas, and each two in a row."""
    (_, key_runs), (every, runs), (entries, of_keys) = pool.keys, pool.words, _entries(pool)
    singles = np.array([text_hash(entry.lemma) for entry in entries], np.uint32)[of_keys]
    lemmas = pool.each_token(lambda one, _: text_hash(one.lemma), np.uint32)[every]
    owners = runs.owners
    joined = owners[1:] == owners[:-1]
    doubles = _counts(pool, owners[1:][joined], _paired(lemmas[:-1], lemmas[1:])[joined])
    return _counts(pool, key_runs.owners, singles) + np.float32(PHRASE_WEIGHT) * doubles


def characters(pool: Pool) -> Counts:
    """Return the distinct character 4-grams."""
    parts = []
    for part in pool.parts():
        spelled = [spelled_out(pool.forms_of(number)) for number in part]
        letters = Runs([len(text) for text in spelled])
        grams = Runs(letters.sizes - GRAM_LENGTH + 1)
        places = np.arange(grams.starts[-1]) + (GRAM_LENGTH - 1) * grams.owners
        parts.append(_counts(part, grams.owners, gram_hashes("".join(spelled))[places]).sign())
    return sparse.vstack(parts, "csr")


def concepts(pool: Pool) -> Counts:
    """Return WordNet's concepts, which are the same in every language."""
    entries, of_keys = _entries(pool)
    found = [_concepts(entry) for entry in entries]
    columns = np.array([concept for own in found for concept in own], np.int32) % (1 << HASH_BITS)
    weights = np.array([weight for own in found for weight in own.values()], np.float32)
    runs = Runs([len(own) for own in found])
    weights /= np.sqrt(runs.sums(weights**2)).repeat(runs.sizes)
    by_entry = _rows(weights, columns, runs, 1 << HASH_BITS)
    return _rows(np.ones(len(of_keys), np.float32), of_keys, pool.keys[1], len(entries)) @ by_entry


def fragments(pool: Pool) -> Counts:
    """Return the AMR graph's concepts and constants, and each two that an edge joins."""
    named = cache(lambda concept: text_hash(stem(concept)))
    singles, ends, sizes, edges = list[int](), list[int](), [], []
    for graph in (analysis.parse.graph for analysis in pool.analyses):
        names = [named(concept) for concept in graph.concepts] if graph else []
        constants = [text_hash(value.lower()) for *_, value in graph.attributes] if graph else []
        singles += names + constants
        ends += [names[end] for a, _, b in graph.edges for end in (a, b)] if graph else []
        sizes.append(len(names) + len(constants))
        edges.append(len(graph.edges) if graph else 0)
    doubles = _counts(
        pool, Runs(edges).owners, _paired(*np.array(ends, np.uint32).reshape(-1, 2).T)
    )
    own = _counts(pool, Runs(sizes).owners, np.array(singles, np.uint32))
    return own + np.float32(RELATION_WEIGHT) * doubles


def _entries(pool: Pool) -> tuple[list[Entry], Places]:
    """Return the entries of the key words, and which is each one's."""
    kinds, of_tokens = pool.kinds
    used, of_keys = np.unique(of_tokens[pool.keys[0]], return_inverse=True)
    return [pool.lexicon.entry_of(*kinds[kind]) for kind in used.tolist()], of_keys


def _concepts(entry: Entry) -> dict[int, float]:
    own = {sense: entry.weights[sense] for sense in entry.senses[:SENSES_A_WORD]}
    for kin in (entry.derived, entry.similar, entry.parents):
        own |= {c: KIN_WEIGHT * w for c, w in kin.items() if w > 0.5 and c not in own}
    return own


def _counts(sentences: Sequence[Any] | Pool, owners: Places, hashes: Hashes) -> Counts:
    runs = Runs(np.bincount(owners, minlength=len(sentences)))
    counts = _rows(
        np.ones(len(hashes), np.float32), hashes >> (32 - HASH_BITS), runs, 1 << HASH_BITS
    )
    counts.sum_duplicates()
    return counts


def _rows(values: NDArray[np.float32], columns: NDArray[Any], runs: Runs, width: int) -> Counts:
    parts = values, columns.astype(np.int32), runs.starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(runs.sizes), width))


def _paired(one: Hashes, other: Hashes) -> Hashes:
    return (one * np.uint32(2246822519) + other) * np.uint32(2654435761)
