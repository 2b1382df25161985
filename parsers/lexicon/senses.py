"""Find a word's senses, weigh them by how common they are, and gather what lies around them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType

from quasiphrase.parsers.lexicon.base_forms import archaic_base, respelt, uninflected
from quasiphrase.parsers.lexicon.entry import Entry
from quasiphrase.parsers.lexicon.wordnet import WORD_CLASSES, WordList, WordNet

_CLASS_OF_TAG: Mapping[str, str] = MappingProxyType(
    {"PROPN": "NOUN", "AUX": "VERB", "NUM": "ADJ", **{name: name for name in WORD_CLASSES}}
)
_UNTAGGED = ("X", "")
_MAX_SENSES = 16
_MAX_OTHER_SENSES = 3
_OTHER_CLASS = 0.3
_STEP = 0.6
_BROADER_STEPS = 3
# Concepts this near the top of the hierarchy ("entity", "object") are above everything.
_MIN_DEPTH = 3
# So is a verb this common ("go", "give") above a great many that share little of its meaning.
_VAGUE_VERB_COUNT = 150
_AGREEMENT = 3.0

Weights = dict[int, float]


class Vocabulary:
    """The words of one language."""

    def __init__(self, wordnet: WordNet, language: str, lists: Sequence[WordList] = ()) -> None:
        self._wordnet, self._language, self._lists = wordnet, language, lists

    def entry(self, word: str, tag: str) -> Entry:
        """Return the entry of *word*, which may be inflected, misspelt or wrongly tagged."""
        wanted = _CLASS_OF_TAG.get(tag)
        if wanted is None and tag not in _UNTAGGED:
            return Entry(word, self._language)
        found = {name: base for name in WORD_CLASSES if (base := self._base(word, name, tag))}
        if not found:
            return Entry(word, self._language)
        lemmas = {name: lemma for name, (lemma, _) in found.items()}
        if wanted not in found:
            # Prefer the word as it stands to a guess, and then its commonest class.
            wanted = max(found, key=lambda n: (lemmas[n] == word, sum(found[n][1].values())))
        weights = _heaviest(found.pop(wanted)[1], _MAX_SENSES, 1.0)
        others = {c: score for _, scores in found.values() for c, score in scores.items()}
        weights |= _heaviest(others, _MAX_OTHER_SENSES, _OTHER_CLASS)
        return self._surround(lemmas[wanted], set(lemmas.values()), weights)

    def _base(self, word: str, word_class: str, tag: str) -> tuple[str, Weights] | None:
        for form in self._forms(word, word_class, tag):
            scores = self._english(form) if self._language == "en" else self._foreign(form)
            kept = {c: s for c, s in scores.items() if self._wordnet.word_class(c) == word_class}
            if kept:
                return form, kept
        return None

    def _forms(self, word: str, word_class: str, tag: str) -> Iterator[str]:
        if word_class == "VERB" and (base := archaic_base(word, self._language)):
            yield base
        yield word
        if self._language == "en":
            yield from self._wordnet.irregular.get(word, ())
        yield from uninflected(word, word_class, self._language)
        # A name that is not in the dictionary is no misspelling.
        if tag != "PROPN" and not self.knows(word):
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
            scores[concept] = int(self._wordnet.counts[sense]) + 1 / ranks[word_class] ** 0.5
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

    def _surround(self, lemma: str, forms: set[str], weights: Weights) -> Entry:
        wordnet = self._wordnet
        derived: Weights = {}
        opposite: Weights = {}
        for concept, weight in weights.items():
            for sense in wordnet.members[concept]:
                # A synonym's derivations are not the word's own, but its antonyms nearly are.
                own = self._language != "en" or wordnet.word(sense) in forms
                reach = weight if own else weight * _STEP
                _spread(derived, map(wordnet.concept, wordnet.derived[sense]), reach)
                _spread(opposite, map(wordnet.concept, wordnet.opposite[sense]), reach)
        similar: Weights = {}
        for concept, weight in weights.items():
            _spread(similar, wordnet.similar[concept], weight)
            self._add_indirect_antonyms(opposite, concept, weight)
        parents = self._above(weights, 1.0)
        broader, level = dict(parents), parents
        for _ in range(_BROADER_STEPS - 1):
            level = self._above(level, _STEP)
            broader |= {c: weight for c, weight in level.items() if weight > broader.get(c, 0)}
        return Entry(
            lemma,
            self._language,
            senses=tuple(weights),
            weights=weights,
            derived=derived,
            broader=broader,
            parents=parents,
            lineage=self._lineage(next(iter(weights))),
            similar=similar,
            opposite=opposite,
        )

    def _add_indirect_antonyms(self, opposite: Weights, concept: int, weight: float) -> None:
        """WordNet opposes only a few typical words: "damp" is like "wet", "adore" below "love"."""
        wordnet = self._wordnet
        if wordnet.word_class(concept) == "ADJ":
            for antonym in self._antonyms(concept):
                satellites = (c for c in wordnet.similar[antonym] if not self._antonyms(c))
                _spread(opposite, satellites, weight * _STEP)
            for head in wordnet.similar[concept]:
                _spread(opposite, self._antonyms(head), weight * _STEP)
        elif wordnet.word_class(concept) == "VERB":
            for parent in wordnet.broader[concept]:
                if wordnet.concept_counts[parent] < _VAGUE_VERB_COUNT:
                    _spread(opposite, self._antonyms(parent), weight * _STEP**2)

    def _antonyms(self, concept: int) -> list[int]:
        wordnet = self._wordnet
        return [wordnet.concept(o) for s in wordnet.members[concept] for o in wordnet.opposite[s]]

    def _above(self, weights: Weights, factor: float) -> Weights:
        above: Weights = {}
        for concept, weight in weights.items():
            _spread(
                above, filter(self._is_telling, self._wordnet.broader[concept]), weight * factor
            )
        return above

    def _lineage(self, concept: int) -> tuple[int, ...]:
        line = [concept]
        for lower in line:
            line += [above for above in self._wordnet.broader[lower] if above not in line]
        return tuple(filter(self._is_telling, line[1:]))

    def _is_telling(self, concept: int) -> bool:
        if self._wordnet.word_class(concept) != "NOUN":
            return True
        for _ in range(_MIN_DEPTH):
            if not (above := self._wordnet.broader[concept]):
                return False
            concept = above[0]
        return True


def _heaviest(scores: Weights, limit: int, top: float) -> Weights:
    """Return the best of *scores* in order, flattened by a square root and scaled to *top*."""
    ranked = sorted(scores, key=lambda concept: -scores[concept])[:limit]
    return {concept: top * (scores[concept] / scores[ranked[0]]) ** 0.5 for concept in ranked}


def _spread(weights: Weights, concepts: Iterable[int], weight: float) -> None:
    for concept in concepts:
        if weight > weights.get(concept, 0.0):
            weights[concept] = weight
