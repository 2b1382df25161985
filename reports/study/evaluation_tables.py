"""The tables of `evaluate`."""

from collections.abc import Iterator
from itertools import product

from quasiphrase.hybrid.study.metrics.ranking import CUTOFFS
from quasiphrase.hybrid.study.outcomes import Evaluation, Metrics, Outcome
from quasiphrase.hybrid.study.tasks.classifiers import BALANCINGS, CLASSIFIERS
from quasiphrase.reports.study.table import Cell, Table

_DECISIONS = ("precision", "recall", "f1")
_RETRIEVAL = (*(f"{kind}@{k}" for kind in ("hit", "p") for k in CUTOFFS), "mrr", "ndcg@10")
_AVERAGES = ("pairs", "suspect_length", "source_length", "word_overlap")


def evaluation_tables(evaluation: Evaluation) -> list[Table]:
    """Return the dataset's statistics, then each task's tables."""
    tasks = (table for outcome in evaluation.outcomes for table in _tables(outcome))
    return [_statistics(evaluation.statistics), *tasks]


def _tables(outcome: Outcome) -> Iterator[Table]:
    title = outcome.task.replace("-", " ").capitalize()
    if outcome.task == "classification":
        header = ("system", "classifier", "classes", *_DECISIONS)
        yield Table(outcome.task, title, outcome.method, header, list(_classifiers(outcome)))
        return
    names = (
        _RETRIEVAL if outcome.task == "retrieval" else list(next(iter(outcome.metrics.values())))
    )
    rows = [[system, *(own[name] for name in names)] for system, own in outcome.metrics.items()]
    yield Table(outcome.task, title, outcome.method, ("system", *names), rows)
    if outcome.grade_sizes:
        graded = [
            [system, grade, size, *(own[f"{name}/grade={grade}"] for name in names)]
            for system, own in outcome.metrics.items()
            for grade, size in outcome.grade_sizes.items()
        ]
        caption = "Queries with an answer of each gold grade; only those answers count."
        columns = ("system", "grade", "queries", *names)
        yield Table("retrieval-by-grade", "Retrieval by grade", caption, columns, graded)


def _classifiers(outcome: Outcome) -> Iterator[list[Cell]]:
    for system, own in outcome.metrics.items():
        ways = [way for way in product(CLASSIFIERS, BALANCINGS) if "/".join(("f1", *way)) in own]
        for way in ways:
            yield [system, *way, *(own["/".join((name, *way))] for name in _DECISIONS)]
        if not ways:
            yield [system, "threshold", "", *(own[name] for name in _DECISIONS)]


def _statistics(figures: Metrics) -> Table:
    grades = [name.partition("=")[2] for name in figures if name.startswith("pairs/")]
    rows: list[list[Cell]] = [["all", *(figures[name] for name in _AVERAGES)]]
    if len(grades) > 1:
        rows += [[g, *(figures[f"{name}/grade={g}"] for name in _AVERAGES)] for g in grades]
    facts = [
        "Lengths are mean words. Overlap is the distinct words that both sentences have, over "
        "those that either has."
    ]
    if "positives" in figures:
        facts.append(f"Positive pairs: {figures['positives']:,}.")
    if "source_sentences" in figures:
        sizes = figures["suspect_sentences"], figures["source_sentences"]
        facts.append("The texts have {:,} suspect and {:,} source sentences.".format(*sizes))
    if "alpha_interval" in figures:
        alphas = figures["alpha_interval"], figures["alpha_ordinal"]
        facts.append("Krippendorff's alpha: {:.3f} interval, {:.3f} ordinal.".format(*alphas))
    header = ("grade", *(name.replace("_", " ") for name in _AVERAGES))
    return Table("dataset", "Dataset", " ".join(facts), header, rows)
