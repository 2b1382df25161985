"""Gathers the trials' candidates into one list of matches, and their runs into passages."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from quasiphrase.data.document import Sentence
from quasiphrase.data.model import SentenceCosines
from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.core.findings import MOST_LISTED, Passage
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.judge import passages
from quasiphrase.hybrid.judge.ranking import Candidate
from quasiphrase.hybrid.judge.recutting import Recutter
from quasiphrase.hybrid.judge.trials import Trial
from quasiphrase.hybrid.search.errands import Cell
from quasiphrase.hybrid.search.repeats import Repeats
from quasiphrase.hybrid.shelf.elsewhere import with_elsewhere


@dataclass(frozen=True)
class Selection:
    """Which matches of each suspect sentence are kept. It has no bearing on verdicts."""

    top: int = 5
    max_wording: float | None = None

    def __post_init__(self) -> None:
        if self.top < 0:
            raise ConfigError(f"--top must be 0 or more, not {self.top}.")
        if self.max_wording is not None and not 0 <= self.max_wording <= 1:
            raise ConfigError(f"--max-wording must be from 0 to 1, not {self.max_wording}.")

    def admits(self, pair: Pair) -> bool:
        """Whether a pair's wording differs enough."""
        return self.max_wording is None or pair.wording <= self.max_wording


