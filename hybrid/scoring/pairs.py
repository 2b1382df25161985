"""Scoring of given pairs, each on its own: no shortlist, no context."""

from collections.abc import Sequence

from quasiphrase.data.document import Sentence
from quasiphrase.data.progress import progress, warn
from quasiphrase.hybrid.core.findings import Match
from quasiphrase.hybrid.judge.tally import MissingSignals
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.parsers.analysis.service import AnalysisService

_BATCH = 1000


def compare_sentences(
    engine: Engine, service: AnalysisService, pairs: Sequence[tuple[Sentence, Sentence]]
) -> list[Match]:
    """Return one match for each (suspect, source) pair, in order."""
    analyses = service.analyse([sentence for pair in pairs for sentence in pair])
    analysed = list(zip(analyses[::2], analyses[1::2], strict=True))
    comparisons = []
    with progress("Scoring pairs", len(pairs)) as advance:
        for first in range(0, len(pairs), _BATCH):
            batch = analysed[first : first + _BATCH]
            comparisons += engine.compare(batch)
            advance(len(batch))
    missing = MissingSignals()
    for comparison in comparisons:
        missing.note(comparison)
    for warning in missing.warnings():
        warn(warning)
    return [Match(*pair, comparison) for pair, comparison in zip(pairs, comparisons, strict=True)]
