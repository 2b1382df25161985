"""Link the words of two sentences, and say what kind each link is."""

from functools import lru_cache

from quasiphrase.data.analysis import Analysis
from quasiphrase.hybrid.core.comparison import WordLink
from quasiphrase.hybrid.links.candidates import Candidates, Cell
from quasiphrase.hybrid.links.choice import choose
from quasiphrase.hybrid.links.kinds import Explainer, suspect_is_broader
from quasiphrase.hybrid.links.model import LinkModel, shipped_path
from quasiphrase.hybrid.links.words import Sides
from quasiphrase.parsers.lexicon.lexicon import Lexicon, Relation

__all__ = ["Linker", "suspect_is_broader"]

_KEPT_SIDES = 512
_KEPT_RELATIONS = 100_000


class Linker:
    """Finds the words of two sentences that answer to each other, also across languages."""

    def __init__(self, lexicon: Lexicon, model: LinkModel | None = None) -> None:
        self._model = model or LinkModel.load(shipped_path())
        self._side = lru_cache(_KEPT_SIDES)(Sides(lexicon).prepare)
        self.relate = lru_cache(_KEPT_RELATIONS)(Explainer(lexicon).relation)

    def link(self, suspect: Analysis, source: Analysis) -> tuple[WordLink, ...]:
        """Return the links in the suspect's order. A word may have several, the best first."""
        if not suspect.tokens or not source.tokens:
            return ()
        candidates = self.candidates(suspect, source)
        chances = self._model.chances(candidates)
        return choose(candidates, chances, self._model.threshold, self.relate)

    def candidates(self, suspect: Analysis, source: Analysis) -> Candidates:
        """Return the pairs of words that are worth judging."""
        first, second = self._side(suspect), self._side(source)
        relations: dict[Cell, Relation] = {}
        for row, column in first.index.near(second.index):
            one, other = first.words[row], second.words[column]
            if one.lemma != other.lemma and (relation := self.relate(one, other)):
                relations[row, column] = relation
        return Candidates(first, second, relations)
