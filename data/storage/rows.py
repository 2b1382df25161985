"""Documents, sentences and analyses as rows of a shard's two Parquet tables.

A later release may add a column whose field has a default. It never changes what one means.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import pyarrow as pa

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Document, Location, Region, Sentence
from quasiphrase.data.storage import codec

Row = dict[str, Any]

_REGIONS = pa.list_(pa.struct({"start": pa.int64(), "end": pa.int64(), "label": pa.string()}))
_REGION_COLUMNS = ("omitted", "parts", "chapters", "pages")
_LABEL_COLUMNS = ("name", "language", "author", "title", "date", "path", "checksum", "format")

DOCUMENTS = pa.schema(
    {
        "number": pa.int32(),
        "file": pa.string(),
        **dict.fromkeys((*_LABEL_COLUMNS, "encoding"), pa.string()),
        "extracted": pa.bool_(),
        "line": pa.int64(),
        "text": pa.large_string(),
        **dict.fromkeys(_REGION_COLUMNS, _REGIONS),
    }
)
SENTENCES = pa.schema(
    {
        "document": pa.int32(),
        "start": pa.int64(),
        "end": pa.int64(),
        "text": pa.string(),
        "clean": pa.string(),
        "language": pa.string(),
        "position": pa.int64(),
        "offsets": pa.list_(pa.int32()),
        "location": pa.struct({"chapter": pa.string(), "page": pa.string(), "line": pa.int64()}),
        "part": pa.string(),
        "foreign": pa.string(),
        "annotation": pa.binary(),
        "vector": pa.binary(),
        "word_vectors": pa.binary(),
    }
)
ANALYSIS_COLUMNS = ("annotation", "vector", "word_vectors")


def storable(name: str) -> str:
    """Escape what UTF-8 cannot hold, as in a file name that is in an older encoding."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")


def document_row(document: Document, number: int, file: str) -> Row:
    """Return the row of a document, which is the *number*-th of its shard and came from *file*."""
    row = _values(document) | {"number": number, "file": storable(file)}
    row |= {column: [_values(region) for region in row[column]] for column in _REGION_COLUMNS}
    return row | {column: row[column] and storable(row[column]) for column in _LABEL_COLUMNS}


def row_document(row: Row) -> Document:
    """Undo `document_row`."""
    values = {column: value for column, value in row.items() if column not in ("number", "file")}
    for column in _REGION_COLUMNS:
        values[column] = tuple(Region(**region) for region in row.get(column, ()))
    return Document(**values)


def sentence_row(sentence: Sentence, document: int) -> Row:
    """Return the columns of a sentence of the document that has this number."""
    return _values(sentence) | {"document": document, "location": _values(sentence.location)}


def row_sentence(row: Row, names: Mapping[int, str]) -> Sentence:
    """Undo `sentence_row`, given the name of each document."""
    values = {column: value for column, value in row.items() if column not in ANALYSIS_COLUMNS}
    values["document"] = names[row["document"]]
    values["offsets"] = tuple(row["offsets"])
    values["location"] = Location(**row["location"])
    return Sentence(**values)


def analysis_row(analysis: Analysis) -> Row:
    """Return the columns of an analysis."""
    return dict(zip(ANALYSIS_COLUMNS, codec.encode_parts(analysis), strict=True))


def row_analysis(row: Row) -> Analysis:
    """Undo `analysis_row`."""
    return codec.decode_parts(*(row[column] for column in ANALYSIS_COLUMNS))


def _values(record: Any) -> Row:
    return {field.name: getattr(record, field.name) for field in fields(record)}
