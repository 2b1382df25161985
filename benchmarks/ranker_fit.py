"""Fit the shipped ranker on the train splits, and print how it does on the dev splits.

python benchmarks/ranker_fit.py DATA [-o hybrid/assets/ranker.json]
"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ranker_data import PAIR_SETS, VERSE_SETS, RankerData
from ranker_tables import FOIL_TARGET, Tables

from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.study.metrics.pairs import auc, spearman
from quasiphrase.hybrid.training.curves import TrainingSet, fit_curves
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.lexicon.conceptnet_compiler import compile_conceptnet
from quasiphrase.parsers.models.store import DEFAULT_ENCODER

# Each train split's say in the fit, chosen on the dev splits.
WEIGHTS = (
    ("stsb-en", 7.0),
    ("stsb-fr", 2.5),
    ("stsb-pt", 3.0),
    ("assin-ptbr", 3.0),
    ("bws-arguments", 2.5),
    ("mrpc", 2.5),
    ("parade", 0.4),
    ("paws-en", 0.06),
)
CONTRAST_WEIGHT = 0.15
VERSE_WEIGHT = 8.0
REWORDING_WEIGHT = 12.0
MISLEADING = ("paws-en",)
"""Its pairs were built to be hard, so their share of matches is no guide to calibration."""


class Sets(NamedTuple):
    """What the curves for pairs alone are fitted on, and what those for searches add to it."""

    pairs: list[TrainingSet]
    searches: list[TrainingSet]


def training_sets(tables: Tables, with_verses: bool = True) -> Sets:
    """Return the train splits with their weights."""
    pairs = [
        replace(tables.pairs(name, "train"), weight=weight, calibrates=name not in MISLEADING)
        for name, weight in WEIGHTS
    ]
    rewordings, contrasts = noticed(tables.rewordings("train")), noticed(tables.contrasts("train"))
    verses = [tables.verses(name, "train") for name in VERSE_SETS if with_verses]
    return Sets(
        [*pairs, replace(contrasts, weight=CONTRAST_WEIGHT, calibrates=False)],
        [
            replace(rewordings, weight=REWORDING_WEIGHT, calibrates=not with_verses),
            *(replace(one, weight=VERSE_WEIGHT) for one in verses),
        ],
    )


def noticed(found: TrainingSet) -> TrainingSet:
    """Drop the foils that no signal notices: they would only teach distrust of shared words."""
    changes = found.table.select(["roles", "amr_roles", "negation", "antonyms"]).values
    rows = (found.targets != FOIL_TARGET) | (np.nan_to_num(changes).max(axis=1) >= 0.75)
    assert found.queries is not None
    table = SignalTable(found.table.names, found.table.values[rows])
    return TrainingSet(table, found.targets[rows], found.queries[rows])


def fit(sets: Sets, signals: Sequence[str] | None = None) -> Ranker:
    """Fit a ranker on all the signals, or on some."""
    pairs, searches = (
        [replace(one, table=one.table.select(signals)) if signals else one for one in own]
        for own in sets
    )
    search = fit_curves([*pairs, *searches])
    return replace(fit_curves(pairs), search=search, notes={"encoder": DEFAULT_ENCODER})


def quality(found: TrainingSet, logits: np.ndarray) -> float:
    """Return AUC for labels, Spearman for grades, and the reciprocal rank for a search."""
    if found.queries is None:
        return (auc if len(set(found.targets)) == 2 else spearman)(found.targets, logits)
    ranks = []
    for query in np.unique(found.queries[found.targets == 1]):
        own = found.queries == query
        ranks.append((logits[own] >= logits[own & (found.targets == 1)].max()).sum())
    return float(np.mean(1 / np.array(ranks)))


def dev_sets(tables: Tables) -> dict[str, TrainingSet]:
    """Return the dev splits by name."""
    return {
        **{name: tables.pairs(name, "dev") for name in PAIR_SETS},
        **{name: tables.verses(name, "dev") for name in VERSE_SETS},
        "rewordings": tables.rewordings("dev"),
        "contrasts": tables.contrasts("dev"),
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that `open_tables` reads."""
    parser.add_argument("data", type=Path)
    default = Path(tempfile.gettempdir()) / "quasiphrase-ranker"
    parser.add_argument("--work", type=Path, default=default, help="where signals are kept")


def open_tables(arguments: argparse.Namespace) -> Tables:
    """Return the tables of the data folder, with its ConceptNet extract compiled."""
    conceptnet = arguments.work / "conceptnet.sqlite"
    if not conceptnet.exists():
        dump = arguments.data / "conceptnet" / "assertions.csv.gz"
        compile_conceptnet(dump, conceptnet, ("en", "fr", "pt"))
    return Tables(RankerData(arguments.data), AnalysisService(), conceptnet, arguments.work)


def main() -> None:
    """Fit, print and save."""
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("-o", "--output", type=Path)
    arguments = parser.parse_args()
    tables = open_tables(arguments)
    ranker = fit(training_sets(tables))
    for name, found in dev_sets(tables).items():
        print(f"{name:16} {quality(found, ranker.logits(found.table)):.3f}")
    if arguments.output:
        ranker.save(arguments.output)


if __name__ == "__main__":
    main()
