"""The user's table of authors, titles, dates and extents."""

import unicodedata
from dataclasses import replace
from typing import Any

from quasiphrase.data.document import Document, Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.content import StrPath
from quasiphrase.data.tables import Column, Row, read_table
from quasiphrase.errors import InputError

DESCRIPTION = (
    Column("author", ("authors", "creator", "auteur", "autor", "autore"), required=False),
    Column("title", ("titre", "titulo", "titolo", "titel"), required=False),
    Column("date", ("year", "published", "annee", "ano", "anno", "jahr", "datum"), required=False),
    Column("translator", ("traducteur", "tradutor"), required=False),
    Column("language", ("lang", "langue", "lingua", "idioma", "sprache"), required=False),
)
EXTENT = (Column("start_offset", required=False), Column("end_offset", required=False))
NONE = "-"
"""In a cell, it clears what the file says, where an empty cell leaves that standing."""
DOCUMENT = Column(
    "document",
    ("file", "file name", "path", "id", "name", "fichier", "ficheiro", "arquivo", "datei"),
)


class Catalogue:
    """Describes documents from a table whose rows name them by path, file name or id."""

    def __init__(self, path: StrPath) -> None:
        table = read_table(path, (DOCUMENT, *DESCRIPTION, *EXTENT))
        if table.found == {DOCUMENT.name}:
            raise InputError("the table has no column for author, title, date or language", path)
        self._path = path
        self._used = False
        self._uncut: set[int] = set()
        self._rows: dict[str, Row] = {}
        for row in table.rows:
            first = self._rows.setdefault(_key(row[DOCUMENT.name]), row)
            if first.values != row.values:
                raise row.error(f"{row[DOCUMENT.name]!r} is also described on line {first.line}")

    def describe(self, document: Document) -> Document:
        """Return *document* with whatever its row says in place of what its file says."""
        if (row := self._row(document)) is None:
            return document
        self._used = True
        if any(row[column.name] for column in EXTENT):
            self._uncut.add(row.line)
        given: dict[str, Any] = {c.name: row[c.name] for c in DESCRIPTION if row[c.name]}
        cleared: dict[str, Any] = {name: None for name, cell in given.items() if cell == NONE}
        cleared.pop("language", None)
        given |= cleared
        return document.with_facts(**given)

    def cut(self, document: Document) -> Document:
        """Return *document* with what lies outside the extent in its row omitted."""
        if (row := self._row(document)) is None or row.line not in self._uncut:
            return document
        self._uncut.remove(row.line)
        length = len(document.text)
        start, end = (
            int(row.number(column.name)) if row[column.name] else usual
            for column, usual in zip(EXTENT, (0, length), strict=True)
        )
        if not 0 <= start < min(end, length):
            raise row.error(f"{start} to {end} is no part of a text of {length:,} characters")
        outside = Region(0, start, regions.UNSELECTED), Region(end, length, regions.UNSELECTED)
        return replace(document, omitted=regions.overlay(document.omitted, outside))

    def _row(self, document: Document) -> Row | None:
        names = [*_endings(document.name), *_endings(document.path or "")]
        row = next((self._rows[name] for name in names if name in self._rows), None)
        return row or self._by_file_name(document.name)

    def _by_file_name(self, name: str) -> Row | None:
        """Find the one row whose longer path ends in this one."""
        if "." not in name:
            return None
        rows = [row for key, row in self._rows.items() if key.endswith(f"/{_key(name)}")]
        return rows[0] if len(rows) == 1 else None

    def warnings(self) -> tuple[str, ...]:
        """Say so if the table described nothing that was read, or gave an extent in vain."""
        if self._uncut:
            return (f"{self._path}:{min(self._uncut)}: an extent cannot cut an indexed text",)
        return () if self._used else (f"{self._path}: no row names a document of this side",)


def names_document(name: str, document: Document) -> bool:
    """Whether a cell names *document* by its path, file name or id. An empty one names all."""
    endings = [*_endings(document.name), *_endings(document.path or "")]
    return not name or _key(name) in endings or _key(name).endswith(f"/{_key(document.name)}")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


def _endings(name: str) -> list[str]:
    """Return the ways to name a path, from the whole of it to its file name without suffixes."""
    parts = _key(name).split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    return [*tails, parts[-1].rpartition(".")[0], parts[-1].partition(".")[0]]
