"""A size-limited store of bytes that processes can share.

It is one SQLite file, whose journal keeps it whole through a kill or a full disk. Everything in it
can be worked out again, so no fault of the cache ever stops a run: it is reported and passed over.
"""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from quasiphrase.data.atomic import write_text
from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.data.home import home
from quasiphrase.data.progress import warn
from quasiphrase.data.storage import codec

DEFAULT_LIMIT = 4_000_000_000

# The version is in the names, so that releases with different formats never meet.
_STORE = "store-v1.sqlite3"
_SETTINGS = "settings-v1.json"
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (
    key BLOB NOT NULL UNIQUE, used REAL NOT NULL, checksum INTEGER NOT NULL, value BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS entries_by_use ON entries (used);
"""
_KEYS_A_QUERY = 500
_LOCK_SECONDS = 120
# Marking an entry as used is a write, which a run need not repeat for what was just marked.
_FRESH_SECONDS = 3600
# Eviction goes a little below the limit, so that it does not recur with every write.
_FILL = 0.9
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# SQLite refuses a value of a gigabyte.
_LARGEST_VALUE = 500_000_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class CacheUsage:
    """How full a cache is. Sizes are in bytes."""

    folder: Path
    entries: int
    size: int
    limit: int


class Cache:
    """Keeps values by key, and drops those unused for longest when it passes its limit."""

    def __init__(self, folder: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self.folder = folder or home() / "cache"
        self._path = self.folder / _STORE
        self._clock = clock
        self._warned = False

    @property
    def limit(self) -> int:
        """The most bytes that it keeps."""
        try:
            return max(int(json.loads((self.folder / _SETTINGS).read_bytes())["limit"]), 0)
        except (OSError, ValueError, KeyError, TypeError):
            return DEFAULT_LIMIT

    def set_limit(self, limit: int) -> None:
        """Set the limit for every later run, and shrink to it now."""
        write_text(self.folder / _SETTINGS, json.dumps({"limit": limit}))
        with self._tolerant(), self._connect() as store, store:
            self._evict(store)

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the values that are here and undamaged."""
        found: dict[bytes, bytes] = {}
        wanted = list(keys)
        if not wanted or not self._path.exists():
            return found
        now = self._clock()
        stale = []
        with self._tolerant(), self._connect() as store:
            for first in range(0, len(wanted), _KEYS_A_QUERY):
                batch = wanted[first : first + _KEYS_A_QUERY]
                marks = ",".join("?" * len(batch))
                query = f"SELECT key, used, checksum, value FROM entries WHERE key IN ({marks})"
                for key, used, checksum, value in store.execute(query, batch).fetchall():
                    if _checksum(key, value) == checksum:
                        found[key] = value
                        if used < now - _FRESH_SECONDS:
                            stale.append((now, key))
            with store:
                store.executemany("UPDATE entries SET used = ? WHERE key = ?", stale)
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        """Store the values: all of them or, if the run or the disk fails, none."""
        now, room = self._clock(), self.limit * _FILL
        rows = [
            (key, now, _checksum(key, value), value)
            for key, value in values.items()
            if len(value) < min(room, _LARGEST_VALUE)
        ]
        with self._tolerant(), self._connect() as store, store:
            store.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
            self._evict(store)

    def usage(self) -> CacheUsage:
        """Count what is here."""
        entries = size = 0
        if self._path.exists():
            with self._tolerant(), self._connect() as store:
                (entries,) = store.execute("SELECT count(*) FROM entries").fetchone()
                size = self._path.stat().st_size
        return CacheUsage(self.folder, entries, size, self.limit)

    def clear(self) -> None:
        """Remove every entry. A run that is using the cache goes on unharmed."""
        try:
            if self._path.exists():
                with self._connect() as store, store:
                    store.execute("DELETE FROM entries")
        except sqlite3.Error:  # Even deleting needs room for a journal, which a full disk lacks.
            self._discard()

    def _connect(self) -> closing[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        store = sqlite3.connect(self._path, timeout=_LOCK_SECONDS, isolation_level="IMMEDIATE")
        try:
            if not store.execute("PRAGMA index_info(entries_by_use)").fetchall():
                store.executescript(_SCHEMA)
        except BaseException:
            store.close()
            raise
        return closing(store)

    def _evict(self, store: sqlite3.Connection) -> None:
        limit = self.limit
        if _bytes_in_use(store) <= limit:
            return
        query = "SELECT rowid FROM entries ORDER BY used, rowid LIMIT ?"
        while oldest := store.execute(query, (_KEYS_A_QUERY,)).fetchall():
            for (row,) in oldest:
                if _bytes_in_use(store) <= limit * _FILL:
                    return
                store.execute("DELETE FROM entries WHERE rowid = ?", (row,))

    @contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                warn(f"The cache in {self.folder} was damaged, and starts afresh.")
                self._discard()
            elif not self._warned:
                self._warned = True
                warn(
                    f"The cache in {self.folder} cannot be written ({error}). "
                    "The run goes on, but its work is not kept for the next."
                )

    def _discard(self) -> None:
        for name in (_STORE, f"{_STORE}-journal"):
            (self.folder / name).unlink(missing_ok=True)


def cache_key(*parts: object) -> bytes:
    """Return the key for whatever *parts* decide."""
    return bytes.fromhex(fingerprint(*parts))[:16]


def cached(
    cache: Cache | None,
    inputs: tuple[object, ...],
    compute: Callable[[], Result],
    pack: Callable[[Result], bytes] = codec.pack,
    unpack: Callable[[bytes], Any] = codec.unpack,
    known: dict[bytes, Any] | None = None,
) -> Result:
    """Return what *compute* gives, or gave before. *inputs* must hold all that decides it.

    *known* keeps results in memory, for a caller that asks again, with the cache on or off.
    """
    key, known = cache_key(*inputs), {} if known is None else known
    if key not in known:
        saved = cache.get([key]).get(key) if cache else None
        known[key] = compute() if saved is None else unpack(saved)
        if cache and saved is None:
            cache.put({key: pack(known[key])})
    return known[key]


def _checksum(key: bytes, value: object) -> int | None:
    return zlib.crc32(value, zlib.crc32(key)) if isinstance(value, bytes) else None


def _bytes_in_use(store: sqlite3.Connection) -> int:
    pages, free, page_size = (
        store.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * page_size
