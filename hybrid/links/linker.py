"""Link the words of two sentences, and say what kind each link is."""

from functools import lru_cache

from quasiphrase.data.model import WordCosines
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.candidates import Candidates, Cell
from quasiphrase.hybrid.links.choice import choose
from quasiphrase.hybrid.links.kinds import Explainer
from quasiphrase.hybrid.links.model import LinkModel
from quasiphrase.hybrid.links.words import Glossary
from quasiphrase.parsers.lexicon.lexicon import Lexicon, Relation

_KEPT_RELATIONS = 50_000


class Linker:
    """Finds the words of two sentences that answer to each other, also across languages."""

    def __init__(self, lexicon: Lexicon, model: LinkModel, scale: WordCosines) -> None:
        self._model, self._scale = model, scale
        self._words = Glossary(lexicon).words
        self.relate = lru_cache(_KEPT_RELATIONS)(Explainer(lexicon).relation)

    def link(self, suspect: Profile, source: Profile) -> tuple[WordLink, ...]:
        """Return the links in the suspect's order. A word may have several, the best first."""
        if not suspect.tokens or not source.tokens:
            return ()
        candidates = self.candidates(suspect, source)
        chances = self._model.chances(candidates)
        return choose(candidates, chances, self._model.threshold, self.relate)

    def candidates(self, suspect: Profile, source: Profile) -> Candidates:
        """Return the pairs of words that are worth judging."""
        first, second = suspect.view(self._words), source.view(self._words)
        relations: dict[Cell, Relation] = {}
        for row, column in first.index.near(second.index):
            one, other = first.words[row], second.words[column]
            if one.lemma != other.lemma and (relation := self.relate(one, other)):
                relations[row, column] = relation
        return Candidates(first, second, relations, self._scale)
