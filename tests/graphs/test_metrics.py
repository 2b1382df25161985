"""What every metric promises."""

import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import SameInitial, graphs, shuffled

from quasiphrase import graphs as library
from quasiphrase.errors import ConfigError, InputError, LimitError
from quasiphrase.graphs import (
    WL,
    WWLK,
    Graph,
    Learned,
    PreparedGraph,
    S2match,
    SharedSubgraph,
    Smatch,
    TreeKernel,
    decode,
)

METRICS = {
    "smatch": Smatch(),
    "quick smatch": Smatch(effort="quick", root_concept=True),
    "s2match": S2match(SameInitial()),
    "subgraph": SharedSubgraph(),
    "wl": WL(),
    "wwlk": WWLK(SameInitial()),
    "quick wwlk": WWLK(effort="quick"),
    "tree": TreeKernel(),
    "learned": Learned(SameInitial()),
}
every_metric = pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
any_graph = graphs() | graphs(most=25, concepts=("man",), roles=("ARG0",))


@every_metric
@given(any_graph, any_graph, st.integers(0, 999))
def test_self_score_range_symmetry_and_indifference_to_order(metric, first, second, seed):
    generator = random.Random(seed)
    twin, other_twin = shuffled(first, generator), shuffled(second, generator)
    same, forwards, backwards, reordered = metric.match_all(
        [(first, twin), (first, second), (second, first), (twin, other_twin)], workers=1
    )
    assert same.score == 1
    assert all(0 <= figure <= 1 for figure in (forwards.score, forwards.precision, forwards.recall))
    assert forwards.score == backwards.score == reordered.score
    assert (forwards.precision, forwards.recall) == (backwards.recall, backwards.precision)
    for node, other in forwards.node_pairs:
        assert node in range(len(first.concepts))
        assert other in range(len(second.concepts))


def rings(*sizes):
    """Rings of look-alike nodes round a hub, which neighbourhoods alone cannot tell apart."""
    edges, start = [], 1
    for size in sizes:
        for step in range(size):
            edges += [(0, "part", start + step), (start + step, "next", start + (step + 1) % size)]
        start += size
    return Graph(("hub", *["bead"] * sum(sizes)), tuple(edges))


@every_metric
def test_rings_of_look_alikes_do_not_depend_on_order(metric):
    generator = random.Random(0)
    one, other = rings(3, 3, 6, 4), rings(5, 7, 4)
    twins = [shuffled(one, generator) for _ in range(6)]
    assert {match.score for match in metric.match_all((one, twin) for twin in twins)} == {1}
    assert len({match.score for match in metric.match_all((other, twin) for twin in twins)}) == 1


@every_metric
def test_swapped_roles_cost_something_and_less_than_other_words(metric):
    chase = decode("(c / chase-01 :ARG0 (d / dog) :ARG1 (f / fox))")
    swapped = metric.match(chase, decode("(c / chase-01 :ARG0 (f / fox) :ARG1 (d / dog))"))
    unrelated = metric.match(chase, decode("(r / rain-01 :time (n / night))"))
    assert unrelated.score < swapped.score < 1
    assert metric.match(chase, chase).node_pairs == ((0, 0), (1, 1), (2, 2))


@every_metric
def test_a_result_does_not_depend_on_batch_threads_or_preparation(metric):
    generator = random.Random(1)
    pool = [shuffled(rings(2, size), generator) for size in range(2, 7)]
    pairs = [(generator.choice(pool), generator.choice(pool)) for _ in range(70)]
    alone = [metric.match(*pair) for pair in pairs]
    prepared = [tuple(map(PreparedGraph, pair)) for pair in pairs]
    assert metric.match_all(pairs, workers=3) == metric.match_all(prepared) == alone
    assert metric.match_all([]) == []


@pytest.mark.parametrize("metric", [Smatch(), SharedSubgraph(), WWLK(), TreeKernel()], ids=repr)
@given(graphs(), graphs())
def test_a_matrix_of_equality_changes_nothing(metric, first, second):
    matrix = np.equal.outer(first.concepts, second.concepts).astype(np.float32)
    assert metric.match(first, second, matrix).score == metric.match(first, second).score


@pytest.mark.parametrize(
    ("graph", "error"),
    [
        (Graph(()), InputError),
        (Graph(("ant",), ((0, "mod", 1),)), InputError),
        (Graph(("ant",), attributes=((-1, "quant", "2"),)), InputError),
        (Graph(("ant",), root=1), InputError),
        (Graph(("ant",) * 2001), LimitError),
    ],
)
def test_unusable_graphs_are_refused(graph, error):
    with pytest.raises(error):
        WL().match(graph, graph)


def test_wrong_settings_are_refused():
    ant = Graph(("ant",))
    with pytest.raises(ConfigError, match="shape"):
        Smatch().match(ant, ant, np.ones((2, 1)))
    with pytest.raises(ConfigError, match="1 pairs but 0 matrices"):
        Smatch().match_all([(ant, ant)], [])
    with pytest.raises(ConfigError, match="Choose from"):
        WWLK(effort="exact")


def test_the_library_loads_no_model_and_reading_needs_no_compiler():
    code = (
        "import sys, quasiphrase.graphs as g; g.decode('(a / ant)');"
        "assert 'numba' not in sys.modules; [getattr(g, name) for name in g.__all__];"
        "assert not {'torch', 'spacy', 'onnxruntime'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    assert not hasattr(library, "nothing")
