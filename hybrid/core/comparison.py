"""A scored pair of sentences, with the evidence behind its score."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from quasiphrase.data.analysis import Analysis

LinkKind = Literal["same", "inflected", "synonym", "broader", "related", "translated", "opposite"]


class WordLink(NamedTuple):
    """Two words that answer to each other, as indexes into each side's tokens."""

    suspect: int
    source: int
    kind: LinkKind
    strength: float = 1.0
    """From 0 to 1."""
    path: str = ""
    """For a soft link, why it holds, such as ``liberty -synonym- freedom``."""


@dataclass(frozen=True)
class Comparison:
    """What the signals and the ranker make of two sentences."""

    suspect: Analysis
    source: Analysis
    signals: Mapping[str, float | None]
    """None where a signal could not be computed."""
    contributions: Mapping[str, float]
    """``base`` and one term a signal. They sum to the logit of `score`."""
    wording: float
    """How much of the wording is shared, from 0 to 1."""
    links: tuple[WordLink, ...] = ()
    node_pairs: tuple[tuple[int, int], ...] = ()
    """The aligned nodes of the two AMR graphs."""

    @property
    def logit(self) -> float:
        """The score on the scale on which contributions add up."""
        return math.fsum(self.contributions.values())

    @property
    def score(self) -> float:
        """The fused score, between 0 and 1."""
        return 1 / (1 + math.exp(-self.logit))

    def with_term(self, name: str, value: float | None, contribution: float) -> Self:
        """Return a copy whose score has one more visible term."""
        return replace(
            self,
            signals={**self.signals, name: value},
            contributions={**self.contributions, name: contribution},
        )
