"""A scored pair of sentences, with the evidence behind its score."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Sentence
from quasiphrase.hybrid.core.change import Change
from quasiphrase.hybrid.core.scores import as_dict
from quasiphrase.hybrid.core.signal import Signal

Quotation = Literal["scripture", "quoted", "control"]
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


class Evidence(NamedTuple):
    """The fields of a `Pair` that are found along with its costly signals."""

    wording: float
    links: tuple[WordLink, ...] = ()
    node_pairs: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, repr=False)
class Pair:
    """Two sentences, their score and the evidence for it. A notebook shows it explained."""

    suspect: Sentence
    source: Sentence
    suspect_analysis: Analysis
    source_analysis: Analysis
    signals: Mapping[str, float | None]
    """The value of each signal; None where it could not be computed."""
    contributions: Mapping[str, float]
    """``base`` and one term a signal. They sum to the logit of `score`."""
    wording: float
    """How much of the wording is shared, from 0 to 1."""
    links: tuple[WordLink, ...] = ()
    node_pairs: tuple[tuple[int, int], ...] = ()
    """The aligned nodes of the two AMR graphs."""
    labels: tuple[Signal, ...] = ()
    """What each of `signals` is called and means."""
    rank: int = 1
    """Its place among the matches of its suspect sentence, from 1."""
    also_at: tuple[Sentence, ...] = ()
    """Other places in the sources where the source sentence stands; see also `repeat`."""
    fdr: float | None = None
    """The estimated share of chance matches among those at least this strong."""
    quotation: Quotation | None = None
    """Why both texts may have it from a third: it is in the Bible, in quotation marks on both
    sides, or matched as well by a control text."""
    repeat: int | None = None
    """If `also_at` cannot list every place, the entry of `Findings.repeats` that does."""
    changes: tuple[Change, ...] = ()
    """What the suspect does with the source, changes to the claim first."""
    screened_out: bool = False
    """Whether a long search found no hope for it in the cheap signals, and measured no others."""

    @property
    def logit(self) -> float:
        """The score on the scale on which contributions add up."""
        return math.fsum(self.contributions.values())

    @property
    def score(self) -> float:
        """The fused score, between 0 and 1."""
        return 1 / (1 + math.exp(-self.logit))

    def plain(self) -> Self:
        """Return a copy whose signals and terms are dictionaries, as users are given them."""
        return replace(
            self, signals=as_dict(self.signals), contributions=as_dict(self.contributions)
        )

    def with_terms(
        self, labels: tuple[Signal, ...], values: Sequence[float | None], terms: Sequence[float]
    ) -> Self:
        """Return a copy whose score has more visible terms, those of the last of *labels*."""
        names = [label.name for label in labels[-len(terms) :]]
        signals = as_dict(self.signals) | dict(zip(names, values, strict=True))
        added = as_dict(self.contributions) | dict(zip(names, terms, strict=True))
        return replace(self, signals=signals, contributions=added, labels=labels)

    def to_dict(self) -> dict[str, Any]:
        """Return the pair as a record of ``matches.jsonl``."""
        from quasiphrase.reports.records import match_record

        return match_record(self)

    def to_html(self) -> str:
        """Return a page that explains the pair and needs no network."""
        from quasiphrase.reports.page import render_pair

        return render_pair(self)

    def _repr_html_(self) -> str:
        from quasiphrase.reports.page import in_frame

        return in_frame(self.to_html())

    def __repr__(self) -> str:
        one, other = (" ".join(side.text.split()) for side in (self.suspect, self.source))
        return f"Pair({one!r}, {other!r}, score={self.score:.3f})"
