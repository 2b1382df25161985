"""Find a word's senses, and weigh them by how common they are."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from quasiphrase.parsers.lexicon.base_forms import archaic_base, respelt, uninflected
from quasiphrase.parsers.lexicon.entry import Entry
from quasiphrase.parsers.lexicon.kin import ListedEntry
from quasiphrase.parsers.lexicon.wordnet import WORD_CLASSES, WordList, WordNet

_CLASS_OF_TAG: Mapping[str, str] = MappingProxyType(
    {"PROPN": "NOUN", "AUX": "VERB", "NUM": "ADJ", **{name: name for name in WORD_CLASSES}}
)
_UNTAGGED = ("X", "")
_MAX_SENSES = 16
_MAX_OTHER_SENSES = 3
_OTHER_CLASS = 0.3
_AGREEMENT = 3.0

Weights = dict[int, float]


class Vocabulary:
    """The words of one language."""

    def __init__(self, wordnet: WordNet, language: str, lists: Sequence[WordList] = ()) -> None:
        self._wordnet, self._language, self._lists = wordnet, language, lists
        # Each word class asks for the same forms.
        self._senses, self._classes = lru_cache(64)(self._by_class), lru_cache(64)(self._classes_of)

    def entry(self, word: str, tag: str) -> Entry:
        """Return the entry of *word*, which may be inflected, misspelt or wrongly tagged."""
        if not (forms := self._forms(word, tag)):
            return Entry(word, self._language)
        wanted = self._likeliest_class(word, tag, forms)
        found = {name: self._senses(form)[name] for name, form in forms.items()}
        weights = _heaviest(found.pop(wanted), _MAX_SENSES, 1.0)
        others = {c: score for scores in found.values() for c, score in scores.items()}
        weights |= _heaviest(others, _MAX_OTHER_SENSES, _OTHER_CLASS)
        lemmas = tuple(forms.values())
        return ListedEntry(forms[wanted], self._language, weights, lemmas, self._wordnet)

    def headword(self, word: str, tag: str) -> tuple[str, str] | None:
        """Return the lemma and the word class that `entry` would find, in far less time."""
        if (wanted := _CLASS_OF_TAG.get(tag)) and (form := self._form(word, wanted, tag)):
            return form, wanted
        if not (forms := self._forms(word, tag)):
            return None
        wanted = self._likeliest_class(word, tag, forms)
        return forms[wanted], wanted

    def commonest(self, lemma: str, word_class: str) -> list[int]:
        """Return the senses with which the entry of a `headword` begins."""
        return _ranked(self._senses(lemma)[word_class], _MAX_SENSES)

    def _likeliest_class(self, word: str, tag: str, forms: Mapping[str, str]) -> str:
        if (wanted := _CLASS_OF_TAG.get(tag, "")) in forms:
            return wanted
        # Prefer the word as it stands to a guess, and then its commonest class.
        return max(forms, key=lambda n: (forms[n] == word, sum(self._senses(forms[n])[n].values())))

    def _forms(self, word: str, tag: str) -> dict[str, str]:
        """Return the word's dictionary form in each class that has one."""
        if tag not in _CLASS_OF_TAG and tag not in _UNTAGGED:
            return {}
        return {name: form for name in WORD_CLASSES if (form := self._form(word, name, tag))}

    def _form(self, word: str, word_class: str, tag: str) -> str | None:
        old = archaic_base(word, self._language) if word_class == "VERB" else None
        if old and word_class in self._classes(old):
            return old
        if word_class in (own := self._classes(word)):
            return word
        guesses = uninflected(word, word_class, self._language)
        if self._language == "en":
            guesses[:0] = self._wordnet.irregular.get(word, ())
        # A name that is not in the dictionary is no misspelling.
        for spelling in () if own or tag == "PROPN" else respelt(word, self._language):
            guesses += spelling, *uninflected(spelling, word_class, self._language)
        for form in guesses:
            if word_class in self._classes(form):
                return form
        return None

    def _classes_of(self, form: str) -> Collection[str]:
        return self._wordnet.classes_of(form) if self._language == "en" else self._senses(form)

    def _by_class(self, form: str) -> dict[str, Weights]:
        if self._language == "en":
            return self._english(form)
        found: dict[str, Weights] = {}
        for concept, score in self._foreign(form).items():
            found.setdefault(self._wordnet.word_class(concept), {})[concept] = score
        return found

    def knows(self, word: str, tag: str = "X") -> bool:
        """Whether *word* is listed just as it is, in the class of *tag* if that names one."""
        wanted, wordnet = _CLASS_OF_TAG.get(tag), self._wordnet
        concepts = [concept for words in self._lists for concept in words.concepts_of(word)]
        if self._language == "en":
            concepts = [wordnet.concept(sense) for sense in wordnet.senses_of(word)]
        return any(wanted in (None, wordnet.word_class(concept)) for concept in concepts)

    def _english(self, word: str) -> dict[str, Weights]:
        found: dict[str, Weights] = {}
        concepts, classes, counts = self._wordnet.views
        for sense in self._wordnet.senses_of(word):
            concept = concepts[sense]
            scores = found.setdefault(WORD_CLASSES[classes[concept]], {})
            scores[concept] = counts[sense] + 1 / (len(scores) + 1) ** 0.5
        return found

    def _foreign(self, word: str) -> Weights:
        """The lists give no order, so each concept's English count is shared among its words."""
        shares: dict[int, list[float]] = defaultdict(list)
        for words in self._lists:
            for concept in words.concepts_of(word):
                shares[concept].append(1 / int(words.sizes[concept]))
        counts = self._wordnet.concept_counts
        return {
            concept: float(counts[concept] + 1) ** 0.75 * sum(each) * _AGREEMENT ** (len(each) - 1)
            for concept, each in shares.items()
        }


def _ranked(scores: Weights, limit: int) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:limit]


def _heaviest(scores: Weights, limit: int, top: float) -> Weights:
    """Return the best of *scores* in order, flattened by a square root and scaled to *top*."""
    ranked = _ranked(scores, limit)
    return {concept: top * (scores[concept] / scores[ranked[0]]) ** 0.5 for concept in ranked}
