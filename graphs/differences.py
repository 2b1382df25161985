"""The ways in which two graphs can differ, measured for the learned metric.

Every measure is 0 for equal graphs, never negative, and the same in both directions.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from wordfreq import zipf_frequency

from quasiphrase.graphs.compiled import Floats, Ints
from quasiphrase.graphs.grading import DEFAULT_RAMP, LabelSimilarity, Matrix, credit, grade
from quasiphrase.graphs.graph import Graph
from quasiphrase.graphs.metric import GraphMatch
from quasiphrase.graphs.prepared import Codes, PreparedGraph
from quasiphrase.graphs.reification import dereify_with_nodes
from quasiphrase.graphs.smatch import S2match
from quasiphrase.graphs.triples import strip_sense

_KINDS = ("predicate", "thing", "number", "name", "negation")
_ONE_WAY = (
    "words",
    "words-raw",
    "root",
    "edges-between-shared",
    "core-edges-between-shared",
    "roles-of-shared",
    *(f"{kind}s" for kind in _KINDS),
)
NAMES = (
    *(f"{name}:{side}" for side in ("less", "more") for name in _ONE_WAY),
    "s2match",
    "size",
)
"""A one-way measure is taken from each graph to the other, giving a lesser and a greater value."""

_SCAFFOLDING = re.compile(r".*-9[12]|.*-(entity|quantity)|name|multi-sentence|and|thing|amr-.*")
_NUMBER = re.compile(r"[+-]?\d.*")
_SCAFFOLDING_WEIGHT = 0.15


@dataclass(frozen=True)
class Differences:
    """The measures of some pairs, a row a pair and a column for each of `NAMES`."""

    values: Floats
    sizes: Floats
    """The mean number of concepts and constants in each pair's graphs."""
    matches: list[GraphMatch]
    """S2match's results, with the nodes numbered as in the graphs given."""


@dataclass(frozen=True)
class _Profile:
    """A dereified graph as arrays. Its constants are nodes, numbered after the concepts."""

    prepared: PreparedGraph
    original: list[int]
    weights: Floats
    kinds: Floats
    sources: Ints
    roles: Ints
    targets: Ints
    is_core: Floats


def measure(
    pairs: Sequence[tuple[Graph, Graph]], similarity: LabelSimilarity, workers: int | None = None
) -> Differences:
    """Measure how the graphs of each pair differ."""
    codes, describe = Codes(), lru_cache(None)(_describe)
    profiles = [tuple(_profile(graph, codes, describe) for graph in pair) for pair in pairs]
    prepared = [(one.prepared, two.prepared) for one, two in profiles]
    raw = grade(similarity, [(one.labels, two.labels) for one, two in prepared])
    credits = [credit(matrix, DEFAULT_RAMP) for matrix in raw]
    of_concepts = [
        matrix[: len(one.original), : len(two.original)]
        for matrix, (one, two) in zip(credits, profiles, strict=True)
    ]
    s2match = S2match(root_concept=True).match_all(prepared, of_concepts, workers=workers)

    values, sizes = np.empty((len(pairs), len(NAMES))), np.empty(len(pairs))
    matches = []
    for row, (one, two) in enumerate(profiles):
        forwards = _missing(one, two, raw[row].astype(float), credits[row].astype(float))
        backwards = _missing(two, one, raw[row].T.astype(float), credits[row].T.astype(float))
        lengths = len(one.weights), len(two.weights)
        both_ways = [s2match[row].score, min(lengths) / max(lengths)]
        values[row] = *np.sort([forwards, backwards], axis=0).ravel(), *np.subtract(1, both_ways)
        sizes[row] = sum(lengths) / 2
        found = s2match[row]
        links = tuple((one.original[a], two.original[b]) for a, b in found.node_pairs)
        matches.append(GraphMatch(found.score, found.precision, found.recall, links))
    # Rounding removes the trace that the order of summing leaves.
    return Differences(values.round(9).clip(min=0), sizes, matches)


def _describe(label: str) -> tuple[float, str]:
    """Return a label's weight, which is greater for rarer English words, and its kind."""
    if label == "-":
        return 0.5, "negation"
    if _NUMBER.fullmatch(label):
        return 0.7, "number"
    if _SCAFFOLDING.fullmatch(label):
        return _SCAFFOLDING_WEIGHT, ""
    word = strip_sense(label)
    rarity = (7.5 - zipf_frequency(word[:100].replace("-", " "), "en")) / 4
    return min(max(rarity, _SCAFFOLDING_WEIGHT), 1.0), "thing" if word == label else "predicate"


def _profile(given: Graph, codes: Codes, describe: Callable[[str], tuple[float, str]]) -> _Profile:
    dereified, original = dereify_with_nodes(given)
    prepared = PreparedGraph(dereified, codes)
    graph = prepared.normal
    weights, kinds = map(list, zip(*map(describe, prepared.labels), strict=True))
    edges = list(graph.edges)
    for leaf, (node, role, _) in enumerate(graph.attributes, len(graph.concepts)):
        edges.append((node, role, leaf))
        if role == "wiki":
            weights[leaf], kinds[leaf] = _SCAFFOLDING_WEIGHT, ""
        elif graph.concepts[node] == "name":
            kinds[leaf] = "name"
    coded = np.array([(s, codes.roles[role], t) for s, role, t in edges], np.int64).reshape(-1, 3)
    return _Profile(
        prepared,
        original,
        np.array(weights),
        (np.array(_KINDS)[:, None] == np.array(kinds)).astype(float),
        coded[:, 0],
        coded[:, 1],
        coded[:, 2],
        np.array([role.startswith("arg") for _, role, _ in edges], float),
    )


def _missing(one: _Profile, two: _Profile, raw: Matrix, credits: Matrix) -> list[float]:
    """Return how much of *one* is lacking from *two*, in the order of `_ONE_WAY`."""
    found, nearest, weights = credits.max(axis=1), raw.max(axis=1), one.weights
    lacking, whole = weights * (1 - found), weights.sum()

    ends = credits[one.targets][:, two.targets] * (one.roles[:, None] == two.roles)
    edge_found = (ends * credits[one.sources][:, two.sources]).max(axis=1, initial=0)
    rewired = found[one.sources] * found[one.targets] - edge_found
    recast = found[one.targets] - ends.max(axis=1, initial=0)
    edges = len(one.roles) + 1
    return [
        lacking.sum() / whole,
        weights @ (1 - nearest) / whole,
        lacking[one.prepared.graph.root],
        rewired.sum() / edges,
        rewired @ one.is_core / edges,
        recast @ one.is_core / edges,
        *(one.kinds @ lacking / (one.kinds @ weights + 1)),
    ]
