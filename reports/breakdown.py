"""A score as a few bars: signals gathered into families, rounded so that they still add up."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

BASE = "base"


class Term(NamedTuple):
    """One addend of a score."""

    name: str
    family: str
    description: str


def describe_terms(names: Iterable[str]) -> list[Term]:
    """Describe each named term, with the members of a family side by side."""
    terms = [_describe(name) for name in dict.fromkeys([BASE, *names])]
    families = list(dict.fromkeys(term.family for term in terms))
    return sorted(terms, key=lambda term: families.index(term.family))


def hundredths(contributions: Mapping[str, float], terms: Sequence[Term]) -> list[int]:
    """Round each term to hundredths, such that the sum is the rounded logit.

    >>> hundredths({"a": 0.334, "b": 0.333, "c": 0.333}, [Term(n, "", "") for n in "abc"])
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


def family_totals(contributions: Mapping[str, float]) -> dict[str, float]:
    """Sum the terms of each family, to two places."""
    terms = describe_terms(contributions)
    totals: dict[str, int] = {}
    for term, value in zip(terms, hundredths(contributions, terms), strict=True):
        totals[term.family] = totals.get(term.family, 0) + value
    return {family: total / 100 for family, total in totals.items()}


def _describe(name: str) -> Term:
    if name == BASE:
        return Term(name, "Starting point", "Where any pair starts, before evidence")
    if name == "context":
        return Term(name, "Neighbours", "The sentences around these two match as well")
    return Term(name, name.capitalize(), name)
