"""How much a shared word says: the rarer it is, the more."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from quasiphrase.data.analysis import Analysis, Token

COMMONEST_ZIPF = 7.3
RAREST_ZIPF = 3.0
LEAST_WEIGHT = 0.1
FREE_USES = 2
"""Uses that do not count against a word: a borrowing itself puts it in both texts."""
SMOOTHING_WORDS = 5000
USES_STEP, TOTAL_STEP = 0.1, 0.04
"""Counts move by such powers of ten, so that an edit leaves most words' weights as they were."""


class Rarity:
    """An inverse document frequency, from wordfreq's tables and from the texts being searched.

    Without texts a word's weight is the same in every run, as a pair's score must be.
    """

    def __init__(self, texts: Iterable[Analysis] = ()) -> None:
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        for analysis in texts:
            self._uses[analysis.language].update(token.lemma for token in analysis.tokens)
        self._totals = {language: uses.total() for language, uses in self._uses.items()}
        self._tables: dict[str, Mapping[str, float]] = {}
        self._weights: dict[tuple[str, str, str], float] = {}

    def weight(self, token: Token, language: str) -> float:
        """Return from 0.1, for ``the``, to 4.3, for a word rarer than one in a million."""
        key = (token.text, token.lemma, language)
        if (weight := self._weights.get(key)) is None:
            weight = self._weights[key] = self._weigh(*key)
        return weight

    def _weigh(self, text: str, lemma: str, language: str) -> float:
        if language not in self._tables:
            self._tables[language] = _frequencies(language)
        table = self._tables[language]
        in_general = max(table.get(text.lower().strip("'-"), 0.0), table.get(lemma, 0.0))
        uses = self._uses[language][lemma] - FREE_USES
        total = self._totals.get(language, 0) + SMOOTHING_WORDS
        here = _stepped(uses, USES_STEP) / _stepped(total, TOTAL_STEP) if uses > 0 else 0.0
        frequency = max(in_general, here, 10 ** (RAREST_ZIPF - 9))
        return max(LEAST_WEIGHT, COMMONEST_ZIPF - 9 - math.log10(frequency))


def _stepped(count: int, step: float) -> float:
    return 10 ** (round(math.log10(count) / step) * step)


def _frequencies(language: str) -> Mapping[str, float]:
    import wordfreq

    if language not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(language, "small")
