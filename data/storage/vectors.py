"""Nearest sentences on a shelf, through a faiss index that follows the shards.

An id is a shard's number in the high 32 bits and a row in the low ones, so a shard is one range of
ids and can be added or removed alone.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.progress import progress, warn
from quasiphrase.data.storage.manifest import Manifest, Shard, VectorFile
from quasiphrase.data.storage.shards import ShardReader

ROW_BITS = 32
PROBES = 160
"""How many of the lists, about the square root of the sentences in number, a query searches."""
_SAMPLES_A_LIST = 48
_TRAINING_ROUNDS = 10
# Lists laid out for a much smaller or different shelf grow long and uneven.
_GROWTH_BEFORE_TRAINING = 3

Vectors = NDArray[np.float32]
Ids = NDArray[np.int64]


def vector_path(folder: Path, number: int) -> Path:
    """Return where a faiss index is kept."""
    return folder / f"vectors-{number:06d}.faiss"


def update_vectors(folder: Path, manifest: Manifest, number: int) -> VectorFile | None:
    """Bring the faiss index in line with the shards, writing any new one under *number*."""
    if not manifest.sentences:
        return None
    old = manifest.vectors
    current = tuple(shard.number for shard in manifest.shards)
    index = _load(folder, old)
    if old and index is not None and old.shards == current:
        return old
    if old and index is not None and _still_fits(old, manifest):
        _drop_others(index, old, current)
        added = [shard for shard in manifest.shards if shard.number not in old.shards]
        trained_on = old.trained_on
    else:
        index, added, trained_on = _train(folder, manifest), [*manifest.shards], manifest.sentences
    with progress("Indexing vectors", sum(shard.sentences for shard in added)) as advance:
        for ids, vectors in _blocks(folder, added):
            index.add_with_ids(vectors, ids)
            advance(len(ids))
    path = vector_path(folder, number)
    # Through Python's files, since faiss cannot open an accented path on Windows.
    with atomic_path(path) as partial, partial.open("wb") as file:
        _write(index, file)
    return VectorFile(number, file_sha256(path), current, trained_on)


def nearest(folder: Path, manifest: Manifest, queries: Vectors, count: int) -> Ids:
    """Return the ids of each query's nearest sentences, best first and padded with -1.

    Shards that the faiss index lacks, as after an interruption, are searched exactly.
    """
    best = faiss.ResultHeap(len(queries), count, keep_max=True)
    stored = manifest.vectors
    index = _load(folder, stored)
    covered: tuple[int, ...] = ()
    if stored and index is not None:
        covered = stored.shards
        _drop_others(index, stored, [shard.number for shard in manifest.shards])
        index.nprobe = PROBES
        best.add_result(*index.search(queries, count))
    elif stored:
        warn(
            f"The faiss file of {folder} cannot be read, so this search is slower. "
            "`quasiphrase index --refresh` writes it again."
        )
    others = [shard for shard in manifest.shards if shard.number not in covered]
    for ids, vectors in _blocks(folder, others):
        scores, rows = faiss.knn(queries, vectors, min(count, len(ids)), faiss.METRIC_INNER_PRODUCT)
        best.add_result(scores, ids[rows])
    best.finalize()
    return best.I


def _still_fits(stored: VectorFile, manifest: Manifest) -> bool:
    known = sum(shard.sentences for shard in manifest.shards if shard.number in stored.shards)
    return manifest.sentences < _GROWTH_BEFORE_TRAINING * min(known, stored.trained_on)


def _blocks(folder: Path, shards: Sequence[Shard]) -> Iterator[tuple[Ids, Vectors]]:
    for shard in shards:
        for first, vectors in ShardReader(folder, shard).vectors():
            rows = np.arange(first, first + len(vectors), dtype=np.int64)
            yield (shard.number << ROW_BITS) + rows, vectors


def _train(folder: Path, manifest: Manifest) -> Any:
    total = manifest.sentences
    lists = max(min(math.isqrt(total), total // _SAMPLES_A_LIST), 1)
    step = max(total // (lists * _SAMPLES_A_LIST), 1)
    sample = np.concatenate([block[::step].copy() for _, block in _blocks(folder, manifest.shards)])
    layout = f"IVF{lists},SQ8"
    index: Any = faiss.index_factory(sample.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    index.cp.niter = _TRAINING_ROUNDS
    index.cp.min_points_per_centroid = 1
    index.train(sample)
    return index


def _drop_others(index: Any, stored: VectorFile, kept: Sequence[int]) -> None:
    for number in set(stored.shards).difference(kept):
        index.remove_ids(faiss.IDSelectorRange(number << ROW_BITS, (number + 1) << ROW_BITS))


def _write(index: Any, file: Any) -> None:
    # faiss would turn an error of the disk into one of its own, which says nothing useful.
    failures: list[OSError] = []

    def write(block: bytes) -> int:
        try:
            return len(block) if failures else file.write(block)
        except OSError as error:
            failures.append(error)
            return len(block)

    faiss.write_index(index, faiss.PyCallbackIOWriter(write))  # type: ignore[attr-defined]
    if failures:
        raise failures[0]


def _load(folder: Path, stored: VectorFile | None) -> Any:
    """Return the faiss index, or None if there is none that can be trusted."""
    if stored is None:
        return None
    path = vector_path(folder, stored.number)
    try:
        if file_sha256(path) != stored.sha256:
            return None
        with path.open("rb") as file:
            reader = faiss.PyCallbackIOReader(file.read)  # type: ignore[attr-defined]
            return faiss.read_index(reader)
    except (FileNotFoundError, RuntimeError):
        return None
