"""Chains matches into runs, through gaps, splits, merges and reordering."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from quasiphrase.hybrid.judge.background import chance_of
from quasiphrase.hybrid.judge.ranking import Candidate, Ranking

Run = list[Candidate]

SUSPECT_GAP, SOURCE_GAP = 3, 6
"""How many sentences apart two matches of one run may be, the second in either direction."""

_BEST_FROM, _OTHERS_FROM = 3.0, 5.0  # leads
_PASSAGE_FROM = 1.0
# A pair's surprise is capped, so that one cannot carry a run, and costs a little more than the
# mean surprise of a chance match, so that a long run of weak pairs gains nothing.
_MOST_EACH, _COST_EACH, _IN_STEP = 3.0, 1.5, 1.5


def notable(ranking: Ranking) -> Iterator[Candidate]:
    """Yield the candidates that may be part of a run, in the suspect's order."""
    for row in ranking.rows:
        documents = set()
        for candidate in row:
            document = ranking.source.sentences[candidate.source].document
            best = document not in documents and candidate.lead_in_context >= _BEST_FROM
            documents.add(document)
            stands_out = best or candidate.lead >= _OTHERS_FROM
            if stands_out and not ranking.is_near_itself(candidate.suspect, candidate.source):
                yield candidate


def chain(
    ranking: Ranking,
    candidates: Iterable[Candidate],
    gaps: tuple[int, int] = (SUSPECT_GAP, SOURCE_GAP),
) -> list[Run]:
    """Group candidates, given in the suspect's order, that are near each other in both texts."""
    across, along = ranking.suspect.addresses, ranking.source.addresses
    closed: list[Run] = []
    open_runs: list[Run] = []

    def recent(run: Run, suspect: int) -> Iterator[Candidate]:
        for member in reversed(run):
            if across[suspect] - across[member.suspect] > gaps[0]:
                return
            yield member

    for candidate in candidates:
        joined: list[Run] = []
        others: list[Run] = []
        for run in open_runs:
            sources = [along[member.source] for member in recent(run, candidate.suspect)]
            near = any(abs(along[candidate.source] - source) <= gaps[1] for source in sources)
            (joined if near else others if sources else closed).append(run)
        merged = joined[0] if len(joined) == 1 else sorted(_flat(joined), key=_order)
        merged.append(candidate)
        open_runs = [*others, merged]
    return sorted(closed + open_runs, key=lambda run: _order(run[0]))


def find_runs(ranking: Ranking) -> list[Run]:
    """Return the runs that chance would seldom give, in the suspect's order."""
    runs = chain(ranking, notable(ranking))
    return [run for run in runs if evidence(ranking, one_to_one(run)) >= _PASSAGE_FROM]


def one_to_one(candidates: Iterable[Candidate]) -> Run:
    """Keep the strongest pairs that share no sentence, so that nothing is counted twice."""
    kept: Run = []
    suspects: set[str] = set()
    sources: set[str] = set()
    for candidate in sorted(candidates, key=lambda candidate: -candidate.lead):
        suspect, source = candidate.pair.suspect_analysis.text, candidate.pair.source_analysis.text
        if suspect not in suspects and source not in sources:
            kept.append(candidate)
            suspects.add(suspect)
            sources.add(source)
    return kept


def evidence(ranking: Ranking, pairs: Sequence[Candidate]) -> float:
    """Return roughly minus the log of the chance of such a run of `one_to_one` pairs anywhere."""
    tries = math.log(len(ranking.rows))
    surprises = -np.log(chance_of([pair.lead for pair in pairs]))
    strength = float((surprises.clip(max=tries + _MOST_EACH) - _COST_EACH).sum())
    across, along = ranking.suspect.addresses, ranking.source.addresses
    in_order = pairwise(sorted(pairs, key=_order))
    steps = (
        (across[b.suspect] - across[a.suspect], along[b.source] - along[a.source])
        for a, b in in_order
    )
    in_step = sum(0 < source <= suspect + 1 for suspect, source in steps)
    return strength + _IN_STEP * in_step - tries


def _flat(runs: Iterable[Run]) -> Iterator[Candidate]:
    return (candidate for run in runs for candidate in run)


def _order(candidate: Candidate) -> tuple[int, int]:
    return candidate.suspect, candidate.source
