"""Ranks the source sentences for each suspect sentence, with repeats merged and context added."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from quasiphrase.data.progress import progress
from quasiphrase.hybrid.core.comparison import Comparison
from quasiphrase.hybrid.core.sides import Side
from quasiphrase.hybrid.judge import context
from quasiphrase.hybrid.judge.background import DEPTH, LAST_CHANCE_RANK, LOWEST_LEVEL, Background
from quasiphrase.hybrid.judge.context import CONTEXT, Anchor, Context
from quasiphrase.hybrid.judge.wordings import Wordings
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.search.repeats import Repeats
from quasiphrase.hybrid.search.saved_search import SavedSearch, Scored
from quasiphrase.parsers.analysis.service import AnalysisService

_LEAST_KEPT = 5  # Asking for fewer matches then reuses the same saved search.
_ANCHORS_EACH = 2
_MOST_ANCHOR_PLACES = 6  # A refrain says little about where in a source we are.
_MOST_VERSIONS = 24  # Of one sentence, in as many documents.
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
    searched: Mapping[int, int] = field(repr=False)
    """The places of the source that were searched, each with a number that its repeats share."""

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
        within: Iterable[int] | None = None,
    ) -> Ranking:
        """Find at least *keep* candidates for each suspect sentence, among the places *within*."""
        repeats = Repeats(suspect.corpus, source.corpus, copies, within)
        distinct = [source.analyses[places[0]] for places in repeats.groups]
        search = SavedSearch(self.engine, self.service, suspect.analyses, distinct)
        with progress("Ranking", len(suspect.sentences) if self.show_progress else 0) as advance:
            best = search.best(max(keep, _LEAST_KEPT), DEPTH, repeats.barred, advance)
        pool = _Pool(suspect, source, repeats, best)
        pool.add(search.compare(list(pool.crowded_out())))
        background = pool.background
        anchors = list(pool.anchors()) if self.use_context else []
        field = Context(anchors)
        support = [pool.support(query, field) for query in range(len(suspect.sentences))]
        pool.add(search.compare(list(pool.proposals(support))))
        del search  # Its shortlist channels are most of the memory in use.
        rows = [pool.row(query, values, self.use_context) for query, values in enumerate(support)]
        return Ranking(
            suspect, source, rows, background, anchors, repeats.own_place, repeats.group_of
        )


class _Pool:
    """The comparisons made so far, by suspect sentence and group of repeats."""

    def __init__(self, suspect: Side, source: Side, repeats: Repeats, best: Scored) -> None:
        self._suspect, self._source, self._repeats = suspect, source, repeats
        self._comparisons: Scored = {}
        self._logits: list[dict[int, float]] = [{} for _ in suspect.sentences]
        self.add(best)
        self._wordings = Wordings(source, [places[0] for places in repeats.groups])

    @cached_property
    def background(self) -> Background:
        """Chance, from the distinct runners-up that are known when it is first asked for."""
        logits = [[row[g] for g in self._distinct(q)] for q, row in enumerate(self._logits)]
        return Background.fit(logits, len(self._repeats.groups))

    def crowded_out(self) -> Iterator[tuple[int, int]]:
        """Where the finalists are versions of few sentences, yield the pairs that had no room."""
        for query, row in enumerate(self._logits):
            distinct = self._distinct(query)
            if len(distinct) == min(len(row), LAST_CHANCE_RANK):
                continue
            barred = self._repeats.barred(query)
            nearest = self._wordings.nearest(self._suspect.analyses[query])
            rest = [group for group in nearest if group not in row and group not in barred]
            wanted = list(islice(self._wordings.distinct(rest, distinct), DEPTH - len(distinct)))
            if self._logits[query][distinct[0]] > LOWEST_LEVEL:
                versions = (g for g in rest if self._wordings.alike(g, distinct[0]))
                wanted += islice(self._in_each_document(query, versions, 1), _MOST_VERSIONS)
            yield from ((query, group) for group in wanted)

    def add(self, scored: Scored) -> None:
        self._comparisons.update(scored)
        for (query, group), comparison in scored.items():
            self._logits[query][group] = comparison.logit

    def anchors(self) -> Iterator[Anchor]:
        for query in filter(self._suspect.has_neighbours, range(len(self._logits))):
            for group in self._in_each_document(query, self._ranked(query), _ANCHORS_EACH):
                address, lead = self._suspect.addresses[query], self._lead(query, group)
                for place in self._telling_places(query, group) if lead > 0 else ():
                    if self._can_run(query, place):
                        yield Anchor(address, self._source.addresses[place], lead)

    def support(self, query: int, field: Context) -> dict[int, float]:
        """Return the context of each place of the source that has any."""
        return {
            place: value
            for address, value in field.support(self._suspect.addresses[query]).items()
            if (place := self._source.at.get(address)) is not None
            and place in self._repeats.group_of
            and self._can_run(query, place)
        }

    def proposals(self, support: Sequence[Mapping[int, float]]) -> Iterator[tuple[int, int]]:
        """Yield the pairs that their neighbours point to and that the shortlist missed."""
        for query, values in enumerate(support):
            places = sorted(values, key=values.__getitem__, reverse=True)
            groups = (self._repeats.group_of[p] for p in places if values[p] >= _PROPOSED_FROM)
            for group in self._in_each_document(query, dict.fromkeys(groups), _PROPOSALS_EACH):
                if group not in self._logits[query]:
                    yield query, group

    def row(self, query: int, support: Mapping[int, float], with_term: bool) -> list[Candidate]:
        row = []
        for group, logit in self._logits[query].items():
            places = self._repeats.places(query, group)
            place = max(places, key=lambda place: support.get(place, 0.0)) if support else places[0]
            value = support.get(place, 0.0)
            gain = context.WEIGHT * self.background.step * value
            comparison = self._comparisons[query, group]
            if with_term:
                known = self._suspect.has_neighbours(query) and self._source.has_neighbours(place)
                comparison = comparison.with_term(CONTEXT.name, value if known else None, gain)
            lead = self._lead(query, group)
            row.append(Candidate(query, place, places, comparison, logit + gain, lead, value))
        return sorted(row, key=lambda candidate: (-candidate.logit, candidate.source))

    def _ranked(self, query: int) -> list[int]:
        row = self._logits[query]
        return sorted(row, key=row.__getitem__, reverse=True)

    def _distinct(self, query: int) -> list[int]:
        return list(islice(self._wordings.distinct(self._ranked(query)), LAST_CHANCE_RANK))

    def _in_each_document(self, query: int, groups: Iterable[int], count: int) -> Iterator[int]:
        """Yield the first *count* groups of each document, so that none takes another's room."""
        taken: Counter[str] = Counter()
        for group in groups:
            for place in self._repeats.places(query, group)[:1]:
                taken[document := self._source.sentences[place].document] += 1
                if taken[document] <= count:
                    yield group

    def _telling_places(self, query: int, group: int) -> list[int]:
        places = self._repeats.places(query, group)[: _MOST_VERSIONS * _MOST_ANCHOR_PLACES]
        documents = [self._source.sentences[place].document for place in places]
        uses = Counter(documents)
        both = zip(places, documents, strict=True)
        return [place for place, name in both if uses[name] <= _MOST_ANCHOR_PLACES][:_MOST_VERSIONS]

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
