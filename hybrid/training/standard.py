"""The pairs and retrieval sets on which a bundle's ranker is fitted, chosen and tested."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar

from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.data.datasets.types import Dataset, Pair, RetrievalSet

# For each pair set: its language, and the most rows drawn from its train and dev splits.
PAIR_SETS = MappingProxyType(
    {
        "stsb-en": ("en", 2500, 1000),
        "stsb-fr": ("fr", 1000, 500),
        "stsb-pt": ("pt", 1000, 500),
        "assin-ptbr": ("pt", 2500, 500),
        "bws-arguments": ("en", 800, 425),
        "semrel-en": ("en", 0, 250),
        "mrpc": ("en", 1500, 500),
        "parade": ("en", 1200, 600),
        "paws-en": ("en", 2500, 1000),
        "sick": ("en", 1200, 500),
        "aesop": ("en", 343, 156),
        "locke": ("en", 0, 298),
    }
)
MOST_TESTED = 2600
"""Only PAWS and SICK have more test pairs."""
VERSE_SETS = tuple(
    f"{task}-{languages}"
    for task in ("themes", "parallels")
    for languages in ("en", "fr", "pt", "en-fr")
)
UNSEEN_SETS = ("retold-de", "montaigne-shakespeare", "thucydides-search-fr")
OTHER_SETS = (
    "aesop",
    "proverbs",
    "argkp",
    "retold-de",
    "montaigne-shakespeare",
    "thucydides-search-fr",
)
"""The retrieval sets outside the Bible."""
_DENIAL = re.compile(r"\b(?:no|not|nobody)\b|n't", re.IGNORECASE)

FEWEST_DRAWN = 40

Item = TypeVar("Item")


class StandardData:
    """Reads the sets under one data folder."""

    def __init__(self, folder: Path, draw: float = 1.0) -> None:
        """*draw* is the share of each train and dev set that is used."""
        self.folder, self.draw = folder, draw

    def share(self, size: int, fewest: int = FEWEST_DRAWN) -> int:
        """Return how many of so many examples the draw takes."""
        return max(round(self.draw * size), min(size, fewest))

    def sample(self, items: Sequence[Item], most: int | None = None) -> list[Item]:
        """Return a seeded draw from *items*, or from the *most* that a full draw takes."""
        count = min(len(items), self.share(most or len(items)))
        return list(items) if count == len(items) else random.Random(0).sample(items, count)

    def pairs(self, name: str, split: str) -> list[Pair]:
        """Return a seeded draw from a split. Train and dev lose the pairs that a test split has."""
        pairs = list(self._pair_sets[name].pairs.get(split, ()))
        if name == "locke":  # Its grades are kinds of match, which the label sums up.
            pairs = [replace(pair, score=None) for pair in pairs]
        if name == "sick":  # It grades a sentence and its denial as closely related.
            pairs = [p for p in pairs if _denies(p.sentence1) == _denies(p.sentence2)]
        if split == "test":
            random.Random(name).shuffle(pairs)
            return pairs[:MOST_TESTED]
        # The translations of STS-B share its ids, and so its overlaps.
        original = self._pair_sets["stsb-en" if name.startswith("stsb") else name]
        leaked = {pair.id for pair in original.pairs.get(split, ()) if pair.key in self._tested}
        kept = [pair for pair in pairs if pair.id not in leaked and pair.key not in self._tested]
        random.Random(name).shuffle(kept)
        _, train, dev = PAIR_SETS[name]
        return kept[: self.share(train if split == "train" else dev)]

    def retrieval(self, name: str, split: str) -> RetrievalSet:
        """Return one split's queries with the whole corpus."""
        return read_dataset(self.folder / "retrieval" / name).retrieval[split]

    @cached_property
    def _pair_sets(self) -> dict[str, Dataset]:
        return {name: read_dataset(self.folder / "pairs" / name) for name in PAIR_SETS}

    @cached_property
    def _tested(self) -> set[frozenset[str]]:
        return {pair.key for found in self._pair_sets.values() for pair in found.pairs["test"]}


def languages_of(name: str) -> tuple[str, str]:
    """Return the language of a set's queries and of its corpus.

    >>> languages_of("themes-en-fr"), languages_of("aesop")
    (('en', 'fr'), ('en', 'en'))
    """
    languages = [part for part in name.split("-") if len(part) == 2] or ["en"]
    return languages[0], languages[-1]


def _denies(text: str) -> bool:
    return bool(_DENIAL.search(text))
