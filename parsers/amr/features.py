"""Turns words into the arrays that the network reads."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.runs import Ints, Runs
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.tags import TAGS_A_WORD, Traits, traits_of, word_tags
from quasiphrase.parsers.amr.universal import FARTHEST_KIN, lineages, steps_between
from quasiphrase.parsers.amr.vocabulary import MOST_CANDIDATES, Vocabulary
from quasiphrase.parsers.amr.words import Word, Words

_CANDIDATE_FACTS = 6


@dataclass(frozen=True)
class Batch:
    """Sentences end to end, a row a token."""

    runs: Runs
    states: list[NDArray[np.floating]]
    """An array a sentence."""
    words: Ints
    tags: Ints
    relations: Ints
    heads: Ints
    """A root is its own head."""
    lineages: NDArray[np.uint64]
    kinds: Ints
    """Each token's row in the two fields below, which hold each distinct `Word` once."""
    labels: Sequence[tuple[str, ...]]
    candidates: Ints
    """For each candidate: four traits, its concept, and its place among literals."""

    def kinship(self, one: Ints, other: Ints) -> Ints:
        """Return the steps up and then down that lead between tokens of the same sentence."""
        ends = self.lineages.take(one, axis=0), self.lineages.take(other, axis=0)
        up, down = steps_between(*ends), steps_between(*ends[::-1])
        return np.minimum(up, FARTHEST_KIN) * (FARTHEST_KIN + 1) + np.minimum(down, FARTHEST_KIN)


class Featuriser:
    """Numbers sentences' words, tags and candidate labels."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._tags = cache(self._numbered)
        self._known: dict[Word, tuple[int, tuple[str, ...], bytes]] = {}

    def batch(self, sentences: Sequence[Words], silver: bool = False) -> Batch:
        """Return the sentences' arrays."""
        runs = Runs([len(own.tokens) for own in sentences])
        tags = map(self._tags, chain.from_iterable(traits_of(own, silver) for own in sentences))
        relations = chain.from_iterable(own.relations for own in sentences)
        heads = _array(chain.from_iterable(own.heads for own in sentences))
        heads = np.where(heads < 0, runs.places, heads) + runs.starts[:-1].repeat(runs.sizes)
        rows: dict[Word, int] = {}
        kinds = _array([rows.setdefault(kind, len(rows)) for s in sentences for kind in s.kinds])
        options = [self._known.get(kind) or self._options(kind) for kind in rows]
        numbers, names, candidates = zip(*options, strict=True)
        return Batch(
            runs,
            [own.states for own in sentences],
            _array(numbers)[kinds],
            _unpacked(tags).reshape(-1, TAGS_A_WORD),
            _array(map(self._vocabulary.numbers["relations"].get, relations, repeat(0))),
            heads,
            lineages(heads, runs.places),
            kinds,
            names,
            _unpacked(candidates).reshape(-1, MOST_CANDIDATES, _CANDIDATE_FACTS),
        )

    def concept_number(self, label: str) -> int:
        """Return the number of a label, or of its class if it is rare."""
        concepts = self._vocabulary.numbers["concepts"]
        return concepts.get(label) or concepts.get(label_class(label), 0)

    def _numbered(self, traits: Traits) -> bytes:
        numbers = self._vocabulary.numbers["tags"]
        return _packed([numbers.get(tag, 0) for tag in word_tags(traits)], TAGS_A_WORD)

    def _options(self, word: Word) -> tuple[int, tuple[str, ...], bytes]:
        """Work out and remember the word's number, and its candidates' labels and facts."""
        numbers, facts = self._vocabulary.numbers, list[int]()
        candidates = self._vocabulary.candidates(word.gloss, word.pos, word.proposals)
        for label, traits in candidates.items():
            facts += *traits, self.concept_number(label), numbers["literals"].get(label, 0)
        packed = _packed(facts, MOST_CANDIDATES * _CANDIDATE_FACTS)
        found = self._known[word] = numbers["words"].get(word.gloss, 0), tuple(candidates), packed
        return found


def label_class(label: str) -> str:
    """Return what stands for a label too rare to have a vector of its own."""
    if labels.is_constant(label):
        return "<string>" if labels.is_string(label) else "<number>"
    return f"<{label.removeprefix(labels.stem(label))}>" if "-" in label else "<>"


def _array(numbers: Iterable[int]) -> Ints:
    return np.fromiter(numbers, np.int64)


def _packed(numbers: list[int], size: int) -> bytes:
    return array("h", numbers).tobytes().ljust(2 * size, b"\0")


def _unpacked(packed: Iterable[bytes]) -> Ints:
    return np.frombuffer(b"".join(packed), np.int16).astype(np.int64)
