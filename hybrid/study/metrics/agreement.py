"""Agreement between raters."""

from collections.abc import Iterable, Sequence

import numpy as np

from quasiphrase.hybrid.study.metrics.pairs import UndefinedMetricError


def krippendorff_alpha(ratings: Iterable[Sequence[float]], level: str = "interval") -> float:
    """Return alpha at the ``interval`` or ``ordinal`` level. Each item lists the grades it got."""
    items = [np.asarray(item, float) for item in ratings if len(item) > 1]
    values, counts = np.unique(np.concatenate([[], *items]), return_counts=True)
    if len(values) < 2:
        raise UndefinedMetricError("the pairs with several raters all have one and the same grade.")
    if level == "ordinal":
        # The ordinal distance between two grades is the interval distance of their mean ranks.
        ranks = counts.cumsum() - counts / 2
        items = [ranks[np.searchsorted(values, item)] for item in items]
    within = sum(len(item) * item.var(ddof=1) for item in items) / counts.sum()
    return float(1 - within / np.concatenate(items).var(ddof=1))
