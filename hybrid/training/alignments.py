"""Sentences whose words people have aligned, and how our links are scored against them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from quasiphrase.data.analysis import Analysis, Utterance
from quasiphrase.data.datasets.loading import read_pairs
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.candidates import Cell
from quasiphrase.hybrid.training.standard import StandardData
from quasiphrase.parsers.analysis.analyser import Analyser

MIN_SCORED_LENGTH = 4
TRAINING_PAIRS = 1200
_SIDES = ("tokens1", "tokens2")

Record = dict[str, Any]


@dataclass(frozen=True)
class AlignedPair:
    """Two sentences and their gold links, which count the words between spaces, not our tokens."""

    suspect: Analysis
    source: Analysis
    sure: frozenset[Cell]
    possible: frozenset[Cell]
    suspect_words: tuple[int, ...]
    """The word that each token lies in."""
    source_words: tuple[int, ...]

    @classmethod
    def of(
        cls,
        suspect: Analysis,
        source: Analysis,
        sure: Iterable[Sequence[int]],
        possible: Iterable[Sequence[int]] = (),
    ) -> Self:
        """Return the pair with these links."""
        words = [tuple(a.text.count(" ", 0, t.start) for t in a.tokens) for a in (suspect, source)]
        cells = [frozenset((i, j) for i, j in links) for links in (sure, possible)]
        return cls(suspect, source, cells[0], cells[1], words[0], words[1])

    def profiles(self) -> tuple[Profile, Profile]:
        """Return the two sentences as the linker takes them."""
        return Profile(self.suspect), Profile(self.source)

    def between_words(self, links: Iterable[WordLink]) -> set[Cell]:
        """Return our links as the gold counts them."""
        return {(self.suspect_words[k.suspect], self.source_words[k.source]) for k in links}


@dataclass
class Tally:
    """Counts of links between words that are long enough to be scored."""

    right: int = 0
    made: int = 0
    wanted: int = 0

    def add(self, pair: AlignedPair, links: set[Cell]) -> None:
        """Count one pair's links. Those that are merely possible count neither way."""
        first, second = pair.suspect.text.split(" "), pair.source.text.split(" ")
        made, wanted = (
            {(i, j) for i, j in cells if min(len(first[i]), len(second[j])) >= MIN_SCORED_LENGTH}
            for cells in (links - pair.possible, pair.sure)
        )
        self.right += len(made & wanted)
        self.made += len(made)
        self.wanted += len(wanted)

    @property
    def precision(self) -> float:
        """The share of our links that are sure."""
        return self.right / max(self.made, 1)

    @property
    def recall(self) -> float:
        """The share of the sure links that we made."""
        return self.right / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of the two."""
        return 2 * self.right / max(self.made + self.wanted, 1)


def read_split(data: Path, split: str) -> list[Record]:
    """Return the records of ``alignments/SPLIT.jsonl``."""
    with (data / "alignments" / f"{split}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def training_records(data: StandardData) -> list[Record]:
    """Sample the training pairs that share no sentence with dev or with any test split."""
    records = read_split(data.folder, "dev") + read_split(data.folder, "test")
    held_out = {_letters(record[side]) for record in records for side in _SIDES}
    for path in sorted(data.folder.glob("pairs/*/test.tsv")):
        held_out |= {_letters(s) for p in read_pairs(path) for s in (p.sentence1, p.sentence2)}
    train = read_split(data.folder, "train")
    clean = [one for one in train if held_out.isdisjoint(_letters(one[side]) for side in _SIDES)]
    return data.sample(clean, TRAINING_PAIRS)


def aligned_pairs(records: Sequence[Record], analyser: Analyser) -> list[AlignedPair]:
    """Analyse the records' sentences."""
    texts = [Utterance(" ".join(record[side]), "en") for record in records for side in _SIDES]
    analyses = analyser.analyse_utterances(texts, graphs=False)
    return [
        AlignedPair.of(suspect, source, record["sure"], record["possible"])
        for record, suspect, source in zip(records, analyses[::2], analyses[1::2], strict=True)
    ]


def _letters(text: Sequence[str]) -> str:
    return "".join(filter(str.isalnum, "".join(text).lower()))
