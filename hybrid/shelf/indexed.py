"""The indexes among a search's sources. They hold texts that were read when they were indexed."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quasiphrase.data.document import Corpus, Document
from quasiphrase.data.readers.metadata import Catalogue
from quasiphrase.data.storage.manifest import read_manifest
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.text import Text
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.corpus import ReadOptions
from quasiphrase.parsers.sentences.languages import language_code

_REMEDY = "Name the file itself as the source."


def check_options(indexes: Sequence[Path], options: ReadOptions) -> None:
    """Refuse the options that could only mean reading an index's texts again."""
    for flag, value in (("--source-start", options.start), ("--source-end", options.end)):
        if indexes and value:
            raise InputError(f"is an index, to which {flag} cannot apply. {_REMEDY}", indexes[0])


def load(
    indexes: Sequence[Path],
    suspect: Text,
    options: ReadOptions,
    analyser: Analyser,
    most: int | None = None,
) -> Text:
    """Return the indexes' documents, and the sentences that are worth searching."""
    # Arrow is slow to import, and a search of plain files does not need it.
    from quasiphrase.hybrid.shelf.loading import MOST_SENTENCES, load_shelves

    corpus, analyses = load_shelves(indexes, suspect.analyses, analyser, most or MOST_SENTENCES)
    return Text(described(corpus, indexes, options), analyses)


def described(corpus: Corpus, indexes: Sequence[Path], options: ReadOptions) -> Corpus:
    """Return what the indexes hold, with its files' paths and what the *options* say of it."""
    documents = tuple(_located(corpus.documents, indexes))
    warnings = [*corpus.warnings, *_unused(options)]
    if options.metadata:
        catalogue = Catalogue(options.metadata)
        documents = tuple(map(catalogue.describe, documents))
        warnings += catalogue.warnings()
    for stored, document in zip(corpus.documents, documents, strict=True):
        wanted = options.language or document.language
        if wanted != stored.language and language_code(wanted) != stored.language:
            raise InputError(
                f"was indexed in language {stored.language!r}, and cannot now be read in "
                f"{wanted!r}. Give the language to `index`; for the suspect's alone, use "
                "--suspect-language.",
                stored.name,
            )
    return replace(corpus, documents=documents, warnings=tuple(warnings))


def _unused(options: ReadOptions) -> Iterator[str]:
    """These options serve the suspect too, so they cannot be refused."""
    given = {
        "--no-split": not options.split,
        "--keep-all": options.keep_all,
        "--heading": options.headings,
        "--divisions": options.divisions,
        "--encoding": options.encoding,
        "--text-column": options.text_column,
    }
    if flags := ", ".join(flag for flag, value in given.items() if value):
        yield f"Applied to the files only: {flags}. An index keeps its texts as `index` read them."


def _located(documents: Sequence[Document], indexes: Sequence[Path]) -> Iterator[Document]:
    """Give each document its file's path from here: it may have been indexed from elsewhere."""
    from quasiphrase.hybrid.shelf.files import location

    places = defaultdict(list)
    for index in dict.fromkeys(index.resolve() for index in indexes):
        for entry in read_manifest(index).files:
            places[entry.name, entry.checksum].append(location(entry, index))
    seen: Counter[tuple[object, ...]] = Counter()
    for document in documents:
        key = document.path or "", document.checksum
        # Identical files of one name, indexed from several folders, come in the same order.
        if files := places.get(key):
            file = files[seen[key, document.line] % len(files)]
            seen[key, document.line] += 1
            if Path(key[0]).resolve() != file:
                document = document.with_facts(path=_from_here(file))
        yield document


def _from_here(file: Path) -> str:
    return os.path.relpath(file) if file.drive == Path.cwd().drive else str(file)
