"""Picks the sentences of a large shelf that are worth ranking: by meaning, and by rare words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.storage.manifest import Manifest, Shard
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.data.storage.vectors import ROW_BITS, Ids, nearest
from quasiphrase.hybrid.shelf.rare_words import sharing_rare_words

_FEWEST_A_QUERY = 15
_MOST_A_QUERY = 6000
# Passages and context need the sentences around the likeliest matches.
_WITH_NEIGHBOURS = 3
_REACH = 2


class _TextReader(ShardReader):
    def blocks(self, first: int) -> Iterator[tuple[Ids, pa.Array]]:
        """Yield the cleaned sentences a few thousand at a time, with ids counted from *first*."""
        with self._open("sentences") as table:
            for batch in table.iter_batches(8192, columns=["clean"], use_threads=False):
                yield first + np.arange(len(batch)), batch["clean"]
                first += len(batch)


def shortlist(
    folder: Path, manifest: Manifest, queries: Sequence[Analysis], most: int
) -> Iterator[tuple[Shard, Ids]]:
    """Yield each shard with its rows that are near a query, about *most* in all."""

    def blocks() -> Iterator[tuple[Ids, pa.Array]]:
        for shard in manifest.shards:
            yield from _TextReader(folder, shard).blocks(shard.number << ROW_BITS)

    count = min(max(most // max(len(queries), 1), _FEWEST_A_QUERY), _MOST_A_QUERY)
    vectors = np.array([query.vector for query in queries], dtype=np.float32)
    # Meaning gets two thirds, since it alone crosses languages.
    by_words = sharing_rare_words([query.text for query in queries], blocks, count // 3)
    by_meaning = nearest(folder, manifest, vectors, count - count // 3)
    first_few = max(_WITH_NEIGHBOURS, count // 20) // 3
    likeliest = np.hstack([by_meaning[:, : 2 * first_few], by_words[:, :first_few]])
    around = likeliest[likeliest >= 0, None] + np.arange(-_REACH, _REACH + 1)
    ids = np.union1d(np.hstack([by_meaning, by_words]), around)
    for shard in manifest.shards:
        first = shard.number << ROW_BITS
        yield shard, ids[slice(*np.searchsorted(ids, (first, first + shard.sentences)))] - first
