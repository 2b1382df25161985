"""BAMBOO's files and its protocol (Opitz, Daza and Frank, 2021, version 0.2)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quasiphrase.graphs import Graph, read_graphs

ROLES = "role_confusion"
COLUMNS = [
    (corpus, variant)
    for variant in ("main", "reify", "syno", ROLES)
    for corpus in ("sts", "sick", "para")
]


@dataclass(frozen=True)
class Part:
    """One split of one column."""

    variant: str
    pairs: list[tuple[Graph, Graph]]
    sentences: list[tuple[str, str]]
    gold: NDArray[np.float64]

    def figure(self, scores: ArrayLike) -> float:
        """Return Pearson's r, or how often an original beats its foil, times 100."""
        printed = np.asarray(scores, np.float64).round(6)
        if self.variant == ROLES:
            return 100 * float(np.mean(printed[1::2] > printed[::2]))
        return 100 * float(np.corrcoef(printed, self.gold)[0, 1])


def read_part(
    data: Path, corpus: str, variant: str, split: str, share: Callable[[int], int] = int
) -> Part:
    """Read a part from the ``bamboo`` folder of *data*. *share* says how many to keep."""
    folder = data / "bamboo" / corpus / variant
    sides = [read_graphs(folder / f"{side}.{split}.amr.gz") for side in ("src", "tgt")]
    entries = list(zip(*sides, strict=True))
    kept = 2 * math.ceil(share(len(entries)) / 2)  # A foil stays with its original.
    entries = entries[:kept]
    return Part(
        variant,
        [(one.graph, two.graph) for one, two in entries],
        [(one.metadata.get("snt", ""), two.metadata.get("snt", "")) for one, two in entries],
        np.loadtxt(folder / f"gold.{split}.tsv", skiprows=1, usecols=1)[:kept],
    )
