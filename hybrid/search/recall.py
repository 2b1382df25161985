"""Keeps the costly evidence of pairs, so that a search after an edit measures only the new ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache, cache_key
from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.core.pair import Evidence, WordLink
from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.search.shortlist import Shortlist

_MOST_A_SENTENCE = 64

Found = Iterable[tuple[bytes, bytes, bytes]]
"""The stamps of a suspect sentence and of a source, and their evidence."""


def stamp(pool: Pool, sentence: int) -> bytes:
    """Return what stands for all that a costly signal reads of a sentence."""
    return cache_key(pool.analyses[sentence].digest, pool.token_weights[pool.tokens[sentence]].data)


def with_evidence(
    shortlist: Shortlist, cells: Places, cheap: Batch, wanted: NDArray[np.bool_]
) -> tuple[Batch, list[Evidence | None], Found]:
    """Add the costly signals of the *wanted* cells. Return their evidence too, and what is new."""
    scorer, batch = shortlist.scorer, cheap.select(shortlist.scorer.names)
    costly = [signal for signal in scorer.signals if not signal.cheap]
    ours, theirs = (cache(partial(stamp, pool)) for pool in (shortlist.queries, shortlist.sources))
    rows = np.flatnonzero(wanted).tolist()
    stamps = {row: (ours(cells.item(row, 0)), theirs(cells.item(row, 1))) for row in rows}
    packed = {
        row: shortlist.known.get(one, {}).get(other, b"") for row, (one, other) in stamps.items()
    }
    if new := [row for row in rows if not packed[row]]:
        measured = shortlist.measure(cells[new], costly)
        found = zip(measured.values.tolist(), scorer.evidence(measured), strict=True)
        packed.update(zip(new, (codec.pack((values, *own)) for values, own in found), strict=True))
    columns = np.array([scorer.names.index(signal.name) for signal in costly], np.intp)
    evidence: list[Evidence | None] = [None] * len(cells)
    for row in rows:
        batch.values[row, columns], wording, links, nodes = codec.unpack(packed[row])
        evidence[row] = Evidence(wording, tuple(map(WordLink._make, links)), nodes)
    return batch, evidence, [(*stamps[row], packed[row]) for row in new]


class Recall:
    """One cache entry for each suspect sentence, with the sources that it met last."""

    def __init__(self, cache: Cache, signals: str) -> None:
        """*signals* stands for what is measured, and how."""
        self._cache, self._signals = cache, signals

    def fetch(self, stamps: Iterable[bytes]) -> dict[bytes, Mapping[bytes, bytes]]:
        """Return, by the stamps of the two sentences, all that is known of some suspects."""
        keys = {self._key(own): own for own in stamps}
        return {keys[key]: codec.unpack(value) for key, value in self._cache.get(keys).items()}

    def keep(self, found: Found, known: Mapping[bytes, Mapping[bytes, bytes]]) -> None:
        """Store new evidence, and what there is room for of that which was *known*."""
        entries: defaultdict[bytes, dict[bytes, bytes]] = defaultdict(dict)
        for suspect, source, evidence in found:
            entries[suspect][source] = evidence
        for suspect, entry in entries.items():
            room = max(_MOST_A_SENTENCE - len(entry), 0)
            entry.update(islice(known.get(suspect, {}).items(), room))
        if entries:
            self._cache.put({self._key(own): codec.pack(entry) for own, entry in entries.items()})

    def _key(self, suspect: bytes) -> bytes:
        return cache_key("evidence", self._signals, suspect)
