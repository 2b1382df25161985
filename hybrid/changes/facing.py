"""One sentence of a pair, as it stands to the other through the word links."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.changes.negation import STATED, Denial, denials, denied_in_graph
from quasiphrase.hybrid.changes.roles import Slots, amr_slots, tree_slots
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.change import ChangeKind
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.core.profile import Profile

Floats = NDArray[np.float32]
KEPT = ("same", "inflected", "translated")


class Site(NamedTuple):
    """A place where the claim may have changed, with what speaks for and against that."""

    kind: ChangeKind | None
    """What would be stated; None if the change has no name."""
    suspect: tuple[int, ...]
    source: tuple[int, ...]
    evidence: Sequence[float]
    graph_evidence: Sequence[float]
    """Its first value says whether the meaning graphs show the change."""
    vectors: Sequence[Floats] = ()
    """The meaning of the words at issue, on one side and the other in turn."""


class Facing:
    """A sentence with its links."""

    def __init__(
        self,
        side: Profile,
        links: Iterable[tuple[int, int, WordLink]],
        cosines: Floats,
        with_graph: bool,
    ) -> None:
        self.denied_in_graph = side.view(denied_in_graph) if with_graph else set()
        self._with_graph = with_graph
        self.side, self.tokens, self.cosines = side, side.tokens, cosines
        self.partner: dict[int, int] = {}
        self.link: dict[int, WordLink] = {}
        """Each linked word's strongest link."""
        for own, other, link in sorted(links, key=lambda each: each[2].strength):
            self.partner[own], self.link[own] = other, link
        self.denials: list[Denial] = side.view(denials)
        self.content: list[int] = side.view(_content)
        self.free = [word for word in self.content if word not in self.partner]
        self.coverage = 1 - len(self.free) / len(self.content) if self.content else 0.0

    @property
    def slots(self) -> tuple[Slots, Slots]:
        """Those that its words fill in the tree, and in the meaning graph."""
        return self.side.view(tree_slots), self.side.view(amr_slots) if self._with_graph else {}

    def shares_slot(self, word: int, other: "Facing", rival: int) -> list[bool]:
        """Whether two words have one role under linked words: in the trees, and in the graphs."""
        return [
            any(
                (self.partner.get(h), role) in theirs.get(rival, ())
                for h, role in own.get(word, ())
            )
            for own, theirs in zip(self.slots, other.slots, strict=True)
        ]

    def in_step(self, word: int, rival: int, reach: int = 3) -> list[float]:
        """Return, for each hand, how well the nearest link there puts *word* at *rival*."""
        return [
            0 if near is None else nearness(self.partner[near] - rival, [near - word])
            for near in self.anchors(word, word, reach)
        ]

    def is_kept(self, word: int) -> bool:
        """Whether the other sentence has the same word."""
        return word in self.link and self.link[word].kind in KEPT

    def mean_vector(self, words: Sequence[int]) -> Floats:
        """Return the mean of some words' unit vectors, or zeros."""
        return self.side.unit_vectors.take(words, axis=0).sum(axis=0) / max(len(words), 1)

    def anchors(self, first: int, last: int, reach: int = 99) -> tuple[int | None, int | None]:
        """Return the nearest linked word before *first*, and the nearest after *last*."""
        before = range(first - 1, max(first - 1 - reach, -1), -1)
        after = range(last + 1, min(last + 1 + reach, len(self.tokens)))
        return (
            next((word for word in before if word in self.partner), None),
            next((word for word in after if word in self.partner), None),
        )


def face(pair: Row, with_graphs: bool = False) -> tuple[Facing, Facing]:
    """Return the suspect and the source."""
    return (
        Facing(
            pair.suspect, ((k.suspect, k.source, k) for k in pair.links), pair.cosines, with_graphs
        ),
        Facing(
            pair.source, ((k.source, k.suspect, k) for k in pair.links), pair.cosines.T, with_graphs
        ),
    )


def overall(one: Facing, other: Facing) -> list[float]:
    """Return how closely the two follow each other, on which the worth of all evidence depends."""
    sides = one, other
    kept = [sum(map(s.is_kept, s.side.words)) / len(s.side.words) for s in sides]
    return [
        *sorted(side.coverage for side in sides),
        *sorted(kept),
        *sorted(1 / (1 + len(side.free)) for side in sides),
        *sorted(8 / (8 + len(side.content)) for side in sides),
        one.side.language == other.side.language,
    ]


def nearness(word: int, others: Iterable[int]) -> float:
    """Return 1 if *word* is among *others*, falling to 0 as the nearest lies further off."""
    return max((3 / (3 + abs(word - other)) for other in others), default=0.0)


def _content(side: Profile) -> list[int]:
    denying = {i for one in side.view(denials) if one.kind in STATED for i in one[:2]}
    return [word for word in side.words if side.tokens[word].is_content and word not in denying]
