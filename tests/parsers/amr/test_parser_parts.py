import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.data.analysis import Token
from quasiphrase.graphs import Graph
from quasiphrase.parsers.amr.arborescence import best_tree
from quasiphrase.parsers.amr.mentions import SAME, merge_mentions
from quasiphrase.parsers.amr.numbers import number_values
from quasiphrase.parsers.amr.universal import steps_up, universal_tree


@given(st.integers(2, 9), st.integers(0, 10_000))
def test_the_best_tree_is_networkxs(size, seed):
    scores = np.random.default_rng(seed).random((size, size))
    scores += seed % 3 * scores.T  # Nearly symmetric scores give cycles within cycles.
    scores += np.random.default_rng(seed + 1).random((size, size)) / 100
    root = seed % size
    edges = [(a, b, scores[a, b]) for a in range(size) for b in range(size) if b not in (a, root)]
    complete = nx.DiGraph()
    complete.add_weighted_edges_from(edges)
    expected = set(nx.maximum_spanning_arborescence(complete).edges)
    assert {(p, child) for child, p in enumerate(best_tree(scores, root)) if p >= 0} == expected


@pytest.mark.parametrize(
    ("text", "language", "values"),
    [
        ("about 1,250.5 tons", "en", ["1250.5"]),
        ("the twenty third of 3 billion", "en", ["23", "3000000000"]),
        ("115 000 ouvriers et 2,5 millions", "fr", ["115000", "2500000"]),
        ("6.052 casos e duzentas casas", "pt", ["200", "6052"]),
        ("version 1.2.3", "en", []),
    ],
)
def test_numbers(text, language, values):
    tokens = [Token(word, 0, 0, word, "X") for word in text.split()]
    assert sorted(value for value, _ in number_values(tokens, language).values()) == sorted(values)


def test_prepositions_and_copulas_give_way_to_content_words(analyse):
    tokens = analyse("The house by the river is old.").tokens
    heads, relations = universal_tree(tokens)
    found = {
        token.text: (tokens[head].text if head >= 0 else None, relation)
        for token, head, relation in zip(tokens, heads, relations, strict=True)
    }
    assert found["old"] == (None, "ROOT")
    assert (found["house"], found["river"], found["by"]) == (
        ("old", "nsubj"),
        ("house", "nmod"),
        ("river", "case"),
    )


def test_steps_up_to_the_common_ancestor():
    assert steps_up([1, -1, 3, 1]).tolist() == [
        [0, 1, 1, 1],
        [0, 0, 0, 0],
        [2, 2, 0, 1],
        [1, 1, 0, 0],
    ]


@given(st.integers(1, 150), st.integers(0, 10_000))
def test_steps_up_are_those_of_a_plain_climb(size, seed):
    chance = np.random.default_rng(seed)
    order, heads = chance.permutation(size).tolist(), [-1] * size
    for rank, token in enumerate(order):
        above = rank - int(chance.integers(1, 4))
        heads[token] = order[above] if above >= 0 else -1
    lines = {-1: set()}
    for token in order:
        lines[token] = lines[heads[token]] | {token}
    expected = [[len(lines[i] - lines[j]) for j in range(size)] for i in range(size)]
    assert steps_up(heads).tolist() == expected


def test_pronouns_merge_with_their_referent_and_nouns_never_with_each_other():
    concepts = ("sell-01", "he", "miller", "horse", "he", "baker")
    edges = ((0, "ARG0", 1), (0, "ARG1", 3), (3, "poss", 4), (1, SAME, 2), (4, SAME, 5))
    merged = merge_mentions(Graph(concepts, edges, spans=(None,) * len(concepts)))
    assert merged.concepts == ("sell-01", "miller", "horse", "baker")
    assert merged.edges == ((0, "ARG0", 1), (0, "ARG1", 2), (2, "poss", 3))
