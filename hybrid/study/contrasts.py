"""Paired comparisons of variants with a reference, overall and in slices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.metrics.bootstrap import Bootstrap, holm, paired_difference
from quasiphrase.hybrid.study.metrics.pairs import Floats, UndefinedMetricError

OVERALL = "overall"
SIGNIFICANCE = 0.05
FEWEST_ITEMS = 10
"""Under this, resampling understates the doubt, so nothing is called significant."""


class Contrast(NamedTuple):
    """A variant's measure, and its difference from the reference's with a 95% interval."""

    value: float
    difference: float
    low: float
    high: float
    p: float
    """Corrected over all comparisons in slices of the same kind."""

    @property
    def significant(self) -> bool:
        """Whether the corrected p value is under 0.05."""
        return self.p < SIGNIFICANCE


@dataclass(frozen=True, eq=False)
class Slice:
    """Some of the pairs or queries, and how they are measured."""

    kind: str
    """``overall``, ``grade`` or ``overlap``."""
    band: str
    measure: str
    values: Mapping[str, NDArray] = field(repr=False)
    """For each variant, one value an item: a score if there is `gold`, else one to average."""
    gold: NDArray | None = field(default=None, repr=False)
    seed: int = 0

    @property
    def name(self) -> str:
        """As it follows a measure's name: ``grade=3``."""
        return f"{self.kind}={self.band}" if self.band else self.kind

    @property
    def label(self) -> str:
        """As people read it."""
        return self.name.replace("=", " ")

    @property
    def size(self) -> int:
        """The number of items."""
        return len(next(iter(self.values.values())))

    def resampled(self, variant: str) -> Floats:
        """Return a variant's measure on the items, then on each draw of them."""
        values = self.values[variant]
        if self.gold is None:
            return self._bootstrap.mean(values)
        if self.measure == "auc":
            return self._bootstrap.auc(self.gold, values)
        return self._bootstrap.spearman(self.gold, values)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.size, seed=self.seed)


def contrast_all(
    bench: Bench, slices: Sequence[Slice], reference: str
) -> dict[tuple[str, str], Contrast]:
    """Return the contrast of each variant in each slice where the measure has a value."""
    contrasts: dict[tuple[str, str], Contrast] = {}
    for kind in dict.fromkeys(part.kind for part in slices):
        family = dict(_uncorrected(bench, [p for p in slices if p.kind == kind], reference))
        tested = [key for key in family if key[0] != reference]
        for key, p in zip(tested, holm([family[key].p for key in tested]), strict=True):
            family[key] = family[key]._replace(p=p)
        contrasts |= family
    return contrasts


def _uncorrected(
    bench: Bench, slices: Sequence[Slice], reference: str
) -> Iterable[tuple[tuple[str, str], Contrast]]:
    def resample(part: Slice) -> NDArray:
        return np.array([part.resampled(variant) for variant in part.values])

    for part in slices:
        key = ("draws", part.measure, part.seed, part.gold, list(part.values.values()))
        draws = dict(zip(part.values, bench.cached(key, partial(resample, part)), strict=True))
        for variant, own in draws.items():
            try:
                found = paired_difference(own, draws[reference])
            except UndefinedMetricError:
                continue
            p = found.p if part.size >= FEWEST_ITEMS else 1.0
            yield (variant, part.name), Contrast(float(own[0]), *found[:3], p)
