"""Chooses an English lemma for every word, so that all languages share concepts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import CONTENT_TAGS, Token, unit_rows
from quasiphrase.parsers.amr.function_words import function_words
from quasiphrase.parsers.encoders.runtime import Linear
from quasiphrase.parsers.lexicon.lexicon import Lexicon

OPEN_TAGS = frozenset({"NOUN", "PROPN", "VERB"})
VERBS_OF_GRAMMAR = frozenset({"be", "have", "can", "must", "should", "may", "want", "do", "say"})
WORDNET_BONUS = 0.2
CONCEPTNET_BONUS = 0.15
UNSEEN_SIMILARITY = 0.25
LEAST_SIMILARITY = 0.6
"""Below this, a word that no dictionary has keeps its own lemma."""
_Options = tuple[list[str], NDArray[np.int64], NDArray[np.float32]]


class Glossary:
    """Dictionaries propose translations, and the word's vector in context picks one."""

    def __init__(
        self,
        lexicon: Lexicon,
        translations: Mapping[str, Mapping[str, Sequence[str]]],
        english: Sequence[str],
        english_vectors: NDArray[np.int8],
    ) -> None:
        self._lexicon, self._translations, self._english = lexicon, translations, english
        self._stored_vectors = english_vectors
        self._listed = cache(function_words)
        self._options: dict[tuple[str, str, str, str], _Options] = {}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self._english)}

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return unit_rows(self._stored_vectors)

    @cached_property
    def _cosines(self) -> Linear:
        return Linear(self._vectors)

    def glosses(
        self, tokens: Sequence[Token], vectors: NDArray[np.int8], language: str
    ) -> list[str]:
        """Return an English lemma for each token of another language, or failing that its own."""
        listed, units = self._listed(language), unit_rows(vectors)
        forms = [token.text.lower() for token in tokens]
        glosses = []
        for index, token in enumerate(tokens):
            gloss = listed.get(forms[index]) or listed.get(token.lemma)
            # "son" is "his" as a determiner but "sound" as a noun.
            if token.pos in OPEN_TAGS:
                gloss = gloss if token.pos == "VERB" and gloss in VERBS_OF_GRAMMAR else None
            if gloss := listed.get(f"{forms[index - 1]}_{forms[index]}") or gloss:
                glosses.append(gloss)
            elif not token.is_content or not token.text[0].isalpha():
                glosses.append(token.lemma)
            else:
                glosses.append(self._translate(token, units[index], language))
        return glosses

    def similarity(self, words: Sequence[str], vectors: NDArray[np.int8]) -> NDArray[np.float32]:
        """Return the cosine of each English word with each token; 0 for an unknown word."""
        rows = np.array([self._rows.get(word, -1) for word in words])
        return (self._vectors[rows] @ unit_rows(vectors).T) * (rows >= 0)[:, None]

    def english_gloss(self, text: str, lemma: str, pos: str) -> str:
        """Return the modern dictionary form of an English word, or else the tagger's *lemma*."""
        listed = self._listed("en")
        if gloss := listed.get(text.lower()) or listed.get(lemma):
            return gloss
        if pos not in CONTENT_TAGS or not text[0].isalpha():
            return lemma
        headword = self._lexicon.headword(lemma, pos) or self._lexicon.headword(text, pos)
        return headword[0] if headword else lemma

    def _translate(self, token: Token, vector: NDArray[Any], language: str) -> str:
        key = (token.lemma, token.text.lower(), token.pos, language)
        if key not in self._options:
            self._options[key] = self._list_options(token, language)
        words, rows, bonuses = self._options[key]
        if len(words) == 1:
            return words[0]
        if words:
            cosines = np.where(rows >= 0, self._vectors[rows] @ vector, UNSEEN_SIMILARITY)
            return words[int((cosines + bonuses).argmax())]
        if token.pos == "PROPN":
            return token.lemma
        cosines = self._cosines(vector)
        nearest = int(cosines.argmax())
        if cosines[nearest] < LEAST_SIMILARITY:
            return token.lemma
        return self._lexicon.entry(self._english[nearest], token.pos, "en").lemma

    def _list_options(self, token: Token, language: str) -> _Options:
        lemma = self._lexicon.entry_of(token, language).lemma
        bonuses: dict[str, float] = defaultdict(float)
        for rank, word in enumerate(self._lexicon.english(lemma, token.pos, language)):
            bonuses[word] += WORDNET_BONUS / (1 + rank / 2)
        listed = self._translations.get(language, {})
        for word in listed.get(lemma) or listed.get(token.text.lower(), ()):
            bonuses[word] += CONCEPTNET_BONUS
        singular = [word for word in bonuses if not (word[-1] == "s" and word[:-1] in bonuses)]
        words = [word for word in singular if word in self._rows] or singular
        rows = np.array([self._rows.get(word, -1) for word in words], dtype=np.int64)
        return words, rows, np.array([bonuses[word] for word in words], dtype=np.float32)
