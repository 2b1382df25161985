"""Scores pairs of analysed sentences: the one path from signals to a score with its evidence."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis
from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.core.comparison import Comparison
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.signals import amr, registry
from quasiphrase.hybrid.signals.pair import Pair, Pairs
from quasiphrase.hybrid.signals.signal import Signal
from quasiphrase.hybrid.signals.wording import wording
from quasiphrase.parsers.lexicon.lexicon import Lexicon

BATCH_PAIRS = 1024
REVISION = 3
"""Raise it when a change to the code changes a signal, so that cached tables are not reused."""
Columns = Mapping[str, NDArray[np.float64]]


class Engine:
    """The signals in use, and the ranker that fuses them."""

    def __init__(
        self,
        ranker: Ranker | Path | None = None,
        signals: Sequence[str] | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        if not isinstance(ranker, Ranker):
            ranker = Ranker.default() if ranker is None else Ranker.load(ranker)
        self.ranker, self._lexicon = ranker, lexicon
        self.signals = registry.select(signals)
        self.names = tuple(signal.name for signal in self.signals)
        self._rarity = Rarity()

    @cached_property
    def lexicon(self) -> Lexicon:
        """WordNet, and ConceptNet if it was added."""
        return self._lexicon or Lexicon.load()

    @cached_property
    def versions(self) -> dict[str, str]:
        """What decides the scores, besides the analyses."""
        ranker = hashlib.sha256(self.ranker.to_json().encode()).hexdigest()[:12]
        return {"signals": str(REVISION), **self.lexicon.versions, "ranker": ranker}

    @property
    def signals_signature(self) -> str:
        """Changes whenever `measure` would."""
        return f"{REVISION}; {self.lexicon.versions}; {self.names}"

    @property
    def signature(self) -> str:
        """Changes whenever `compare` would."""
        return f"{self.signals_signature}; {self.versions['ranker']}"

    def measure(self, pairs: Sequence[tuple[Analysis, Analysis]]) -> SignalTable:
        """Return the signals of each (suspect, source). No row depends on another."""
        tables = [self.table(batch).values for batch in self._batches(pairs)]
        return SignalTable(self.names, np.vstack([np.empty((0, len(self.names))), *tables]))

    def compare(self, pairs: Sequence[tuple[Analysis, Analysis]]) -> list[Comparison]:
        """Return the score of each (suspect, source), with its evidence."""
        return [
            comparison
            for batch in self._batches(pairs)
            for comparison in self.explain(batch, self.table(batch))
        ]

    def batch(self, profiles: Sequence[tuple[Profile, Profile]]) -> Pairs:
        """Return pairs ready for `table`."""
        return Pairs([Pair(one, other, self._linker) for one, other in profiles], self.lexicon)

    def table(
        self, pairs: Pairs, given: Columns | None = None, signals: Sequence[Signal] | None = None
    ) -> SignalTable:
        """Measure a batch. A search has *given* the columns that only it can compute."""
        signals = self.signals if signals is None else signals
        values = np.full((len(pairs), len(signals)), np.nan)
        for column, signal in enumerate(signals if pairs else ()):
            if given and signal.name in given:
                values[:, column] = given[signal.name]
            elif signal.measure and (given is not None or not signal.search_only):
                values[:, column] = np.array(pairs.shared(signal.measure), dtype=np.float64)
        return SignalTable(tuple(signal.name for signal in signals), values.round(6))

    def explain(
        self, pairs: Pairs, table: SignalTable, rows: Sequence[int] | None = None
    ) -> list[Comparison]:
        """Return the comparison of each pair of a measured batch, or of some *rows*."""
        if set(self.names).isdisjoint(self.ranker.names):
            weighed = ", ".join(self.ranker.names)
            raise ConfigError(f"The ranker weighs none of these signals. It weighs: {weighed}.")
        bases, terms = self.ranker.terms(table)
        in_order = np.nan_to_num(terms.select(table.names).values)
        alignments = pairs.shared(amr.graded_matches)
        comparisons = []
        for row in range(len(pairs)) if rows is None else rows:
            pair, match = pairs[row], alignments[row]
            values = [None if math.isnan(value) else value for value in table.values[row].tolist()]
            own_terms = dict(zip(table.names, in_order[row].tolist(), strict=True))
            comparison = Comparison(
                pair.suspect.analysis,
                pair.source.analysis,
                dict(zip(table.names, values, strict=True)),
                {"base": float(bases[row]), **own_terms},
                wording(pair),
                pair.links,
                match.node_pairs if match else (),
            )
            comparisons.append(comparison)
        return comparisons

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.lexicon)

    def _batches(self, pairs: Sequence[tuple[Analysis, Analysis]]) -> Iterator[Pairs]:
        for first in range(0, len(pairs), BATCH_PAIRS):
            part = pairs[first : first + BATCH_PAIRS]
            sides = {analysis for pair in part for analysis in pair}
            profiles = {side: Profile(side, self._rarity, self.lexicon) for side in sides}
            yield self.batch([(profiles[one], profiles[other]) for one, other in part])
