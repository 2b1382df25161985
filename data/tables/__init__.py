"""Tables of pairs, judgements, decisions and metadata, read as spreadsheets save them."""

from quasiphrase.data.tables.columns import (
    GROUP,
    ID,
    LABEL,
    SCORE,
    SENTENCE1,
    SENTENCE2,
    Column,
)
from quasiphrase.data.tables.table import Row, Table, read_table

__all__ = [
    "GROUP",
    "ID",
    "LABEL",
    "SCORE",
    "SENTENCE1",
    "SENTENCE2",
    "Column",
    "Row",
    "Table",
    "read_table",
]
