"""Signal values for many pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class SignalTable:
    """A row a pair and a column a signal, with NaN where a signal could not be computed."""

    names: tuple[str, ...]
    values: NDArray[np.float64]

    def column(self, name: str) -> NDArray[np.float64]:
        """Return one signal's values; all NaN if the table lacks it."""
        if name not in self.names:
            return np.full(len(self.values), np.nan)
        return self.values[:, self.names.index(name)]

    def select(self, names: Sequence[str]) -> "SignalTable":
        """Return a table of just those signals."""
        columns = np.array([self.column(name) for name in names])
        return SignalTable(tuple(names), columns.reshape(len(names), len(self.values)).T)
