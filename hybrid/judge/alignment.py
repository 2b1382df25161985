"""Text alignment: the reworked stretches of two documents, as character spans."""

from collections.abc import Iterator

from quasiphrase.data.document import Span
from quasiphrase.hybrid.judge import passages
from quasiphrase.hybrid.judge.passages import Run
from quasiphrase.hybrid.judge.ranking import Ranking

_LEAST_OWN, _LEAST_IN_CONTEXT = -3.0, -1.5  # log-odds
_CLOSE_GAPS, _WIDE_GAPS = (3, 4), (3, 60)
_EVIDENCE = 2.5
_SUMMARY_PAIRS, _SUMMARY_RATIO = 3, 2.0
_SUMMARY_MARGIN = 2.0  # mean gaps


def aligned_spans(ranking: Ranking) -> list[tuple[Span, Span]]:
    """Return the (suspect, source) span of each passage."""
    members = (
        candidate
        for candidate in passages.notable(ranking)
        if ranking.own_logit(candidate) >= _LEAST_OWN
        and candidate.logit >= _LEAST_IN_CONTEXT
        and (candidate is ranking.rows[candidate.suspect][0] or candidate.support > 0)
    )
    stretches = passages.chain(ranking, members, _WIDE_GAPS)
    return [spans for stretch in stretches for spans in _passages(ranking, stretch)]


def _passages(ranking: Ranking, stretch: Run) -> Iterator[tuple[Span, Span]]:
    """A stretch of the suspect is one summary, or else as many passages as it has close runs."""
    pairs = passages.one_to_one(stretch)
    suspect, source = _spans(ranking, stretch)
    ratio = (source[1] - source[0]) / (suspect[1] - suspect[0])
    if len(pairs) >= _SUMMARY_PAIRS and ratio >= _SUMMARY_RATIO and _is_scattered(pairs):
        if passages.evidence(ranking, pairs) >= _EVIDENCE:
            yield suspect, _widened(ranking, stretch)
        return
    runs = passages.chain(ranking, stretch, _CLOSE_GAPS)
    weighed = [(passages.evidence(ranking, passages.one_to_one(run)), run) for run in runs]
    taken: set[int] = set()
    for evidence, run in sorted(weighed, key=lambda item: -item[0]):
        covered = range(run[0].suspect, run[-1].suspect + 1)
        if evidence >= _EVIDENCE and len(taken.intersection(covered)) < len(covered) / 2:
            taken.update(covered)
            yield _spans(ranking, run)


def _is_scattered(pairs: Run) -> bool:
    """Whether the source sentences lie apart, which a copy with one stray match does not."""
    places = {pair.source for pair in pairs}
    return sum(place + 1 in places for place in places) <= len(places) / 2


def _spans(ranking: Ranking, run: Run) -> tuple[Span, Span]:
    suspects, sources = ranking.suspect.sentences, ranking.source.sentences
    places = [candidate.source for candidate in run]
    return (
        (suspects[run[0].suspect].start, suspects[run[-1].suspect].end),
        (sources[min(places)].start, sources[max(places)].end),
    )


def _widened(ranking: Ranking, summary: Run) -> Span:
    """A summary samples its source, which so reaches past the outermost sentences sampled."""
    sources = ranking.source.sentences
    places = sorted({candidate.source for candidate in summary})
    margin = round(_SUMMARY_MARGIN * (places[-1] - places[0]) / (len(places) - 1))
    first, last = max(0, places[0] - margin), min(len(sources) - 1, places[-1] + margin)
    return sources[first].start, sources[last].end
