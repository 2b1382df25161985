"""Ranks the source sentences for each suspect sentence, with repeats merged and context added."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from quasiphrase.data.memory import give_back
from quasiphrase.data.progress import progress
from quasiphrase.data.storage.cache import Cache
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.judge import context
from quasiphrase.hybrid.judge.background import (
    DEPTH,
    FIRST_CHANCE_RANK,
    LAST_CHANCE_RANK,
    LOWEST_LEVEL,
    Background,
    discounted,
)
from quasiphrase.hybrid.judge.context import CONTEXT, Anchor, Context
from quasiphrase.hybrid.judge.recutting import EXTENT
from quasiphrase.hybrid.judge.surroundings import REACH, SURROUNDINGS, Surroundings
from quasiphrase.hybrid.judge.wordings import Wordings
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search.backdrop import Backdrop
from quasiphrase.hybrid.search.best import score_cells, search
from quasiphrase.hybrid.search.errands import Cell
from quasiphrase.hybrid.search.repeats import Repeats
from quasiphrase.hybrid.search.screening import HOPELESS
from quasiphrase.hybrid.search.shortlist import Shortlist

IN_CONTEXT = (CONTEXT, SURROUNDINGS, EXTENT)
"""The terms that the rest of the two texts adds to a pair's own."""

_LEAST_KEPT = 5  # Asking for fewer matches then reuses the same saved search.
_ANCHORS_EACH = 2
_MOST_ANCHOR_PLACES = 6  # A refrain says little about where in a source we are.
_MOST_VERSIONS = 24  # Of one sentence, in as many documents.
_PROPOSALS_EACH, _PROPOSED_FROM = 2, 0.3
_SAME_THOUGHT = 5  # A sentence resembles those this near it without echoing them.


class Candidate(NamedTuple):
    """A scored pair, as indexes into the sentences of each side."""

    suspect: int
    source: int
    places: tuple[int, ...]
    """Everywhere that the source sentence stands, `source` included."""
    pair: Pair
    """Without the terms of its context, which `Ranking.in_context` adds."""
    logit: float
    lead: float
    """How far it stands above chance, before context."""
    support: float
    """The value of its context, from 0 to 1."""
    setting: float = 0.0
    """The steps that it gains or loses by its surroundings."""
    likeness: float | None = None
    """That of its surroundings."""

    @property
    def lead_in_context(self) -> float:
        """Its lead with what its neighbours add."""
        return self.lead + context.WEIGHT * self.support


Rank = Callable[..., "Ranking"]
"""`rank`, with its first three arguments given."""


def rank(
    scorer: Scorer,
    cache: Cache | None,
    use_context: bool,
    suspect: Text,
    source: Text,
    keep: int = _LEAST_KEPT,
    copies: Mapping[str, Collection[str]] | None = None,
    within: Iterable[int] | None = None,
    quiet: bool = False,
    backdrop: Backdrop | None = None,
    rivals: Sequence[Candidate] = (),
) -> "Ranking":
    """Find at least *keep* candidates for each suspect sentence, among the places *within*.

    *rivals* are those that an earlier search found. They keep their scores, and their source
    sentences, which must be *within*, are searched no further.
    """
    repeats = Repeats(suspect.corpus, source.corpus, copies, within)
    distinct = [places[0] for places in repeats.groups]
    wordings = Wordings(source, distinct, scorer.bundle.cosines)
    labels = (*scorer.labels, *IN_CONTEXT) if use_context else ()
    ranking = Ranking(suspect, source, repeats, wordings, labels)
    keep, closed = max(keep, _LEAST_KEPT), ranking.take_over(rivals)
    shortlist = Shortlist(scorer, suspect, source.only(distinct), backdrop, closed)
    floors = ranking.floors() if rivals else ()
    with progress("Ranking", 0 if quiet else len(suspect)) as advance:
        ranking.add(search(shortlist, keep, DEPTH, repeats.barred, advance, cache, floors))
    ranking.add(score_cells(shortlist, list(ranking.crowded_out()), cache))
    support = ranking.support()
    proposed = sorted(set(ranking.proposals(support)))
    floors = [ranking.floor_of(cell, support[cell[0]], keep) for cell in proposed]
    ranking.add(score_cells(shortlist, proposed, cache, floors))
    ranking.add(score_cells(shortlist, list(ranking.revived(support)), cache))
    del shortlist  # Its channels are most of the memory in use.
    give_back()
    ranking.settle(support)
    return ranking


