"""Reading and writing the Parquet tables of one shard, a few hundred rows at a time."""

import mmap
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.storage import packing, rows
from quasiphrase.data.storage.clippings import Clipping, clip
from quasiphrase.data.storage.manifest import (
    FORMAT_VERSION,
    SHARD_FOLDER,
    DamagedIndexError,
    Shard,
)
from quasiphrase.data.storage.rows import Row

TABLES = ("documents", "sentences")
UNREADABLE = OSError, ValueError, KeyError, pa.ArrowException
"""What reading a damaged table may raise."""
_SCHEMAS = rows.DOCUMENTS, rows.SENTENCES
# The unit of reading: small, so that a search of a large shelf can pass over most of it.
_GROUP_ROWS = 512


def table_path(folder: Path, number: int, table: str) -> Path:
    """Return where one table of a shard is kept."""
    return folder / SHARD_FOLDER / f"{number:06d}.{table}.parquet"


def write_shard(
    folder: Path, number: int, documents: Iterable[Row], sentences: Iterable[Row] | bytes
) -> dict[str, str]:
    """Write a shard's tables, and return their checksums. *sentences* may be a finished table."""
    for table, schema, records in zip(TABLES, _SCHEMAS, (documents, sentences), strict=True):
        with atomic_path(table_path(folder, number, table)) as partial, partial.open("wb") as file:
            if isinstance(records, bytes):
                file.write(records)
            else:
                _write(file, schema, iter(records))
    return {table: file_sha256(table_path(folder, number, table)) for table in TABLES}


def sentence_table(sentences: Iterable[Row]) -> bytes:
    """Return the file that `write_shard` would make of the sentences."""
    _write(file := BytesIO(), rows.SENTENCES, iter(sentences))
    return file.getvalue()


def _write(file: IO[bytes], schema: pa.Schema, records: Iterator[Row]) -> None:
    schema = schema.with_metadata({"quasiphrase_index_version": str(FORMAT_VERSION)})
    # Vectors hold no repeats, and a search for some only makes them larger.
    levels = {name: 1 if name in packing.ARRAYS else 9 for name in schema.names}
    with pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        compression_level=levels,
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    ) as writer:
        while group := list(islice(records, _GROUP_ROWS)):
            writer.write_table(pa.Table.from_pylist(group, schema))


class _MappedTable(pq.ParquetFile):
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        super().__init__(pa.BufferReader(self.mapped), page_checksum_verification=True)

    def release(self) -> None:
        """Give back the pages that were read, so that a long scan does not gather them."""
        if sys.platform != "win32":
            self.mapped.madvise(mmap.MADV_DONTNEED)


class ShardReader:
    """Reads one shard, and reports any damage with the files that it affects."""

    def __init__(self, folder: Path, shard: Shard) -> None:
        self._folder, self.shard = folder, shard

    def is_whole(self, tables: Sequence[str] = TABLES) -> bool:
        """Tell whether every byte is as it was written."""
        paths = {table: self._path(table) for table in tables}
        return all(
            path.is_file() and file_sha256(path) == self.shard.sha256[table]
            for table, path in paths.items()
        )

    def documents(self, columns: Sequence[str] | None = None) -> list[Row]:
        """Return the rows of its documents."""
        with self._open("documents") as table:
            return table.read(columns, use_threads=False).to_pylist()

    def sentences(self, wanted: NDArray[np.int64] | None = None) -> Iterator[Row]:
        """Yield the rows of its sentences, or only those with these ascending numbers."""
        current = "verse" in self.columns
        formats = [] if current else self.documents(["number", "format"])
        tei = {row["number"] for row in formats if row["format"] == "tei"}
        for block in self.blocks(wanted):
            for row in block.to_pylist():
                yield row if current else rows.completed_sentence(row, tei)

    def blocks(
        self, wanted: NDArray[np.int64] | None = None, columns: Sequence[str] | None = None
    ) -> Iterator[pa.Table]:
        """Like `sentences`, a few hundred at a time and as they are stored."""
        with self._open("sentences") as table:
            first = 0
            for group in range(table.num_row_groups):
                end = first + table.metadata.row_group(group).num_rows
                chosen = np.arange(first, end)
                if wanted is not None:
                    chosen = wanted[slice(*np.searchsorted(wanted, (first, end)))]
                if len(chosen):
                    yield table.read_row_group(group, columns, use_threads=False).take(
                        chosen - first
                    )
                    table.release()
                first = end

    def clipping(self, wanted: range, columns: Sequence[str]) -> Clipping:
        """Return some columns of a run of its sentences, still compressed."""
        with self._open("sentences") as table:
            return clip(table.mapped, table.metadata, wanted, columns)

    @cached_property
    def columns(self) -> list[str]:
        """Those that its table of sentences has, which depend on the release that wrote it."""
        with self._open("sentences") as table:
            return table.schema_arrow.names

    def sentence_counts(self) -> Counter[int]:
        """Count the sentences of each document, by its number."""
        with self._open("sentences") as table:
            return Counter(table.read(["document"], use_threads=False)["document"].to_pylist())

    def damage(self) -> DamagedIndexError:
        """Return the error that says what is lost and how to get it back."""
        names = [file.name for file in self.shard.files]
        more = f" and {len(names) - 3} more files" if len(names) > 3 else ""
        return DamagedIndexError(
            f"shard {self.shard.number} of this index, which holds {', '.join(names[:3])}{more}, "
            "is damaged. Mend it by running `quasiphrase index` on those sources again.",
            self._folder,
        )

    def _path(self, table: str) -> Path:
        return table_path(self._folder, self.shard.number, table)

    @contextmanager
    def _open(self, table: str) -> Iterator[_MappedTable]:
        try:
            yield _MappedTable(self._path(table))
        except PermissionError:
            raise
        except UNREADABLE as error:
            raise self.damage() from error
