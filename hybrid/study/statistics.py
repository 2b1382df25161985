"""What a dataset is like."""

from collections.abc import Sequence

import numpy as np

from quasiphrase.data.datasets.types import Pair, RetrievalSet
from quasiphrase.hybrid.study.baselines.pooling import words
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.grades import by_grade, word_overlap
from quasiphrase.hybrid.study.metrics.agreement import krippendorff_alpha
from quasiphrase.hybrid.study.metrics.pairs import UndefinedMetricError
from quasiphrase.hybrid.study.outcomes import Metrics


def describe(bench: Bench) -> Metrics:
    """Return the size, mean length and word overlap of the gold pairs, in all and by grade."""
    found = bench.dataset.retrieval.get(bench.split)
    pairs = bench.pairs(bench.split) or _answers(bench.dataset.retrieval[bench.split])
    figures = _averages(pairs)
    if any(pair.label is not None for pair in pairs):
        figures["positives"] = sum(bool(pair.label) for pair in pairs)
    if found:
        figures |= {"suspect_sentences": len(found.queries), "source_sentences": len(found.corpus)}
    if any(len(pair.ratings) > 1 for pair in pairs):
        try:
            for level in ("interval", "ordinal"):
                figures[f"alpha_{level}"] = krippendorff_alpha((p.ratings for p in pairs), level)
        except UndefinedMetricError as error:
            bench.note(f"No Krippendorff's alpha: {error}")
    graded = [p for p in pairs if p.score is not None] or [p for p in pairs if p.label is not None]
    for grade, chosen in by_grade(np.array([pair.grade for pair in graded])).items():
        own = _averages([graded[index] for index in np.flatnonzero(chosen)])
        figures |= {f"{name}/grade={grade}": value for name, value in own.items()}
    return figures


def _answers(found: RetrievalSet) -> list[Pair]:
    return [
        Pair(name, text, found.corpus.texts[source], grade)
        for name, text, answers in zip(
            found.queries.ids, found.queries.texts, found.answers, strict=True
        )
        for source, grade in answers.items()
    ]


def _averages(pairs: Sequence[Pair]) -> Metrics:
    count = max(len(pairs), 1)
    return {
        "pairs": len(pairs),
        "suspect_length": sum(len(words(pair.sentence1)) for pair in pairs) / count,
        "source_length": sum(len(words(pair.sentence2)) for pair in pairs) / count,
        "word_overlap": sum(word_overlap(p.sentence1, p.sentence2) for p in pairs) / count,
    }
