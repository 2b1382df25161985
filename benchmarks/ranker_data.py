"""The pairs and retrieval sets on which the shipped ranker is fitted, chosen and tested."""

import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.data.datasets.types import Dataset, Pair, RetrievalSet
from quasiphrase.parsers.sentences.corpus import sentence_from_text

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
    }
)
MOST_TESTED = 2600
"""Only PAWS has more test pairs."""
VERSE_SETS = tuple(
    f"{task}-{languages}"
    for task in ("themes", "parallels")
    for languages in ("en", "fr", "pt", "en-fr")
)


class RankerData:
    """Reads the sets under one data folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def pairs(self, name: str, split: str) -> list[Pair]:
        """Return a seeded draw from a split. Train and dev lose the pairs that a test split has."""
        pairs = list(self._pair_sets[name].pairs.get(split, ()))
        if split == "test":
            random.Random(name).shuffle(pairs)
            return pairs[:MOST_TESTED]
        # The translations of STS-B share its ids, and so its overlaps.
        original = self._pair_sets["stsb-en" if name.startswith("stsb") else name]
        leaked = {pair.id for pair in original.pairs.get(split, ()) if pair.key in self._tested}
        kept = [pair for pair in pairs if pair.id not in leaked and pair.key not in self._tested]
        random.Random(name).shuffle(kept)
        return kept[: PAIR_SETS[name][1 if split == "train" else 2]]

    def verses(self, name: str, split: str) -> RetrievalSet:
        """Return one split's queries with the whole corpus."""
        return read_dataset(self._folder / "retrieval" / name).retrieval[split]

    @cached_property
    def _pair_sets(self) -> dict[str, Dataset]:
        return {name: read_dataset(self._folder / "pairs" / name) for name in PAIR_SETS}

    @cached_property
    def _tested(self) -> set[frozenset[str]]:
        return {pair.key for found in self._pair_sets.values() for pair in found.pairs["test"]}


def verse_languages(name: str) -> tuple[str, str]:
    """Return the language of a verse set's queries and of its corpus."""
    languages = name.split("-")[1:]
    return languages[0], languages[-1]


def utterances(texts: Sequence[str], language: str) -> list[Utterance]:
    """Return the texts cleaned as `score` and `find --no-split` clean them."""
    return [Utterance(sentence_from_text(text, language).clean, language) for text in texts]
