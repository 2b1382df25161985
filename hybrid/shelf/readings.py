"""Keeps what some files were read as, so that a rerun splits only the side that changed."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
from importlib import metadata
from operator import attrgetter
from pathlib import Path
from typing import Any

from quasiphrase.data.document import Corpus, Document, Location, Region, Sentence
from quasiphrase.data.fingerprint import code_fingerprint, fingerprint
from quasiphrase.data.readers.files import Found, find_files
from quasiphrase.data.readers.held import is_held
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import cache_key
from quasiphrase.errors import InputError
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

_CODE = ("data.document", "data.readers", "data.tables", "parsers.sentences", "text", "unpacking")
_LIBRARIES = (
    *("chardet", "cssselect2", "langcodes", "lxml", "markdown-it-py", "openpyxl", "pandas"),
    *("py3langid", "pypdfium2", "pyspellchecker", "tinycss2", "wordfreq"),
)
_SENTENCE, _LOCATION, _REGION, _DOCUMENT = (
    attrgetter(*(field.name for field in fields(kind)))
    for kind in (Sentence, Location, Region, Document)
)


@dataclass(frozen=True)
class Side:
    """Files and folders that are read together."""

    paths: Sequence[str]
    options: ReadOptions

    def read(self) -> Corpus:
        """Return their sentences, of which there must be some."""
        corpus = read_corpus(self.paths, self.options) if self.paths else Corpus((), ())
        if self.paths and not corpus.sentences:
            raise InputError("holds no sentence to compare.", ", ".join(self.paths))
        return corpus

    @cached_property
    def size(self) -> int | None:
        """In bytes. None unless all are files on a disk, which can be read a second time."""
        files = self._files() if self.paths else []
        are_stored = all(map(os.path.isfile, files)) and not any(map(is_held, files))
        return sum(map(os.path.getsize, files)) if are_stored else None

    def key(self) -> bytes | None:
        """Return what stands for all that decides their reading as they are now, if anything."""
        if not self.size:
            return None
        try:
            files = [(name, os.path.realpath(name), Path(name)) for name in self._files()]
            options = repr(replace(self.options, exclude=()))
            return cache_key(_reader(), self.paths, self._found(), files, options)
        except OSError:  # Reading will say what is wrong.
            return None

    def _found(self) -> list[Found]:
        return find_files(self.paths, (*self.options.exclude, *self.options.tables))

    def _files(self) -> list[str]:
        return [*(one.path for one in self._found() if not one.problem), *self.options.tables]


def packed(corpus: Corpus) -> bytes:
    """Return the bytes from which `unpacked` rebuilds exactly this corpus."""
    documents = [
        [list(map(_REGION, value)) if isinstance(value, tuple) else value for value in values]
        for values in map(_DOCUMENT, corpus.documents)
    ]
    sentences = [
        [_LOCATION(value) if isinstance(value, Location) else value for value in values]
        for values in map(_SENTENCE, corpus.sentences)
    ]
    return codec.pack((documents, sentences, corpus.warnings))


def unpacked(stored: bytes) -> Corpus:
    """Undo `packed`. Texts that are equal become one object, as they were."""
    documents, sentences, warnings = codec.unpack(stored)
    shared = lru_cache(None, typed=True)(lambda value: value)
    where = [field.name for field in fields(Sentence)].index("location")

    def sentence(values: Sequence[Any]) -> Sentence:
        own = [shared(value) if isinstance(value, str) else value for value in values]
        own[where] = Location(*map(shared, values[where]))
        return Sentence(*own)

    return Corpus(tuple(map(_document, documents)), tuple(map(sentence, sentences)), warnings)


def _document(values: Sequence[Any]) -> Document:
    own: Any = [tuple(Region(*one) for one in v) if isinstance(v, tuple) else v for v in values]
    return Document(*own)


@cache
def _reader() -> str:
    code = code_fingerprint(*_CODE, "hybrid.shelf.readings")
    return fingerprint(code, [metadata.version(name) for name in _LIBRARIES])
