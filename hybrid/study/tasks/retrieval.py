"""Task 2: finding each query's answers in the whole source text."""

from collections.abc import Mapping, Sequence

import numpy as np

from quasiphrase.data.datasets.types import RetrievalSet
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.grades import by_grade
from quasiphrase.hybrid.study.metrics.pairs import UndefinedMetricError
from quasiphrase.hybrid.study.metrics.ranking import Ranking, ranking_metrics
from quasiphrase.hybrid.study.outcomes import Metrics, Outcome
from quasiphrase.hybrid.study.systems.interface import System
from quasiphrase.hybrid.study.tasks.scoring import ask

Answers = Mapping[int, float]


def retrieval(bench: Bench, systems: Sequence[System]) -> list[Outcome]:
    """Return hit@k, p@k, MRR and nDCG, over all answers and over those of each grade."""
    found = answered(bench)
    texts, answers = bench.texts(bench.split), [found.gold(query) for query in found.judged]
    graded = answers_by_grade(answers)
    rankings = ask(bench, systems, lambda system: system.rank(texts, found.judged))
    metrics = {name: _measure(own, answers, graded) for name, own in rankings.items()}
    method = (
        f"{len(answers):,} queries against {len(found.corpus):,} source sentences. hit@k is the "
        "share of queries with an answer in the top k, and p@k the share of the top k that are "
        "answers. Tied sources count as the mean over their orders."
    )
    sizes = {grade: len(own) for grade, own in graded.items()}
    return [Outcome("retrieval", method, metrics, rankings=rankings, grade_sizes=sizes)]


def answered(bench: Bench) -> RetrievalSet:
    """Return the reported retrieval set, refusing one in which no query has an answer."""
    found = bench.dataset.retrieval[bench.split]
    if not found.judged:
        raise UndefinedMetricError("there is only one class: no suspect sentence has an answer.")
    return found


def answers_by_grade(answers: Sequence[Answers]) -> dict[str, dict[int, Answers]]:
    """Return, for each grade, the queries that have such answers, with only those answers."""
    rows = [(q, source, grade) for q, own in enumerate(answers) for source, grade in own.items()]
    graded: dict[str, dict[int, Answers]] = {}
    for name, chosen in by_grade([grade for *_, grade in rows]).items():
        own = graded[name] = {}
        for query, source, grade in (rows[index] for index in np.flatnonzero(chosen)):
            own[query] = {**own.get(query, {}), source: grade}
    return graded if len(graded) > 1 else {}


def _measure(
    rankings: Sequence[Ranking],
    answers: Sequence[Answers],
    graded: Mapping[str, Mapping[int, Answers]],
) -> Metrics:
    metrics: Metrics = dict(ranking_metrics(rankings, answers))
    for grade, own in graded.items():
        sliced = ranking_metrics([rankings[query] for query in own], own.values())
        metrics |= {f"{name}/grade={grade}": value for name, value in sliced.items()}
    return metrics
