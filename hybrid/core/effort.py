"""How much a search spends."""

from dataclasses import dataclass
from typing import Self

from quasiphrase.errors import ConfigError

_FEWEST_CUTS, _CUTS_EACH = 150, 3
_MOST_AFFORDED = 3000
"""A suspect of so many sentences gets the fewest candidates, however large its sources."""


@dataclass(frozen=True)
class Effort:
    """One level of `--effort`."""

    name: str
    candidates: tuple[int, int]
    """The fewest and the most that are shortlisted for a sentence."""
    cut_share: float
    """For what share of the suspect's sentences another extent of a match may be tried."""
    thrifty: bool = False
    """Whether the signals of graphs are left out, unless they are named."""
    large_models: bool = False

    @classmethod
    def named(cls, name: str) -> Self:
        """Return the level, in any letter case."""
        levels = (
            cls("quick", (30, 30), 0.0, thrifty=True),
            cls("normal", (80, 300), 0.15),
            cls("thorough", (200, 400), 0.6, large_models=True),
        )
        for level in levels:
            if level.name == name.strip().lower():
                return level
        raise ConfigError(f"--effort must be quick, normal or thorough, not {name!r}.")

    def shortlisted(self, queries: int, sources: int) -> int:
        """Return the candidates for each query. Few queries can afford more of a large source."""
        fewest, most = self.candidates
        affordable = fewest * min((queries + sources) // 2, _MOST_AFFORDED) // queries
        return min(most, max(fewest, affordable))

    def cuts(self, queries: int) -> int:
        """Return how many other extents are analysed and scored."""
        share = round(self.cut_share * queries)
        return max(share, min(_FEWEST_CUTS, _CUTS_EACH * queries)) if self.cut_share else 0


NORMAL = Effort.named("normal")
