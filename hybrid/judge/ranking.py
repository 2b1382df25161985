"""Ranks the source sentences for each suspect sentence, with repeats merged and context added."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from quasiphrase.data.progress import progress
from quasiphrase.hybrid.core.comparison import Comparison
from quasiphrase.hybrid.core.sides import Side
from quasiphrase.hybrid.judge import context
from quasiphrase.hybrid.judge.background import DEPTH, Background
from quasiphrase.hybrid.judge.context import CONTEXT, Anchor, Context
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.search.repeats import Repeats
from quasiphrase.hybrid.search.saved_search import SavedSearch, Scored
from quasiphrase.parsers.analysis.service import AnalysisService

_LEAST_KEPT = 5  # Asking for fewer matches then reuses the same saved search.
_ANCHORS_EACH = 2
_MOST_ANCHOR_PLACES = 6  # A refrain says little about where in the source we are.
_PROPOSALS_EACH, _PROPOSED_FROM = 2, 0.3
_FULL_TOKENS = 8  # Shorter sentences, such as "said he", often agree by chance.
_SAME_THOUGHT = 5  # A sentence resembles those this near it without echoing them.


class Candidate(NamedTuple):
    """A scored pair, as indexes into the sentences of each side."""

    suspect: int
    source: int
    places: tuple[int, ...]
    """Everywhere that the source sentence stands, `source` included."""
    comparison: Comparison
    logit: float
    lead: float
    """How far it stands above chance, before context."""
    support: float
    """The value of its context, from 0 to 1."""

    @property
    def lead_in_context(self) -> float:
        """Its lead with what its neighbours add."""
        return self.lead + context.WEIGHT * self.support


@dataclass(frozen=True)
class Ranking:
    """The candidates of every suspect sentence, best first."""

    suspect: Side
    source: Side
    rows: Sequence[Sequence[Candidate]] = field(repr=False)
    background: Background = field(repr=False)
    anchors: Sequence[Anchor] = field(repr=False)
    own_place: Mapping[int, int] = field(repr=False)

    def own_logit(self, candidate: Candidate) -> float:
        """Return the log-odds of a pair without its context."""
        return candidate.logit - context.WEIGHT * self.background.step * candidate.support

    def is_near_itself(self, query: int, place: int) -> bool:
        """Whether, in a text searched against itself, the two are almost the same place."""
        return _is_near(self.source, self.own_place.get(query), place)


@dataclass(frozen=True)
class Searcher:
    """Runs searches with one engine."""

    engine: Engine
    service: AnalysisService
    use_context: bool = True
    show_progress: bool = True

    def rank(
        self,
        suspect: Side,
        source: Side,
        keep: int = _LEAST_KEPT,
        copies: Mapping[str, Collection[str]] | None = None,
    ) -> Ranking:
        """Find at least *keep* candidates for each suspect sentence, if there are so many."""
        repeats = Repeats(suspect.corpus, source.corpus, copies)
        distinct = [source.analyses[places[0]] for places in repeats.groups]
        search = SavedSearch(self.engine, self.service, suspect.analyses, distinct)
        with progress("Ranking", len(suspect.sentences) if self.show_progress else 0) as advance:
            best = search.best(max(keep, _LEAST_KEPT), DEPTH, repeats.barred, advance)
        pool = _Pool(suspect, source, repeats, best)
        anchors = list(pool.anchors()) if self.use_context else []
        field = Context(anchors)
        support = [pool.support(query, field) for query in range(len(suspect.sentences))]
        pool.add(search.compare(list(pool.proposals(support))))
        del search  # Its shortlist channels are most of the memory in use.
        rows = [pool.row(query, values, self.use_context) for query, values in enumerate(support)]
        return Ranking(suspect, source, rows, pool.background, anchors, repeats.own_place)


class _Pool:
    """The comparisons made so far, by suspect sentence and group of repeats."""

    def __init__(self, suspect: Side, source: Side, repeats: Repeats, best: Scored) -> None:
        self._suspect, self._source, self._repeats = suspect, source, repeats
        self._comparisons: Scored = {}
        self._logits: list[dict[int, float]] = [{} for _ in suspect.sentences]
        self.add(best)
        logits = [list(row.values()) for row in self._logits]
        self.background = Background.fit(logits, len(repeats.groups))

    def add(self, scored: Scored) -> None:
        self._comparisons.update(scored)
        for (query, group), comparison in scored.items():
            self._logits[query][group] = comparison.logit

    def anchors(self) -> Iterator[Anchor]:
        for query, row in enumerate(self._logits):
            if not self._suspect.has_neighbours(query):
                continue
            for group in sorted(row, key=row.__getitem__, reverse=True)[:_ANCHORS_EACH]:
                places = self._repeats.places(query, group)
                lead = self._lead(query, group)
                address = self._suspect.addresses[query]
                for place in places if len(places) <= _MOST_ANCHOR_PLACES else ():
                    if self._can_run(query, place):
                        yield Anchor(address, self._source.addresses[place], lead)

    def support(self, query: int, field: Context) -> dict[int, float]:
        """Return the context of each place of the source that has any."""
        return {
            place: value
            for address, value in field.support(self._suspect.addresses[query]).items()
            if (place := self._source.at.get(address)) is not None and self._can_run(query, place)
        }

    def proposals(self, support: Sequence[Mapping[int, float]]) -> Iterator[tuple[int, int]]:
        """Yield the pairs that their neighbours point to and that the shortlist missed."""
        for query, values in enumerate(support):
            places = sorted(values, key=values.__getitem__, reverse=True)[:_PROPOSALS_EACH]
            groups = (self._repeats.group_of[p] for p in places if values[p] >= _PROPOSED_FROM)
            for group in dict.fromkeys(groups):
                if group not in self._logits[query] and self._repeats.places(query, group):
                    yield query, group

    def row(self, query: int, support: Mapping[int, float], with_term: bool) -> list[Candidate]:
        row = []
        for group, logit in self._logits[query].items():
            places = self._repeats.places(query, group)
            place = max(places, key=lambda place: support.get(place, 0.0))
            value = support.get(place, 0.0)
            gain = context.WEIGHT * self.background.step * value
            comparison = self._comparisons[query, group]
            if with_term:
                known = self._suspect.has_neighbours(query) and self._source.has_neighbours(place)
                comparison = comparison.with_term(CONTEXT.name, value if known else None, gain)
            lead = self._lead(query, group)
            row.append(Candidate(query, place, places, comparison, logit + gain, lead, value))
        return sorted(row, key=lambda candidate: (-candidate.logit, candidate.source))

    def _lead(self, query: int, group: int) -> float:
        comparison = self._comparisons[query, group]
        tokens = min(len(comparison.suspect.tokens), len(comparison.source.tokens))
        lead = self.background.lead(query, self._logits[query][group])
        return min(lead, lead * (tokens / _FULL_TOKENS) ** 2) if lead > 0 else lead

    def _can_run(self, query: int, place: int) -> bool:
        own = self._repeats.own_place.get(query)
        return self._source.has_neighbours(place) and not _is_near(self._source, own, place)


def _is_near(source: Side, own: int | None, place: int) -> bool:
    if own is None:
        return False
    return abs(source.addresses[own] - source.addresses[place]) <= _SAME_THOUGHT
