"""Turns words into the arrays that the network reads."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.universal import FARTHEST_KIN, steps_up
from quasiphrase.parsers.amr.vocabulary import MOST_CANDIDATES, Candidate, Vocabulary
from quasiphrase.parsers.amr.words import Origin, Words

TAGS_A_WORD = 10
MORPHOLOGY = ("VerbForm", "Mood", "Tense", "Degree", "Person", "PronType", "Polarity", "Number")
_CANDIDATE_FACTS = 6
_NUMBER = Origin.NUMBER
_Traits = tuple[str, str, tuple[str, bool], tuple[str, bool, bool], bool, bool, str]


@dataclass(frozen=True)
class Features:
    """One sentence, a row a token."""

    states: NDArray[np.floating]
    words: NDArray[np.int32]
    tags: NDArray[np.int16]
    relations: NDArray[np.int16]
    heads: NDArray[np.int16]
    kinship: NDArray[np.int8]
    """For two tokens, the steps up and then down that lead from one to the other."""
    labels: list[list[str]]
    candidates: NDArray[np.int16]
    """For each token and candidate: four traits, its concept, and its place among literals."""


def source_tag(silver: bool) -> str:
    """Return the tag that keeps a silver parser's habits apart from annotators'."""
    return f"source={'silver' if silver else 'gold'}"


def word_tags(words: Words, index: int, silver: bool) -> list[str]:
    """Describe a token by what holds across languages."""
    return _named(*_traits(words, index, silver))


def _traits(words: Words, index: int, silver: bool) -> _Traits:
    token, head = words.tokens[index], words.heads[index]
    shape = "lower" if token.text.islower() else "upper" if token.text.isupper() else "mixed"
    return (
        token.pos,
        words.relations[index],
        (words.tokens[head].pos if head >= 0 else "", head < index),
        (shape, index == 0, _NUMBER in words.proposals[index].values()),
        silver,
        words.language == "en",
        token.morph,
    )


def _named(
    pos: str, relation: str, head: Any, shape: Any, silver: bool, is_english: bool, morph: str
) -> list[str]:
    return [
        f"pos={pos}",
        f"relation={relation}",
        "head={},{}".format(*head),
        "shape={},{},{}".format(*shape),
        source_tag(silver),
        f"english={is_english}",
        *(item for item in morph.split("|") if item.startswith(MORPHOLOGY)),
    ][:TAGS_A_WORD]


class Featuriser:
    """Numbers a sentence's words, tags and candidate labels."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[tuple[Any, ...], tuple[list[str], bytes]] = {}
        self._tags = cache(self._numbered)

    def features(self, words: Words, silver: bool = False) -> Features:
        """Return a sentence's arrays."""
        numbers, size = self._vocabulary.numbers, len(words.tokens)
        tags = b"".join([self._tags(_traits(words, index, silver)) for index in range(size)])
        options = [self._options(words, index) for index in range(size)]
        up = np.minimum(steps_up(words.heads), FARTHEST_KIN)
        return Features(
            words.states,
            np.array([numbers["words"].get(gloss, 0) for gloss in words.glosses], dtype=np.int32),
            np.frombuffer(tags, np.int16).reshape(size, TAGS_A_WORD),
            np.array([numbers["relations"].get(r, 0) for r in words.relations], dtype=np.int16),
            np.array([i if h < 0 else h for i, h in enumerate(words.heads)], dtype=np.int16),
            (up * (FARTHEST_KIN + 1) + up.T).astype(np.int8),
            [names for names, _ in options],
            np.frombuffer(b"".join([rows for _, rows in options]), np.int16).reshape(
                size, -1, _CANDIDATE_FACTS
            ),
        )

    def concept_number(self, label: str) -> int:
        """Return the number of a label, or of its class if it is rare."""
        concepts = self._vocabulary.numbers["concepts"]
        return concepts.get(label) or concepts.get(label_class(label), 0)

    def _numbered(self, traits: _Traits) -> bytes:
        found = [self._vocabulary.numbers["tags"].get(tag, 0) for tag in _named(*traits)]
        return np.array(found + [0] * (TAGS_A_WORD - len(found)), np.int16).tobytes()

    def _options(self, words: Words, index: int) -> tuple[list[str], bytes]:
        gloss, pos, proposals = (
            words.glosses[index],
            words.tokens[index].pos,
            words.proposals[index],
        )
        key = (gloss, pos, *proposals, *proposals.values())
        if (known := self._known.get(key)) is None:
            candidates = self._vocabulary.candidates(gloss, pos, proposals)
            known = self._known[key] = [item.label for item in candidates], self._rows(candidates)
        return known

    def _rows(self, candidates: Sequence[Candidate]) -> bytes:
        literals = self._vocabulary.numbers["literals"]
        rows = array("h")
        for label, traits in candidates:
            rows.extend((*traits, self.concept_number(label), literals.get(label, 0)))
        return rows.tobytes().ljust(MOST_CANDIDATES * _CANDIDATE_FACTS * rows.itemsize, b"\0")


def label_class(label: str) -> str:
    """Return what stands for a label too rare to have a vector of its own."""
    if labels.is_constant(label):
        return "<string>" if labels.is_string(label) else "<number>"
    return f"<{label.removeprefix(labels.stem(label))}>"


class Batch:
    """Sentences padded to one length."""

    def __init__(self, sentences: Sequence[Features]) -> None:
        self.lengths = np.array([len(sentence.words) for sentence in sentences])
        self.states = padded([sentence.states for sentence in sentences], np.float32)
        self.words = padded([sentence.words for sentence in sentences])
        self.tags = padded([sentence.tags for sentence in sentences])
        self.relations = padded([sentence.relations for sentence in sentences])
        self.heads = padded([sentence.heads for sentence in sentences])
        self.kinship = padded([sentence.kinship for sentence in sentences])
        self.candidates = padded([sentence.candidates for sentence in sentences])


def padded(arrays: Sequence[NDArray[Any]], dtype: type = np.int64) -> NDArray[Any]:
    """Stack arrays of unequal shape, filling with zeros."""
    shape = np.max([own.shape for own in arrays], axis=0)
    stacked: NDArray[Any] = np.zeros((len(arrays), *shape), dtype=dtype)
    for target, own in zip(stacked, arrays, strict=True):
        target[tuple(map(slice, own.shape))] = own
    return stacked
