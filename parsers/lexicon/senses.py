"""Find a word's senses, and weigh them by how common they are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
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
        self._senses = lru_cache(64)(self._by_class)  # Each word class asks for the same forms.

    def entry(self, word: str, tag: str) -> Entry:
        """Return the entry of *word*, which may be inflected, misspelt or wrongly tagged."""
        wanted = _CLASS_OF_TAG.get(tag)
        if wanted is None and tag not in _UNTAGGED:
            return Entry(word, self._language)
        if wanted is None or not (base := self._base(word, wanted, tag)):
            if not (found := self._bases(word, tag)):
                return Entry(word, self._language)
            # Prefer the word as it stands to a guess, and then its commonest class.
            wanted = max(found, key=lambda n: (found[n][0] == word, sum(found[n][1].values())))
            base = found[wanted]
        weigh = partial(Vocabulary._weigh, self, word, tag, wanted)
        return ListedEntry(base[0], self._language, wanted, weigh, self._wordnet)

    def commonest(self, lemma: str, word_class: str) -> Weights:
        """Return the senses that an entry has in its own class, given its dictionary form."""
        return _heaviest(self._senses(lemma)[word_class], _MAX_SENSES, 1.0)

    def _weigh(self, word: str, tag: str, word_class: str) -> tuple[Weights, tuple[str, ...]]:
        found = self._bases(word, tag)
        forms = tuple(form for form, _ in found.values())
        weights = self.commonest(found.pop(word_class)[0], word_class)
        others = {c: score for _, scores in found.values() for c, score in scores.items()}
        return weights | _heaviest(others, _MAX_OTHER_SENSES, _OTHER_CLASS), forms

    def _bases(self, word: str, tag: str) -> dict[str, tuple[str, Weights]]:
        return {name: base for name in WORD_CLASSES if (base := self._base(word, name, tag))}

    def _base(self, word: str, word_class: str, tag: str) -> tuple[str, Weights] | None:
        old = word_class == "VERB" and archaic_base(word, self._language)
        if old and (base := self._first([old], word_class)):
            return base
        own = self._senses(word)
        if word_class in own:
            return word, own[word_class]
        forms = uninflected(word, word_class, self._language)
        if self._language == "en":
            forms[:0] = self._wordnet.irregular.get(word, ())
        if forms and (base := self._first(forms, word_class)):
            return base
        # A name that is not in the dictionary is no misspelling.
        for spelling in () if own or tag == "PROPN" else respelt(word, self._language):
            forms = [spelling, *uninflected(spelling, word_class, self._language)]
            if base := self._first(forms, word_class):
                return base
        return None

    def _first(self, forms: Sequence[str], word_class: str) -> tuple[str, Weights] | None:
        for form in forms:
            if kept := self._senses(form).get(word_class):
                return form, kept
        return None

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


def _heaviest(scores: Weights, limit: int, top: float) -> Weights:
    """Return the best of *scores* in order, flattened by a square root and scaled to *top*."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    return {concept: top * (scores[concept] / scores[ranked[0]]) ** 0.5 for concept in ranked}
