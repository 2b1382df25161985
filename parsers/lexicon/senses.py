"""Find a word's senses, and weigh them by how common they are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
        self._senses = lru_cache(64)(self._by_class)  # Each word class asks for the same forms.

    def entry(self, word: str, tag: str) -> Entry:
        """Return the entry of *word*, which may be inflected, misspelt or wrongly tagged."""
        wanted = _CLASS_OF_TAG.get(tag)
        if wanted is None and tag not in _UNTAGGED:
            return Entry(word, self._language)
        found = {n: base for n in WORD_CLASSES if (base := self._base(word, n, tag))}
        if not found:
            return Entry(word, self._language)
        lemmas = {name: lemma for name, (lemma, _) in found.items()}
        if wanted not in found:
            # Prefer the word as it stands to a guess, and then its commonest class.
            wanted = max(found, key=lambda n: (lemmas[n] == word, sum(found[n][1].values())))
        weights = _heaviest(found.pop(wanted)[1], _MAX_SENSES, 1.0)
        others = {c: score for _, scores in found.values() for c, score in scores.items()}
        weights |= _heaviest(others, _MAX_OTHER_SENSES, _OTHER_CLASS)
        forms = tuple(lemmas.values())
        return ListedEntry(lemmas[wanted], self._language, weights, forms, self._wordnet)

    def _base(self, word: str, word_class: str, tag: str) -> tuple[str, Weights] | None:
        # A name that is not in the dictionary is no misspelling.
        for form in self._forms(word, word_class, tag != "PROPN" and not self._senses(word)):
            if kept := self._senses(form).get(word_class):
                return form, kept
        return None

    def _by_class(self, form: str) -> dict[str, Weights]:
        found: dict[str, Weights] = {}
        scores = self._english(form) if self._language == "en" else self._foreign(form)
        for concept, score in scores.items():
            found.setdefault(self._wordnet.word_class(concept), {})[concept] = score
        return found

    def _forms(self, word: str, word_class: str, may_be_misspelt: bool) -> Iterator[str]:
        if word_class == "VERB" and (base := archaic_base(word, self._language)):
            yield base
        yield word
        if self._language == "en":
            yield from self._wordnet.irregular.get(word, ())
        yield from uninflected(word, word_class, self._language)
        if may_be_misspelt:
            for spelling in respelt(word, self._language):
                yield spelling
                yield from uninflected(spelling, word_class, self._language)

    def knows(self, word: str, tag: str = "X") -> bool:
        """Whether *word* is listed just as it is, in the class of *tag* if that names one."""
        wanted, wordnet = _CLASS_OF_TAG.get(tag), self._wordnet
        concepts = [concept for words in self._lists for concept in words.concepts_of(word)]
        if self._language == "en":
            concepts = [wordnet.concept(sense) for sense in wordnet.senses_of(word)]
        return any(wanted in (None, wordnet.word_class(concept)) for concept in concepts)

    def _english(self, word: str) -> Weights:
        scores: Weights = {}
        ranks: dict[str, int] = defaultdict(int)
        for sense in self._wordnet.senses_of(word):
            concept = self._wordnet.concept(sense)
            word_class = self._wordnet.word_class(concept)
            ranks[word_class] += 1
            scores[concept] = self._wordnet.counts.item(sense) + 1 / ranks[word_class] ** 0.5
        return scores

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
    ranked = sorted(scores, key=lambda concept: -scores[concept])[:limit]
    return {concept: top * (scores[concept] / scores[ranked[0]]) ** 0.5 for concept in ranked}
