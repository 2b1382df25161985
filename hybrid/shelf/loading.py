"""Turns indexes into a corpus with its analyses: all of a small shelf, the best of a large one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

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
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.shelf.compatibility import check_encoder, notes_on, stale_vectors
from quasiphrase.hybrid.shelf.narrowing import shortlist
from quasiphrase.hybrid.shelf.shelved import shelved
from quasiphrase.parsers.analysis.analyser import Analyser

MOST_SENTENCES = 80_000
"""About as many as a search holds in memory. A shelf with more is narrowed first."""
NARROWED_TO = 24_000
_KEPT_COLUMNS = 8

Rows = NDArray[np.int64]
Plan = list[tuple[Path, Shard, Rows | None]]
"""The rows to read of each shard; None for all."""
Kept = TypeVar("Kept")


def load_shelves(
    folders: Sequence[Path],
    queries: Sequence[Analysis],
    analyser: Analyser,
    most: int = MOST_SENTENCES,
) -> tuple[Corpus, list[Analysis]]:
    """Read the indexes, encoding nothing. Documents that share a name are numbered.

    Of more than *most* sentences, it keeps those near the *queries*, or else an even sample.
    """
    parts, warnings = read_shards(folders, queries, analyser, most, lambda part: part)
    documents = tuple(one for part in parts for one in part.corpus.documents)
    sentences = tuple(one for part in parts for one in part.sentences)
    return Corpus(documents, sentences, warnings), [one for p in parts for one in p.analyses]


def read_shards(
    folders: Sequence[Path],
    queries: Sequence[Analysis],
    analyser: Analyser,
    most: int,
    keep: Callable[[Text], Kept],
) -> tuple[list[Kept], tuple[str, ...]]:
    """Like `load_shelves`, but return only what *keep* makes of each shard, and the warnings."""
    folders = list({folder.resolve(): folder for folder in folders}.values())
    while True:
        indexes = {folder: read_manifest(folder) for folder in folders}
        try:
            plan, warnings = _plan(indexes, queries, analyser, most)
            return _read(plan, analyser, keep), tuple(warnings)
        except DamagedIndexError:
            # A shard also vanishes when another run changes the index under this one.
            if indexes == {folder: read_manifest(folder) for folder in folders}:
                raise


def _plan(
    indexes: dict[Path, Manifest], queries: Sequence[Analysis], analyser: Analyser, most: int
) -> tuple[Plan, list[str]]:
    warnings = []
    for folder, manifest in indexes.items():
        check_encoder(folder, manifest, analyser)
        warnings += notes_on(folder, manifest, analyser)
    total = sum(manifest.sentences for manifest in indexes.values())
    if not total:
        problem = " ".join(["this index holds no sentences.", *warnings])
        raise InputError(problem, next(iter(indexes)))
    plan: Plan = []
    sample = np.linspace(0, total, most if total > most else 0, endpoint=False).astype(np.int64)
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
    if (count := _size(plan)) < total and queries:
        warnings.append(
            f"Of the {total:,} indexed sentences, the {count:,} nearest in meaning or rare words "
            "were compared. Search the likeliest sources directly to find every match in them."
        )
    return plan, warnings


def _size(plan: Plan) -> int:
    return sum(shard.sentences if wanted is None else len(wanted) for _, shard, wanted in plan)


def _read(plan: Plan, analyser: Analyser, keep: Callable[[Text], Kept]) -> list[Kept]:
    kept, taken, known = [], set[str](), dict[object, Any]()
    with progress("Reading the index", _size(plan)) as advance, collector_paused():
        for folder, shard, wanted in plan:
            reader = ShardReader(folder, shard)
            if wanted is None and not reader.is_whole():
                raise reader.damage()
            documents = _documents(reader, taken, wanted is None)
            names = {number: document.name for number, document in documents.items()}
            sentences, analyses = _sentences(reader, wanted, names, analyser, advance)
            analyses = [_sharing(one, known) for one in analyses]
            kept.append(keep(Text(Corpus(tuple(documents.values()), tuple(sentences)), analyses)))
    pa.default_memory_pool().release_unused()
    return kept


def _documents(reader: ShardReader, taken: set[str], whole: bool) -> dict[int, Document]:
    """Return a shard's documents by their numbers, under names that are not yet *taken*."""
    documents = {}
    for row in reader.documents():
        document, number = rows.row_document(row), row["number"]
        named = document.with_facts(name=_unique(document.name, taken))
        documents[number] = named if whole else shelved(named, partial(_field, reader, number))
    return documents


def _field(reader: ShardReader, number: int, name: str) -> Any:
    return _column(reader, name)[number]


@lru_cache(_KEPT_COLUMNS)
def _column(reader: ShardReader, name: str) -> dict[int, Any]:
    with suppress(DamagedIndexError):
        stored = reader.documents(["number", name])
        if reader.is_whole(["documents"]):
            return {row["number"]: rows.document_field(row, name) for row in stored}
    names = ", ".join(file.name for file in reader.shard.files[:3])
    raise InputError(f"The index that holds {names} changed while in use. Search it again.")


def _sentences(
    reader: ShardReader,
    wanted: Rows | None,
    names: Mapping[int, str],
    analyser: Analyser,
    advance: Advance,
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


def _sharing(analysis: Analysis, known: dict[object, Any]) -> Analysis:
    """Use the *known* copy of each concept, edge and span, which leaves a fifth of a graph."""
    if not (graph := analysis.parse.graph):
        return analysis
    lists = {name: own for name, own in vars(graph).items() if isinstance(own, tuple)}
    shared: dict[str, Any] = {n: tuple(map(known.setdefault, own, own)) for n, own in lists.items()}
    return replace(analysis, parse=replace(analysis.parse, graph=replace(graph, **shared)))


def _unique(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} ({number})"
    taken.add(unique)
    return unique
