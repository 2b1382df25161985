"""Turn ConceptNet's dump of assertions into a table, as a stream. SQLite sorts it on disk."""

import codecs
import gzip
import re
import sqlite3
import tempfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing
from functools import partial
from io import BufferedReader
from pathlib import Path

from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.progress import Advance, progress
from quasiphrase.errors import InputError, ResourceError
from quasiphrase.parsers.lexicon.base_forms import fold
from quasiphrase.parsers.lexicon.conceptnet import FORMAT, FULL_STRENGTH, RELATIONS

MAX_NEIGHBOURS = 100
_MAX_LINE_BYTES = 1 << 20
_LINES_A_REPORT = 50_000
_GZIP_MAGIC = b"\x1f\x8b"
_WEIGHT = re.compile(rb'"weight"+: *(\d+\.?\d*(?:e-?\d+)?)')
_Edge = tuple[str, str, int, int]

_BUILD = f"""
CREATE TABLE terms (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
INSERT INTO terms (name) SELECT head FROM scratch.read UNION SELECT tail FROM scratch.read;

CREATE TABLE scratch.numbered AS
    SELECT heads.id AS head, tails.id AS tail, relation, strength FROM scratch.read
    JOIN terms AS heads ON heads.name = read.head JOIN terms AS tails ON tails.name = read.tail;

CREATE TABLE edges (
    term INTEGER, other INTEGER, relation INTEGER, forwards INTEGER, strength INTEGER,
    PRIMARY KEY (term, other)
) WITHOUT ROWID;
WITH both_ways AS (
    SELECT head AS term, tail AS other, relation, 1 AS forwards, strength FROM scratch.numbered
    UNION ALL SELECT tail, head, relation, 0, strength FROM scratch.numbered
), strongest AS (
    SELECT term, other, relation, forwards, max(strength) AS strength
    FROM both_ways GROUP BY term, other
), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY term ORDER BY strength DESC, other) AS place
    FROM strongest
)
INSERT INTO edges SELECT term, other, relation, forwards, strength
    FROM ranked WHERE place <= {MAX_NEIGHBOURS} ORDER BY term, other;

CREATE TABLE about (digest TEXT, edges INTEGER);
PRAGMA user_version = {FORMAT};
"""


def compile_conceptnet(dump: Path, target: Path, languages: Collection[str]) -> None:
    """Write to the new file *target* the edges of *dump* between single words of *languages*."""
    try:
        with (
            tempfile.TemporaryDirectory(dir=target.parent) as scratch,
            closing(sqlite3.connect(target)) as database,
        ):
            database.execute("ATTACH ? AS scratch", [str(Path(scratch, "read.sqlite"))])
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA main.synchronous = OFF;"
                "PRAGMA scratch.synchronous = OFF; PRAGMA cache_size = -32000;"
                "CREATE TABLE scratch.read (head, tail, relation, strength);"
            )
            insert = "INSERT INTO scratch.read VALUES (?, ?, ?, ?)"
            count = database.executemany(insert, _edges(dump, languages)).rowcount
            if count <= 0:
                raise InputError(f"holds no edge between words of {', '.join(languages)}", dump)
            database.executescript(_BUILD)
            database.execute("INSERT INTO about VALUES (?, ?)", [file_sha256(dump), count])
            database.commit()
    except sqlite3.Error as error:
        raise ResourceError(
            f"The table could not be written in {target.parent}: {error}"
        ) from error


def _edges(dump: Path, languages: Collection[str]) -> Iterator[_Edge]:
    prefixes = tuple(f"/c/{language}/".encode() for language in languages)
    relations = {
        f"/r/{name}".encode(): (number, strength)
        for number, (name, (_, strength)) in enumerate(RELATIONS.items())
    }
    for number, line in _lines(dump):
        fields = line.split(b"\t")
        if len(fields) != 5 or not fields[1].startswith(b"/r/"):
            if not line.removeprefix(codecs.BOM_UTF8).strip():
                continue
            problem = "not one of ConceptNet's assertions, which have five tab-separated columns"
            raise InputError(problem, dump, number)
        _, name, start, end, details = fields
        if not (start.startswith(prefixes) and end.startswith(prefixes) and name in relations):
            continue
        try:
            head, tail = _term(start), _term(end)
        except UnicodeDecodeError as error:
            raise InputError("not in UTF-8, as ConceptNet's files are", dump, number) from error
        if head != tail and " " not in head + tail:
            relation, strength = relations[name]
            yield head, tail, relation, round(FULL_STRENGTH * strength * _trust(details))


def _term(uri: bytes) -> str:
    """Return ``en/sink`` for ``/c/en/sink/v/wikt/en_1``."""
    return fold("/".join(uri.decode().split("/")[2:4]))


def _trust(details: bytes) -> float:
    """Most edges weigh 1; those that two sources agree on, 2 or more."""
    found = _WEIGHT.search(details)
    return float(min(1.0, 0.85 * float(found[1] if found else 1) ** 0.25))


def _lines(dump: Path) -> Iterator[tuple[int, bytes]]:
    with (
        dump.open("rb") as file,
        progress("Reading ConceptNet", dump.stat().st_size, in_bytes=True) as advance,
    ):
        try:
            yield from _counted(file, advance)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"the gzip file is damaged or cut short ({error})", dump) from error


def _counted(file: BufferedReader, advance: Advance) -> Iterator[tuple[int, bytes]]:
    packed = file.peek(2).startswith(_GZIP_MAGIC)
    stream = BufferedReader(gzip.GzipFile(fileobj=file), _MAX_LINE_BYTES) if packed else file
    done = 0
    for number, line in enumerate(iter(partial(stream.readline, _MAX_LINE_BYTES), b""), 1):
        yield number, line
        if number % _LINES_A_REPORT == 0:
            advance(file.tell() - done)
            done = file.tell()
