"""Borrowing comes in runs: a pair gains from matching neighbours on either side of it."""

from collections.abc import Iterable
from typing import NamedTuple

from quasiphrase.hybrid.core.signal import Signal

CONTEXT = Signal(
    "context",
    "context",
    "Neighbours",
    "Matches nearby",
    "How well the sentences before and after these two match each other.",
    search_only=True,
)
WEIGHT = 6.0
"""The steps of lead that a pair gains when both of its neighbours match beyond doubt."""

_REACH = 3
_SLACK = 2
_PER_GAP, _PER_SLIP = 0.7, 0.6
_NO_TRUST, _FULL_TRUST = 2.0, 6.0


class Anchor(NamedTuple):
    """A match that may vouch for its neighbours. Sentences are given by their addresses."""

    suspect: int
    source: int
    lead: float


class Context:
    """How far each pair of addresses lies in line with strong matches."""

    def __init__(self, anchors: Iterable[Anchor]) -> None:
        self._before: dict[int, dict[int, float]] = {}
        self._after: dict[int, dict[int, float]] = {}
        steps = _steps()
        for anchor in anchors:
            trust = min(1.0, (anchor.lead - _NO_TRUST) / (_FULL_TRUST - _NO_TRUST))
            if trust <= 0:
                continue
            for direction, field in ((1, self._before), (-1, self._after)):
                for across, along, closeness in steps:
                    row = field.setdefault(anchor.suspect + direction * across, {})
                    source = anchor.source + direction * along
                    row[source] = max(row.get(source, 0.0), trust * closeness)

    def support(self, suspect: int) -> dict[int, float]:
        """Return the source addresses that neighbours point to, each with a value up to 1."""
        before, after = self._before.get(suspect, {}), self._after.get(suspect, {})
        return {
            source: (before.get(source, 0.0) + after.get(source, 0.0)) / 2
            for source in before | after
        }


def _steps() -> list[tuple[int, int, float]]:
    """List the ways from one pair of a run to a later one: a gap, split or merge counts less."""
    return [
        (across, across + slip, _PER_GAP ** (across - 1) * _PER_SLIP ** abs(slip))
        for across in range(1, _REACH + 1)
        for slip in range(-_SLACK, _SLACK + 1)
    ]
