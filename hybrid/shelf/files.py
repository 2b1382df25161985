"""Tells which indexed file a path or a name means."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from quasiphrase.data.document import Corpus
from quasiphrase.data.storage import codec, rows
from quasiphrase.data.storage.manifest import SourceFile


def describe(corpus: Corpus, folder: Path) -> SourceFile:
    """Return the entry that the index in *folder* would have for the corpus of one file."""
    # Not the file's checksum alone: reading options and a table of authors change what is stored.
    digest = hashlib.sha256()
    for document in corpus.documents:
        digest.update(codec.pack(rows.document_row(document, 0, "")))
    for sentence in corpus.sentences:
        digest.update(codec.pack(rows.sentence_row(sentence, 0)))
    first = corpus.documents[0]
    name = first.path or first.name
    sizes = len(corpus.documents), len(corpus.sentences)
    return SourceFile(name, place_of(name, folder), first.checksum, digest.hexdigest(), *sizes)


def place_of(path: str, folder: Path) -> str:
    """Return the way from the index in *folder* to a file."""
    resolved = Path(path).resolve()
    try:
        return Path(os.path.relpath(resolved, folder.resolve())).as_posix()
    except ValueError:  # On Windows no relative path leads to another drive.
        return resolved.as_posix()


def location(file: SourceFile, folder: Path) -> Path:
    """Return where a file was when it was indexed."""
    return (folder / file.place).resolve()


def is_gone(file: SourceFile, folder: Path) -> bool:
    """Tell whether an indexed file is no longer on the disk."""
    return not location(file, folder).exists() and not Path(file.name).exists()


def is_meant(file: SourceFile, folder: Path, name: str) -> bool:
    """Tell whether *name* is the file's path, however spelled, or a folder that holds it."""
    if not name:
        return False
    return Path(file.name) == Path(name) or location(file, folder).is_relative_to(
        Path(name).resolve()
    )


class Catalogue:
    """The files that are on a shelf."""

    def __init__(self, files: Iterable[SourceFile], folder: Path) -> None:
        self._folder = folder
        self._by_key: dict[str | None, list[SourceFile]] = defaultdict(list)
        for file in files:
            for key in {file.place, file.name, file.checksum} - {None}:
                self._by_key[key].append(file)

    def earlier(self, file: SourceFile) -> list[SourceFile]:
        """Return the entries that are this file: where it is now, or before something moved."""
        keys = (file.place, file.name, file.checksum)
        candidates = dict.fromkeys(old for key in keys for old in self._by_key.get(key, ()))
        return [old for old in candidates if self._is_same(old, file)]

    def _is_same(self, old: SourceFile, new: SourceFile) -> bool:
        if old.place == new.place or (old.name, old.checksum) == (new.name, new.checksum):
            return True
        if old.name == new.name:
            return not location(old, self._folder).exists()
        return old.checksum == new.checksum and is_gone(old, self._folder)
