"""The one door to WordNet and ConceptNet."""

from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from typing import Self

from quasiphrase.data.analysis import Token
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.home import home
from quasiphrase.parsers.lexicon.base_forms import fold
from quasiphrase.parsers.lexicon.conceptnet import ConceptNet
from quasiphrase.parsers.lexicon.entry import Entry, Relation
from quasiphrase.parsers.lexicon.relations import relate
from quasiphrase.parsers.lexicon.senses import Vocabulary
from quasiphrase.parsers.lexicon.wordnet import ENGLISH_TABLE, WordList, WordNet

__all__ = ["Entry", "Lexicon", "Relation"]

_LOOKED_UP = frozenset({"NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "NUM", "X", ""})
_MAX_TRANSLATIONS = 8


def shipped_wordnet() -> Path:
    """Return the folder of the tables that come with the package."""
    return Path(str(files("quasiphrase.parsers.lexicon") / "assets"))


def own_wordnet() -> Path:
    """Return the folder that holds the user's own WordNet, once added."""
    return home() / "lexicons" / "wordnet"


def own_conceptnet() -> Path:
    """Return the file that holds ConceptNet, once added."""
    return home() / "lexicons" / "conceptnet.sqlite"


class Lexicon:
    """WordNet in English and five other languages, and ConceptNet if a table is given."""

    def __init__(self, wordnet: Path | None = None, conceptnet: Path | None = None) -> None:
        self._folder = wordnet or shipped_wordnet()
        self._wordnet = WordNet.read(self._folder / ENGLISH_TABLE)
        self._conceptnet = ConceptNet(conceptnet) if conceptnet else None
        self._lists: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(self._folder.glob("*-*.npz")):
            self._lists[path.name.partition("-")[0]].append(path)
        self.languages = ("en", *self._lists)
        self._vocabularies = {"en": Vocabulary(self._wordnet, "en")}
        self._entries: dict[tuple[str, str, str], Entry] = {}
        self._translations: dict[Entry, tuple[str, ...]] = {}

    @classmethod
    def load(cls, shipped: Self | None = None) -> Self:
        """Return the shipped WordNet or the user's own, with ConceptNet if it was added.

        If the user has added nothing, *shipped* is returned, with the words that it remembers.
        """
        wordnet, conceptnet = own_wordnet(), own_conceptnet()
        if shipped and not (wordnet.exists() or conceptnet.exists()):
            return shipped
        return cls(
            wordnet if wordnet.exists() else None, conceptnet if conceptnet.exists() else None
        )

    @property
    def has_conceptnet(self) -> bool:
        """Whether `associate` has anything to go on."""
        return self._conceptnet is not None

    @property
    def versions(self) -> dict[str, str]:
        """What is loaded, for the record of a run."""
        versions = {"wordnet": self._wordnet.source}
        if self._folder != shipped_wordnet():
            digest = file_sha256(self._folder / ENGLISH_TABLE)
            versions["wordnet"] += f", the user's own copy, sha256 {digest[:12]}"
        if self._conceptnet:
            versions["conceptnet"] = self._conceptnet.version
        return versions

    def covers(self, language: str) -> bool:
        """Whether there are words of *language*."""
        return language in self.languages

    def knows(self, word: str, pos: str, language: str) -> bool:
        """Whether *word* is a dictionary form of *language*. ``X`` is any tag."""
        return self.covers(language) and self._vocabulary(language).knows(fold(word), pos)

    def entry(self, lemma: str, pos: str, language: str) -> Entry:
        """Return what is known of a word; for a function word, nothing. *pos* is universal."""
        key = (lemma, pos, language)
        if (entry := self._entries.get(key)) is None:
            entry = self._entries[key] = self._look_up(lemma, pos, language)
        return entry

    def entry_of(self, token: Token, language: str) -> Entry:
        """Return a token's entry, going by its own letters if the tagger's lemma is unknown."""
        entry = self.entry(token.lemma, token.pos, language)
        if not entry.senses and (own := self.entry(token.text, token.pos, language)).senses:
            return own
        return entry

    def headword(self, lemma: str, pos: str) -> tuple[str, str] | None:
        """Return the lemma and the word class of an English word's `entry`, if it has senses."""
        return self._vocabularies["en"].headword(fold(lemma), pos) if pos in _LOOKED_UP else None

    def relate(self, one: Entry, other: Entry) -> Relation | None:
        """Return the strongest WordNet relation between two words."""
        return relate(self._wordnet, one, other)

    def associate(self, one: Entry, other: Entry) -> Relation | None:
        """Return the strongest ConceptNet path, of one edge or two, between two words."""
        return self._conceptnet.associate(one, other) if self._conceptnet else None

    def english(self, lemma: str, pos: str, language: str) -> tuple[str, ...]:
        """Return a word's English translations, the everyday one first. They may hold spaces.

        Only WordNet is asked, so adding ConceptNet changes no parse.
        """
        entry = self.entry(lemma, pos, language)
        if entry not in self._translations:
            self._translations[entry] = self._translate(entry)
        return self._translations[entry]

    def derivations(self, lemma: str, pos: str) -> tuple[tuple[str, str], ...]:
        """Return the English words, with their tags, that share a root with an English word.

        Those of its commonest sense come first: ``destruction`` gives ``("destroy", "VERB")``.
        """
        if not (headword := self.headword(lemma, pos)):
            return ()
        wordnet, (concepts, _, counts) = self._wordnet, self._wordnet.views
        senses = wordnet.senses_of(headword[0])
        derived = {concepts[sense]: own for sense in senses if (own := wordnet.derived[sense])}
        found = [
            (wordnet.word(sense), wordnet.word_class(concepts[sense]))
            for concept in (self._vocabularies["en"].commonest(*headword) if derived else ())
            if concept in derived
            for sense in sorted(derived[concept], key=counts.__getitem__, reverse=True)
        ]
        return tuple(dict.fromkeys(found))

    def _vocabulary(self, language: str) -> Vocabulary:
        if language not in self._vocabularies:
            lists = [WordList.read(path) for path in self._lists[language]]
            self._vocabularies[language] = Vocabulary(self._wordnet, language, lists)
        return self._vocabularies[language]

    def _look_up(self, lemma: str, pos: str, language: str) -> Entry:
        word = fold(lemma)
        if not self.covers(language) or pos not in _LOOKED_UP:
            return Entry(word, language)
        entry = self._vocabulary(language).entry(word, pos)
        if self._conceptnet and (term := self._conceptnet.term(entry.lemma, language)) is not None:
            entry.term, entry.neighbours = term, self._conceptnet.neighbours(term)
        return entry

    def _translate(self, entry: Entry) -> tuple[str, ...]:
        if entry.language == "en":
            return (entry.lemma,) if entry.senses else ()
        wordnet = self._wordnet
        scores: dict[str, float] = defaultdict(float)
        for concept, weight in entry.weights.items():
            members = wordnet.members[concept]
            uses = [int(wordnet.counts[sense]) + 1 / rank for rank, sense in enumerate(members, 1)]
            for sense, use in zip(members, uses, strict=True):
                scores[wordnet.word(sense)] += weight**2 * use / sum(uses)
        return tuple(sorted(scores, key=lambda word: -scores[word])[:_MAX_TRANSLATIONS])
