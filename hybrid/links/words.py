"""Words and sentences in the form in which the linker compares them."""

import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Token
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.parsers.lexicon.index import EntryIndex
from quasiphrase.parsers.lexicon.lexicon import Entry, Lexicon
from quasiphrase.text import unaccented

Floats = NDArray[np.float32]

_TAG_GROUPS = ("NOUN X", "PROPN", "VERB", "AUX", "ADJ", "ADV", "NUM", "PRON", "DET", "ADP SCONJ")
_SPELLING_SIZE = 128
_STEM_LETTERS = 4
# The columns of a word's row: numbers to compare, then traits, then its spelling.
FORM, LEMMA, STEM, TAG, IS_WORD, IS_CONTENT = range(6)
IDENTITIES = slice(FORM, TAG + 1)
TRAITS = slice(IS_CONTENT, IS_CONTENT + 4 + len(_TAG_GROUPS))
SPELLING = slice(TRAITS.stop, TRAITS.stop + _SPELLING_SIZE)

# Taggers disagree on the lemmas of these, and "he saw her" must meet "she saw him".
_ENGLISH_LEMMAS: Mapping[str, str] = MappingProxyType(
    {
        form: forms.split()[0]
        for forms in (
            "i me my mine",
            "you your yours ye thou thee thy thine",
            "he him his",
            "she her hers",
            "it its",
            "we us our ours",
            "they them their theirs",
            "who whom",
            "a an",
            "not n't",
            "to unto",
        )
        for form in forms.split()
    }
)


@dataclass(frozen=True, eq=False)
class Word:
    """All that the linker knows of a word out of context."""

    form: str
    """In lower case."""
    lemma: str
    tag: str
    is_content: bool
    is_name: bool
    is_actor: bool
    """A content word or a personal pronoun."""
    entry: Entry
    row: bytes


@dataclass(frozen=True, eq=False)
class Words:
    """A view of a `Profile`. Every array has one row a token."""

    words: list[Word]
    rows: Floats
    vectors: Floats
    heads: NDArray[np.intp]
    roles: NDArray[np.intp]
    index: EntryIndex
    actors: set[str]
    """The lemmas of those that occur just once."""


class Glossary:
    """Remembers each word that it meets."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._words: dict[tuple[str, str, str, str], Word] = {}
        self._numbers: dict[str, int] = {}

    def words(self, side: Profile) -> Words:
        """Return a sentence ready for linking."""
        tokens, language = side.tokens, side.language
        words = [
            self._words.get((token.text, token.lemma, token.pos, language))
            or self._new_word(token, language)
            for token in tokens
        ]
        actors = Counter([word.lemma for word in words if word.is_actor])
        rows = np.frombuffer(b"".join([word.row for word in words]), np.float32)
        return Words(
            words,
            rows.reshape(len(words), SPELLING.stop),
            side.unit_vectors,
            np.array([token.head for token in tokens], np.intp),
            np.array([self._number(token.dep) for token in tokens], np.intp),
            EntryIndex([word.entry if word.is_content else None for word in words]),
            {lemma for lemma, count in actors.items() if count == 1},
        )

    def _number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def _new_word(self, token: Token, language: str) -> Word:
        entry = self._lexicon.entry_of(token, language)
        form = token.text.casefold().replace("’", "'")
        lemma = entry.lemma
        if language == "en" and not token.is_content:
            lemma = _ENGLISH_LEMMAS.get(form, lemma)
        letters = unaccented(form)
        is_word = any(map(str.isalnum, form)) or form in ("%", "&", "$", "£", "€")
        is_content = is_word and token.is_content
        names = (form, lemma, letters[:_STEM_LETTERS], token.pos)
        values = [
            *map(self._number, names),
            is_word,
            is_content,
            min(len(form), 10) / 10,
            min(len(entry.senses), 10) / 10,
            any(map(str.isdigit, form)),
            *(token.pos in group.split() for group in _TAG_GROUPS),
        ]
        row = np.concatenate([values, _spelling(letters)]).astype(np.float32).tobytes()
        is_name = token.pos == "PROPN" and token.text[:1].isupper()
        is_actor = is_content or (token.pos == "PRON" and "Person=" in token.morph)
        word = Word(form, lemma, token.pos, is_content, is_name, is_actor, entry, row)
        self._words[token.text, token.lemma, token.pos, language] = word
        return word


def _spelling(letters: str) -> Floats:
    """Return hashed pairs and triples of letters, so that a product measures their overlap."""
    vector = np.zeros(_SPELLING_SIZE, np.float32)
    marked = f"<{letters}>"
    for size in (2, 3):
        for start in range(len(marked) - size + 1):
            code = zlib.crc32(marked[start : start + size].encode(errors="replace"))
            vector[code % _SPELLING_SIZE] += 1 if code >> 31 else -1
    return vector / max(float(np.linalg.norm(vector)), 1.0)
