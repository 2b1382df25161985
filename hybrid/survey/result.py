"""The result of a survey."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from quasiphrase.data.document import Document, Location, Sentence, Span
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.hybrid.core.pair import Pair

if TYPE_CHECKING:
    from pandas import DataFrame

Commonplace = Literal["scripture", "widespread"]


@dataclass(frozen=True)
class Tie:
    """What two documents share. There is one for every pair, related or not."""

    documents: tuple[str, str]
    """In the shelf's order."""
    suspect: str
    """The one that was searched in the other."""
    related: bool | None
    """With the false-discovery rate held over all pairs. None if there is too little text."""
    reason: str
    p_value: float | None = None
    q_value: float | None = None
    """The lowest false-discovery rate at which the pair would be counted."""
    strong_matches: int = 0
    expected_by_chance: float = 0.0
    kind: Literal["copy", "editions"] | None = None
    only_commonplaces: bool = False
    also_in: str | None = None
    """A third document that has most of what they share, and may be the source of both."""
    report: str | None = None
    """Its own report, within the output folder."""
    fetch: Callable[[], Findings] | None = field(default=None, repr=False, compare=False)
    """Reads its `findings`, if it has any."""

    @property
    def findings(self) -> Findings | None:
        """What `find` gives for the two, unless nothing stood out. It is read from the disk."""
        return self.fetch() if self.fetch else None

    def to_dict(self) -> dict[str, Any]:
        """Return it as ``survey.json`` has it."""
        record = {name: value for name, value in vars(self).items() if name != "fetch"}
        return record | {"documents": list(self.documents)}


@dataclass(frozen=True)
class Witness:
    """A passage as one document has it."""

    sentences: tuple[Sentence, ...]
    linked: tuple[Span, ...] = field(repr=False)
    """The words that have a counterpart in another witness, as spans of the document."""
    match: Pair = field(repr=False)
    """The strongest of the matches by which it belongs."""

    @property
    def document(self) -> str:
        """Its document's name."""
        return self.sentences[0].document

    @property
    def location(self) -> Location:
        """Where it begins, down to its last line if the edition numbers them."""
        first, last = self.sentences[0].location, self.sentences[-1].location
        line = last.last_line or last.line
        return replace(first, last_line=line) if last.edition_line and line != first.line else first


@dataclass(frozen=True)
class SharedPassage:
    """One passage, followed through the documents that have it, in the shelf's order."""

    witnesses: tuple[Witness, ...]
    works: int
    """How many works have it. Editions and copies count once."""
    commonplace: Commonplace | None = None


@dataclass(frozen=True)
class Survey:
    """Everything that `survey` found."""

    documents: tuple[Document, ...] = field(repr=False)
    """By date, and then the undated as they were given."""
    ties: tuple[Tie, ...] = field(repr=False)
    """The related ones first, the strongest at the top."""
    passages: tuple[SharedPassage, ...] = field(repr=False)
    """Those in the most works first."""
    sentences: Mapping[str, int] = field(repr=False)
    """How many each document has."""
    settings: Mapping[str, Any] = field(repr=False)
    versions: Mapping[str, str] = field(repr=False)
    warnings: tuple[str, ...] = ()

    @property
    def related(self) -> tuple[Tie, ...]:
        """The ties that are beyond chance."""
        return tuple(tie for tie in self.ties if tie.related)

    @property
    def table(self) -> "DataFrame":
        """The ties, a row each."""
        import pandas as pd

        return pd.DataFrame([tie.to_dict() for tie in self.ties])

    def __repr__(self) -> str:
        pairs = f"{len(self.related):,} of {len(self.ties):,} pairs related"
        return f"Survey({len(self.documents):,} documents, {pairs})"
