"""Smatch and its relatives: the share of triples matched under the best pairing of nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from quasiphrase.errors import ConfigError
from quasiphrase.graphs.grading import DEFAULT_RAMP, LabelSimilarity, Matrix, credit, grade
from quasiphrase.graphs.metric import ChunkedMetric, Effort, GraphMatch, Pair, check_effort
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
class Smatch(ChunkedMetric):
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

    Credit rises from none to nearly full between the two similarities of *ramp*; ``(0, 1)`` takes
    them as they are. A matrix that is passed with a pair is never rescaled.
    """

    similarity: LabelSimilarity | None = None
    ramp: tuple[float, float] = DEFAULT_RAMP

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.ramp[0] < self.ramp[1] <= 1:
            raise ConfigError(f"ramp must be two rising numbers from 0 to 1, not {self.ramp}.")

    def _grade(self, pairs: Sequence[Pair]) -> Sequence[Matrix] | None:
        if self.similarity is None:
            raise ConfigError("S2match needs a similarity, or a matrix with each pair.")
        labels = [(first.normal.concepts, second.normal.concepts) for first, second in pairs]
        return [credit(matrix, self.ramp) for matrix in grade(self.similarity, labels)]


@dataclass(frozen=True, kw_only=True)
class SharedSubgraph(ChunkedMetric):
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
