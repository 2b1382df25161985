"""Searches and judges the sources, with one edition of each work at a time.

A match is weighed against its sentence's other matches, in its score and against chance. Among
editions those are the same match again, so each edition is tried without the others.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from quasiphrase.hybrid.core.findings import Chance
from quasiphrase.hybrid.core.pair import Quotation
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.judge import passages
from quasiphrase.hybrid.judge.chance import Null
from quasiphrase.hybrid.judge.control import Control
from quasiphrase.hybrid.judge.quotations import Quotations
from quasiphrase.hybrid.judge.ranking import Candidate, Rank, Ranking
from quasiphrase.hybrid.shelf.copies import sentences_by_document, whole_copies

MOST_TRIALS = 16
"""Each costs a search. Editions beyond so many share one."""
_BY_EDITION = (
    " Each edition, or copy of the suspect, was searched and judged without the others. The table "
    "is for the search whose matches stand out from the lowest score."
)

Editions = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Trial:
    """One search, and what chance would give in it."""

    documents: frozenset[str]
    """The sources that it decides on. Any others were searched as their background."""
    ranking: Ranking
    control: Control | None = None

    @cached_property
    def null(self) -> Null | None:
        """None if the sources are too short to give runners-up."""
        return Null(self.ranking, self.control) if self.ranking.background.measured else None

    @cached_property
    def quotations(self) -> dict[tuple[int, int], Quotation]:
        """The notable pairs that may come from a third text."""
        ranking = self.ranking
        commonplaces = self.control.commonplaces(ranking) if self.control else ()
        quotations = Quotations(ranking.suspect, ranking.source, commonplaces)
        return {
            (candidate.suspect, candidate.source): kind
            for candidate in passages.notable(ranking)
            if (kind := quotations.kind(candidate))
        }

    def decides(self, candidate: Candidate) -> bool:
        """Whether a candidate is in one of this trial's documents."""
        return self.ranking.source.sentences[candidate.source].document in self.documents


def search_editions(
    rank: Rank,
    suspect: Text,
    source: Text,
    editions: Editions,
    own: Mapping[str, Collection[str]],
    keep: int,
) -> list[Trial]:
    """Try every source once, except against the suspect whose *own* it is."""
    trials: list[Trial] = []
    for documents in _layers(source, editions, _copies(suspect, source)):
        within = [i for i, one in enumerate(source.sentences) if one.document in documents]
        rivals: list[Candidate] = []
        if trials:
            others = set(chain.from_iterable(editions.get(name, ()) for name in documents))
            rivals = list(_background(trials[0].ranking, others))
            within = sorted({*within, *(candidate.source for candidate in rivals)})
        trials.append(Trial(documents, rank(suspect, source, keep, own, within, rivals=rivals)))
    return trials


def describe_chance(trials: Sequence[Trial]) -> Chance | None:
    """Describe the trial with the lowest threshold, so that what any edition shows is shown."""
    described = [trial.null.describe() for trial in trials if trial.null]
    chance = min(described, key=lambda chance: chance.threshold or 1.0, default=None)
    if chance and len(trials) > 1:
        return replace(chance, method=chance.method + _BY_EDITION)
    return chance


def _copies(suspect: Text, source: Text) -> Collection[str]:
    """Name the sources that would take every best match, and so hide what the text draws on."""
    (first, *others), sources = suspect.corpus.documents, source.corpus.documents
    pairs = () if others else ((first.name, document.name) for document in sources)
    return whole_copies(suspect.corpus, source.corpus, pairs).keys()


def _layers(source: Text, editions: Editions, copies: Collection[str]) -> list[frozenset[str]]:
    """Deal out the editions of each work, with *copies* last. Identical ones stay together."""
    sentences = sentences_by_document(source.corpus)
    texts: defaultdict[tuple[bool, str], dict[tuple[str, ...], int]] = defaultdict(dict)
    layers = defaultdict(set)
    for document in source.corpus.documents:
        name, number = document.name, 0
        if name in editions:
            known = texts[name in copies, min(name, *editions[name])]
            number = known.setdefault(tuple(sentences[name]), len(known))
        layers[name in copies, number and 1 + (number - 1) % (MOST_TRIALS - 1)].add(name)
    return [frozenset(layers[number]) for number in sorted(layers)]


def _background(first: Ranking, editions: Collection[str]) -> Iterator[Candidate]:
    """Yield the matches with the other works, so that every edition meets one bar."""
    for candidate in chain.from_iterable(first.rows):
        if first.source.sentences[candidate.source].document not in editions:
            yield candidate
