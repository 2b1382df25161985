"""What goes into the page, so that it stays small however large the run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from quasiphrase.data.document import Sentence
from quasiphrase.hybrid.core.findings import Findings, Match

CONTEXT_STEPS = (-1, 1)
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


def by_interest(findings: Findings) -> tuple[list[Match], list[Match]]:
    """Split the matches into those that stand out and the rest, each most wanted first.

    After the very best come the pairs with least wording in common: a near copy needs
    no explaining.
    """
    threshold = findings.chance.threshold if findings.chance else None
    chained = {id(match) for passage in findings.passages for match in passage.matches}
    strong: list[Match] = []
    weak: list[Match] = []
    weak_runners_up: list[Match] = []
    for match in findings.matches:
        reaches = threshold is not None and match.score >= threshold
        if id(match) in chained or (reaches and match.rank == 1):
            strong.append(match)
        else:
            (weak if reaches or match.rank == 1 else weak_runners_up).append(match)
    best, others = strong[:200], strong[200:]
    return best + sorted(others, key=lambda match: match.comparison.wording), weak + weak_runners_up


class Side:
    """The sentences of one side of a run, and the choice of those that the page holds."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.known = {_place(sentence): sentence for sentence in sentences}
        self._by_position = {(s.document, s.position): s for s in self.known.values()}
        self.chosen: dict[tuple[str, int], Sentence] = {}

    def holds(self, sentence: Sentence) -> bool:
        """Whether *sentence* has been chosen."""
        return _place(sentence) in self.chosen

    def choose(self, sentences: Iterable[Sentence]) -> int:
        """Add sentences to the page, and return about how many bytes that takes."""
        size = 0
        for sentence in sentences:
            if (place := _place(sentence)) not in self.chosen:
                self.chosen[place] = sentence
                size += len(sentence.text.encode("utf-8", "replace")) + _BYTES_BESIDE_TEXT
        return size

    def with_context(self, sentence: Sentence) -> Iterator[Sentence]:
        """Yield a sentence and its neighbours."""
        yield sentence
        for step in CONTEXT_STEPS:
            if neighbour := self._by_position.get((sentence.document, sentence.position + step)):
                yield neighbour


def choose_text(suspect: Side, source: Side, matches: Sequence[Match], budget: int) -> None:
    """Take every sentence if all fit, or else those of *matches*, in order, while they fit."""
    sides = (suspect, source)
    if sum(side.choose(side.known.values()) for side in sides) <= budget:
        return
    for side in sides:
        side.chosen.clear()
    for match in matches:
        budget -= suspect.choose(suspect.with_context(match.suspect))
        budget -= source.choose([*source.with_context(match.source), *match.also_at])
        if budget <= 0:
            return


def _place(sentence: Sentence) -> tuple[str, int]:
    return sentence.document, sentence.start
