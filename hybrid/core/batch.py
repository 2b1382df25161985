"""Pairs being scored: a row a pair, and a column a signal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.model import Cosines
from quasiphrase.graphs.negation import NEGATORS
from quasiphrase.hybrid.core.change import Reading
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.core.profile import Profile

Floats = NDArray[np.float64]
Mode = Literal["pair", "search"]
"""Whether pairs are graded alone, or were picked out of whole texts."""
Link = Callable[[Profile, Profile], tuple[WordLink, ...]]
Read = Callable[["Row"], Reading]
Shared = TypeVar("Shared")

BATCH_PAIRS = 1024
REWORDED_CREDIT = 0.7


class Row:
    """A suspect sentence and a source sentence, with the evidence that several signals share."""

    def __init__(
        self, suspect: Profile, source: Profile, link: Link, read: Read, scale: Cosines
    ) -> None:
        self._read = read
        self.suspect, self.source, self._link, self.scale = suspect, source, link, scale
        self.same_language = suspect.language == source.language
        self.has_words = bool(suspect.words and source.words)

    @cached_property
    def cosines(self) -> NDArray[np.float32]:
        """Of each suspect token's vector with each source token's."""
        one, other = self.suspect, self.source
        # Products of bytes are exact in float32, so no batch or processor can change them.
        products = one.analysis.word_vectors.astype(np.float32) @ other.analysis.word_vectors.T
        return products * one.inverse_lengths[:, None] * other.inverse_lengths

    @cached_property
    def links(self) -> tuple[WordLink, ...]:
        """The words that answer to each other."""
        return self._link(self.suspect, self.source)

    @cached_property
    def reading(self) -> Reading:
        """Whether, and where, one denies or reverses the other."""
        return self._read(self)

    @cached_property
    def partners(self) -> dict[int, int]:
        """Each linked suspect token's best source token."""
        return {link.suspect: link.source for link in reversed(self.links)}

    @cached_property
    def linked(self) -> tuple[set[int], set[int]]:
        """The suspect's tokens that have a link, and the source's."""
        return set(self.partners), {link.source for link in self.links}

    @cached_property
    def closeness(self) -> float:
        """How nearly the two use the same key words, negations apart, from 0 to 1.

        A changed role or polarity matters in proportion to this, which a sum of separate
        curves could not see; so the signals of conflict are multiplied by it.
        """
        ours, theirs = np.zeros(len(self.suspect.tokens)), np.zeros(len(self.source.tokens))
        for link in self.links:
            credit = 1.0 if link.kind in ("same", "inflected", "opposite") else REWORDED_CREDIT
            ours[link.suspect] = max(ours[link.suspect], credit)
            theirs[link.source] = max(theirs[link.source], credit)
        sides = ((ours, self.suspect), (theirs, self.source))
        return min(float(credits @ side.view(_claim_shares)) for credits, side in sides)


def _claim_shares(side: Profile) -> NDArray[np.float64]:
    """Return each token's share in what the sentence says, whether it is affirmed or denied."""
    denials = NEGATORS.get(side.language, frozenset())
    kept = [i for i in side.keys if side.tokens[i].text.lower() not in denials] or side.keys
    shares = np.zeros(len(side.tokens))
    shares[kept] = side.token_weights[kept]
    return shares / shares.sum()


class Tools(NamedTuple):
    """The bundle's models of two sentences."""

    link: Link
    read: Read
    read_again: Callable[[Row], float | None]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Some pairs of two pools' sentences. Cheap signals read the pools, and the others `rows`."""

    suspects: Pool
    sources: Pool
    cells: Places
    """A row a pair: the place of its suspect, and that of its source."""
    tools: Tools
    scale: Cosines

    @cached_property
    def rows(self) -> list[Row]:
        """Each pair with the profiles of its sentences."""
        ours, theirs, (link, read, _) = self.suspects.profile, self.sources.profile, self.tools
        return [Row(ours(a), theirs(b), link, read, self.scale) for a, b in self.cells.tolist()]

    @cached_property
    def has_words(self) -> NDArray[np.bool_]:
        """Whether both sides of each pair do."""
        return np.logical_and(*self.both(lambda pool: pool.has_words))

    @cached_property
    def same_language(self) -> NDArray[np.bool_]:
        """For each pair."""
        ours, theirs = self.both(lambda pool: pool.languages)
        return ours == theirs

    def both(self, values: Callable[[Pool], Any]) -> tuple[Any, Any]:
        """Return the *values*, one a sentence, of each pair's suspect and of its source."""
        return values(self.suspects)[self.cells[:, 0]], values(self.sources)[self.cells[:, 1]]

    def if_worded(self, values: NDArray[Any]) -> Floats:
        """Return the values, with NaN for a pair in which a sentence has no words."""
        return np.where(self.has_words, values, np.nan)


@dataclass(frozen=True, eq=False)
class Batch:
    """The signals measured so far, with NaN where one could not be computed."""

    mode: Mode
    names: tuple[str, ...]
    values: Floats
    measured_on: Pairs | None = None
    """What more signals can be measured on. A batch that is kept for fitting has none."""
    _shared: dict[Callable[..., Any], Any] = field(default_factory=dict, repr=False)

    @classmethod
    def joined(cls, batches: Sequence[Self]) -> Self:
        """Return the values of batches that have the same columns, one below the other."""
        return cls(batches[0].mode, batches[0].names, np.vstack([one.values for one in batches]))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def pairs(self) -> Pairs:
        """Those that are being measured."""
        if self.measured_on is None:
            raise ValueError("This batch holds only values.")
        return self.measured_on

    @property
    def rows(self) -> list[Row]:
        """The same, one by one."""
        return self.pairs.rows

    def shared(self, work: Callable[["Batch"], Shared]) -> Shared:
        """Return ``work(self)``, computing it only once."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    def column(self, name: str) -> Floats:
        """Return one signal's values; all NaN if the batch lacks it."""
        if name not in self.names:
            return np.full(len(self), np.nan)
        return self.values[:, self.names.index(name)]

    def with_columns(self, columns: Mapping[str, Floats]) -> Self:
        """Return the same pairs with just these columns."""
        values = np.array(list(columns.values())).reshape(len(columns), len(self)).T
        return replace(self, names=tuple(columns), values=values)

    def select(self, names: Sequence[str]) -> Self:
        """Return the same pairs with just those signals."""
        return self.with_columns({name: self.column(name) for name in names})

    def take(self, rows: NDArray[Any]) -> Self:
        """Return the values of some rows."""
        return type(self)(self.mode, self.names, self.values[rows])
