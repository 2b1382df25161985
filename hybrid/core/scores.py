"""A pair's signals or terms, in a tenth of the memory that a dictionary takes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Scores(Mapping[str, Any]):
    """One row of a table, by the names of its columns. NaN reads as None."""

    __slots__ = ("_columns", "_row", "_table")

    def __init__(self, columns: Mapping[str, int], table: NDArray[np.float64], row: int) -> None:
        self._columns, self._table, self._row = columns, table, row

    def __getitem__(self, name: str) -> float | None:
        value = self._table.item(self._row, self._columns[name])
        return value if value == value else None

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def values(self) -> Any:
        """Return them all at once, which is much quicker than one by one."""
        return [value if value == value else None for value in self._table[self._row].tolist()]


def columns_of(names: Iterable[str]) -> dict[str, int]:
    """Return the place of each name."""
    return {name: column for column, name in enumerate(names)}


def as_dict(scores: Mapping[str, Any]) -> dict[str, Any]:
    """Return a plain copy."""
    return dict(zip(scores, scores.values(), strict=True))
