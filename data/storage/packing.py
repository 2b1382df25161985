"""An analysis as columns of an index, laid out so that they compress well."""

import sys
from collections.abc import Mapping
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis, Parse, Token, byte_rows, unit_rows
from quasiphrase.data.storage import codec
from quasiphrase.graphs.graph import Graph

ARRAYS = ("vector", "word_vectors", "ideas")
COLUMNS = ("annotation", *ARRAYS)


def packed(analysis: Analysis, clean: str) -> dict[str, bytes]:
    """Return the columns, given the text that another column of the row holds."""
    text, parse = analysis.text, analysis.parse
    annotation = (
        None if text == clean else text,
        analysis.language,
        _packed_tokens(analysis.tokens, text),
        tuple(vars(parse.graph).values()) if parse.graph else None,
        parse.status,
        parse.reason,
        analysis.word_vectors.shape[1],
        analysis.ideas.shape,
    )
    arrays = (
        byte_rows(analysis.vector[None].astype(np.float32)),
        analysis.word_vectors,
        analysis.ideas,
    )
    cells = codec.pack(annotation), *(array.tobytes() for array in arrays)
    return dict(zip(COLUMNS, cells, strict=True))


def unpacked(row: Mapping[str, Any]) -> Analysis:
    """Undo `packed`. The first format had no ``ideas``, and held the rest as the cache does."""
    if "ideas" not in row:
        return codec.decode_parts(row["annotation"], row["vector"], row["word_vectors"])
    text, language, tokens, graph, status, reason, width, shape = codec.unpack(row["annotation"])
    text = row["clean"] if text is None else text
    vector, words, ideas = (np.frombuffer(row[name], np.int8) for name in ARRAYS)
    return Analysis(
        text,
        sys.intern(language),
        tokens := _tokens(text, *tokens),
        unit_rows(vector[None])[0].astype(np.float16),
        words.reshape(len(tokens), width),
        Parse(graph and Graph(*graph), status, reason),
        ideas.reshape(shape),
    )


def directions(cells: list[bytes], width: int, is_first_format: bool) -> NDArray[np.int8]:
    """Return the first vector of each cell of ``vector`` or ``ideas``."""
    if is_first_format:
        vectors = np.frombuffer(b"".join(cells), codec.VECTOR_TYPE).reshape(-1, width)
        return byte_rows(vectors.astype(np.float32))
    return np.frombuffer(b"".join([cell[:width] for cell in cells]), np.int8).reshape(-1, width)


def _packed_tokens(tokens: tuple[Token, ...], text: str) -> tuple[Any, ...]:
    """Keep steps in place of places, and None in place of what the text tells."""
    edges = [0, *chain.from_iterable((token.start, token.end) for token in tokens)]
    spelled = [token.text for token in tokens]
    return (
        np.diff(edges).tolist(),
        None if spelled == [text[token.start : token.end] for token in tokens] else spelled,
        [None if token.lemma == token.text.lower() else token.lemma for token in tokens],
        [(t.pos, t.morph, t.dep, t.head - place) for place, t in enumerate(tokens)],
    )


def _tokens(text: str, steps: Any, spelled: Any, lemmas: Any, tags: Any) -> tuple[Token, ...]:
    if not tags:
        return ()
    edges = list(accumulate(steps))
    starts, ends = edges[::2], edges[1::2]
    spelled = spelled or [text[start:end] for start, end in zip(starts, ends, strict=True)]
    lemmas = [t.lower() if own is None else own for t, own in zip(spelled, lemmas, strict=True)]
    *labels, reaches = zip(*tags, strict=True)
    # One shared copy of each word and tag halves the memory that a book takes.
    words, *rest = (map(sys.intern, column) for column in (spelled, lemmas, *labels))
    heads = [place + reach for place, reach in enumerate(reaches)]
    return tuple(map(codec.make_token, zip(words, starts, ends, *rest, heads, strict=True)))
