"""Parts of a Parquet table as they are stored, for a process that has no access to the file.

Cutting one decompresses nothing, so one reader can keep many workers busy.
"""

import mmap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

_TAIL = 8
"""The bytes after a table's footer: its length, and a mark."""


class Clipping(NamedTuple):
    """Some columns of a run of rows. It is plain data, which `codec.pack` takes."""

    size: int
    """Of the whole file."""
    pieces: Sequence[tuple[int, bytes]]
    """The stretches of the file that are needed, each with its offset."""
    columns: Sequence[str]
    groups: Sequence[tuple[int, int, int]]
    """Each row group's number, then the first of its rows that is wanted, and how many are."""

    def blocks(self) -> Iterator[pa.Table]:
        """Yield the rows, a group at a time."""
        file = mmap.mmap(-1, self.size)  # The gaps take no memory.
        for offset, piece in self.pieces:
            file[offset : offset + len(piece)] = piece
        table = pq.ParquetFile(pa.BufferReader(file), page_checksum_verification=True)
        for group, first, count in self.groups:
            block = table.read_row_group(group, self.columns, use_threads=False)
            yield block.slice(first, count)


def clip(
    file: mmap.mmap, layout: pq.FileMetaData, wanted: range, columns: Sequence[str]
) -> Clipping:
    """Cut from a *file* what holds the *wanted* rows of some columns that are not nested."""
    paths = [layout.schema.column(number).path for number in range(layout.num_columns)]
    spans, groups, first = [(len(file) - layout.serialized_size - _TAIL, len(file))], [], 0
    for number in range(layout.num_row_groups):
        group = layout.row_group(number)
        if own := range(max(wanted.start, first), min(wanted.stop, first + group.num_rows)):
            groups.append((number, own.start - first, len(own)))
            for chunk in (group.column(paths.index(name)) for name in columns):
                start = chunk.dictionary_page_offset or chunk.data_page_offset
                spans.append((start, start + chunk.total_compressed_size))
        first += group.num_rows
    return Clipping(len(file), [(start, file[start:end]) for start, end in spans], columns, groups)
