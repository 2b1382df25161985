import random
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import SameInitial, graphs
from scipy.optimize import linear_sum_assignment

from quasiphrase.errors import ConfigError, LimitError
from quasiphrase.graphs import Graph, S2match, SharedSubgraph, Smatch, decode, encode
from quasiphrase.graphs.assignment import assign
from quasiphrase.graphs.reference import reference_match

BOAT = "(s / sink-01 :ARG1 (b / boat))"
REPEATED = "(w / wake-01 :ARG1 (d / dog) :polarity - :polarity -)"
ASKED = """(a / ask-01 :ARG0 (g / girl)
    :ARG1 (w / warn-01 :ARG0 (g2 / girl) :ARG2 (g3 / girl :mod (t / tall))))"""
WARNED = """(w / warn-01 :ARG0 (g / girl :mod (t / tall))
    :ARG1 (a / ask-01 :ARG0 (g2 / girl) :ARG1 (s / sing-01 :ARG0 (g3 / girl))))"""


def triples(graph, names):
    return {
        (names[graph.root], "TOP", ""),
        *((names[node], "/", concept) for node, concept in enumerate(graph.concepts)),
        *((names[node], role, value) for node, role, value in graph.attributes),
        *((names[source], role, names[target]) for source, role, target in graph.edges),
    }


def brute_force(first, second):
    size = max(len(first.concepts), len(second.concepts))
    fixed = triples(second, range(size))
    return max(len(triples(first, names) & fixed) for names in permutations(range(size)))


@pytest.mark.parametrize("effort", ["full", "exact"])
@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        (BOAT, "(x / sink-01 :ARG1 (y / raft))", 3 / 4),
        (REPEATED, REPEATED, 1),
        ("(s / see-01 :ARG0 (c / cat :ARG0-of s))", "(s / see-01 :ARG0 (c / cat))", 1),
        ("(g / gate :mod 2)", "(g / gate :mod 7)", 2 / 3),
        (ASKED, WARNED, 18 / 26),
        ("(s / sink-01~e.2 :ARG1~e.0 (b / boat~e.1))", BOAT, 1),
        ("(b / boat :ARG1-of (s / sink-01))", BOAT, 3 / 4),
        ("(b / boat :mod (r / red))", "(b / boat :domain-of (r / red))", 1),
        ('(n / Name :OP1 "Rome")', "(n / name :op1 rome)", 1),
        ("(a / ant)", "(b / bee)", 1 / 2),
    ],
)
def test_known_scores(first, second, score, effort):
    assert Smatch(effort=effort).match(decode(first), decode(second)).score == pytest.approx(score)


@pytest.mark.parametrize("effort", ["full", "exact"])
def test_root_concept_withholds_the_top_triple_from_unlike_roots(effort):
    metric = Smatch(root_concept=True, effort=effort)
    assert metric.match(decode("(a / ant)"), decode("(b / bee)")).score == 0
    assert metric.match(decode(BOAT), decode("(f / float-01 :ARG1 (b / boat))")).score == 0.5
    assert metric.match(decode(BOAT), decode(BOAT)).score == 1


@given(graphs(most=6), graphs(most=6))
def test_search_and_solver_agree_with_brute_force(first, second):
    best = brute_force(first, second)
    for metric in (Smatch(), Smatch(effort="exact")):
        assert metric.match(first, second).counts[0] == best


@given(graphs(most=14), graphs(most=14))
def test_search_agrees_with_the_solver_on_larger_graphs(first, second):
    assert (
        Smatch().match(first, second).counts == Smatch(effort="exact").match(first, second).counts
    )
    found, proven = (
        S2match(SameInitial(), effort=e).match(first, second) for e in ("full", "exact")
    )
    assert found.score == pytest.approx(proven.score, abs=1e-3)


@given(graphs(), graphs(), st.sampled_from(["quick", "full", "exact"]))
def test_the_alignment_earns_the_score(first, second, effort):
    match = Smatch(effort=effort).match(first, second)
    partner = dict(match.node_pairs)
    assert len(set(partner.values())) == len(match.node_pairs)
    names = [partner.get(node, -1 - node) for node in range(len(first.concepts))]
    shared = triples(first, names) & triples(second, range(len(second.concepts)))
    assert len(shared) == match.counts[0]


@given(graphs(most=8, loops=False), graphs(most=8, loops=False), st.booleans())
def test_the_package_counts_the_same_triples_and_never_matches_more(first, second, root_concept):
    texts = [" ".join(encode(graph).split()) for graph in (first, second)]
    # The package does not see that :mod-of is :domain.
    texts = [text.replace(":mod-of", ":domain") for text in texts]
    theirs = reference_match(*texts, root_concept=root_concept).counts
    ours = Smatch(root_concept=root_concept).match(first, second).counts
    assert theirs[1:] == ours[1:]
    assert theirs[0] <= ours[0]


def test_the_package_agrees_where_its_search_cannot_fail_and_keeps_the_callers_seed():
    other = "(s / sink-01 :ARG0 (w / wave) :ARG1 (b / boat :quant 2))"
    state = random.getstate()
    assert reference_match(BOAT, other) == Smatch().match(decode(BOAT), decode(other))
    assert random.getstate() == state


@given(st.integers(0, 999), st.integers(1, 9), st.integers(0, 4))
def test_assignment_agrees_with_scipy(seed, rows, spare):
    profit = np.random.default_rng(seed).integers(0, 5, (rows, rows + spare)) / 2
    partner = np.zeros(rows, np.int64)
    assert assign(profit, partner) == profit[linear_sum_assignment(profit, maximize=True)].sum()
    assert len(set(partner)) == rows


def test_s2match_gives_graded_credit_from_a_similarity_or_a_matrix():
    boat, barge = decode(BOAT), decode("(s / sink-01 :ARG1 (b / barge))")
    assert S2match(SameInitial(), ramp=(0, 1)).match(boat, barge).score == 3.5 / 4
    assert S2match(SameInitial(), ramp=(0.5, 1)).match(boat, barge).score == 3 / 4
    assert S2match().match(boat, barge, np.array([[1, 0], [np.nan, 0.25]])).score == 3.25 / 4
    with pytest.raises(ConfigError, match="needs a similarity"):
        S2match().match(boat, barge)


def test_a_short_graph_inside_a_long_one_is_found_whole():
    long = decode(f"(s2 / say-01 :ARG0 (m / man :mod (o / old)) :ARG1 {BOAT})")
    match = SharedSubgraph().match(decode(BOAT), long)
    assert (match.score, match.precision, match.recall) == (1, 1, 3 / 9)
    assert match.node_pairs == ((0, 3), (1, 4))


def test_the_shared_subgraph_is_connected():
    first = decode("(a / and :op1 (c / cat :mod (b / black)) :op2 (d / dog))")
    second = decode("(s / see-01 :ARG0 (d / dog) :ARG1 (c / cat :mod (b / black)))")
    match = SharedSubgraph().match(first, second)
    assert (match.precision, match.node_pairs) == (3 / 7, ((1, 2), (2, 3)))


def test_the_solver_refuses_a_large_graph():
    large = Graph(("ant",) * 301)
    with pytest.raises(LimitError, match="300 nodes"):
        Smatch(effort="exact").match(large, large)
