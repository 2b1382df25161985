"""A sentence as the parser sees it: English lemmas, a universal tree, and proposed labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Token
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.glossary import Glossary
from quasiphrase.parsers.amr.interface import ParserInput
from quasiphrase.parsers.amr.numbers import number_values
from quasiphrase.parsers.amr.universal import universal_tree
from quasiphrase.parsers.lexicon.base_forms import fold
from quasiphrase.parsers.lexicon.lexicon import Lexicon

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
PROPBANK_TAGS = (("VERB", "v"), ("AUX", "v"), ("NOUN", "n"), ("ADJ", "j"))
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
SUFFIXES = (("ily", "y"), ("bly", "ble"), ("ally", ""), ("ly", ""), ("iness", "y"), ("ness", ""))
MOST_DERIVATIONS = 3
PARTICLE_REACH = 5


class Origin(IntEnum):
    """Why a label is proposed for a word, from the surest reason down."""

    NUMBER = 1
    NAME = 2
    PHRASE = 3
    FRAME = 4
    LEMMA = 5
    OTHER_FRAME = 6
    FORM = 7
    LISTED = 8
    DERIVED_FRAME = 9
    DERIVED = 10
    NEGATED = 11
    INVENTED = 12
    REMEMBERED = 13


@dataclass(frozen=True)
class WordLists:
    """What is known of words before any training."""

    frames: Mapping[str, Sequence[str]]
    """PropBank's frames for an alias such as ``give/v``."""
    phrases: Mapping[str, Sequence[tuple[str, str]]]
    """For a verb, each particle with the frame that the two make."""
    verbalised: Mapping[str, Sequence[str]]
    """The verbs or frames that a noun or adjective stands for."""
    translations: Mapping[str, Mapping[str, Sequence[str]]]
    english: Sequence[str]
    english_vectors: NDArray[np.int8] = field(repr=False)


@dataclass(eq=False, slots=True)
class Word:
    """Shared by all tokens that are read alike, so that what follows from it is worked out once."""

    gloss: str
    pos: str
    proposals: Mapping[str, Origin]
    is_number: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_number = Origin.NUMBER in self.proposals.values()


@dataclass(frozen=True)
class Words:
    """One sentence or clause, a list item a token."""

    language: str
    tokens: Sequence[Token]
    glosses: list[str]
    heads: list[int]
    relations: list[str]
    kinds: list[Word]
    number_ends: Mapping[int, int]
    states: NDArray[np.floating] = field(repr=False)
    vectors: NDArray[np.int8] = field(repr=False)

    @cached_property
    def proposals(self) -> list[Mapping[str, Origin]]:
        """The labels that each token's spelling, its neighbours and the lexicons suggest."""
        return [kind.proposals for kind in self.kinds]


