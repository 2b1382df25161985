"""Smatch and its relatives: the share of triples matched under the best pairing of nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from quasiphrase.graphs.metric import (
    ConceptSimilarity,
    Effort,
    GraphMatch,
    Matrix,
    Metric,
    Pair,
    check_effort,
)
from quasiphrase.graphs.triple_matching import ANY_TOP, CONCEPT_TOP, NO_TOP, match_triples


def counted_match(
    matched: float, first: int, second: int, node_pairs: tuple[tuple[int, int], ...] = ()
) -> GraphMatch:
    """Return F1, precision and recall for *matched* triples out of *first* and *second*."""
    score = 2 * matched / (first + second or 1)
    counts = matched, first, second
    return GraphMatch(
        score, matched / (first or 1), matched / (second or 1), node_pairs, (), counts
    )


@dataclass(frozen=True, kw_only=True)
class Smatch(Metric):
    """F1 of triples (Cai and Knight, 2013).

    With *root_concept*, the TOP triple matches only if the paired roots have the same concept.
    ``effort="quick"`` cuts the search short, and ``"exact"`` proves the optimum with a solver.
    """

    root_concept: bool = False
    effort: Effort | Literal["exact"] = "full"

    def __post_init__(self) -> None:
        check_effort(self.effort, "exact")

    def _top(self) -> int:
        return CONCEPT_TOP if self.root_concept else ANY_TOP

    def _match_chunk(
        self, pairs: Sequence[Pair], matrices: Sequence[Matrix] | None
    ) -> list[GraphMatch]:
        if self.effort == "exact":
            from quasiphrase.graphs.exact import solve_all  # scipy is slow to import.

            found = solve_all(pairs, matrices, self._top())
        else:
            found = match_triples(pairs, matrices, self._top(), self.effort)
        return [counted_match(*matching[:4]) for matching in found]


@dataclass(frozen=True)
class S2match(Smatch):
    """Smatch in which unlike concepts earn their *similarity* (Opitz and others, 2020).

    Similarities under *cutoff* count as 0. A matrix passed with a pair is used as it is.
    """

    similarity: ConceptSimilarity | None = None
    cutoff: float = 0.3

    def _grade(self, pairs: Sequence[Pair]) -> Sequence[Matrix] | None:
        if self.similarity is None:
            return None
        labels = [(first.normal.concepts, second.normal.concepts) for first, second in pairs]
        return [np.where(m >= self.cutoff, m, 0) for m in self.similarity.matrices(labels)]


@dataclass(frozen=True, kw_only=True)
class SharedSubgraph(Metric):
    """The largest connected part that two graphs share, wherever their roots are.

    Precision is its share of the first graph's triples and recall of the second's. The score is the
    greater of the two, so a short graph inside a long one scores 1.
    """

    effort: Effort = "full"

    def __post_init__(self) -> None:
        check_effort(self.effort)

    def _match_chunk(
        self, pairs: Sequence[Pair], matrices: Sequence[Matrix] | None
    ) -> list[GraphMatch]:
        found = match_triples(pairs, matrices, NO_TOP, self.effort, connected=True)
        return [
            GraphMatch(shared / min(one, two), shared / one, shared / two, node_pairs)
            for shared, one, two, node_pairs, _ in found
        ]
