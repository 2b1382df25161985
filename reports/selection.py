"""What goes into the page: what it shows and no more, since a report gets passed on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from quasiphrase.data.document import Sentence
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.hybrid.core.pair import Pair

MARGIN = 2
"""The sentences on each side of a pair or passage, as passages.js sets them side by side."""
WEAK_MARGIN = 1
_BYTES_BESIDE_TEXT = 45


@dataclass(frozen=True)
class Budget:
    """The most that a page holds."""

    text_bytes: int = 6_000_000
    pairs: int = 40_000
    data_bytes: int = 13_000_000
    """Text, pairs and evidence together."""
    weak_explained: int = 300
    """Pairs that do not stand out from chance, and still come with their evidence."""
    weak_share: float = 0.05
    """A long run can spare the time to explain more: this share of all its pairs."""
    weak_text_share: float = 0.1
    """The share of a source's sentences that may be quoted for pairs that do not stand out."""
    leads: int = 20
    """The best matches that are listed, as mere leads, when none stands out."""


class Quoted:
    """The sentences of one side of a run, and the choice of those that the page holds."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.known = {_place(sentence): sentence for sentence in sentences}
        self._by_position = {(s.document, s.position): s for s in self.known.values()}
        self.chosen: dict[tuple[str, int], Sentence] = {}
        self.lengths: Counter[str] = Counter()
        for document, position in self._by_position:
            self.lengths[document] = max(self.lengths[document], position + 1)

    def missing(self, sentences: Sequence[Sentence], margin: int) -> list[Sentence]:
        """Return what is not yet chosen of the stretch that *sentences* span, with its margins."""
        positions = [sentence.position for sentence in sentences]
        stretch = range(min(positions) - margin, max(positions) + margin + 1)
        around = (self._by_position.get((sentences[0].document, each)) for each in stretch)
        wanted = {_place(each): each for each in (*sentences, *around) if each}
        return [sentence for place, sentence in wanted.items() if place not in self.chosen]

    def choose(self, sentences: Iterable[Sentence]) -> int:
        """Add sentences to the page, and return about how many bytes that takes."""
        new = {_place(each): each for each in sentences if _place(each) not in self.chosen}
        self.chosen.update(new)
        return _size(new.values())


class Selection:
    """The pairs of one page, most wanted first, and the sentences that they need."""

    def __init__(self, findings: Findings, budget: Budget, whole_texts: bool = False) -> None:
        matches = findings.matches
        self.suspect = Quoted(chain(findings.suspect.sentences, (each.suspect for each in matches)))
        matched = (sentence for each in matches for sentence in (each.source, *each.also_at))
        self.source = Quoted(chain(findings.source.sentences, matched))
        self.matches: list[Pair] = []
        self._budget = budget
        self._room = budget.text_bytes
        sides = (self.suspect, self.source)
        if whole_texts and sum(_size(side.known.values()) for side in sides) <= self._room:
            for side in sides:
                side.choose(side.known.values())

        strong, runners_up, weak = _by_interest(findings)
        runs = {id(match): p.matches for p in findings.passages for match in p.matches}
        for match in strong:
            # The first pair of a passage to be taken brings the text of all of it.
            run = runs.get(id(match), (match,))
            for member in run:
                runs.pop(id(member), None)
            self._take(match, MARGIN, run)
        self.standing_out = len(self.matches)
        quoted = {match.source.document for match in self.matches}
        quoted.update(verdict.document for verdict in findings.sources if verdict.related)
        for match in runners_up:
            if whole_texts or match.source.document in quoted:
                self._take(match, WEAK_MARGIN)
        if whole_texts:
            for match in weak:
                self._take(match, WEAK_MARGIN)
        elif quoted:
            self._take_a_few(weak, quoted)
        else:
            self._take_leads([match for match in weak if match.rank == 1][: budget.leads])

    def _take_leads(self, best: Sequence[Pair]) -> None:
        """Take the bare sentences, and no more of any source than of one with weak pairs."""
        taken: Counter[str] = Counter()
        for match in best:
            source = match.source.document
            if taken[source] + 1 <= max(
                1, self._budget.weak_text_share * self.source.lengths[source]
            ):
                taken[source] += 1
                self._take(replace(match, also_at=()), margin=0)

    def _take_a_few(self, weak: Sequence[Pair], sources: set[str]) -> None:
        """Take the best weak pairs, from no documents but those with a pair that stands out."""
        suspects = {match.suspect.document for match in self.matches}
        answered = {_place(match.suspect) for match in self.matches}
        share = self._budget.weak_text_share
        allowed = {name: share * self.source.lengths[name] for name in sources}
        for match in weak:
            source = match.source.document
            if source not in sources or (suspects and match.suspect.document not in suspects):
                continue
            # Without the best match beside it, a runner-up would pass for the best.
            if match.rank > 1 and _place(match.suspect) not in answered:
                continue
            if (cost := len(self.source.missing((match.source,), WEAK_MARGIN))) <= allowed[source]:
                allowed[source] -= cost
                answered.add(_place(match.suspect))
                self._take(match, WEAK_MARGIN)

    def _take(self, match: Pair, margin: int, run: Sequence[Pair] = ()) -> None:
        if self._room <= 0 or len(self.matches) >= self._budget.pairs:
            return
        self.matches.append(match)
        run = run or (match,)
        self._room -= self.suspect.choose(self.suspect.missing([m.suspect for m in run], margin))
        self._room -= self.source.choose(self.source.missing([m.source for m in run], margin))
        self._room -= self.source.choose(match.also_at)


def _by_interest(findings: Findings) -> tuple[list[Pair], list[Pair], list[Pair]]:
    """Return the matches that stand out, runners-up as strong, and the rest, most wanted first.

    After the very best come the pairs with least wording in common: a near copy needs
    no explaining.
    """
    threshold = findings.chance.threshold if findings.chance else 0.0
    chained = {id(match) for passage in findings.passages for match in passage.matches}
    strong: list[Pair] = []
    runners_up: list[Pair] = []
    weak: list[Pair] = []
    for match in findings.matches:
        reaches = threshold is not None and match.score >= threshold
        if id(match) in chained or (reaches and match.rank == 1):
            strong.append(match)
        else:
            (runners_up if reaches and findings.chance else weak).append(match)
    others = sorted(strong[200:], key=lambda match: match.wording)
    return strong[:200] + others, runners_up, sorted(weak, key=lambda match: match.rank > 1)


def _size(sentences: Iterable[Sentence]) -> int:
    return sum(len(s.text.encode("utf-8", "replace")) + _BYTES_BESIDE_TEXT for s in sentences)


def _place(sentence: Sentence) -> tuple[str, int]:
    return sentence.document, sentence.start
