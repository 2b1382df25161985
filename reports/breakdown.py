"""A score as a few bars: signals gathered into topics, rounded so that they still add up."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from quasiphrase.hybrid.judge.context import CONTEXT
from quasiphrase.hybrid.signals import registry

BASE = "base"


class Term(NamedTuple):
    """One addend of a score."""

    name: str
    topic: str
    label: str
    description: str


def describe_terms(names: Iterable[str]) -> list[Term]:
    """Describe each named term, with the members of a topic side by side."""
    terms = [_describe(name) for name in dict.fromkeys([BASE, *names])]
    topics = list(dict.fromkeys(term.topic for term in terms))
    return sorted(terms, key=lambda term: topics.index(term.topic))


def hundredths(contributions: Mapping[str, float], terms: Sequence[Term]) -> list[int]:
    """Round each term to hundredths, such that the sum is the rounded logit.

    >>> hundredths({"a": 0.334, "b": 0.333, "c": 0.333}, [Term(n, "", "", "") for n in "abc"])
    [34, 33, 33]
    """
    exact = [100 * contributions.get(term.name, 0.0) for term in terms]
    rounded = [round(value) for value in exact]
    if shortfall := round(math.fsum(exact)) - sum(rounded):
        step = 1 if shortfall > 0 else -1
        nearest_first = sorted(range(len(exact)), key=lambda i: step * (rounded[i] - exact[i]))
        for index in nearest_first[: abs(shortfall)]:
            rounded[index] += step
    return rounded


def topic_totals(contributions: Mapping[str, float]) -> dict[str, float]:
    """Sum the terms of each topic, to two places, leaving out topics that add nothing."""
    terms = describe_terms(contributions)
    totals: dict[str, int] = {}
    for term, value in zip(terms, hundredths(contributions, terms), strict=True):
        totals[term.topic] = totals.get(term.topic, 0) + value
    return {topic: total / 100 for topic, total in totals.items() if total}


def _describe(name: str) -> Term:
    if name == BASE:
        return Term(name, "Starting point", "Starting point", "Where any pair starts.")
    if name == CONTEXT.name:
        return Term(name, "Neighbours", "Matches nearby", CONTEXT.description)
    if signal := registry.describe(name):
        return Term(name, signal.topic, signal.label, signal.description)
    return Term(name, "Other", name, "")
