"""The user's own scores for pairs: a column of the table, or a function."""

from collections.abc import Callable

from quasiphrase.hybrid.study.baselines.supplied import as_numbers
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.systems.interface import NotApplicableError, System
from quasiphrase.hybrid.training.material import IndexPairs, Material


class ScoreColumn(System):
    """Scores that stand in the table."""

    def __init__(self, name: str, header: str) -> None:
        super().__init__(name)
        self._header = header

    @property
    def model(self) -> str:
        return f"the table's column {self._header}"

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        if self._header not in material.own_scores or (pairs[:, 0] != pairs[:, 1]).any():
            raise NotApplicableError(f"{self.name} scores only the rows of a pair table.")
        return material.own_scores[self._header][pairs[:, 0]]


class PairFunction(System):
    """A function from two lists of texts to one score a pair."""

    def __init__(
        self, name: str, function: Callable[[list[str], list[str]], object], model: str
    ) -> None:
        super().__init__(name)
        self._function, self._model = function, model

    @property
    def model(self) -> str:
        return self._model

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        suspects = [material.suspects.texts[place] for place in pairs[:, 0]]
        sources = [material.sources.texts[place] for place in pairs[:, 1]]
        return as_numbers(self._function(suspects, sources), len(pairs), 1, self._model)
