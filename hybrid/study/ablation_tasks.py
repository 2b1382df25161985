"""Every variant's predictions on pairs or in retrieval, cut into the slices that are tested."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.progress import progress
from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.study.bench import Arrays, Bench
from quasiphrase.hybrid.study.contrasts import OVERALL, Slice
from quasiphrase.hybrid.study.folds import pair_folds, query_folds
from quasiphrase.hybrid.study.grades import by_grade, by_overlap, word_overlap
from quasiphrase.hybrid.study.metrics import pairs as measures
from quasiphrase.hybrid.study.metrics.ranking import RANKING_METRICS, Ranking, per_query
from quasiphrase.hybrid.study.outcomes import Metrics, Outcome, Predictions
from quasiphrase.hybrid.study.refitting import PairProblem, RetrievalProblem, own_channels
from quasiphrase.hybrid.study.systems.interface import NotApplicableError, System
from quasiphrase.hybrid.study.systems.singles import Oriented, Singles
from quasiphrase.hybrid.study.tasks.classification import by_threshold
from quasiphrase.hybrid.study.tasks.correlation import correlations
from quasiphrase.hybrid.study.tasks.retrieval import Answers, answered, answers_by_grade
from quasiphrase.hybrid.study.tasks.scoring import full_scores, gold_grades, gold_labels
from quasiphrase.hybrid.study.variants import Variant

Fit = TypeVar("Fit")
Findings = tuple[Outcome, list[Slice]]


def on_pairs(
    bench: Bench, scorer: Scorer, variants: Sequence[Variant], task: str, metric: str | None
) -> Findings:
    """Fit on grades and test Spearman's rho or, for the other tasks, fit on labels and test AUC."""
    by_label = task != "correlation"
    measure = _chosen(metric, ["auc" if by_label else "spearman"])
    gold = (gold_labels if by_label else gold_grades)(bench, bench.split)
    folds, table = pair_folds(bench, gold), bench.table(bench.split)
    problem, alone = PairProblem(bench, scorer, folds, by_label), _alone(bench, scorer, variants)

    def predict(variant: Variant) -> Arrays:
        if not (system := alone.get(variant.name)):
            return problem.predict(variant.signals)
        try:
            found = {"scores": full_scores(bench, system, table, table.rows)}
            return found | ({"decisions": by_threshold(bench, folds, system)} if by_label else {})
        except NotApplicableError:
            return {"scores": np.zeros(len(gold)), "decisions": np.zeros(len(gold), bool)}

    fits = _for_each(variants, predict)
    scores = {name: fit["scores"] for name, fit in fits.items()}
    metrics = {name: _pair_metrics(bench, name, fit) for name, fit in fits.items()}
    method = f"{len(gold):,} pairs; each variant's ranker is {folds}.{_on_singles(alone)}"
    outcome = Outcome(task, method, metrics, Predictions(table, table.rows, gold, scores))
    return outcome, _pair_slices(bench, measure, gold, scores)


def _pair_metrics(bench: Bench, name: str, fit: Arrays) -> Metrics:
    pairs, scores = bench.pairs(bench.split), fit["scores"]
    metrics: Metrics = {}
    if _complete([pair.score for pair in pairs]):
        metrics |= correlations(bench, name, gold_grades(bench, bench.split), scores)
    if _complete([pair.label for pair in pairs]):
        labels = gold_labels(bench, bench.split)
        metrics["auc"] = measures.auc(labels, scores)
        metrics["ap"] = measures.average_precision(labels, scores)
        if "decisions" in fit:
            metrics["f1"] = measures.decisions(labels, fit["decisions"]).f1
    return metrics


def _pair_slices(
    bench: Bench, measure: str, gold: NDArray, scores: Mapping[str, NDArray]
) -> list[Slice]:
    pairs, make = bench.pairs(bench.split), partial(Slice, seed=bench.options.seed)
    slices = [make(OVERALL, "", measure, scores, gold)]
    if _complete([pair.score for pair in pairs]):
        ordered = {name: measures.concordance(gold, own) for name, own in scores.items()}
        for grade, chosen in by_grade(np.array([pair.score for pair in pairs])).items():
            slices.append(make("grade", grade, "concordance", _among(chosen, ordered)))
    overlaps = [word_overlap(pair.sentence1, pair.sentence2) for pair in pairs]
    for band, chosen in by_overlap(overlaps).items():
        slices.append(make("overlap", band, measure, _among(chosen, scores), gold[chosen]))
    return slices


