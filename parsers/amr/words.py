"""A sentence as the parser sees it: English lemmas, a universal tree, and proposed labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Token
from quasiphrase.parsers.amr import labels
from quasiphrase.parsers.amr.glossary import Glossary
from quasiphrase.parsers.amr.interface import ParserInput
from quasiphrase.parsers.amr.numbers import number_values
from quasiphrase.parsers.amr.universal import universal_tree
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


@dataclass(frozen=True)
class Words:
    """One sentence or clause, a list item a token."""

    language: str
    tokens: Sequence[Token]
    glosses: list[str]
    heads: list[int]
    relations: list[str]
    proposals: list[Mapping[str, Origin]]
    number_ends: Mapping[int, int]
    states: NDArray[np.floating] = field(repr=False)
    vectors: NDArray[np.int8] = field(repr=False)


class WordReader:
    """Proposes, for each word, the labels that its spelling and the lexicons suggest."""

    def __init__(self, lists: WordLists, lexicon: Lexicon | None = None) -> None:
        """*lexicon* must be the shipped WordNet alone: the weights were trained with it."""
        self._lists, self._lexicon = lists, lexicon or Lexicon()
        self.glossary = Glossary(
            self._lexicon, lists.translations, lists.english, lists.english_vectors
        )
        self._tags = dict(PROPBANK_TAGS)
        self._proposed: dict[tuple[str, str, str], dict[str, Origin]] = {}

    def read(self, sentence: ParserInput) -> Words:
        """Return the parser's view of a sentence."""
        tokens, language = sentence.tokens, sentence.utterance.language
        if language == "de":  # In all the training data, a capital within a sentence marks a name.
            tokens = tuple(
                t._replace(text=t.text.lower()) if t.pos == "NOUN" else t for t in tokens
            )
        glosses = self.glossary.glosses(tokens, sentence.word_vectors, language)
        numbers = number_values(tokens, language)
        proposals: list[Mapping[str, Origin]] = []
        for index, (token, gloss) in enumerate(zip(tokens, glosses, strict=True)):
            key = (gloss, token.text.lower() if language == "en" else gloss, token.pos)
            if (usual := self._proposed.get(key)) is None:
                usual = self._proposed[key] = self._propose(*key)
            here = self._propose_here(tokens, glosses, index)
            if index in numbers:
                here[labels.CONSTANT + numbers[index][0]] = Origin.NUMBER
            proposals.append(usual | here if here else usual)
        ends = {index: end for index, (_, end) in numbers.items()}
        heads, relations = universal_tree(tokens)
        states, vectors = sentence.states, sentence.word_vectors
        return Words(language, tokens, glosses, heads, relations, proposals, ends, states, vectors)

    def _propose_here(
        self, tokens: Sequence[Token], glosses: Sequence[str], index: int
    ) -> dict[str, Origin]:
        """Propose what depends on the word's neighbours or on its capitals."""
        token, found = tokens[index], {}
        if phrases := self._lists.phrases.get(glosses[index]):
            following = glosses[index + 1 : index + 1 + PARTICLE_REACH]
            found = {frame: Origin.PHRASE for particle, frame in phrases if particle in following}
        if not token.text[0].isalnum():
            return found
        after = tokens[index + 1] if index + 1 < len(tokens) else token
        in_name = index > 0 and after.pos == "PROPN" == tokens[index - 1].pos
        if not token.text.islower() or token.pos in ("PROPN", "X") or in_name:
            found[labels.string_label(token.text)] = Origin.NAME
        if after.text == "-" and (compound := _hyphenated(tokens, index)):
            label = (labels.concept_label if compound.islower() else labels.string_label)(compound)
            found[label] = Origin.PHRASE
        return found

    def _propose(self, gloss: str, form: str, pos: str) -> dict[str, Origin]:
        found: dict[str, Origin] = {}

        def add(origin: Origin, *proposed: str) -> None:
            for label in filter(None, proposed):
                found.setdefault(label, origin)

        if not any(letter.isalpha() for letter in gloss):
            return found
        if gloss in MONTHS:
            add(Origin.NUMBER, f"{labels.CONSTANT}{MONTHS.index(gloss) + 1}")
        add(Origin.FRAME, *self._lists.frames.get(f"{gloss}/{self._tags.get(pos)}", ()))
        add(Origin.LEMMA, labels.concept_label(gloss))
        add(Origin.OTHER_FRAME, *self._frames(gloss), *self._frames(form))
        add(Origin.FORM, labels.concept_label(form))
        if pos == "PROPN" and form == gloss:
            add(Origin.FORM, labels.string_label(gloss.title()))
        for word in self._lists.verbalised.get(gloss, ()):
            add(Origin.LISTED, *(self._frames(word) or [word]))
        for word, word_class in self._relatives(gloss, pos):
            add(Origin.DERIVED_FRAME, *self._frames(word))
            if pos in ("ADJ", "ADV", "PROPN") and word_class != "VERB":
                add(Origin.DERIVED, labels.concept_label(word), labels.string_label(word.title()))
        if positive := self._positive(gloss, pos):
            relatives = [positive, *(word for word, _ in self._relatives(positive, pos))]
            frames = [frame for word in relatives for frame in self._frames(word)[:2]]
            add(Origin.NEGATED, labels.NEGATION, labels.concept_label(positive), *frames)
        if pos == "VERB" and not self._frames(gloss):
            add(Origin.INVENTED, f"{labels.concept_label(gloss)}-01")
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
            relatives.append((self._lexicon.entry(word, "VERB", "en").lemma, "VERB"))
        return relatives

    def _positive(self, word: str, pos: str) -> str | None:
        """Return what a word such as ``unhappy`` or ``hopeless`` denies."""
        if word.endswith("less") and self._known(word[:-4], "NOUN"):
            return word[:-4]
        for prefix in NEGATIVE_PREFIXES if pos in ("ADJ", "ADV", "NOUN") else ():
            rest = word.removeprefix(prefix)
            if rest != word and len(rest) > 3 and self._known(rest, pos):
                return rest
        return None

    def _known(self, word: str, pos: str) -> bool:
        return bool(self._lexicon.entry(word, pos, "en").word_class)


def _hyphenated(tokens: Sequence[Token], index: int) -> str:
    """Return the compound that begins at *index*, which the tagger split at its hyphens."""
    text, end = tokens[index].text, index
    while end + 2 < len(tokens) and tokens[end + 1].text == "-":
        end += 2
        text += f"-{tokens[end].text}"
    return text if end > index else ""
