"""Turns words into the arrays that the network reads."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.runs import Ints, Runs
from quasiphrase.parsers.amr.universal import FARTHEST_KIN, steps_up
from quasiphrase.parsers.amr.vocabulary import MOST_CANDIDATES, Vocabulary
from quasiphrase.parsers.amr.words import Origin, Word, Words

TAGS_A_WORD = 10
MORPHOLOGY = ("VerbForm", "Mood", "Tense", "Degree", "Person", "PronType", "Polarity", "Number")
_CANDIDATE_FACTS = 6
_NUMBER = Origin.NUMBER
_Traits = tuple[str, str, str, bool, bool, bool, bool, bool, bool, bool, str]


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
    labels: Sequence[tuple[str, ...]]
    packed: Sequence[bytes]
    """Each token's `candidates`. Tokens of the same word share them."""

    @property
    def candidates(self) -> NDArray[np.int16]:
        """For each token and candidate: four traits, its concept, and its place among literals."""
        return _unpacked(self.packed)


def _packed(numbers: list[int], size: int) -> bytes:
    return array("h", numbers).tobytes().ljust(2 * size, b"\0")


def _unpacked(packed: Iterable[bytes]) -> NDArray[np.int16]:
    return np.frombuffer(b"".join(packed), np.int16).reshape(-1, MOST_CANDIDATES, _CANDIDATE_FACTS)


def source_tag(silver: bool) -> str:
    """Return the tag that keeps a silver parser's habits apart from annotators'."""
    return f"source={'silver' if silver else 'gold'}"


def word_tags(words: Words, silver: bool) -> list[list[str]]:
    """Describe each token by what holds across languages."""
    return [_named(traits) for traits in _traits(words, silver)]


def _traits(words: Words, silver: bool) -> list[_Traits]:
    tokens, is_english = words.tokens, words.language == "en"
    columns = zip(tokens, words.heads, words.relations, words.kinds, strict=True)
    return [
        (
            token.pos,
            relation,
            tokens[head].pos if head >= 0 else "",
            head < index,
            token.text.islower(),
            token.text.isupper(),
            index == 0,
            _NUMBER in kind.proposals.values(),
            silver,
            is_english,
            token.morph,
        )
        for index, (token, head, relation, kind) in enumerate(columns)
    ]


def _named(traits: _Traits) -> list[str]:
    pos, relation, head, follows, lower, upper, opens, is_number, silver, is_english, morph = traits
    return [
        f"pos={pos}",
        f"relation={relation}",
        f"head={head},{follows}",
        f"shape={'lower' if lower else 'upper' if upper else 'mixed'},{opens},{is_number}",
        source_tag(silver),
        f"english={is_english}",
        *(item for item in morph.split("|") if item.startswith(MORPHOLOGY)),
    ][:TAGS_A_WORD]


class Featuriser:
    """Numbers a sentence's words, tags and candidate labels."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._tags, self._options = cache(self._numbered), cache(self._offered)
        self.concept_number = cache(self._concept_number)
        """The number of a label, or of its class if it is rare."""

    def features(self, words: Words, silver: bool = False) -> Features:
        """Return a sentence's arrays."""
        relations = self._vocabulary.numbers["relations"]
        tags = b"".join(map(self._tags, _traits(words, silver)))
        numbers, names, packed = zip(*map(self._options, words.kinds), strict=True)
        up = np.minimum(steps_up(words.heads), FARTHEST_KIN).astype(np.int8)
        return Features(
            words.states,
            np.array(numbers, dtype=np.int32),
            np.frombuffer(tags, np.int16).reshape(-1, TAGS_A_WORD),
            np.array([relations.get(r, 0) for r in words.relations], dtype=np.int16),
            np.array([i if h < 0 else h for i, h in enumerate(words.heads)], dtype=np.int16),
            up * np.int8(FARTHEST_KIN + 1) + up.T,
            names,
            packed,
        )

    def _concept_number(self, label: str) -> int:
        concepts = self._vocabulary.numbers["concepts"]
        return concepts.get(label) or concepts.get(label_class(label), 0)

    def _numbered(self, traits: _Traits) -> bytes:
        numbers = self._vocabulary.numbers["tags"]
        return _packed([numbers.get(tag, 0) for tag in _named(traits)], TAGS_A_WORD)

    def _offered(self, word: Word) -> tuple[int, tuple[str, ...], bytes]:
        """Return the word's number, and its candidates' labels and packed facts."""
        numbers, rows = self._vocabulary.numbers, list[int]()
        candidates = self._vocabulary.candidates(word.gloss, word.pos, word.proposals)
        for label, traits in candidates.items():
            rows += *traits, self.concept_number(label), numbers["literals"].get(label, 0)
        packed = _packed(rows, MOST_CANDIDATES * _CANDIDATE_FACTS)
        return numbers["words"].get(word.gloss, 0), tuple(candidates), packed


def label_class(label: str) -> str:
    """Return what stands for a label too rare to have a vector of its own."""
    if labels.is_constant(label):
        return "<string>" if labels.is_string(label) else "<number>"
    return f"<{label.removeprefix(labels.stem(label))}>"


class Batch:
    """Sentences end to end, a row a token."""

    def __init__(self, sentences: Sequence[Features]) -> None:
        self.sentences, self.runs = sentences, Runs([len(own.words) for own in sentences])
        self.words = np.concatenate([own.words for own in sentences], dtype=np.int64)
        self.tags = np.concatenate([own.tags for own in sentences], dtype=np.int64)
        self.relations = np.concatenate([own.relations for own in sentences], dtype=np.int64)
        firsts = self.runs.starts.repeat(self.runs.lengths)
        self.heads = np.concatenate([own.heads for own in sentences]) + firsts
        self.labels = [names for own in sentences for names in own.labels]
        kinds: dict[bytes, int] = {}
        packed = (rows for own in sentences for rows in own.packed)
        self.kinds = np.array([kinds.setdefault(rows, len(kinds)) for rows in packed])
        """Each token's row in `candidates`, which holds each distinct list once."""
        self.candidates = _unpacked(kinds).astype(np.int64)
        self._kinship = np.concatenate([own.kinship for own in sentences], None, dtype=np.int64)
        self._kin_rows = Runs(self.runs.lengths.repeat(self.runs.lengths)).starts - firsts

    def kinship(self, one: Ints, other: Ints) -> Ints:
        """Return `Features.kinship` for pairs of tokens, each pair from one sentence."""
        return self._kinship[self._kin_rows[one] + other]
