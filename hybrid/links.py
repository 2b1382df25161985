"""Link the words of two sentences, and say what kind each link is."""

from collections import Counter
from functools import lru_cache

from quasiphrase.data.analysis import Analysis
from quasiphrase.hybrid.comparison import WordLink
from quasiphrase.hybrid.links_candidates import Candidates, Cell
from quasiphrase.hybrid.links_kinds import Namer, suspect_is_broader, unexplained
from quasiphrase.hybrid.links_model import LinkModel, shipped_path
from quasiphrase.hybrid.links_words import Floats, Side, Sides, Word
from quasiphrase.parsers.lexicon.lexicon import Lexicon, Relation

__all__ = ["Linker", "suspect_is_broader"]

_KEPT_SIDES = 512
_KEPT_RELATIONS = 100_000
_LONG_SHOT = 0.1
_SURE_RELATION = 0.6
_DIRECT = ("synonym", "translated", "opposite")


class Linker:
    """Finds the words of two sentences that answer to each other, also across languages."""

    def __init__(self, lexicon: Lexicon, model: LinkModel | None = None) -> None:
        self._model = model or LinkModel.load(shipped_path())
        self._namer = Namer(lexicon)
        self._side = lru_cache(_KEPT_SIDES)(Sides(lexicon).prepare)
        self._relation = lru_cache(_KEPT_RELATIONS)(self._namer.relation)

    def link(self, suspect: Analysis, source: Analysis) -> tuple[WordLink, ...]:
        """Return the links in the suspect's order. A word may have several, the best first."""
        if not suspect.tokens or not source.tokens:
            return ()
        candidates = self.candidates(suspect, source)
        return self.choose(candidates, self._model.chances(candidates), self._model.threshold)

    def candidates(self, suspect: Analysis, source: Analysis) -> Candidates:
        """Return the pairs of words that are worth judging."""
        first, second = self._side(suspect), self._side(source)
        relations: dict[Cell, Relation] = {}
        for row, column in first.index.near(second.index):
            one, other = first.words[row], second.words[column]
            if one.lemma != other.lemma and (relation := self._relation(one, other)):
                relations[row, column] = relation
        return Candidates(first, second, relations)

    def choose(
        self, candidates: Candidates, chances: Floats, threshold: float
    ) -> tuple[WordLink, ...]:
        """Return the links that the *chances* of the candidates justify."""
        first, second = candidates.suspect, candidates.source
        rows, columns = candidates.rows.tolist(), candidates.columns.tolist()
        twins = _twins(first, second)
        twin_of, twin_to = dict(twins), {column: row for row, column in twins}
        links = []
        linked_rows, linked_columns = set(), set()
        order = (-chances).argsort(kind="stable").tolist()
        for place, chance in zip(order, chances[order].tolist(), strict=True):
            row, column = rows[place], columns[place]
            one, other = first.words[row], second.words[column]
            free = row not in linked_rows and column not in linked_columns
            if one.lemma == other.lemma or one.form == other.form:
                wanted = chance >= threshold and (free or not one.is_content)
                if not (wanted or twin_of.get(row) == column or (free and one.is_content)):
                    continue
                link = WordLink(row, column, "same" if one.form == other.form else "inflected")
            elif chance < (_LONG_SHOT if free else threshold):
                continue
            elif row in twin_of and column in twin_to:
                continue
            else:
                soft = self._soft_link(candidates, place, chance, threshold)
                if not soft or (chance < threshold and (row in twin_of or column in twin_to)):
                    continue
                link = soft
            links.append(link)
            linked_rows.add(row)
            linked_columns.add(column)
        return tuple(sorted(links, key=lambda link: (link.suspect, -link.strength)))

    def _soft_link(
        self, candidates: Candidates, place: int, chance: float, threshold: float
    ) -> WordLink | None:
        row, column = int(candidates.rows[place]), int(candidates.columns[place])
        one, other = candidates.suspect.words[row], candidates.source.words[column]
        relation = self._relation(one, other)
        direct = relation and relation.kind in _DIRECT and relation.strength >= _SURE_RELATION
        if chance < threshold and not direct:
            return None
        closeness = min(max(float(candidates.cosines[row, column]), 0.1), 1.0)
        if relation:
            kind, path = relation.kind, relation.path
            closeness = max(closeness, relation.strength)
        else:
            kind, path = unexplained(one, other, float(candidates.spelling[place]))
        return WordLink(row, column, kind, (max(chance, threshold) * closeness) ** 0.5, path)


def _twins(first: Side, second: Side) -> list[Cell]:
    """Return the actors and other content words that occur exactly once on each side."""
    ones, others = _single_words(first), _single_words(second)
    return [(ones[lemma], others[lemma]) for lemma in ones.keys() & others.keys()]


def _single_words(side: Side) -> dict[str, int]:
    counts = Counter(word.lemma for word in side.words)
    words: list[Word] = side.words
    return {w.lemma: i for i, w in enumerate(words) if w.is_content and counts[w.lemma] == 1}
