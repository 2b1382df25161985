"""Today's words, and which of them an old word may be."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import Enum
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from quasiphrase.parsers.sentences.spelling.conventions import CONVENTIONS
from quasiphrase.text import unaccented

# Frequencies are on the Zipf scale: 3 is once in a million words, and 6 once in a thousand.
_SURELY_MODERN = 4.4
_RAREST, _RAREST_REGIONAL, _RAREST_NAME = 1.8, 2.4, 2.5
_LEAST_GAIN, _CLEAR_GAIN = 1.0, 2.5
_LEAST_GAIN_OF_ACCENTS = 1.4
_LEAST_GAIN_OF_S = 0.3
# What a reading must gain in frequency to pay for each kind of difference.
_LETTER_COST, _DOUBLING_COST, _SILENT_COST, _FORM_COST, _REWRITE_COST = 3.0, 1.5, 0.5, 0.3, 1.2
_MOST_COST_A_LETTER, _MOST_COST, _PLAIN_COST = 0.9, 7.0, 2.95
_DOUBLED = re.compile(r"(.)\1")
_STRESSED_END = re.compile("(?:ée?s?|ez)$")
_SILENT_ENDING = re.compile(r"(?:(?<=([^aeious]))\1)?e(?=s?$)")
_MOST_REWRITES = 3
_SLIGHT = 0.34  # It takes three such witnesses.
_LONGEST = 24
_INTERCHANGED = str.maketrans("vjyz", "uiis")
_MISTAKEN = str.maketrans("vjf", "uis")
_LONG_S = re.compile("f(?=[^'])")
_WOULD = re.compile(r"(s?he|we|you|they|who|that|there|what|how|why|where|when|this|one)'d")


class Habit(Enum):
    """What a text must be given to, for a word of it to be read as another."""

    NONE = "none"
    LETTERS = "old spelling"
    LONG_S = "long s read as f"


class Reading(NamedTuple):
    """The modern word that a printed one may stand for."""

    word: str
    habit: Habit
    witness: float = 0.0
    """How far the printed word shows that habit by itself; 1 is enough for a sentence."""
    fits_a_name: bool = True
    """Whether it is plain enough to hold for a word with a capital."""
    if_scanned: str | None = None
    """A likelier word in a text that has f for long s: ``leafe`` is leaf, or else lease."""


@cache
def dictionary(language: str) -> "Dictionary":
    """Return the dictionary of a language that has `Conventions`."""
    return Dictionary(language)


class Dictionary:
    """A word list says what is a word today; frequencies choose among the words."""

    def __init__(self, language: str) -> None:
        import wordfreq

        self._language = language
        self._old = CONVENTIONS[language]
        self._frequencies = wordfreq.get_frequency_dict(language)
        self.reading = lru_cache(200_000)(self._reading)

    def zipf(self, word: str) -> float:
        """Return how common *word* is today, or 0."""
        return max(math.log10(self._frequencies.get(word, 1e-9)) + 9, 0.0)

    def knows(self, word: str) -> bool:
        """Whether *word* is spelt as it is today in some country."""
        zipf = self.zipf(word)
        if zipf >= _SURELY_MODERN or word in self._words:
            return True
        return zipf >= _RAREST_REGIONAL and any(
            pattern.sub(new, word) in self._words for pattern, new in self._old.regional
        )

    def with_long_s(self, word: str) -> str:
        """Return the likeliest word that a scan would give as *word*, itself a word."""
        best = max(_s_for_f(word), key=self.zipf)
        likelier = self.zipf(best) >= self.zipf(word) + _LEAST_GAIN_OF_S
        return best if likelier and self.knows(best) else word

    def _reading(self, word: str) -> Reading | None:
        if word in self._old.contracted:
            return Reading(self._old.contracted[word], Habit.NONE)
        if word in self._old.listed:
            new = self._old.listed[word]
            shows = 0.0 if self.knows(word) or not word.isalpha() else self._shows(word, new)
            return Reading(new, Habit.LETTERS, shows)
        if self.knows(word):
            return self._misscanned(word) or self._accented(word)
        if not 1 < len(word) <= _LONGEST or _WOULD.fullmatch(word):
            return None
        if uninflected := [one for one in self._without_ending(word) if self.knows(one)]:
            return Reading(max(uninflected, key=self.zipf), Habit.NONE)
        return self._respelt(word)

    def _respelt(self, word: str) -> Reading | None:
        most = min(_MOST_COST_A_LETTER * len(word), _MOST_COST)
        scored = [
            (self.zipf(new) - cost, cost, new, scanned)
            for scanned in _s_for_f(word)
            for form, rewrites in self._rewritten(scanned)
            for new in self._alike(form)
            if self.knows(new) or (same_letters(word, new) and self.zipf(new) >= _RAREST_NAME)
            if (cost := _cost(form, new) + rewrites * _REWRITE_COST) <= most
        ]
        if not scored:
            return None
        best = self._weighed(word, *max(scored)[1:])
        unscanned = [one for one in scored if one[3] == word and one[1] < _PLAIN_COST]
        if best and best.habit is Habit.LONG_S and unscanned:
            other = self._weighed(word, *max(unscanned)[1:])
            return other._replace(if_scanned=best.word) if other else best
        return best

    def _weighed(self, word: str, cost: float, new: str, scanned: str) -> Reading | None:
        gain = self.zipf(new) - self.zipf(word)
        if gain < _LEAST_GAIN:
            return None
        plain = cost < _PLAIN_COST
        shows = self._shows(word, new)
        if scanned != word:
            shows = 1.0 if gain >= _CLEAR_GAIN or not self.zipf(word) else 0.5
        fits_a_name = cost < _REWRITE_COST or (plain and self.zipf(new) >= 3.5 and gain >= 1.5)
        habit = Habit.LETTERS if scanned == word else Habit.LONG_S
        return Reading(new, habit, shows if plain else min(shows, _SLIGHT), fits_a_name)

    def _shows(self, old: str, new: str) -> float:
        """Say how surely *old* is old spelling, and not a slip, a name or a borrowed word."""
        gain = self.zipf(new) - self.zipf(old)
        if gain < 1.5 or unaccented(old) == unaccented(new):
            return 0.0
        if len(old) > 3 and same_letters(old, new):
            return 1.0
        if not any(len(p.findall(old)) > len(p.findall(new)) for p in self._old.telltale):
            return _SLIGHT if gain >= 2 else 0.0
        rare = self.zipf(old) < 2.3 and gain >= 2
        return 1.0 if same_letters(old, new) or (len(old) > 2 and (rare or gain >= 2.8)) else 0.5

    def _misscanned(self, word: str) -> Reading | None:
        """Read a rare word as a far commoner one with s: French ``fur`` as ``sur``."""
        new = self.with_long_s(word) if "f" in word else word
        clear = self.zipf(new) >= self.zipf(word) + _CLEAR_GAIN
        return Reading(new, Habit.LONG_S, 1.0, fits_a_name=False) if clear else None

    def _accented(self, word: str) -> Reading | None:
        """Read a rare word as a common one that has accents: ``historia`` as ``história``."""
        if self._language == "en" or not word.isascii() or self.zipf(word) >= _SURELY_MODERN:
            return None
        alike = (one for one in self._alike(word) if unaccented(one) == word and self.knows(one))
        best = max(alike, key=self.zipf, default=word)
        likelier = self.zipf(best) >= self.zipf(word) + _LEAST_GAIN_OF_ACCENTS
        return Reading(best, Habit.LETTERS) if likelier else None

    def _without_ending(self, word: str) -> list[str]:
        return [old.sub(new, word) for old, new in self._old.endings if old.search(word)]

    def _rewritten(self, word: str) -> Iterator[tuple[str, int]]:
        """Yield the forms that rewrites may give *word*, each with how many it took."""
        for stem in (word, *self._without_ending(word)):
            edits = sorted(
                (*found.span(), new)
                for old, new in self._old.rewrites
                for found in old.finditer(stem)
            )
            for count in range(_MOST_REWRITES + 1):
                for chosen in combinations(edits[-6:], count):
                    form = stem
                    for start, end, new in reversed(chosen):
                        form = form[:start] + new + form[end:]
                    yield form, count

    def _alike(self, word: str) -> list[str]:
        """Return the words and names in use that have the skeleton of *word*."""
        found = self._by_skeleton.get(self._skeleton(word), [])
        return [*found, word] if word in self._words else found

    def _skeleton(self, words: str) -> str:
        words = unaccented(words)
        for old, new in self._old.skeleton:
            words = old.sub(new, words)
        return words

    @cached_property
    def _words(self) -> frozenset[str]:
        from spellchecker import SpellChecker

        return frozenset(SpellChecker(self._language).word_frequency.dictionary)

    @cached_property
    def _by_skeleton(self) -> dict[str, list[str]]:
        rarest = 10 ** (_RAREST - 9)
        words = [word for word, share in self._frequencies.items() if share >= rarest]
        table = defaultdict(list)
        for word, skeleton in zip(words, self._skeleton("\n".join(words)).split("\n"), strict=True):
            table[skeleton].append(word)
        return table


def same_letters(old: str, new: str) -> bool:
    """Whether two words differ only by u and v, i and j, or f and s, as no names do today."""
    return old.translate(_MISTAKEN) == new.translate(_MISTAKEN)


def _s_for_f(word: str) -> list[str]:
    """Return *word*, and each way to read some of its f's as long s. That never ends a word."""
    forms = [word]
    for found in list(_LONG_S.finditer(word))[:5]:
        forms += [f"{form[: found.start()]}s{form[found.end() :]}" for form in forms]
    return forms


def _cost(old: str, new: str) -> float:
    """Price the differences. Accents, u for v and the like, and a silent e count little."""
    if old == new:
        return 0.0
    sounded = _SILENT_ENDING.sub("", old)
    whole = _stem_cost(old, new)
    return whole if sounded == old else min(whole, _stem_cost(sounded, new) + _SILENT_COST)


def _stem_cost(old: str, new: str) -> float:
    letters = [unaccented(word).translate(_INTERCHANGED) for word in (old, new)]
    single = _distance(*(_DOUBLED.sub(r"\1", word) for word in letters))
    doubled = _distance(*letters)
    return (
        _LETTER_COST * single
        + _MOST_COST * (bool(_STRESSED_END.search(old)) != bool(_STRESSED_END.search(new)))
        + _DOUBLING_COST * max(doubled - single, 0)
        + _FORM_COST * max(_distance(old, new) - doubled, 0)
    )


def _distance(first: str, second: str) -> int:
    if first == second:
        return 0
    changes = SequenceMatcher(None, first, second).get_opcodes()
    return sum(max(j - i, m - k) for kind, i, j, k, m in changes if kind != "equal")
