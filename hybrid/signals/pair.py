"""Pairs of sentences, with the evidence that several signals share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.comparison import WordLink
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.syntax.negation import NEGATORS

Shared = TypeVar("Shared")
REWORDED_CREDIT = 0.7


class Pair:
    """A suspect sentence and a source sentence."""

    def __init__(self, suspect: Profile, source: Profile, linker: Linker) -> None:
        self.suspect, self.source, self._linker = suspect, source, linker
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
        return self._linker.link(self.suspect.analysis, self.source.analysis)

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


class Pairs(Sequence[Pair]):
    """A batch. Evidence that one signal works out is kept for the others."""

    def __init__(self, pairs: Sequence[Pair], lexicon: Lexicon) -> None:
        self._pairs, self.lexicon = pairs, lexicon
        self._shared: dict[Callable[..., Any], Any] = {}

    def shared(self, work: Callable[["Pairs"], Shared]) -> Shared:
        """Return ``work(self)``, computing it only once."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, index: Any) -> Any:
        return self._pairs[index]

    def __iter__(self) -> Any:
        return iter(self._pairs)
