"""Analyses as plain data, for the cache, an index and a cluster. Nothing here is ever executed."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from io import BytesIO
from typing import Any

import msgpack
import numpy as np

from quasiphrase.data.analysis import Analysis, Parse, Token
from quasiphrase.graphs.graph import Graph

VECTOR_TYPE = np.dtype("<f2")

_FEWEST_PROMOTED = 500_000
_TOKEN_TEXTS = frozenset(name for name, kind in Token.__annotations__.items() if kind is str)
_GRAPH_FIELDS = tuple(field.name for field in fields(Graph) if field.init)
# Several times quicker than Token._make, which matters for a million tokens.
make_token = partial(tuple.__new__, Token)


def encode(analysis: Analysis) -> bytes:
    """Return the bytes from which `decode` rebuilds exactly this analysis."""
    return pack(encode_parts(analysis))


def decode(content: bytes) -> Analysis:
    """Undo `encode`."""
    return decode_parts(*unpack(content))


def encode_parts(analysis: Analysis) -> tuple[bytes, bytes, bytes]:
    """Return the annotation, sentence vector and word vectors, which compress better apart."""
    parse = analysis.parse
    graph = parse.graph
    annotation = {
        "text": analysis.text,
        "language": analysis.language,
        "tokens": dict(zip(Token._fields, zip(*analysis.tokens, strict=True), strict=False)),
        "shape": analysis.word_vectors.shape,
        "graph": None if graph is None else {name: getattr(graph, name) for name in _GRAPH_FIELDS},
        "status": parse.status,
        "reason": parse.reason,
        "ideas": (analysis.ideas.shape, analysis.ideas.tobytes()),
    }
    vector = analysis.vector.astype(VECTOR_TYPE, casting="equiv")
    words = analysis.word_vectors.astype(np.int8, casting="equiv")
    return pack(annotation), vector.tobytes(), words.tobytes()


def decode_parts(annotation: bytes, vector: bytes, word_vectors: bytes) -> Analysis:
    """Undo `encode_parts`. The vectors are read-only views of the bytes."""
    stored = unpack(annotation)
    graph = None if stored["graph"] is None else Graph(**stored["graph"])
    shape, ideas = stored.get("ideas", ((0, 0), b""))
    return Analysis(
        text=stored["text"],
        language=sys.intern(stored["language"]),
        tokens=_tokens(stored["tokens"]),
        vector=np.frombuffer(vector, VECTOR_TYPE),
        word_vectors=np.frombuffer(word_vectors, np.int8).reshape(stored["shape"]),
        parse=Parse(graph, stored["status"], stored["reason"]),
        ideas=np.frombuffer(ideas, np.int8).reshape(shape),
    )


def pack(value: Any) -> bytes:
    """Return tuples, dictionaries, strings, bytes, numbers and arrays as MessagePack."""
    return msgpack.packb(value, default=_plain, unicode_errors="surrogatepass")


def unpack(content: bytes) -> Any:
    """Undo `pack`. Every sequence comes back as a tuple."""
    return msgpack.unpackb(content, use_list=False, ext_hook=_array, unicode_errors="surrogatepass")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the cycle collector, which would rescan every analysis many times as they load."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _FEWEST_PROMOTED and not gc.get_freeze_count():
            # So many would be scanned once in each generation. This makes them old at once.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        np.save(stored := BytesIO(), value, allow_pickle=False)
        return msgpack.ExtType(0, stored.getvalue())
    raise TypeError(f"Cannot store a {type(value).__name__}.")


def _array(_: int, stored: bytes) -> Any:
    return np.load(BytesIO(stored), allow_pickle=False)


def _tokens(stored: dict[str, tuple[Any, ...]]) -> tuple[Token, ...]:
    if not stored:
        return ()
    columns: list[Any] = []
    for name in Token._fields:
        column = stored[name]
        # One shared copy of each word and tag halves the memory that a book takes.
        columns.append(map(sys.intern, column) if name in _TOKEN_TEXTS else column)
    return tuple(map(make_token, zip(*columns, strict=True)))
