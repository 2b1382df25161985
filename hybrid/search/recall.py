"""Keeps the costly evidence of pairs, so that a search after an edit measures only the new ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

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
    shortlist: Shortlist, cells: Places, cheap: Batch
) -> tuple[Batch, list[Evidence], Found]:
    """Given their *cheap* signals, return all of some cells', their evidence, and what is new."""
    scorer, batch = shortlist.scorer, cheap.select(shortlist.scorer.names)
    costly = [signal for signal in scorer.signals if not signal.cheap]
    ours, theirs = (
        {place: stamp(pool, place) for place in set(places.tolist())}
        for pool, places in zip((shortlist.queries, shortlist.sources), cells.T, strict=True)
    )
    stamps = [(ours[query], theirs[source]) for query, source in cells.tolist()]
    packed = [shortlist.known.get(one, {}).get(other, b"") for one, other in stamps]
    if new := [row for row, known in enumerate(packed) if not known]:
        measured = shortlist.measure(cells[new], costly)
        for row, own, found in zip(
            new, measured.values.tolist(), scorer.evidence(measured), strict=True
        ):
            packed[row] = codec.pack((own, *found))
    values, *parts = zip(*map(codec.unpack, packed), strict=True)
    batch.values[:, [scorer.names.index(signal.name) for signal in costly]] = values
    evidence = [
        Evidence(wording, tuple(map(WordLink._make, links)), nodes)
        for wording, links, nodes in zip(*parts, strict=True)
    ]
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
