"""Many sentences as flat arrays, for the work that is done on every one of them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis, Token, inverse_lengths
from quasiphrase.data.runs import Runs
from quasiphrase.hybrid.core.profile import Profile, is_key, is_word
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.text import fold

Places = NDArray[np.int64]
View = TypeVar("View")

KEPT_PROFILES = 500
"""How many sentences keep their graphs and words ready for the next pair, at about 100 kB each."""
_SENTENCES_AT_ONCE = 2048


class Pool:
    """One side's sentences. What holds for a word wherever it stands is worked out once."""

    def __init__(
        self, analyses: Sequence[Analysis], rarity: Rarity, lexicon: Lexicon, kept: int = 0
    ) -> None:
        """It keeps *kept* profiles, or else the usual number."""
        self.analyses, self.rarity, self.lexicon = analyses, rarity, lexicon
        self._kept = kept or KEPT_PROFILES
        self._views: dict[Callable[..., Any], Any] = {}
        self._profiles: dict[int, Profile] = {}

    def __len__(self) -> int:
        return len(self.analyses)

    def view(self, work: Callable[["Pool"], View]) -> View:
        """Return ``work(self)``, computing it only once. Signals keep their own forms here."""
        if work not in self._views:
            self._views[work] = work(self)
        return self._views[work]

    def profile(self, sentence: int) -> Profile:
        """Return one sentence's working form. Only those that were used last are kept."""
        found = self._profiles.pop(sentence, None)
        if found is None:
            found = Profile(self.analyses[sentence], self.rarity, self.lexicon)
        self._profiles[sentence] = found
        if len(self._profiles) > self._kept:
            del self._profiles[next(iter(self._profiles))]
        return found

    def parts(self) -> Iterator[range]:
        """Divide the sentences, for work whose arrays would be large."""
        firsts = range(0, len(self), _SENTENCES_AT_ONCE)
        return (range(first, min(first + _SENTENCES_AT_ONCE, len(self))) for first in firsts)

    @cached_property
    def languages(self) -> NDArray[np.str_]:
        """That of each sentence."""
        return np.array([analysis.language for analysis in self.analyses], dtype=np.str_)

    @cached_property
    def tokens(self) -> Runs:
        """All the tokens, one sentence after another."""
        return Runs([len(analysis.tokens) for analysis in self.analyses])

    @cached_property
    def kinds(self) -> tuple[list[tuple[Token, str]], NDArray[np.int32]]:
        """One token, with its language, for each spelling, lemma and tag; and each token's."""
        numbers: dict[tuple[str, str, str, str], int] = {}
        found = (
            numbers.setdefault((token[0], token[3], token[4], language), len(numbers))
            for analysis in self.analyses
            for language in [analysis.language]
            for token in analysis.tokens
        )
        of_tokens = np.fromiter(found, np.int32, self.tokens.starts[-1])
        return [(Token(t, 0, 0, lemma, pos), code) for t, lemma, pos, code in numbers], of_tokens

    def each_token(self, work: Callable[[Token, str], Any], dtype: type) -> NDArray[Any]:
        """Return what *work* makes of each token, from its spelling, lemma, tag and language."""
        kinds, of_tokens = self.kinds
        return np.array([work(*kind) for kind in kinds], dtype)[of_tokens]

    @cached_property
    def words(self) -> tuple[Places, Runs]:
        """The tokens that are not marks."""
        places = np.flatnonzero(self.each_token(lambda token, _: is_word(token), bool))
        return places, self.tokens.of(places)

    @cached_property
    def has_words(self) -> NDArray[np.bool_]:
        """For each sentence."""
        return self.words[1].sizes > 0

    @cached_property
    def forms(self) -> NDArray[np.object_]:
        """Each of `words` in lower case, without accents."""
        return self.each_token(lambda token, _: fold(token.text), object)[self.words[0]]

    def forms_of(self, sentence: int) -> list[str]:
        """Return one sentence's `forms`."""
        return self.forms[self.words[1][sentence]].tolist()

    @cached_property
    def token_weights(self) -> NDArray[np.float32]:
        """Each token's rarity; 0 for a mark."""
        weight = self.rarity.weight
        return self.each_token(lambda one, code: is_word(one) and weight(one, code), np.float32)

    @cached_property
    def keys(self) -> tuple[Places, Runs]:
        """The tokens that carry the meaning, as in `Profile.keys`."""
        weight, (words, runs) = self.rarity.weight, self.words
        are_keys = self.each_token(lambda one, code: is_key(one, weight(one, code)), bool)[words]
        places = words[are_keys | (runs.sums(are_keys) == 0).repeat(runs.sizes)]
        return places, self.tokens.of(places)

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        """The rarity of each key word."""
        return self.token_weights[self.keys[0]]

    @cached_property
    def total_weights(self) -> NDArray[np.float64]:
        """How much each sentence says."""
        return self.keys[1].sums(self.weights)

    @cached_property
    def key_vectors(self) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """The key words' vectors, and what brings each to unit length."""
        (places, runs), found = self.keys, []
        for part in self.parts():
            every = np.concatenate([self.analyses[number].word_vectors for number in part])
            own = places[runs.starts[part.start] : runs.starts[part.stop]]
            found.append(every[own - self.tokens.starts[part.start]])
        return np.concatenate(found), np.concatenate([inverse_lengths(own) for own in found])
