"""The pairs of words that might be linked, and what speaks for each."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.model import WordCosines
from quasiphrase.hybrid.links.words import (
    IDENTITIES,
    IS_CONTENT,
    IS_WORD,
    LEMMA,
    SPELLING,
    TRAITS,
    Floats,
    Words,
)
from quasiphrase.parsers.lexicon.lexicon import Relation

Cell = tuple[int, int]

_MARGIN = 3
_AROUND = (
    *((down, right) for down in range(-2, 3) for right in range(-2, 3) if down or right),
    (-3, -3),
    (3, 3),
)
_NEAREST = [place for place, steps in enumerate(_AROUND) if max(map(abs, steps)) == 1]
_BESIDE = np.arange(_MARGIN - 1, _MARGIN + 2)[:, None]
_NEARBY = np.array([1, 2, 3, 4, 5, 0, 5, 4, 3, 2, 1]) / 30
_MAX_CANDIDATES = 50_000
_ALIKE = ("synonym", "translated", "opposite")


class Candidates:
    """Two sentences as a grid of words, and the cells of it that are worth judging."""

    def __init__(
        self, suspect: Words, source: Words, relations: Mapping[Cell, Relation], scale: WordCosines
    ) -> None:
        self.suspect, self.source, self.scale = suspect, source, scale
        self.cosines = cosines = suspect.vectors @ source.vectors.T
        self._best = cosines.max(axis=1), cosines.max(axis=0)
        self._twins = suspect.rows[:, LEMMA, None] == source.rows[:, LEMMA]
        # An antonym counts as a synonym here: it too answers to the word in its slot.
        self._lexical = np.zeros((2, *cosines.shape), np.float32)
        for (row, column), relation in relations.items():
            self._lexical[int(relation.kind in _ALIKE), row, column] = relation.strength
        floor = np.minimum(self._best[0][:, None], self._best[1]) - scale.candidate
        worthy = (
            (cosines >= np.maximum(floor, scale.candidate)) | self._twins | self._lexical.any(0)
        )
        worthy &= suspect.rows[:, IS_WORD, None] * source.rows[:, IS_WORD] > 0
        if worthy.size > _MAX_CANDIDATES and worthy.sum() > _MAX_CANDIDATES:
            worthy = _thinned(worthy, cosines)
        self.rows, self.columns = rows, columns = worthy.nonzero()
        self._words = first, second = suspect.rows.take(rows, 0), source.rows.take(columns, 0)
        self.cosine = cosines[worthy]
        self.spelling = np.einsum("ij,ij->i", first[:, SPELLING], second[:, SPELLING])
        self.are_twins = self._twins[worthy]
        self.are_content = first[:, IS_CONTENT] > 0
        self.are_mixed = (first[:, IS_CONTENT] != second[:, IS_CONTENT]) & ~self.are_twins

        # Places in a flat copy of the grid with a margin, where a root's head (-1) falls too.
        self._shape = (len(cosines) + 2 * _MARGIN, cosines.shape[1] + 2 * _MARGIN)
        width = self._shape[1]
        self._cells = (rows + _MARGIN) * width + columns + _MARGIN
        up, left = (suspect.heads[rows] - rows) * width, source.heads[columns] - columns
        self._heads = self._cells + up + left
        self._family = np.array([self._heads, self._cells + up, self._cells + left])
        self._around = np.array([d * width + r for d, r in _AROUND])[:, None] + self._cells

    def own_evidence(self) -> Floats:
        """Return one column a candidate: meaning, spelling, word class and position."""
        rows, columns, cosines = self.rows, self.columns, self.cosines
        (first, second), own, (height, width) = self._words, self.cosine, cosines.shape
        best = self._best[0][rows], self._best[1][columns]
        twins = self._twins.sum(axis=1)[rows], self._twins.sum(axis=0)[columns]
        padded = np.zeros(self._shape, np.float32)
        padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = cosines
        singles = [
            own,
            best[0] - own,
            best[1] - own,
            own == best[0],
            own == best[1],
            twins[0] > 0,
            twins[1] > 0,
            twins[0] + twins[1] > 2,
            self.spelling,
            self.suspect.roles[rows] == self.source.roles[columns],
            np.abs((rows + 0.5) / height - (columns + 0.5) / width),
        ]
        return np.concatenate(
            [
                singles,
                self._lexical[:, rows, columns],
                (first[:, IDENTITIES] == second[:, IDENTITIES]).T,
                first[:, TRAITS].T,
                second[:, TRAITS].T,
                padded.take(self._around[_NEAREST]),
                padded.take(self._family),
            ],
            dtype=np.float32,
        )

    def support(self, chances: Floats) -> Floats:
        """Return one column a candidate: how likely its neighbours, kin and rivals are."""
        rows, columns = self.rows, self.columns
        grid = np.zeros(self._shape, np.float32)
        grid.put(self._cells, chances)
        row_mass, column_mass = grid.sum(axis=1), grid.sum(axis=0)
        taken_rows = row_mass.take(rows + _BESIDE)
        taken_columns = column_mass.take(columns + _BESIDE)
        singles = [
            chances,
            grid.max(axis=1)[rows + _MARGIN] - chances,
            grid.max(axis=0)[columns + _MARGIN] - chances,
            np.bincount(self._heads, chances, grid.size)[self._cells].clip(max=3),
            *self._drift(chances, rows, columns, row_mass[_MARGIN:-_MARGIN]),
        ]
        return np.concatenate(
            [
                singles,
                np.minimum(taken_rows, 2),
                np.minimum(taken_columns, 2),
                grid.take(self._around),
                grid.take(self._family),
            ],
            dtype=np.float32,
        )

    @staticmethod
    def _drift(
        chances: Floats, rows: NDArray[np.intp], columns: NDArray[np.intp], mass: Floats
    ) -> tuple[Floats, Floats]:
        """Return how far each cell lies from the course of the nearby links, and their weight."""
        offsets = columns - rows
        moment = np.bincount(rows, chances * offsets, len(mass))
        centred = rows + len(_NEARBY) // 2
        weight = np.convolve(mass, _NEARBY)[centred]
        expected = np.convolve(moment, _NEARBY)[centred] / (weight + 1e-3)
        return 3 / (3 + np.abs(offsets - expected)), weight


def _thinned(worthy: NDArray[np.bool_], cosines: Floats) -> NDArray[np.bool_]:
    """Keep the closest in meaning and place: a long list of one word would fill the memory."""
    down, across = (np.linspace(0, 1, size, dtype=np.float32) for size in worthy.shape)
    merit = np.where(worthy, cosines - np.abs(down[:, None] - across), -np.inf)
    return merit >= np.partition(merit, -_MAX_CANDIDATES, axis=None)[-_MAX_CANDIDATES]
