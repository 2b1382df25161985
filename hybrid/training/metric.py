"""Fit the coefficients of the `learned` graph metric on BAMBOO's train parts.

Pairs that occur in any test part are left out; nothing else is read from the test parts. The
penalty and the weight of role confusion are chosen on the dev parts.
"""

import re
from collections.abc import Hashable
from itertools import compress, product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from quasiphrase.data.datasets.bamboo import COLUMNS, ROLES, Part, read_part
from quasiphrase.graphs import Graph
from quasiphrase.graphs.compiled import Floats
from quasiphrase.graphs.differences import NAMES, measure
from quasiphrase.graphs.grading import LabelSimilarity
from quasiphrase.graphs.learned import coefficients_text, design
from quasiphrase.hybrid.training.standard import StandardData

PENALTIES = (0.003, 0.01, 0.03)
ROLE_WEIGHTS = (0.2, 0.6)
MARGIN = 0.01  # The scale of the smooth stand-in for "the original beats its foil".
LEAST_S2MATCH = 0.05  # Keeps a score of 1 for graphs that are the same.
# Correlation is blind to range, and the fit leaves unrelated graphs at about 0.6. Stretching brings
# them to about 0.25, and costs under a point on dev.
STRETCH = 3
Measured = list[tuple[Part, Floats]]


def pair_keys(part: Part) -> list[set[Hashable]]:
    """Identify each pair by its words and by its labels, which a foil shares with its original."""

    def labels(graph: Graph) -> Hashable:
        return tuple(sorted([*graph.concepts, *(value for _, _, value in graph.attributes)]))

    keys: list[set[Hashable]] = [{frozenset(map(labels, pair))} for pair in part.pairs]
    if part.variant != ROLES:
        for key, sentences in zip(keys, part.sentences, strict=True):
            key.add(frozenset(re.sub(r"\W", "", sentence.lower()) for sentence in sentences))
    return keys


def without(part: Part, seen: set[Hashable]) -> Part:
    """Drop the pairs that have a key in *seen*. A foil and its original go together."""
    keep = np.array([seen.isdisjoint(key) for key in pair_keys(part)])
    if part.variant == ROLES:
        keep = keep.reshape(-1, 2).all(axis=1).repeat(2)
    pairs, sentences = list(compress(part.pairs, keep)), list(compress(part.sentences, keep))
    return Part(part.variant, pairs, sentences, part.gold[keep])


def measured(parts: list[Part], similarity: LabelSimilarity) -> Measured:
    """Return each part with the columns that the coefficients weigh."""
    return [(part, design(measure(part.pairs, similarity))) for part in parts]


def correlation(weights: Floats, columns: Floats, gold: Floats) -> tuple[float, Floats]:
    """Return Pearson's r and its gradient."""
    scores = np.exp(-columns @ weights)
    centred, target = scores - scores.mean(), gold - gold.mean()
    length, target = np.linalg.norm(centred), target / np.linalg.norm(target)
    r = centred @ target / length
    return r, -((target / length - r * centred / length**2) * scores) @ columns


def role_accuracy(weights: Floats, columns: Floats) -> tuple[float, Floats]:
    """Return a smooth share of originals that beat their foils, and its gradient."""
    gaps = (columns[::2] - columns[1::2]) / MARGIN
    wins = expit(gaps @ weights)
    return wins.mean(), (wins * (1 - wins)) @ gaps / len(wins)


def fit(train: Measured, penalty: float, role_weight: float) -> Floats:
    """Maximise the sum of the columns' figures, with no coefficient below zero."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, gradient = penalty * weights @ weights, 2 * penalty * weights
        for part, columns in train:
            if part.variant == ROLES:
                scale, (figure, slope) = role_weight, role_accuracy(weights, columns)
            else:
                # Once dereified, a reify part repeats its main part, which so counts twice.
                scale = 2 if part.variant == "main" else 1
                figure, slope = correlation(weights, columns, part.gold)
            value, gradient = value - scale * figure, gradient - scale * slope
        return float(value), gradient

    bounds = [(LEAST_S2MATCH if name == "s2match" else 0, None) for name in NAMES] * 2
    start = np.full(len(bounds), LEAST_S2MATCH)
    return minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x.round(4)


def fit_metric(data: StandardData, similarity: LabelSimilarity) -> str:
    """Return the text of the file of coefficients."""
    tests = (read_part(data.folder, *column, "test") for column in COLUMNS)
    seen = {key for part in tests for keys in pair_keys(part) for key in keys}

    def unseen(corpus: str, variant: str, split: str) -> Part:
        return without(read_part(data.folder, corpus, variant, split, data.share), seen)

    parts = [unseen(*column, "train") for column in COLUMNS if column[1] != "reify"]
    train = measured(parts, similarity)
    dev = measured([unseen(*column, "dev") for column in COLUMNS], similarity)
    trials = []
    for penalty, role_weight in product(PENALTIES, ROLE_WEIGHTS):
        weights = fit(train, penalty, role_weight)
        mean = np.mean([part.figure(np.exp(-columns @ weights)) for part, columns in dev])
        trials.append((mean, weights))
    best = (STRETCH * max(trials, key=lambda trial: trial[0])[1]).round(4)
    kept = sum(len(part.pairs) for part in parts)
    return coefficients_text(best, f"{kept} train pairs of BAMBOO (Opitz, Daza and Frank, 2021)")
