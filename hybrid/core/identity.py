"""Which documents were read from one file, whatever they are called."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from pathlib import Path

from quasiphrase.data.document import Corpus, Document


def same_files(one: Corpus, other: Corpus) -> Iterator[tuple[Document, Document]]:
    """Yield each document of *one* with those of *other* that are the same file or record."""
    identity = cache(_identity)

    def keys(document: Document) -> list[Hashable]:
        file = document.path and identity(document.path)
        return [(file, document.line), (file, document.name)] if file else []

    known = defaultdict(list)
    for document in other.documents:
        for key in keys(document):
            known[key].append(document)
    for document in one.documents:
        found = {twin.name: twin for key in keys(document) for twin in known.get(key, ())}
        yield from ((document, twin) for twin in found.values())


def _identity(path: str) -> Hashable:
    """Know a file however its path is spelled, even where letter case makes no difference."""
    try:
        status = Path(path).stat()
    except OSError:
        return Path(path).resolve()
    return (status.st_dev, status.st_ino) if status.st_ino else Path(path).resolve()
