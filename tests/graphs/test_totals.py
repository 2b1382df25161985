from math import isnan

import pytest

from quasiphrase.graphs import GraphMatch, breakdown, decode, total
from quasiphrase.graphs.smatch import counted_match


def test_triples_are_pooled_and_other_scores_averaged():
    pooled = total([counted_match(1, 2, 2), counted_match(9, 10, 18)])
    assert (pooled.precision, pooled.recall, pooled.f1) == (10 / 12, 10 / 20, 20 / 32)
    assert total([GraphMatch(0.25, 0, 0), GraphMatch(0.75, 0, 0)]).f1 == 0.5


def test_the_interval_is_repeatable_and_as_wide_as_theory_says():
    matches = [counted_match(1, 1, 1), counted_match(0, 1, 1)] * 200
    figures = total(matches, resamples=2000)
    assert figures == total(matches, resamples=2000)
    assert total(matches, resamples=20) != total(matches, resamples=20, seed=1)
    assert figures.intervals[2] == pytest.approx((0.5 - 1.96 / 40, 0.5 + 1.96 / 40), abs=0.006)


def test_each_aspect_worked_out_by_hand():
    first = decode("""(w / want-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ann"))
        :ARG1 (g / go-02 :ARG0 p))""")
    second = decode("""(w / want-01 :ARG0 (p / person :name (n / name :op1 "Eve"))
        :ARG1 (g / go-01 :polarity - :ARG1 p))""")
    aspects = breakdown([(first, second)])
    assert {name: matches[0].counts for name, matches in aspects.items()} == {
        "concepts": (3, 4, 4),
        "frames": (1, 2, 2),
        "roles": (4, 6, 6),
        "names": (0, 1, 1),
        "negation": (0, 1, 1),
        "reentrancy": (3, 5, 5),
        "wiki": (0, 0, 0),
        "unlabelled": (8, 11, 11),
        "no-senses": (8, 11, 11),
    }
    assert isnan(total(aspects["wiki"]).f1)


def test_an_aspect_that_one_side_lacks_counts_against_it():
    pair = decode("(r / rain-01)"), decode("(s / sink-01 :ARG1 (b / boat))")
    assert breakdown([pair])["roles"][0].counts == (0, 0, 3)
