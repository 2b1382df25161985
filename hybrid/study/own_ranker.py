"""Fit a ranker on the user's own datasets."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quasiphrase.errors import InputError
from quasiphrase.hybrid.scoring.ranker import Ranker, encoder_notes
from quasiphrase.hybrid.signals import registry
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.training.curves import fit_ranker
from quasiphrase.hybrid.training.examples import (
    TrainingSet,
    are_answers,
    pair_signals,
    pair_targets,
)

FEW_EXAMPLES = 200


def train_ranker(benches: Sequence[Bench], signals: Sequence[str] = ()) -> tuple[Ranker, list[str]]:
    """Return the ranker, and a line on what each dataset gave. Every dataset weighs the same."""
    names = [signal.name for signal in registry.select(signals or None)]
    splits = [_fitted_split(bench) for bench in benches]
    sets, lines = [], []
    for bench, split in zip(benches, splits, strict=True):
        read = _searches if split in bench.dataset.retrieval else _pairs
        examples, size = read(bench, split, names)
        sets.append(examples)
        part = f" ({split})" if bench.dataset.divided else ""
        lines.append(f"{Path(bench.dataset.name).resolve().name}{part}: {size}")
    ranker = fit_ranker(sets, {**encoder_notes(benches[0].analyser.models), "data": lines})
    if not ranker.curves:
        raise InputError(
            "None of the chosen signals varies on this data, so nothing can be fitted."
        )
    _warn_of_limits(benches[0], sets)
    return ranker, lines


def _fitted_split(bench: Bench) -> str:
    dataset = bench.dataset
    present = dataset.retrieval or dataset.pairs
    if not dataset.divided:
        return "test"
    if split := next((name for name in ("train", "dev") if name in present), None):
        return split
    raise InputError(
        "this folder has only a test split, which is never fitted on; call it train to use it",
        dataset.name,
    )


def _pairs(bench: Bench, split: str, names: Sequence[str]) -> tuple[TrainingSet, str]:
    pairs = bench.pairs(split)
    if bench.options.positive_from is None:
        targets = pair_targets(pairs, bench.dataset.scale)
    else:
        targets = np.array([pair.label for pair in pairs], float)
    if np.isnan(targets).any():
        raise InputError("no column of scores or labels to learn from", bench.dataset.name)
    if np.ptp(targets) == 0:
        raise InputError(
            "there is only one class: every pair has the same grade or verdict, and a ranker "
            "needs both better and worse pairs",
            bench.dataset.name,
        )
    table = pair_signals(bench.scorer(), [bench.table(split)]).select(names)
    return TrainingSet(table, targets), f"{len(pairs):,} pairs"


def _searches(bench: Bench, split: str, names: Sequence[str]) -> tuple[TrainingSet, str]:
    found, texts, scorer = bench.dataset.retrieval[split], bench.texts(split), bench.scorer()
    pairs = texts.listed(scorer, found.judged, registry.select(names))
    gold = are_answers(found, pairs)
    if gold.all() or not gold.any():
        raise InputError("the shortlist holds no answer, or nothing else", bench.dataset.name)
    table = texts.measure(scorer, pairs).select(names)
    size = (
        f"{len(found.judged):,} queries, with {gold.sum():,} answers and {(~gold).sum():,} "
        "hard negatives from the shortlist"
    )
    return TrainingSet(table, gold.astype(float), pairs[:, 0]), size


def _warn_of_limits(bench: Bench, sets: Sequence[TrainingSet]) -> None:
    sizes = (len(s.targets) if s.queries is None else len(np.unique(s.queries)) for s in sets)
    if (size := sum(sizes)) < FEW_EXAMPLES:
        bench.note(
            f"{size} examples are few, and the shipped ranker may well do better. Compare them on "
            "other pairs: quasiphrase evaluate DATASET --systems hybrid,hybrid:FILE"
        )
    if all(one.queries is None for one in sets):
        bench.note(
            "Fitted on pairs alone, it lacks the signals that only a search has. For use in find, "
            "add a retrieval set, or the two books with --suspect and --source."
        )
