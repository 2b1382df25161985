"""Turns indexes into a corpus with its analyses: all of a small shelf, the best of a large one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import packing, rows
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.data.storage.manifest import DamagedIndexError, Manifest, Shard, read_manifest
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.errors import InputError
from quasiphrase.hybrid.shelf.compatibility import check_encoder, notes_on, stale_vectors
from quasiphrase.hybrid.shelf.narrowing import shortlist
from quasiphrase.hybrid.shelf.shelved import shelved
from quasiphrase.parsers.analysis.analyser import Analyser

MOST_SENTENCES = 80_000
"""About as many as a search holds in memory. A shelf with more is narrowed first."""
NARROWED_TO = 24_000

Rows = NDArray[np.int64]


@dataclass
class _Shelf:
    documents: list[Document] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    analyses: list[Analysis] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def load_shelves(
    folders: Sequence[Path],
    queries: Sequence[Analysis],
    analyser: Analyser,
    most: int = MOST_SENTENCES,
) -> tuple[Corpus, list[Analysis]]:
    """Read the indexes, encoding nothing. Documents that share a name are numbered.

    Of more than *most* sentences, it keeps those near the *queries*, or else an even sample.
    """
    folders = list({folder.resolve(): folder for folder in folders}.values())
    while True:
        manifests = [read_manifest(folder) for folder in folders]
        try:
            shelf = _load(dict(zip(folders, manifests, strict=True)), queries, analyser, most)
        except DamagedIndexError:
            # A shard also vanishes when another run changes the index under this one.
            if manifests == [read_manifest(folder) for folder in folders]:
                raise
        else:
            corpus = Corpus(tuple(shelf.documents), tuple(shelf.sentences), tuple(shelf.warnings))
            return corpus, shelf.analyses


def _load(
    indexes: dict[Path, Manifest], queries: Sequence[Analysis], analyser: Analyser, most: int
) -> _Shelf:
    shelf = _Shelf()
    for folder, manifest in indexes.items():
        check_encoder(folder, manifest, analyser)
        shelf.warnings += notes_on(folder, manifest, analyser)
    total = sum(manifest.sentences for manifest in indexes.values())
    if not total:
        problem = " ".join(["this index holds no sentences.", *shelf.warnings])
        raise InputError(problem, next(iter(indexes)))
    plan: list[tuple[Path, Shard, Rows | None]] = []
    sample = np.linspace(0, total, min(most, total), endpoint=False).astype(np.int64)
    for folder, manifest in indexes.items():
        if total <= most:
            plan += [(folder, shard, None) for shard in manifest.shards]
        elif not queries:
            for shard in manifest.shards:
                plan.append((folder, shard, sample[(sample >= 0) & (sample < shard.sentences)]))
                sample = sample - shard.sentences
        else:
            share = min(most, NARROWED_TO) * manifest.sentences // total
            picked = shortlist(folder, manifest, queries, share, analyser)
            plan += [(folder, *chosen) for chosen in picked]
    count = sum(shard.sentences if wanted is None else len(wanted) for _, shard, wanted in plan)
    if count < total and queries:
        shelf.warnings.append(
            f"Of the {total:,} indexed sentences, the {count:,} nearest in meaning or rare words "
            "were compared. Search the likeliest sources directly to find every match in them."
        )
    taken: set[str] = set()
    with progress("Reading the index", count) as advance, collector_paused():
        for folder, shard, wanted in plan:
            reader = ShardReader(folder, shard)
            if wanted is None and not reader.is_whole():
                raise reader.damage()
            names = named_documents(reader, shelf.documents, taken, wanted is None)
            sentences, analyses = read_rows(reader, wanted, names, analyser, advance)
            shelf.sentences += sentences
            shelf.analyses += analyses
    pa.default_memory_pool().release_unused()
    return shelf


def named_documents(
    reader: ShardReader, shelf: list[Document], taken: set[str], with_texts: bool
) -> dict[int, str]:
    """Add a shard's documents to a *shelf*, and return the name there of each one's number."""
    documents = {row["number"]: rows.row_document(row) for row in reader.documents()}
    names = {number: _unique(document.name, taken) for number, document in documents.items()}
    for number, document in documents.items():
        named = replace(document, name=names[number])
        shelf.append(named if with_texts else shelved(named, reader, number))
    return names


def read_rows(
    reader: ShardReader,
    wanted: Rows | None,
    names: Mapping[int, str],
    analyser: Analyser,
    advance: Advance = lambda done: None,
) -> tuple[list[Sentence], list[Analysis]]:
    """Return some sentences and their analyses, with new vectors in place of stale ones."""
    sentences, analyses = [], []
    for row in reader.sentences(wanted):
        sentences.append(rows.row_sentence(row, names))
        analyses.append(packing.unpacked(row))
        advance(1)
    if stale := stale_vectors(reader.shard, analyser):
        whole = "word_vectors" in stale
        fresh = analyser.analyse(sentences, lambda done: None, graphs=whole)
        both = zip(fresh, analyses, strict=True)
        analyses = [new if whole else replace(old, ideas=new.ideas) for new, old in both]
    return sentences, analyses


def _unique(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} ({number})"
    taken.add(unique)
    return unique
