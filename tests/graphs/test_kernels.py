import json
from importlib import resources
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import SameInitial
from scipy.optimize import linear_sum_assignment

from quasiphrase.errors import ResourceError
from quasiphrase.graphs import WL, WWLK, Learned, TreeKernel, decode, reify
from quasiphrase.graphs.transport import transport

SINK = decode("(s / sink-01 :ARG1 (b / boat))")
SINK_RED = decode("(s / sink-01 :ARG1 (b / boat :mod (r / red)))")


def test_wl_worked_out_by_hand():
    # Two labels, one edge and the verb's nearest neighbourhood are shared.
    shared, first, second = (
        2 + 1 / 4 + 1 / 4,
        2 + 1 / 4 + 2 / 4 + 2 / 16,
        3 + 2 / 4 + 3 / 4 + 3 / 16,
    )
    match = WL().match(SINK, SINK_RED)
    assert (match.score, match.precision) == (shared / sqrt(first * second), shared / first)


def test_wl_counts_repeated_labels_and_aligns_them_by_their_neighbours():
    first = decode("(a / and :op1 (c / cat :mod (b / black)) :op2 (c2 / cat))")
    second = decode("(a / and :op2 (c2 / cat) :op1 (c / cat :mod (b / black)) :op3 (c3 / cat))")
    match = WL().match(first, second)
    assert match.node_pairs == ((0, 0), (1, 2), (2, 3), (3, 1))
    assert match.precision == (4 + 3 / 4 + 3 / 4 + 1 / 16) / (4 + 3 / 4 + 4 / 4 + 4 / 16)


def test_tree_kernel_worked_out_by_hand():
    match = TreeKernel().match(SINK, SINK_RED)
    assert (match.precision, match.recall) == (1, (1.5 + 1) / (1.75 + 1.5 + 1))


@given(st.integers(0, 999), st.integers(1, 7), st.integers(1, 7), st.sampled_from([3, 1000]))
def test_transport_agrees_with_an_assignment_of_single_units(seed, rows, columns, levels):
    profit = np.random.default_rng(seed).integers(0, levels, (rows, columns)) / levels
    flow = np.zeros((rows, columns))
    transport(profit, flow)
    units = profit.repeat(columns, axis=0).repeat(rows, axis=1)
    best = units[linear_sum_assignment(units, maximize=True)].sum()
    assert (flow * profit).sum() == pytest.approx(best)
    assert (set(flow.sum(axis=1)), set(flow.sum(axis=0)), flow.min() >= 0) == (
        {columns},
        {rows},
        True,
    )


def test_wwlk_aligns_by_its_transport_plan():
    match = WWLK().match(SINK_RED, SINK)
    plan = dict(zip(match.node_pairs, match.weights, strict=True))
    assert plan == pytest.approx({(0, 0): 1 / 3, (1, 1): 1 / 3, (2, 0): 1 / 6, (2, 1): 1 / 6})


def test_learned_sees_through_reification_and_keeps_node_numbers():
    reified = decode("(s / sink-01 :ARG1 (b / boat :ARG1-of (h / have-mod-91 :ARG2 (r / red))))")
    match = Learned(SameInitial()).match(reified, SINK_RED)
    assert (match.score, match.node_pairs) == (1, ((0, 0), (1, 1), (3, 2)))
    assert Learned(SameInitial()).match(reify(SINK_RED), SINK).score < 1


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda table: table.update(version=2), "version 2"),
        (lambda table: table["small"].pop("size"), "not a readable"),
        (lambda table: table["large"].update(size=-1), "damaged"),
    ],
)
def test_newer_or_damaged_coefficients_are_refused(tmp_path, damage, problem):
    table = json.loads((resources.files("quasiphrase") / "assets/model/learned.json").read_bytes())
    damage(table)
    path = tmp_path / "learned.json"
    path.write_text(json.dumps(table), encoding="utf-8")
    with pytest.raises(ResourceError, match=problem):
        Learned(SameInitial(), path)