class Gathering:
    """The results of several trials as those of one search."""

    def __init__(
        self,
        trials: Sequence[Trial],
        repeats: Repeats,
        selection: Selection,
        scale: SentenceCosines,
    ) -> None:
        """*repeats* are those of all the sources."""
        self._repeats, self._selection, self._scale = repeats, selection, scale
        self._suspect, self._source = trials[0].ranking.suspect, trials[0].ranking.source
        # The closest edition leads, so that its passages are whole.
        ordered = sorted(trials, key=_weight, reverse=True)
        self._runs = [(trial, passages.find_runs(trial.ranking)) for trial in ordered]
        self._in_leading_runs = {(c.suspect, c.source) for run in self._runs[0][1] for c in run}
        self._numbers: dict[int, int] = {}
        self._trials: dict[Cell, Trial] = {}
        self._merged_into: dict[Cell, Cell] = {}
        self.matches = self._matches()
        """Sorted by score."""

    def recut(self, recutter: Recutter) -> None:
        """Give matches the extents that fit them better, and merge those that then overlap."""
        asking = {cell: range(cell[0], cell[0] + 1) for cell in self.matches}
        changed: set[int] = set()
        for cut, pair in list(recutter.better(self.matches)):
            trial = self._trials[cut.cell]
            meets_itself = any(trial.ranking.is_near_itself(*cell, 0) for cell in cut.covers)
            if self._selection.admits(pair) and not meets_itself:
                for cell in cut.covers:
                    if self.matches.pop(cell, None):
                        self._merged_into[cell] = cut.cell
                self.matches[cut.cell] = replace(pair, fdr=_rates(trial, [pair.logit])[0])
                asking[cut.cell] = cut.suspect.places
                changed.update(cut.suspect.places)
        self.matches = dict(sorted(self.matches.items(), key=lambda item: -item[1].logit))
        # A match's rank counts the better ones for the same words, so two clauses may both lead.
        better: defaultdict[int, list[Pair]] = defaultdict(list)
        for cell, match in self.matches.items():
            if not changed.isdisjoint(asking[cell]):
                ahead = (other for query in asking[cell] for other in better[query])
                ranks = [other.rank for other in ahead if other.suspect.overlaps(match.suspect)]
                self.matches[cell] = replace(match, rank=max(ranks, default=0) + 1)
                for query in asking[cell]:
                    better[query].append(self.matches[cell])
        top = self._selection.top
        self.matches = {cell: match for cell, match in self.matches.items() if match.rank <= top}

    def revise(
        self, change: Callable[[Sequence[Pair]], list[Pair]], threshold: float | None, most: int
    ) -> None:
        """Replace the best matches that reach *threshold* with what *change* makes of them."""
        shown = (c for c, m in self.matches.items() if m.rank == 1 and m.score >= (threshold or 0))
        cells = list(islice(shown, most))
        self.matches |= zip(cells, change([self.matches[cell] for cell in cells]), strict=True)

    def repeats(self) -> tuple[tuple[Sentence, ...], ...]:
        """Return all the places of each sentence that has more than a match lists."""
        groups = (self._repeats.groups[group] for group in self._numbers)
        return tuple(tuple(self._source.sentences[place] for place in group) for group in groups)

    def passages(self) -> list[Passage]:
        """Return the runs in the suspect's order, less the scraps of those in other editions."""
        found: list[tuple[int, Passage]] = []
        covered: set[int] = set()
        for trial, runs in self._runs:
            earlier = frozenset(covered)
            for run in (run for run in runs if trial.decides(run[0])):
                pairs = [(c.suspect, c.source) for c in run]
                cells = dict.fromkeys(self._merged_into.get(pair, pair) for pair in pairs)
                kept = [self.matches[cell] for cell in cells if cell in self.matches]
                if len(kept) == len(cells) or 2 * sum(q in earlier for q, _ in pairs) < len(run):
                    covered.update(query for query, _ in pairs)
                    found += [(run[0].suspect, passage) for passage in _by_division(kept)]
        return [passage for _, passage in sorted(found, key=lambda item: item[0])]

    def _matches(self) -> dict[Cell, Pair]:
        rows = map(self._row, range(len(self._suspect.sentences)))
        kept = [(c, trial, rank) for row in rows for rank, (c, trial) in enumerate(row, 1)]
        kept.sort(key=lambda item: -item[0].logit)
        self._trials = {(c.suspect, c.source): trial for c, trial, _ in kept}
        logits = [candidate.logit for candidate, _, _ in kept]
        rates = {id(trial): _rates(trial, logits) for trial, _ in self._runs}
        matches = [self._match(*one, rates[id(one[1])][n]) for n, one in enumerate(kept)]
        matches = list(with_elsewhere(matches, self._source, self._scale))
        return {(c.suspect, c.source): m for (c, _, _), m in zip(kept, matches, strict=True)}

    def _row(self, query: int) -> list[tuple[Candidate, Trial]]:
        """Choose a sentence's matches: the best, then those in the leader's runs, then by score."""
        top = self._selection.top
        wordings: dict[int, tuple[Candidate, Trial]] = {}
        for trial, _ in self._runs:
            own = filter(trial.decides, trial.ranking.rows[query])
            for candidate in islice((c for c in own if self._selection.admits(c.pair)), top):
                wordings.setdefault(self._repeats.group_of[candidate.source], (candidate, trial))
        row = sorted(wordings.values(), key=lambda item: -item[0].logit)
        spare = [(query, candidate.source) not in self._in_leading_runs for candidate, _ in row]
        chosen = sorted(range(len(row)), key=lambda rank: rank > 0 and spare[rank])[:top]
        return [row[rank] for rank in sorted(chosen)]

    def _match(self, candidate: Candidate, trial: Trial, rank: int, fdr: float | None) -> Pair:
        query, place = candidate.suspect, candidate.source
        group = self._repeats.group_of[place]
        others = (other for other in self._repeats.places(query, group) if other != place)
        also_at = [self._source.sentences[other] for other in islice(others, MOST_LISTED + 1)]
        too_many = len(also_at) > MOST_LISTED
        return replace(
            trial.ranking.in_context(candidate),
            source=self._source.sentences[place],
            rank=rank,
            also_at=tuple(also_at[:MOST_LISTED]),
            fdr=fdr,
            quotation=trial.quotations.get((query, place)),
            repeat=self._numbers.setdefault(group, len(self._numbers)) if too_many else None,
        )


def _rates(trial: Trial, logits: Sequence[float]) -> Sequence[float | None]:
    return trial.null.fdr(logits).tolist() if trial.null else [None] * len(logits)


def _weight(trial: Trial) -> float:
    return sum(c.logit for c in passages.notable(trial.ranking) if c.logit > 0 and trial.decides(c))


def _by_division(matches: Sequence[Pair]) -> Iterator[Passage]:
    """Cut a run at the suspect's chapters, so that a whole book is never one passage."""
    for _, members in groupby(matches, key=lambda match: match.suspect.location.division):
        part = tuple(members)
        first = part[0]
        yield Passage(
            first.suspect.document,
            (min(m.suspect.start for m in part), max(m.suspect.end for m in part)),
            first.source.document,
            (min(match.source.start for match in part), max(match.source.end for match in part)),
            sum(match.score for match in part) / len(part),
            part,
        )
