"""Whether the suspect text shares more with each source than chance would give."""

import math
from collections.abc import Mapping

from quasiphrase.hybrid.findings import Quotation, Verdict
from quasiphrase.hybrid.reuse import passages
from quasiphrase.hybrid.reuse.chance import Null
from quasiphrase.hybrid.reuse.ranking import Candidate, Ranking


def judge(
    ranking: Ranking,
    null: Null | None,
    quotations: Mapping[tuple[int, int], Quotation],
    editions: Mapping[str, tuple[str, ...]],
) -> tuple[Verdict, ...]:
    """Return a verdict on each source document, the most drawn on first."""
    by_document: dict[str, list[Candidate]] = {d.name: [] for d in ranking.source.corpus.documents}
    for candidate in passages.notable(ranking):
        if (candidate.suspect, candidate.source) not in quotations:
            by_document[ranking.source.sentences[candidate.source].document].append(candidate)
    verdicts = []
    for name, candidates in by_document.items():
        runs = [passages.surprises(run) for run in passages.chain(ranking, candidates)]
        related = any(len(run) > 1 and sum(run) > math.log(len(ranking.rows)) + 6 for run in runs)
        verdicts.append(Verdict(name, related, "Provisional.", len(candidates)))
    return tuple(sorted(verdicts, key=lambda verdict: -verdict.strong_matches))
