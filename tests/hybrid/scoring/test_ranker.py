import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import spearmanr

from quasiphrase.data.model import Bundle
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.scoring.ranker import Curve, Ranker
from quasiphrase.hybrid.signals.registry import SIGNALS
from quasiphrase.hybrid.training.curves import fit_ranker
from quasiphrase.hybrid.training.examples import TrainingSet
from quasiphrase.hybrid.training.losses import GradedLoss, RankingLoss

NAMES = ("cosine", "lexical", "noise")


@pytest.fixture(scope="module")
def graded():
    chance = np.random.default_rng(0)
    truth = chance.random(1500)
    seen = truth[:, None] + 0.08 * chance.standard_normal((1500, 2))
    values = np.column_stack([seen, chance.random(1500)])
    return TrainingSet(Batch("pair", NAMES, values), expit(6 * truth - 3))


def test_terms_are_read_off_the_curves():
    curves = {"cosine": Curve((0, 0.5, 1), (-1, 0, 3))}
    table = Batch("pair", ("cosine",), np.array([[0.25], [0.75], [7.0], [np.nan]]))
    assert Ranker(-2, curves, ((1.0,),)).logits(table).tolist() == [-2.5, -0.5, 1, -2]


def test_a_fit_is_calibrated_and_ignores_noise(graded):
    ranker = fit_ranker([graded])
    assert np.abs(expit(ranker.logits(graded.table)) - graded.targets).mean() < 0.06
    assert np.ptp(ranker.curves["noise"].terms) < 0.1 * np.ptp(ranker.curves["cosine"].terms)


def test_the_others_stand_in_for_a_missing_signal(graded):
    ranker = fit_ranker([graded])
    without = graded.table.select(["cosine", "noise"])
    assert ranker.terms(without).column("lexical").tolist() == [0] * 1500
    assert np.abs(expit(ranker.logits(without)) - graded.targets).mean() < 0.08


def test_rankings_alone_can_be_learned_from(graded):
    queries = np.arange(1500) // 10
    best = graded.targets == graded.targets.reshape(-1, 10).max(axis=1)[queries]
    ranker = fit_ranker([TrainingSet(graded.table, best.astype(float), queries)])
    logits = ranker.logits(graded.table)
    assert spearmanr(logits, graded.targets)[0] > 0.9


def test_searches_and_pairs_alone_each_get_their_own_curves(tmp_path):
    chance = np.random.default_rng(1)
    values, queries = chance.random((1500, 3)), np.arange(1500) // 10
    best = values[:, 1] == values[:, 1].reshape(-1, 10).max(axis=1)[queries]
    found = Batch("search", ("cosine", "lexical", "cosine_standout"), values)
    pairs = TrainingSet(replace(found.select(["cosine", "lexical"]), mode="pair"), values[:, 0])
    ranker = fit_ranker([pairs, TrainingSet(found, best.astype(float), queries, weight=50)])
    assert spearmanr(ranker.logits(pairs.table), values[:, 0])[0] > 0.95
    assert spearmanr(ranker.logits(found), values[:, 1])[0] > 0.9
    assert expit(ranker.logits(found)).sum() == pytest.approx(best.sum(), rel=0.05)
    ranker.save(tmp_path / "ranker.json")
    assert Ranker.load(tmp_path / "ranker.json") == ranker


def test_the_caller_names_the_mode_whatever_is_missing():
    curves, covariance = {"cosine": Curve((0, 1), (0, 4))}, ((1.0,),)
    ranker = Ranker(-1, curves, covariance, search=Ranker(-3, curves, covariance))
    for mode, logit in (("pair", 1), ("search", -1)):
        assert ranker.logits(Batch(mode, ("cosine",), np.array([[0.5]]))).tolist() == [logit]


def test_one_grade_teaches_nothing(graded):
    with pytest.raises(InputError, match="two different grades"):
        fit_ranker([TrainingSet(graded.table, np.ones(1500))])


@given(st.integers(0, 1000), st.booleans())
def test_gradients_match_differences(seed, ranked):
    chance = np.random.default_rng(seed)
    targets, logits = chance.integers(0, 3, 12) / 2, chance.standard_normal(12)
    loss = RankingLoss(targets, chance.integers(0, 3, 12)) if ranked else GradedLoss(targets)
    nudged = [
        (loss(logits + step)[0] - loss(logits - step)[0]) / 2e-5 for step in 1e-5 * np.eye(12)
    ]
    assert loss(logits)[1] == pytest.approx(nudged, abs=1e-6)


def test_a_saved_ranker_comes_back_whole(graded, tmp_path):
    ranker = fit_ranker([graded], {"encoder": "é"})
    ranker.save(tmp_path / "ranker.json")
    assert Ranker.load(tmp_path / "ranker.json") == ranker


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer release"),
        ({"format": "other"}, "its format is 'other'"),
        ({"base": float("nan")}, "out of range"),
        ({"covariance": [[1]]}, "not a ranker"),
        (
            {"curves": {"cosine": {"values": [1, 0], "terms": [0, 1], "search_only": False}}},
            "rising",
        ),
    ],
)
def test_a_damaged_ranker_is_refused(tmp_path, change, message):
    path = tmp_path / "ranker.json"
    path.write_text(json.dumps(json.loads(Ranker.load(Bundle.load().ranker).to_json()) | change))
    with pytest.raises(InputError, match=message):
        Ranker.load(path)


def test_each_shipped_curve_has_its_signals_trend():
    ranker, trends = Ranker.load(Bundle.load().ranker), {s.name: s.trend for s in SIGNALS}
    assert {"cosine", "smatch", "lexical"} <= ranker.curves.keys() < ranker.search.curves.keys()
    for own in (ranker, ranker.search):
        for name, curve in own.curves.items():
            assert (trends[name] * np.diff(curve.terms) >= 0).all(), name
