"""Documents, sentences and analyses as rows of a shard's two Parquet tables.

The columns are the fields of `Document` and `Sentence`. So that every index stays readable, a later
release may add a field that has a default, but never drops one or changes what it means.
"""

import sys
from collections.abc import Container, Mapping
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin

import pyarrow as pa

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import LAYOUT, Document, Location, Region, Sentence
from quasiphrase.data.readers.naming import tidied
from quasiphrase.data.storage import packing

Row = dict[str, Any]


def _arrow_type(kind: Any) -> pa.DataType:
    if get_origin(kind) is UnionType:  # Every column may be null.
        return _arrow_type(get_args(kind)[0])
    if get_origin(kind) is tuple:
        return pa.list_(_arrow_type(get_args(kind)[0]))
    if is_dataclass(kind):
        return pa.struct(_columns(kind))
    return {str: pa.large_string(), int: pa.int64(), bool: pa.bool_()}[kind]


def _columns(kind: Any) -> dict[str, pa.DataType]:
    return {field.name: _arrow_type(field.type) for field in fields(kind)}


DOCUMENTS = pa.schema({"number": pa.int32(), "file": pa.string(), **_columns(Document)})
SENTENCES = pa.schema(
    {**_columns(Sentence), "document": pa.int32(), **dict.fromkeys(packing.COLUMNS, pa.binary())}
)


def storable(name: str) -> str:
    """Escape what UTF-8 cannot hold, as in a file name that is in an older encoding."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")


def document_row(document: Document, number: int, file: str) -> Row:
    """Return the row of a document, which is the *number*-th of its shard and came from *file*."""
    row: Row = _values(document) | {"number": number, "file": file}
    row |= {column: [_values(region) for region in row[column]] for column in LAYOUT}
    return row | {column: storable(text) for column, text in row.items() if isinstance(text, str)}


def row_document(row: Row) -> Document:
    """Undo `document_row`."""
    values = {column: value for column, value in row.items() if column not in ("number", "file")}
    values |= {column: document_field(row, column) for column in LAYOUT}
    # The first release kept titles and dates as their files gave them.
    return tidied(Document(**values)) if row.get("speeches") is None else Document(**values)


def document_field(row: Row, name: str) -> Any:
    """Return one field of a document. An older row may lack some of the layout."""
    return tuple(Region(**one) for one in row.get(name) or ()) if name in LAYOUT else row[name]


def sentence_row(sentence: Sentence, document: int) -> Row:
    """Return the columns of a sentence of the document that has this number."""
    return _values(sentence) | {"document": document, "location": _values(sentence.location)}


def row_sentence(row: Row, names: Mapping[int, str]) -> Sentence:
    """Undo `sentence_row`, given the name of each document."""
    values = {column: value for column, value in row.items() if column not in packing.COLUMNS}
    values["document"] = names[row["document"]]
    values["offsets"] = tuple(row["offsets"])
    values["location"] = Location(**row["location"])
    # Equal strings are held once.
    values |= {column: sys.intern(row[column]) for column in ("language", "part")}
    if row["clean"] == row["text"]:
        values["text"] = row["clean"]
    return Sentence(**values)


def completed_sentence(row: Row, tei: Container[int]) -> Row:
    """Bring up to date a row of the first release, in which only TEI's lines were the edition's."""
    location = row["location"] | {"edition_line": row["document"] in tei}
    return row | {"location": location, "verse": False}


def with_analysis(row: Row, analysis: Analysis) -> Row:
    """Return a sentence's row with the columns of an analysis."""
    return row | packing.packed(analysis, row["clean"])


def current(row: Row) -> Row:
    """Return a stored sentence's row in today's format."""
    return row if "ideas" in row else with_analysis(row, packing.unpacked(row))


def _values(record: Any) -> Row:
    return {field.name: getattr(record, field.name) for field in fields(record)}
