"""The additive ranker: a base, and one curve for each signal."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.atomic import write_text
from quasiphrase.data.readers.content import read_text
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.batch import Batch, Floats, Mode
from quasiphrase.parsers.analysis.models import Models

FORMAT = "quasiphrase-ranker"
VERSION = 2
LARGEST_TERM = 15.0
STAND_IN_RIDGE = 0.05


@dataclass(frozen=True)
class Curve:
    """A signal's term: straight lines between points, and level beyond the ends."""

    values: tuple[float, ...]
    terms: tuple[float, ...]
    search_only: bool = False

    def __post_init__(self) -> None:
        points = np.array([self.values, self.terms], dtype=np.float64)
        if not points.size or not np.isfinite(points).all() or (np.diff(points[0]) <= 0).any():
            raise ValueError("a curve needs finite points with rising values")
        if np.abs(points[1]).max() > LARGEST_TERM:
            raise ValueError(f"a curve's terms must lie within {LARGEST_TERM} of 0")


@dataclass(frozen=True)
class Ranker:
    """Turns signals into terms that add up to the logit of a pair's score."""

    base: float
    curves: Mapping[str, Curve]
    covariance: tuple[tuple[float, ...], ...]
    """Of the terms in training, in the order of `curves`."""
    search: "Ranker | None" = None
    """The curves for pairs that a search has found. Without any, these serve there too."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """What it was fitted on; ``encoder`` names the encoder that it is meant for."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` wrote."""
        return cls.from_json(read_text(Path(path), "utf-8"), path)

    @classmethod
    def from_json(cls, text: str, path: str | PathLike[str] = "the ranker") -> Self:
        """Undo `to_json`."""
        try:
            stored = json.loads(text)
            if stored["format"] != FORMAT:
                raise ValueError(f"its format is {stored['format']!r}")
            if stored["version"] > VERSION:
                raise InputError("this ranker needs a newer release of quasiphrase", path)
            search = None if stored["search"] is None else cls._read(stored["search"])
            return replace(cls._read(stored), search=search, notes=dict(stored["notes"]))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            reason = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"not a ranker made by `quasiphrase train`: {reason}", path) from error

    @classmethod
    def _read(cls, stored: Mapping[str, Any]) -> Self:
        curves = {
            name: Curve(tuple(own["values"]), tuple(own["terms"]), own["search_only"])
            for name, own in stored["curves"].items()
        }
        covariance = np.array(stored["covariance"], float).reshape(len(curves), len(curves))
        base = float(stored["base"])
        if not np.isfinite(covariance).all() or not abs(base) < 10 * LARGEST_TERM:
            raise ValueError("it holds a number out of range")
        return cls(base, curves, tuple(map(tuple, covariance.tolist())))

    @property
    def names(self) -> tuple[str, ...]:
        """The signals that it weighs."""
        return tuple({**self.curves, **(self.search.curves if self.search else {})})

    def mismatch(self, models: Models) -> str | None:
        """Say so if it was fitted for another encoder than that of *models*."""
        used = models.versions["encoder"]
        # A ranker with no id knows its encoder by name or path alone.
        meant = self.notes.get("encoder_id") or self.notes.get("encoder", used)
        if meant in (models.encoder_id, used):
            return None
        fitted = self.notes.get("encoder", meant)
        other = "that folder as it is now" if fitted == used else used
        return f"was fitted for the encoder {fitted}, not for {other}"

    def to_json(self) -> str:
        """Return the text of its file, a line a curve."""
        head = {"format": FORMAT, "version": VERSION, "notes": self.notes}
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
        search = _braced(self.search._lines()) if self.search else "null"
        return _braced([*lines, *self._lines(), f'"search": {search}']) + "\n"

    def _lines(self) -> list[str]:
        curves = [f"{json.dumps(name)}: {json.dumps(vars(c))}" for name, c in self.curves.items()]
        return [
            f'"base": {self.base}',
            f'"curves": {_braced(curves)}',
            '"covariance": [\n' + ",\n".join(map(json.dumps, self.covariance)) + "\n]",
        ]

    def save(self, path: str | PathLike[str]) -> None:
        """Write it as versioned JSON."""
        write_text(Path(path), self.to_json())

    def for_mode(self, mode: Mode) -> "Ranker":
        """Return the base and the curves that serve in *mode*."""
        return self.search if self.search and mode == "search" else self

    def logits(self, batch: Batch) -> Floats:
        """Return the logit of each row's score."""
        return self.for_mode(batch.mode).base + self.terms(batch).values.sum(axis=1)

    def terms(self, batch: Batch) -> Batch:
        """Return each signal's term, which is 0 where it is missing.

        The signals that remain stand in for a missing one: each term grows by the part of the
        missing term that it predicted in training.
        """
        own = self.for_mode(batch.mode)
        values = batch.select(list(own.curves)).values
        missing = np.isnan(values)
        terms = np.zeros_like(values)
        for column, (name, curve) in enumerate(own.curves.items()):
            if name in batch.names:
                terms[:, column] = np.interp(values[:, column], curve.values, curve.terms)
        terms[missing] = 0.0
        left = np.ones(len(terms), bool)
        while left.any():  # Few patterns of missing signals occur.
            absent = missing[left.argmax()]
            if (key := (absent.tobytes(), batch.mode)) not in own._factors:
                own._factors[key] = own._stand_ins(absent, batch.mode)
            alike = (missing == absent).all(axis=1)
            np.multiply(terms, own._factors[key], out=terms, where=alike[:, None])
            left &= ~alike
        return Batch(batch.mode, tuple(own.curves), terms)

    @cached_property
    def _factors(self) -> dict[tuple[bytes, Mode], Floats]:
        return {}

    def _stand_ins(self, absent: NDArray[np.bool_], mode: Mode) -> Floats:
        """A signal stands in for its own kind, unless a search has none of one kind."""
        search_only = np.array([curve.search_only for curve in self.curves.values()], dtype=bool)
        groups = [search_only, ~search_only]
        if mode == "search" and any(absent[group].all() for group in groups):
            groups = [np.ones_like(absent)]
        return np.prod([self._stand_in(absent & own, ~absent & own) for own in groups], axis=0)

    def _stand_in(self, absent: NDArray[np.bool_], present: NDArray[np.bool_]) -> Floats:
        factors = np.ones(len(self.curves))
        if absent.any() and present.any():
            covariance = np.array(self.covariance)
            known = covariance[present][:, present]
            known = known + np.diag(STAND_IN_RIDGE * known.diagonal() + 1e-3)
            gains = np.linalg.solve(known, covariance[present][:, absent].sum(axis=1))
            factors[present] = np.clip(1 + gains, 0.5, 4)
        return factors


def encoder_notes(models: Models) -> dict[str, str]:
    """Return the notes by which `Ranker.mismatch` knows the encoder."""
    return {"encoder": models.versions["encoder"], "encoder_id": models.encoder_id}


def _braced(lines: Iterable[str]) -> str:
    return "{\n" + ",\n".join(lines) + "\n}"
