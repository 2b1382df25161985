"""Tokens, lemmas and dependency trees, from spaCy."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from quasiphrase.data.analysis import Token
from quasiphrase.parsers.models.store import TAGGERS, tagger_folder
from quasiphrase.parsers.syntax.patterns import factoring

BATCH_SIZE = 64
_LEMMATISED_BY_RULES = ("en", "fr")
_NEED_TORCH = ("spacy_transformers", "spacy_curated_transformers", "spacy_llm")


class Tagger:
    """Tags sentences, loading each language's model on first use."""

    def __init__(self) -> None:
        self._pipelines: dict[str, Any] = {}

    def tag(self, texts: Sequence[str], language: str) -> list[tuple[Token, ...]]:
        """Return each text's tokens: one tree, or bare words if the language has no model."""
        documents = self._pipeline(language).pipe(texts, batch_size=BATCH_SIZE)
        convert = _tree if language in TAGGERS else _bare_words
        return [convert(document) for document in documents]

    def _pipeline(self, language: str) -> Any:
        if language not in self._pipelines:
            self._pipelines[language] = _load(language)
        return self._pipelines[language]


def import_spacy() -> Any:
    """Return the module, which takes a second to load."""
    with _without_torch():
        import spacy
    return spacy


def _load(language: str) -> Any:
    spacy = import_spacy()
    from thinc.api import use_ops

    if language not in TAGGERS:
        return spacy.blank("xx")
    # Entities would take a third of the time, and the encoder already knows names.
    unused = ["ner", "senter"]
    if language in _LEMMATISED_BY_RULES:
        unused.append("strings")  # They spell the words with vectors, which are found by hash.
    # NumPy multiplies twice as fast as the library that spaCy brings.
    with use_ops("numpy", use_blis=False), factoring():
        pipeline = spacy.load(tagger_folder(language), exclude=unused)
    # Rule lemmatisers search these lists for every new word, which doubles French tagging time.
    lookups: Any = getattr(pipeline.get_pipe("lemmatizer"), "lookups", {})
    index = lookups.get_table("lemma_index") if "lemma_index" in lookups else {}
    for word_class in list(index):
        index[word_class] = frozenset(index[word_class])
    return pipeline


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy imports torch if it can, which costs seconds and serves only its transformer models."""
    if "torch" in sys.modules or "thinc" in sys.modules or any(map(find_spec, _NEED_TORCH)):
        yield
        return
    sys.meta_path.insert(0, hider := _TorchHider())
    try:
        yield
    finally:
        sys.meta_path.remove(hider)


class _TorchHider:
    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "torch" and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(name=name)


def _tree(document: Any) -> tuple[Token, ...]:
    words = [word for word in document if not word.is_space]
    places = {word.i: place for place, word in enumerate(words)}
    tokens = []
    last_root = -1
    for place, word in enumerate(words):
        head, relation = places.get(word.head.i, place), word.dep_
        if head == place:
            # spaCy may see several sentences in one unit; chaining them keeps one tree.
            head, relation = last_root, "ROOT" if last_root < 0 else "parataxis"
            last_root = place
        text = word.text
        lemma = (word.lemma_ or text).lower()
        tags = map(sys.intern, (lemma, word.pos_ or "X", str(word.morph), relation))
        lemma, pos, morph, relation = tags
        tokens.append(
            Token(text, word.idx, word.idx + len(text), lemma, pos, morph, relation, head)
        )
    return tuple(tokens)


def _bare_words(document: Any) -> tuple[Token, ...]:
    return tuple(
        Token(
            word.text,
            word.idx,
            word.idx + len(word.text),
            word.lower_,
            "PUNCT" if word.is_punct else "NUM" if word.is_digit else "X",
        )
        for word in document
        if not word.is_space
    )
