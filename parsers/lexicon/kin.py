"""What lies around a word's senses in WordNet. Each part is gathered when first asked for."""

from collections.abc import Iterable
from functools import cached_property

from quasiphrase.parsers.lexicon.entry import Entry, Weights
from quasiphrase.parsers.lexicon.tables import Ragged
from quasiphrase.parsers.lexicon.wordnet import WordNet

_STEP = 0.6
_BROADER_STEPS = 3
# A verb this common ("go", "give") is above a great many that share little of its meaning.
_VAGUE_VERB_COUNT = 150


class ListedEntry(Entry):
    """A word that WordNet has."""

    def __init__(
        self, lemma: str, language: str, weights: Weights, forms: tuple[str, ...], wordnet: WordNet
    ) -> None:
        """*forms* are its dictionary forms in every word class."""
        super().__init__(lemma, language)
        self.senses, self.weights = tuple(weights), weights
        self._forms, self._wordnet = forms, wordnet

    @cached_property
    def derived(self) -> Weights:
        return self._through_senses(self._wordnet.derived)

    @cached_property
    def opposite(self) -> Weights:
        found = self._through_senses(self._wordnet.opposite)
        for concept, weight in self.weights.items():
            self._add_indirect_antonyms(found, concept, weight)
        return found

    @cached_property
    def similar(self) -> Weights:
        found: dict[int, float] = {}
        for concept, weight in self.weights.items():
            _spread(found, self._wordnet.similar[concept], weight)
        return found

    @cached_property
    def parents(self) -> Weights:
        return self._above(self.weights, 1.0)

    @cached_property
    def broader(self) -> Weights:
        found, level = dict(self.parents), self.parents
        for _ in range(_BROADER_STEPS - 1):
            level = self._above(level, _STEP)
            found |= {c: weight for c, weight in level.items() if weight > found.get(c, 0)}
        return found

    @cached_property
    def lineage(self) -> tuple[int, ...]:
        line = [self.senses[0]]
        for lower in line:
            line += [above for above in self._wordnet.broader[lower] if above not in line]
        return tuple(filter(self._wordnet.is_telling.item, line[1:]))

    def _through_senses(self, relation: Ragged) -> dict[int, float]:
        wordnet, found = self._wordnet, dict[int, float]()
        for concept, weight in self.weights.items():
            for sense in wordnet.members[concept]:
                if others := relation[sense]:
                    # A synonym's derivations are not the word's own, but its antonyms nearly are.
                    own = self.language != "en" or wordnet.word(sense) in self._forms
                    _spread(found, map(wordnet.concept, others), weight if own else weight * _STEP)
        return found

    def _add_indirect_antonyms(self, found: dict[int, float], concept: int, weight: float) -> None:
        """WordNet opposes only a few typical words: "damp" is like "wet", "adore" below "love"."""
        wordnet = self._wordnet
        if wordnet.word_class(concept) == "ADJ":
            for antonym in self._antonyms(concept):
                satellites = (c for c in wordnet.similar[antonym] if not self._antonyms(c))
                _spread(found, satellites, weight * _STEP)
            for head in wordnet.similar[concept]:
                _spread(found, self._antonyms(head), weight * _STEP)
        elif wordnet.word_class(concept) == "VERB":
            for parent in wordnet.broader[concept]:
                if wordnet.concept_counts[parent] < _VAGUE_VERB_COUNT:
                    _spread(found, self._antonyms(parent), weight * _STEP**2)

    def _antonyms(self, concept: int) -> list[int]:
        wordnet = self._wordnet
        return [wordnet.concept(o) for s in wordnet.members[concept] for o in wordnet.opposite[s]]

    def _above(self, weights: Weights, factor: float) -> Weights:
        wordnet, above = self._wordnet, dict[int, float]()
        for concept, weight in weights.items():
            if parents := wordnet.broader[concept]:
                _spread(above, filter(wordnet.is_telling.item, parents), weight * factor)
        return above


def _spread(weights: dict[int, float], concepts: Iterable[int], weight: float) -> None:
    for concept in concepts:
        if weight > weights.get(concept, 0.0):
            weights[concept] = weight
