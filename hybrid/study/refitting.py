"""Rankers refitted on some signals, and their predictions for what they were not fitted on."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.examples import are_answers, cells, pair_signals, pair_targets
from quasiphrase.hybrid.study.folds import Folds
from quasiphrase.hybrid.study.material import IndexPairs
from quasiphrase.hybrid.study.meter import Meter
from quasiphrase.hybrid.study.metrics.pairs import (
    Floats,
    UndefinedMetricError,
    expected_best_threshold,
)
from quasiphrase.hybrid.study.metrics.ranking import Ranking
from quasiphrase.hybrid.study.store import Arrays, code_stamp, digest
from quasiphrase.hybrid.study.systems.interface import rankings_of

if TYPE_CHECKING:
    from quasiphrase.hybrid.scoring.ranker import Ranker

_FITTING_CODE = ("hybrid/fitting*.py", "hybrid/ranker.py", "hybrid/signals", "hybrid/study/refit*")


class PairProblem:
    """Judged pairs with their signals, which are measured once for every variant."""

    def __init__(self, bench: Bench, meter: Meter, folds: Folds, by_label: bool) -> None:
        pairs = [pair for split in folds.splits for pair in bench.pairs(split)]
        self._bench, self._folds, self._by_label = bench, folds, by_label
        self._targets = (
            np.array([p.label for p in pairs], float) if by_label else pair_targets(pairs)
        )
        if np.isnan(self._targets).any():
            raise UndefinedMetricError("the train split lacks the gold column of the test split.")
        self.table = pair_signals(bench, meter, folds.splits)

    def predict(self, signals: Sequence[str]) -> Arrays:
        """Return the reported pairs' ``scores`` and, when fitted on labels, ``decisions``."""
        key = ("refitted", self._stamp, self._by_label, signals)
        return self._bench.store.arrays(key, partial(self._predict, self.table.select(signals)))

    @cached_property
    def _stamp(self) -> str:
        inputs = self.table.names, self.table.values, self._targets, self._folds.fold
        return digest(code_stamp(*_FITTING_CODE), *inputs)

    def _predict(self, table: SignalTable) -> Arrays:
        scores, decisions = np.zeros(len(self._targets)), np.zeros(len(self._targets), bool)
        for held in self._folds.held_out:
            chances = expit(_fit(table, self._targets, ~held).logits(table))
            scores[held] = chances[held]
            decisions[held] = chances[held] >= expected_best_threshold(chances[~held])
        found = {"scores": scores, **({"decisions": decisions} if self._by_label else {})}
        return {name: values[self._folds.reported] for name, values in found.items()}


class RetrievalProblem:
    """Queries with every variant's shortlist. A pair on several lists is measured once."""

    def __init__(
        self, bench: Bench, meter: Meter, folds: Folds, variants: Sequence[Sequence[str]]
    ) -> None:
        self._bench, self._meter, self._folds = bench, meter, folds
        self._measured = {split: self._measure(split, variants) for split in folds.splits}
        gold = [bench.dataset.retrieval[split].answers for split in folds.splits]
        measured = [(known, table.values) for known, table in self._measured.values()]
        self._stamp = digest(code_stamp(*_FITTING_CODE), measured, gold, folds.fold)

    @property
    def table(self) -> SignalTable:
        """The signals of the reported split's candidates."""
        return self._measured[self._bench.split][1]

    def rank(self, signals: Sequence[str]) -> list[Ranking]:
        """Return a ranking for each reported query that has an answer."""
        lists = [self._shortlist(split, signals) for split in self._folds.splits]
        key = ("reranked", self._stamp, signals, lists)
        scores = self._bench.store.array(key, partial(self._predict, lists, signals))
        return rankings_of(
            lists[-1], scores, self._bench.dataset.retrieval[self._bench.split].judged
        )

    def _shortlist(self, split: str, signals: Sequence[str]) -> IndexPairs:
        judged = self._bench.dataset.retrieval[split].judged
        return self._meter.shortlist(self._bench.texts(split), judged, signals)

    def _measure(
        self, split: str, variants: Sequence[Sequence[str]]
    ) -> tuple[NDArray, SignalTable]:
        found = self._bench.dataset.retrieval[split]
        every = np.concatenate([cells(found, self._shortlist(split, own)) for own in variants])
        known = np.unique(every)
        pairs = np.column_stack(np.divmod(known, len(found.corpus)))
        return known, self._meter.measure(self._bench.texts(split), pairs)

    def _predict(self, lists: Sequence[IndexPairs], signals: Sequence[str]) -> Floats:
        parts, first = [], 0
        for split, pairs in zip(self._folds.splits, lists, strict=True):
            found, (known, measured) = self._bench.dataset.retrieval[split], self._measured[split]
            values = measured.select(signals).values[np.searchsorted(known, cells(found, pairs))]
            item = first + np.searchsorted(found.judged, pairs[:, 0])
            parts.append((item, are_answers(found, pairs).astype(float), values))
            first += len(found.judged)
        item, targets, values = map(np.concatenate, zip(*parts, strict=True))
        table, scores = SignalTable(tuple(signals), values), np.zeros(len(item))
        for held in (fold[item] for fold in self._folds.held_out):
            # A shortlist that finds no answer to learn from leaves its candidates tied.
            if len(np.unique(targets[~held])) > 1:
                scores[held] = _fit(table, targets, ~held, item).logits(_rows(table, held))
        return scores[self._folds.reported[item]]


def _fit(
    table: SignalTable,
    targets: Floats,
    rows: NDArray[np.bool_],
    queries: NDArray | None = None,
) -> "Ranker":
    from quasiphrase.hybrid.training.curves import TrainingSet, fit_ranker

    if len(np.unique(targets[rows])) < 2:
        raise UndefinedMetricError("the pairs to fit on all have the same gold value.")
    groups = None if queries is None else queries[rows]
    return fit_ranker([TrainingSet(_rows(table, rows), targets[rows], groups)])


def _rows(table: SignalTable, rows: NDArray[np.bool_]) -> SignalTable:
    return SignalTable(table.names, table.values[rows])