def on_retrieval(
    bench: Bench, scorer: Scorer, variants: Sequence[Variant], metric: str | None
) -> Findings:
    """Let each variant find its own candidates and rank them. Test hit@10 by default."""
    measure = _chosen(metric, ["hit@10", *RANKING_METRICS])
    found = answered(bench)
    answers, folds = [found.gold(query) for query in found.judged], query_folds(bench)
    alone, texts = _alone(bench, scorer, variants), bench.texts(bench.split)
    listed = [v.signals for v in variants if v.name not in alone and own_channels(v.signals)]
    shortlisted = RetrievalProblem(bench, scorer, folds, listed)

    def rank(variant: Variant) -> list[Ranking]:
        if system := alone.get(variant.name):
            try:
                return system.rank(texts, found.judged)
            except NotApplicableError:
                return [Ranking.best([], [], 1)] * len(answers)
        if variant.signals in listed:
            return shortlisted.rank(variant.signals)
        return RetrievalProblem(bench, scorer, folds, [variant.signals]).rank(variant.signals)

    rankings = _for_each(variants, rank)
    values = {name: _per_query(bench, own, answers) for name, own in rankings.items()}
    metrics: dict[str, Metrics] = {
        name: {key: float(column.mean()) for key, column in own.items()}
        for name, own in values.items()
    }
    make = partial(Slice, measure=measure, seed=bench.options.seed)
    tested = {name: own[measure] for name, own in values.items()}
    slices = [make(OVERALL, "", values=tested)]
    for grade, own in answers_by_grade(answers).items():
        graded = {
            name: _per_query(bench, [lists[query] for query in own], list(own.values()))[measure]
            for name, lists in rankings.items()
        }
        slices.append(make("grade", grade, values=graded))
    overlaps = [
        max(
            (word_overlap(found.queries.texts[q], found.corpus.texts[s]) for s in found.answers[q]),
            default=0,
        )
        for q in found.judged
    ]
    for band, chosen in by_overlap(overlaps).items():
        slices.append(make("overlap", band, values=_among(chosen, tested)))
    method = (
        f"{len(answers):,} queries against {len(found.corpus):,} source sentences; each variant "
        f"finds its own candidates, and its ranker is {folds}.{_on_singles(alone)}"
    )
    return Outcome("retrieval", method, metrics, rankings=rankings), slices


def _alone(bench: Bench, scorer: Scorer, variants: Sequence[Variant]) -> dict[str, System]:
    """A variant of one signal is not fitted: it is the system that `evaluate` runs."""
    singles = Singles(bench, scorer)
    return {v.name: singles.system(v.name, *v.signals) for v in variants if len(v.signals) == 1}


def _on_singles(alone: Mapping[str, System]) -> str:
    negated = [name for name, own in alone.items() if isinstance(own, Oriented) and own.negated]
    turned = f", negated in {', '.join(negated)}" if negated else ""
    return f" A signal alone is its own value{turned}." if alone else ""


def _for_each(variants: Sequence[Variant], fit: Callable[[Variant], Fit]) -> dict[str, Fit]:
    fits = {}
    with progress("Refitting", len(variants)) as advance:
        for variant in variants:
            fits[variant.name] = fit(variant)
            advance(1)
    return fits


def _per_query(bench: Bench, rankings: Sequence[Ranking], answers: Sequence[Answers]) -> Arrays:
    listed = [np.concatenate(column) for column in zip(*rankings, strict=True)]
    key = ("per query", listed, [len(own.sources) for own in rankings], answers)
    return bench.cached(key, lambda: per_query(rankings, answers))


def _complete(gold: Sequence[float | None]) -> bool:
    return None not in gold and len(set(gold)) > 1


def _among(chosen: NDArray, values: Mapping[str, NDArray]) -> dict[str, NDArray]:
    return {name: own[chosen] for name, own in values.items()}


def _chosen(metric: str | None, choices: Sequence[str]) -> str:
    if metric and metric.lower() not in choices:
        listed = ", ".join(dict.fromkeys(choices))
        raise ConfigError(f"This task cannot test {metric!r}. Choose from: {listed}.")
    return metric.lower() if metric else choices[0]
