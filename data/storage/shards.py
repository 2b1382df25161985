"""Reading and writing the Parquet tables of one shard, a few hundred rows at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.storage import rows
from quasiphrase.data.storage.codec import VECTOR_TYPE
from quasiphrase.data.storage.manifest import (
    FORMAT_VERSION,
    SHARD_FOLDER,
    DamagedIndexError,
    Shard,
)
from quasiphrase.data.storage.rows import Row

TABLES = ("documents", "sentences")
# The unit of reading: small, so that a search of a large shelf can pass over most of it.
_GROUP_ROWS = 512


def table_path(folder: Path, number: int, table: str) -> Path:
    """Return where one table of a shard is kept."""
    return folder / SHARD_FOLDER / f"{number:06d}.{table}.parquet"


def write_shard(
    folder: Path, number: int, documents: Iterable[Row], sentences: Iterable[Row]
) -> dict[str, str]:
    """Write a shard's tables, and return their checksums."""
    _write(table_path(folder, number, "sentences"), rows.SENTENCES, iter(sentences))
    _write(table_path(folder, number, "documents"), rows.DOCUMENTS, iter(documents))
    return {table: file_sha256(table_path(folder, number, table)) for table in TABLES}


def _write(path: Path, schema: pa.Schema, records: Iterator[Row]) -> None:
    schema = schema.with_metadata({"quasiphrase_index_version": str(FORMAT_VERSION)})
    with (
        atomic_path(path) as partial,
        partial.open("wb") as file,
        pq.ParquetWriter(
            file,
            schema,
            compression="zstd",
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
        ) as writer,
    ):
        while group := list(islice(records, _GROUP_ROWS)):
            writer.write_table(pa.Table.from_pylist(group, schema))


class ShardReader:
    """Reads one shard, and reports any damage with the files that it affects."""

    def __init__(self, folder: Path, shard: Shard) -> None:
        self._folder, self._shard = folder, shard

    def is_whole(self) -> bool:
        """Tell whether every byte is as it was written."""
        paths = {table: self._path(table) for table in TABLES}
        return all(
            path.is_file() and file_sha256(path) == self._shard.sha256[table]
            for table, path in paths.items()
        )

    def documents(self, columns: Sequence[str] | None = None) -> list[Row]:
        """Return the rows of its documents."""
        with self._open("documents") as table:
            return table.read(columns, use_threads=False).to_pylist()

    def sentences(self, wanted: NDArray[np.int64] | None = None) -> Iterator[Row]:
        """Yield the rows of its sentences, or only those with these ascending numbers."""
        with self._open("sentences") as table:
            current = "verse" in table.schema_arrow.names
            formats = [] if current else self.documents(["number", "format"])
            tei = {row["number"] for row in formats if row["format"] == "tei"}
            first = 0
            for group in range(table.num_row_groups):
                end = first + table.metadata.row_group(group).num_rows
                chosen = np.arange(first, end)
                if wanted is not None:
                    chosen = wanted[slice(*np.searchsorted(wanted, (first, end)))]
                if len(chosen):
                    read = table.read_row_group(group, use_threads=False)
                    for row in read.take(chosen - first).to_pylist():
                        yield row if current else rows.completed_sentence(row, tei)
                first = end

    def sentence_counts(self) -> Counter[int]:
        """Count the sentences of each document, by its number."""
        with self._open("sentences") as table:
            return Counter(table.read(["document"], use_threads=False)["document"].to_pylist())

    def vectors(self) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Yield its sentence vectors in blocks, each with the number of its first row."""
        with self._open("sentences") as table:
            first = 0
            for batch in table.iter_batches(8192, columns=["vector"], use_threads=False):
                values = np.frombuffer(b"".join(batch["vector"].to_pylist()), VECTOR_TYPE)
                yield first, values.reshape(len(batch), -1).astype(np.float32)
                first += len(batch)

    def damage(self) -> DamagedIndexError:
        """Return the error that says what is lost and how to get it back."""
        names = [file.name for file in self._shard.files]
        more = f" and {len(names) - 3} more files" if len(names) > 3 else ""
        return DamagedIndexError(
            f"shard {self._shard.number} of this index, which holds {', '.join(names[:3])}{more}, "
            "is damaged. Mend it by running `quasiphrase index` on those sources again.",
            self._folder,
        )

    def _path(self, table: str) -> Path:
        return table_path(self._folder, self._shard.number, table)

    @contextmanager
    def _open(self, table: str) -> Iterator[pq.ParquetFile]:
        try:
            with self._path(table).open("rb") as file:
                yield pq.ParquetFile(file, page_checksum_verification=True)
        except PermissionError:
            raise
        except (OSError, ValueError, KeyError, pa.ArrowException) as error:
            raise self.damage() from error
