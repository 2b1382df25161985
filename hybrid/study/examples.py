"""Gold data as rows of signals that a ranker can be fitted on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from quasiphrase.data.datasets.types import Pair, RetrievalSet
from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.material import IndexPairs, listed_pairs
from quasiphrase.hybrid.study.meter import Meter
from quasiphrase.hybrid.study.metrics.pairs import Floats


def pair_signals(bench: Bench, meter: Meter, splits: Sequence[str]) -> SignalTable:
    """Return the signals of the splits' pairs, followed by the user's own score columns."""
    tables = [bench.table(split) for split in splits]
    values = np.vstack([meter.measure(table, table.rows).values for table in tables])
    names = tuple(tables[0].own_scores)
    own = (np.concatenate([table.own_scores[name] for table in tables]) for name in names)
    # A ranker's curves bend freely, so ranks lose nothing, and no unit or scale can matter.
    shares = (rankdata(column, nan_policy="omit") / len(column) for column in own)
    return SignalTable((*meter.engine.names, *names), np.column_stack([values, *shares]))


def pair_targets(pairs: Sequence[Pair], scale: tuple[float, float] | None = None) -> Floats:
    """Return each grade on a scale from 0 to 1. A pair with no grade has its label."""
    grades = np.array([pair.score for pair in pairs], float)
    labels = np.array([pair.label for pair in pairs], float)
    if np.isnan(grades).all():
        return labels
    low, high = scale or (np.nanmin(grades), np.nanmax(grades))
    return np.where(np.isnan(grades), labels, (grades - low) / ((high - low) or 1))


def sample_pairs(
    found: RetrievalSet, count: int, seed: int
) -> tuple[IndexPairs, NDArray[np.bool_]]:
    """Return the gold pairs and *count* distinct others, in order, and which are gold."""
    width, gold = len(found.corpus), gold_cells(found)
    barred = cells(found, np.array(list(found.barred.items()), np.intp).reshape(-1, 2))
    taken, total = np.r_[gold, barred], len(found.queries) * width
    drawn = np.random.default_rng(seed).choice(total, min(count + len(taken), total), replace=False)
    chosen = np.sort(np.r_[gold, drawn[~np.isin(drawn, taken)][:count]])
    return np.column_stack(np.divmod(chosen, width)), np.isin(chosen, gold)


def are_answers(found: RetrievalSet, pairs: IndexPairs) -> NDArray[np.bool_]:
    """Return which (query, source) pairs are gold."""
    return np.isin(cells(found, pairs), gold_cells(found))


def gold_cells(found: RetrievalSet) -> NDArray[np.intp]:
    """Return the `cells` of the gold pairs."""
    lists = [np.array(list(answers), np.intp) for answers in found.answers]
    return cells(found, listed_pairs(range(len(lists)), lists))


def cells(found: RetrievalSet, pairs: IndexPairs) -> NDArray[np.intp]:
    """Return one number a pair, which sorts by query and then by source."""
    return pairs @ (len(found.corpus), 1)