class Ranking:
    """The candidates of every suspect sentence. Until settled, a source is a group of repeats."""

    def __init__(
        self,
        suspect: Text,
        source: Text,
        repeats: Repeats,
        wordings: Wordings,
        labels: tuple[Signal, ...],
    ) -> None:
        """Given *labels*, context becomes a term of each score."""
        self.suspect, self.source, self._labels = suspect, source, labels
        self.own_place, self.searched = repeats.own_place, repeats.group_of
        """The places of the source that were searched, each with a number its repeats share."""
        self.rows: list[list[Candidate]] = []
        """For each suspect sentence, best first."""
        self.anchors: list[Anchor] = []
        self._repeats, self._wordings = repeats, wordings
        self._pairs: dict[Cell, Pair] = {}
        self._surroundings: Surroundings | None = None
        self._logits: list[dict[int, float]] = [{} for _ in suspect.sentences]
        self._distinct_of: dict[int, list[int]] = {}
        self._row_of: dict[int, list[Candidate]] = {}

    def in_context(self, candidate: Candidate) -> Pair:
        """Return its pair with every term of its score."""
        pair, step = candidate.pair, self.background.step
        if not self._labels:
            return pair.plain()
        known = self.suspect.has_neighbours(candidate.suspect) and self.source.has_neighbours(
            candidate.source
        )
        values = candidate.support if known else None, candidate.likeness, None
        terms = step * context.WEIGHT * candidate.support, step * candidate.setting, 0.0
        return pair.with_terms(self._labels, values, terms)

    def own_logit(self, candidate: Candidate) -> float:
        """Return the log-odds of a pair without its context."""
        steps = context.WEIGHT * candidate.support + candidate.setting
        return candidate.logit - self.background.step * steps

    def is_near_itself(self, query: int, place: int, reach: int = _SAME_THOUGHT) -> bool:
        """Whether, in a text searched against itself, the two are almost the same place."""
        own, addresses = self.own_place.get(query), self.source.addresses
        return own is not None and abs(addresses[own] - addresses[place]) <= reach

    @cached_property
    def background(self) -> Background:
        """Chance, from the distinct runners-up that are known when it is first asked for."""
        logits = [[row[g] for g in self._distinct(q)] for q, row in enumerate(self._logits)]
        rows = ((query, self._distinct(query)) for query in self._screened())
        screened = [q for q, row in rows if all(self._pairs[q, g].screened_out for g in row[1:])]
        return Background.fit(logits, len(self._repeats.groups), screened)

    def crowded_out(self) -> Iterator[Cell]:
        """Where the finalists are versions of few sentences, yield the pairs that had no room."""
        for query, row in enumerate(self._logits):
            distinct = self._distinct(query)
            if len(distinct) == min(len(row), LAST_CHANCE_RANK):
                continue
            barred = self._repeats.barred(query)
            nearest = self._wordings.nearest(self.suspect.analyses[query])
            rest = [group for group in nearest if group not in row and group not in barred]
            wanted = list(islice(self._wordings.distinct(rest, distinct), DEPTH - len(distinct)))
            if self._logits[query][distinct[0]] > LOWEST_LEVEL:
                versions = (g for g in rest if self._wordings.alike(g, distinct[0]))
                wanted += islice(self._in_each_document(query, versions, 1), _MOST_VERSIONS)
            yield from ((query, group) for group in wanted)

    def add(self, scored: Mapping[Cell, Pair]) -> None:
        """Take in more scored pairs."""
        self._pairs.update(scored)
        for (query, group), pair in scored.items():
            self._logits[query][group] = pair.logit
            self._distinct_of.pop(query, None)
            self._row_of.pop(query, None)

    def take_over(self, rivals: Sequence[Candidate]) -> set[int]:
        """Take in the candidates of another search, and return the groups that only they have."""
        self.add({(one.suspect, self.searched[one.source]): one.pair for one in rivals})
        places, groups = {one.source for one in rivals}, self._repeats.groups
        return {self.searched[p] for p in places if places.issuperset(groups[self.searched[p]])}

    def floors(self) -> list[float]:
        """Return the log-odds of each query's last rival, if it has enough to estimate chance."""
        return [
            min(row.values()) if len(self._distinct(query)) == LAST_CHANCE_RANK else -math.inf
            for query, row in enumerate(self._logits)
        ]

    def support(self) -> list[dict[int, float]]:
        """Fix chance, and return for each query the context of each place that has any."""
        _ = self.background  # Pairs that their neighbours propose are no sample of chance.
        self.anchors = list(self._anchors()) if self._labels else []
        field = Context(self.anchors)
        if self._labels:
            self._surroundings = Surroundings(self.suspect, self.source, self.searched)
            ranks = slice(1), slice(FIRST_CHANCE_RANK - 1, None)
            self._surroundings.weigh(*map(self._settings_at, ranks))
        return [self._support(query, field) for query in range(len(self.suspect))]

    def revived(self, support: Sequence[Mapping[int, float]]) -> Iterator[Cell]:
        """Yield the pairs that were screened out, and that their context gives a hope after all."""
        for query in self._screened():
            for one in self._row(query, support[query]):
                if one.pair.screened_out and (
                    one.logit > HOPELESS or one.support >= _PROPOSED_FROM
                ):
                    yield query, self.searched[one.source]

    def settle(self, support: Sequence[Mapping[int, float]]) -> None:
        """Fill `rows`."""
        self.rows = [self._row(query, values) for query, values in enumerate(support)]
        self._pairs.clear()
        self._surroundings = None

    def _screened(self) -> list[int]:
        """Return the queries that have any pair that was screened out."""
        return sorted({query for (query, _), pair in self._pairs.items() if pair.screened_out})

    def _setting(self, query: int, place: int) -> float | None:
        if not self._surroundings or self.is_near_itself(query, place, 2 * REACH):
            return None
        return self._surroundings.value(query, place)

    def _settings_at(self, ranks: slice) -> list[float]:
        """Return the likeness of the surroundings of every sentence's matches at some *ranks*."""
        values = (
            self._setting(query, place)
            for query in range(len(self.suspect))
            for group in self._distinct(query)[ranks]
            for place in self._repeats.places(query, group)[:1]
        )
        return [value for value in values if value is not None]

    def _anchors(self) -> Iterator[Anchor]:
        for query in filter(self.suspect.has_neighbours, range(len(self._logits))):
            for group in self._in_each_document(query, self._ranked(query), _ANCHORS_EACH):
                address, lead = self.suspect.addresses[query], self._lead(query, group)
                for place in self._telling_places(query, group) if lead > 0 else ():
                    if self._can_run(query, place):
                        yield Anchor(address, self.source.addresses[place], lead)

    def _support(self, query: int, field: Context) -> dict[int, float]:
        return {
            place: value
            for address, value in field.support(self.suspect.addresses[query]).items()
            if (place := self.source.at.get(address)) is not None
            and place in self._repeats.group_of
            and self._can_run(query, place)
        }

    def proposals(self, support: Sequence[Mapping[int, float]]) -> Iterator[Cell]:
        """Yield the pairs that their neighbours point to and that the shortlist missed."""
        for query, values in enumerate(support):
            places = sorted(values, key=values.__getitem__, reverse=True)
            groups = (self._repeats.group_of[p] for p in places if values[p] >= _PROPOSED_FROM)
            for group in self._in_each_document(query, dict.fromkeys(groups), _PROPOSALS_EACH):
                if group not in self._logits[query]:
                    yield query, group
        for query, place in self._surroundings.proposals() if self._surroundings else ():
            group = self.searched[place]
            is_new = group not in self._logits[query] and group not in self._repeats.barred(query)
            if is_new and self._setting(query, place) is not None:
                yield query, group

    def floor_of(self, cell: Cell, support: Mapping[int, float], count: int) -> float:
        """Return what a pair that only its surroundings propose needs, to be among the first."""
        query, group = cell
        places, logits = self._repeats.places(query, group), sorted(self._logits[query].values())
        if not self._surroundings or len(logits) < count or any(p in support for p in places):
            return -math.inf
        lead = self._surroundings.lead
        gain = lead(self._setting(query, places[0])) - lead(0.0)
        return logits[-count] - self.background.step * gain

    def _row(self, query: int, support: Mapping[int, float]) -> list[Candidate]:
        if query in self._row_of:
            return self._row_of[query]
        row = self._row_of[query] = []
        for group, logit in self._logits[query].items():
            places = self._repeats.places(query, group)
            place = max(places, key=lambda place: support.get(place, 0.0)) if support else places[0]
            value = support.get(place, 0.0)
            likeness = self._setting(query, place)
            setting = self._surroundings.lead(likeness) if self._surroundings else 0.0
            logit += self.background.step * (context.WEIGHT * value + setting)
            pair, lead = self._pairs[query, group], self._lead(query, group)
            row.append(Candidate(query, place, places, pair, logit, lead, value, setting, likeness))
        row.sort(key=lambda candidate: (-candidate.logit, candidate.source))
        return row

    def _ranked(self, query: int) -> list[int]:
        row = self._logits[query]
        return sorted(row, key=row.__getitem__, reverse=True)

    def _distinct(self, query: int) -> list[int]:
        if query not in self._distinct_of:
            distinct = self._wordings.distinct(self._ranked(query))
            self._distinct_of[query] = list(islice(distinct, LAST_CHANCE_RANK))
        return self._distinct_of[query]

    def _in_each_document(self, query: int, groups: Iterable[int], count: int) -> Iterator[int]:
        """Yield the first *count* groups of each document, so that none takes another's room."""
        taken: Counter[str] = Counter()
        for group in groups:
            for place in self._repeats.places(query, group)[:1]:
                taken[document := self.source.sentences[place].document] += 1
                if taken[document] <= count:
                    yield group

    def _telling_places(self, query: int, group: int) -> list[int]:
        places = self._repeats.places(query, group)[: _MOST_VERSIONS * _MOST_ANCHOR_PLACES]
        documents = [self.source.sentences[place].document for place in places]
        uses = Counter(documents)
        both = zip(places, documents, strict=True)
        return [place for place, name in both if uses[name] <= _MOST_ANCHOR_PLACES][:_MOST_VERSIONS]

    def _lead(self, query: int, group: int) -> float:
        lead = self.background.lead(query, self._logits[query][group])
        return discounted(lead, self._pairs[query, group])

    def _can_run(self, query: int, place: int) -> bool:
        return self.source.has_neighbours(place) and not self.is_near_itself(query, place)
