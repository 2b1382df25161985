"""The training pairs of retellings, translations and ideas, dealt out by group."""

import csv
import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

Use = Literal["encoder", "ranker", "dev"]
POSITIVE = frozenset({"paraphrase", "entailment", "same-idea"})
_WORD = re.compile(r"\w+")


class Reworking(NamedTuple):
    """A row of a file in ``training/``."""

    sentence1: str
    sentence2: str
    label: str
    language1: str
    language2: str
    group: str

    @property
    def overlap(self) -> float:
        """The share of their words that both sentences have."""
        one, other = (set(_WORD.findall(text.lower())) for text in self[:2])
        return len(one & other) / max(len(one | other), 1)


def read_reworkings(data: Path, name: str, use: Use | None = None) -> list[Reworking]:
    """Return a set's rows, or those of the groups that are kept for one *use*.

    A ranker fitted on pairs that the encoder has learned would trust it too much.
    """
    with gzip.open(data / "training" / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = [Reworking(*(row[field] for field in Reworking._fields)) for row in table]
    return [row for row in rows if use in (None, _use(row.group))]


def least_alike(rows: Sequence[Reworking], count: int) -> list[Reworking]:
    """Return the positive pairs that keep the fewest words."""
    return sorted((row for row in rows if row.label in POSITIVE), key=lambda r: r.overlap)[:count]


def _use(group: str) -> Use:
    share = zlib.crc32(group.encode()) % 100
    return "ranker" if share < 10 else "dev" if share < 15 else "encoder"