class WordReader:
    """Proposes, for each word, the labels that its spelling and the lexicons suggest."""

    def __init__(self, lists: WordLists, lexicon: Lexicon | None = None) -> None:
        """*lexicon* must be the shipped WordNet alone: the weights were trained with it."""
        self._lists, self._lexicon = lists, lexicon or Lexicon()
        self.glossary = Glossary(
            self._lexicon, lists.translations, lists.english, lists.english_vectors
        )
        self._tags = dict(PROPBANK_TAGS)
        self._particles = {verb: {p for p, _ in own} for verb, own in lists.phrases.items()}
        self._english, self._extended = cache(self._english_word), cache(_extended_word)
        self._proposed: dict[tuple[str, str, str], Word] = {}

    def read(self, sentence: ParserInput) -> Words:
        """Return the parser's view of a sentence."""
        tokens, language = sentence.tokens, sentence.utterance.language
        if language == "de":  # In all the training data, a capital within a sentence marks a name.
            tokens = tuple(
                t._replace(text=t.text.lower()) if t.pos == "NOUN" else t for t in tokens
            )
        texts, tags = [token.text for token in tokens], [token.pos for token in tokens]
        if language == "en":
            kinds = list(map(self._english, texts, [token.lemma for token in tokens], tags))
        else:
            glosses = self.glossary.glosses(tokens, sentence.word_vectors, language)
            kinds = list(map(self._usual, glosses, glosses, texts, tags))
        glosses, numbers = [kind.gloss for kind in kinds], number_values(tokens, language)
        for index, label, origin in self._propose_here(texts, tags, glosses):
            kinds[index] = self._extended(kinds[index], label, origin)
        for index, (value, _) in numbers.items():
            kinds[index] = self._extended(kinds[index], labels.CONSTANT + value, Origin.NUMBER)
        ends = {index: end for index, (_, end) in numbers.items()}
        heads, relations = universal_tree(tokens)
        states, vectors = sentence.states, sentence.word_vectors
        return Words(language, tokens, glosses, heads, relations, kinds, ends, states, vectors)

    def _english_word(self, text: str, lemma: str, pos: str) -> Word:
        return self._usual(self.glossary.english_gloss(text, lemma, pos), text.lower(), text, pos)

    def _usual(self, gloss: str, form: str, text: str, pos: str) -> Word:
        """Propose all that does not depend on the word's neighbours."""
        key = (gloss, form, pos)
        if (word := self._proposed.get(key)) is None:
            word = self._proposed[key] = Word(gloss, pos, self._propose(*key))
        if text[0].isalnum() and (not text.islower() or pos in ("PROPN", "X")):
            return self._extended(word, labels.string_label(text), Origin.NAME)
        return word

    def _propose_here(
        self, texts: Sequence[str], tags: Sequence[str], glosses: Sequence[str]
    ) -> Iterator[tuple[int, str, Origin]]:
        """Propose phrasal verbs, the small words within names, and compounds."""
        for index, particles in enumerate(map(self._particles.get, glosses)):
            if not particles:
                continue
            if met := particles.intersection(glosses[index + 1 : index + 1 + PARTICLE_REACH]):
                phrases = self._lists.phrases[glosses[index]]
                yield from ((index, frame, Origin.PHRASE) for own, frame in phrases if own in met)
        for index in range(1, len(tags) - 1) if "PROPN" in tags else ():
            if tags[index - 1] == "PROPN" == tags[index + 1] and texts[index][0].isalnum():
                yield index, labels.string_label(texts[index]), Origin.NAME
        for index in range(len(texts) - 2) if "-" in texts else ():
            if texts[index + 1] == "-" and texts[index][0].isalnum():
                compound = _hyphenated(texts, index)
                spell = labels.concept_label if compound.islower() else labels.string_label
                yield index, spell(compound), Origin.PHRASE

    def _propose(self, gloss: str, form: str, pos: str) -> dict[str, Origin]:
        found: dict[str, Origin] = {}

        def add(origin: Origin, proposed: Iterable[str]) -> None:
            for label in proposed:
                if label and label not in found:
                    found[label] = origin

        if not any(map(str.isalpha, gloss)):
            return found
        if gloss in MONTHS:
            add(Origin.NUMBER, [f"{labels.CONSTANT}{MONTHS.index(gloss) + 1}"])
        own_frames = self._frames(gloss)
        if own_frames:
            add(Origin.FRAME, self._lists.frames.get(f"{gloss}/{self._tags.get(pos)}", ()))
        add(Origin.LEMMA, [labels.concept_label(gloss)])
        add(Origin.OTHER_FRAME, own_frames)
        if form != gloss:
            add(Origin.OTHER_FRAME, self._frames(form))
            add(Origin.FORM, [labels.concept_label(form)])
        elif pos == "PROPN":
            add(Origin.FORM, [labels.string_label(gloss.title())])
        for word in self._lists.verbalised.get(gloss, ()):
            add(Origin.LISTED, self._frames(word) or [word])
        for word, word_class in self._relatives(gloss, pos):
            add(Origin.DERIVED_FRAME, self._frames(word))
            if pos in ("ADJ", "ADV", "PROPN") and word_class != "VERB":
                add(Origin.DERIVED, [labels.concept_label(word), labels.string_label(word.title())])
        if positive := self._positive(gloss, pos):
            relatives = [positive, *(word for word, _ in self._relatives(positive, pos))]
            frames = [frame for word in relatives for frame in self._frames(word)[:2]]
            add(Origin.NEGATED, [labels.NEGATION, labels.concept_label(positive), *frames])
        if pos == "VERB" and not own_frames:
            add(Origin.INVENTED, [f"{labels.concept_label(gloss)}-01"])
        return found

    def _frames(self, word: str) -> list[str]:
        listed = self._lists.frames.get
        return [*listed(f"{word}/v", ()), *listed(f"{word}/j", ()), *listed(f"{word}/n", ())]

    def _relatives(self, word: str, pos: str) -> list[tuple[str, str]]:
        relatives = [
            (word.removesuffix(suffix) + ending, "ADJ")
            for suffix, ending in SUFFIXES
            if word.endswith(suffix) and self._known(word.removesuffix(suffix) + ending, "ADJ")
        ][:1]
        if pos in ("NOUN", "PROPN", "ADJ", "ADV"):
            word_class = "ADJ" if pos == "PROPN" else pos
            relatives += self._lexicon.derivations(word, word_class)[:MOST_DERIVATIONS]
        if pos in ("NOUN", "ADJ") and word.endswith(("ing", "ed")):
            verb = self._lexicon.headword(word, "VERB")
            relatives.append((verb[0] if verb else fold(word), "VERB"))
        return relatives

    def _positive(self, word: str, pos: str) -> str | None:
        """Return what a word such as ``unhappy`` or ``hopeless`` denies."""
        if word.endswith("less") and self._known(word[:-4], "NOUN"):
            return word[:-4]
        if pos not in ("ADJ", "ADV", "NOUN") or not word.startswith(NEGATIVE_PREFIXES):
            return None
        for prefix in NEGATIVE_PREFIXES:
            rest = word.removeprefix(prefix)
            if rest != word and len(rest) > 3 and self._known(rest, pos):
                return rest
        return None

    def _known(self, word: str, pos: str) -> bool:
        return self._lexicon.headword(word, pos) is not None


def _extended_word(word: Word, label: str, origin: Origin) -> Word:
    return Word(word.gloss, word.pos, {**word.proposals, label: origin})


def _hyphenated(texts: Sequence[str], index: int) -> str:
    """Return the compound that begins at *index*, which the tagger split at its hyphens."""
    end = index
    while end + 2 < len(texts) and texts[end + 1] == "-":
        end += 2
    return "".join(texts[index : end + 1])
