"""Chains matches into runs, through gaps, splits, merges and reordering."""

import math
from collections.abc import Iterable, Iterator, Sequence

from quasiphrase.hybrid.reuse import context
from quasiphrase.hybrid.reuse.background import chance_of
from quasiphrase.hybrid.reuse.ranking import Candidate, Ranking

Run = list[Candidate]

SUSPECT_GAP, SOURCE_GAP = 3, 6
"""How many sentences apart two matches of one run may be, the second in either direction."""

_BEST_FROM, _OTHERS_FROM = 2.5, 4.0
_MARGIN = 2.0


def notable(ranking: Ranking) -> Iterator[Candidate]:
    """Yield the candidates that may be part of a run, in the suspect's order."""
    for row in ranking.rows:
        for rank, candidate in enumerate(row):
            in_context = candidate.lead + context.WEIGHT * candidate.support
            stands_out = in_context >= _BEST_FROM if rank == 0 else candidate.lead >= _OTHERS_FROM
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
    needed = math.log(max(1, len(ranking.rows))) + _MARGIN
    return [run for run in chain(ranking, notable(ranking)) if sum(surprises(run)) >= needed]


def one_to_one(candidates: Iterable[Candidate]) -> Run:
    """Keep the strongest pairs that share no sentence, so that nothing is counted twice."""
    kept: Run = []
    suspects: set[str] = set()
    sources: set[str] = set()
    for candidate in sorted(candidates, key=lambda candidate: -candidate.lead):
        suspect, source = candidate.comparison.suspect.text, candidate.comparison.source.text
        if suspect not in suspects and source not in sources:
            kept.append(candidate)
            suspects.add(suspect)
            sources.add(source)
    return kept


def surprises(run: Sequence[Candidate]) -> list[float]:
    """Return minus the log of each distinct pair's chance probability, greatest first."""
    return [-math.log(chance) for chance in chance_of([c.lead for c in one_to_one(run)])]


def _flat(runs: Iterable[Run]) -> Iterator[Candidate]:
    return (candidate for run in runs for candidate in run)


def _order(candidate: Candidate) -> tuple[int, int]:
    return candidate.suspect, candidate.source
