"""Picks the sentences of a large shelf that are worth ranking: by meaning, and by rare words.

The shelf is scanned a part at a time, on this machine's cores or on a cluster. An id is a
sentence's place on the whole shelf.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from quasiphrase.data import workers
from quasiphrase.data.analysis import Analysis, byte_rows, unit_rows
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import codec, packing
from quasiphrase.data.storage.clippings import Clipping
from quasiphrase.data.storage.manifest import DamagedIndexError, Manifest, Shard
from quasiphrase.data.storage.shards import UNREADABLE, ShardReader
from quasiphrase.hybrid.shelf.compatibility import stale_vectors
from quasiphrase.hybrid.shelf.leaders import Ids, Leaders
from quasiphrase.hybrid.shelf.rare_words import RareWords
from quasiphrase.parsers.analysis.analyser import Analyser

PART_SENTENCES = 16_384
_FEWEST_A_QUERY = 15
_MOST_A_QUERY = 6000
# Passages and context need the sentences around the likeliest matches.
_WITH_NEIGHBOURS = 3
_REACH = 2
_BLOCK_CELLS = 4_000_000


def shortlist(
    folder: Path, manifest: Manifest, queries: Sequence[Analysis], most: int, analyser: Analyser
) -> Iterator[tuple[Shard, Ids]]:
    """Yield each shard with its rows that are near a query, about *most* in all."""
    count = min(max(most // max(len(queries), 1), _FEWEST_A_QUERY), _MOST_A_QUERY)
    # Meaning gets two thirds, since it alone crosses languages.
    sizes = count - count // 3, count // 3
    readers = [ShardReader(folder, shard) for shard in manifest.shards]
    is_tuned = all("ideas" in reader.columns for reader in readers) and not any(
        stale_vectors(shard, analyser) for shard in manifest.shards
    )
    if is_tuned:
        vectors = np.array([query.ideas[0] for query in queries])
    else:
        vectors = byte_rows(np.array([query.vector for query in queries], np.float32))
    starts = np.cumsum([0, *(shard.sentences for shard in manifest.shards)])
    scan = _Scan(readers, starts, analyser.scheduler)
    texts = [query.text for query in queries]
    counted = scan.run("Counting words", count_task, (texts,), ["clean"])
    counts = sum(map(codec.unpack, counted))
    columns = "clean", "ideas" if is_tuned else "vector"
    leaders = [Leaders(len(queries), size) for size in sizes]
    for part in scan.run("Narrowing", narrow_task, (texts, counts, vectors, sizes), columns):
        for own, found in zip(leaders, codec.unpack(part), strict=True):
            own.offer_rows(*found)
    by_meaning, by_words = (own.ids for own in leaders)
    first_few = max(_WITH_NEIGHBOURS, count // 20) // 3
    likeliest = np.hstack([by_meaning[:, : 2 * first_few], by_words[:, :first_few]])
    around = likeliest[likeliest >= 0, None] + np.arange(-_REACH, _REACH + 1)
    ids = np.union1d(np.hstack([by_meaning, by_words]), around)
    for shard, first in zip(manifest.shards, starts, strict=False):
        yield shard, ids[slice(*np.searchsorted(ids, (first, first + shard.sentences)))] - first


def count_task(job: bytes, question: bytes) -> bytes:
    """Return a part's counts of the queries' words."""
    _, texts, _ = _opened(job)
    return codec.pack(RareWords(*codec.unpack(question)).count(texts))


def narrow_task(job: bytes, question: bytes) -> bytes:
    """Return a part's leaders, with their scores: by meaning, and by rare words."""
    queries, counts, asked, sizes = codec.unpack(question)
    first, texts, vectors = _opened(job, asked.shape[1])
    ids, asked = first + np.arange(len(texts)), unit_rows(asked)
    by_meaning, by_words = leaders = [Leaders(len(queries), size) for size in sizes]
    step = max(_BLOCK_CELLS // len(queries), 1)
    with threadpool_limits(1):
        for block in (slice(start, start + step) for start in range(0, len(ids), step)):
            by_meaning.offer_rows(ids[block], asked @ unit_rows(vectors[block]).T)
    RareWords(queries).score(ids, texts, counts, by_words)
    return codec.pack([(own.ids, own.scores) for own in leaders])


def _opened(job: bytes, width: int = 0) -> tuple[int, pa.Array, NDArray[np.int8]]:
    """Return a part's first id, its texts, and any vectors of this *width*."""
    first, clippings = codec.unpack(job)
    texts, vectors = [], [np.zeros((0, width), np.int8)]
    try:
        for clipping, is_old in clippings:
            for block in Clipping(*clipping).blocks():
                texts += block["clean"].cast(pa.large_string()).chunks
                if width:
                    vectors.append(packing.directions(block[1].to_pylist(), width, is_old))
    except UNREADABLE as error:
        raise DamagedIndexError(f"a part of the index is unreadable: {error}") from error
    return first, pa.concat_arrays(texts), np.concatenate(vectors)


@dataclass(frozen=True)
class _Scan:
    readers: Sequence[ShardReader]
    starts: Ids
    """The id of each shard's first sentence, and then the number of sentences."""
    scheduler: str | None

    def run(
        self, title: str, task: workers.Task, asked: object, columns: Sequence[str]
    ) -> Iterator[bytes]:
        """Yield the task's answer for each part. The *columns* are the texts and any vectors."""
        with progress(title, int(self.starts[-1])) as advance:
            try:
                yield from self._answers(task, codec.pack(asked), columns, advance)
            except (DamagedIndexError, workers.RefusalError) as error:
                # A task knows only the bytes that it was sent, and not whose they are.
                for reader in self.readers:
                    if not reader.is_whole():
                        raise reader.damage() from error
                raise

    def _answers(
        self, task: workers.Task, question: bytes, columns: Sequence[str], advance: Advance
    ) -> Iterator[bytes]:
        total = int(self.starts[-1])
        parts = [range(*ends) for ends in pairwise([*range(0, total, PART_SENTENCES), total])]
        if not self.scheduler:
            yield from in_parallel(
                lambda part: task(self._job(part, columns), question),
                parts,
                lambda part: advance(len(part)),
            )
            return
        jobs = (self._job(part, columns) for part in parts)
        for number, answer in workers.spread(task, jobs, self.scheduler, question):
            advance(len(parts[number]))
            yield answer

    def _job(self, part: range, columns: Sequence[str]) -> bytes:
        """It carries the sentences as they are stored, so a worker needs no access to the index."""
        clippings = [
            (reader.clipping(wanted, columns), "ideas" not in reader.columns)
            for reader, (first, end) in zip(
                self.readers, pairwise(self.starts.tolist()), strict=True
            )
            if (wanted := range(max(part.start, first) - first, min(part.stop, end) - first))
        ]
        return codec.pack((part.start, clippings))
