"""Static word vectors, read from published files or trained, through gensim."""

import gzip
import struct
import tempfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import numpy as np

from quasiphrase.errors import InputError, ResourceError
from quasiphrase.hybrid.study.baselines.pooling import Vectors, words

DIMENSIONS = 100
WORDS_TO_SEE = 2_000_000
"""A short text is passed over more often, until about this many words have been seen."""
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_PICKLE_MAGIC = b"\x80"
_SMALL_TEXT_WORDS = 200_000

_Records = Iterator[tuple[bytes, bytes]]


def read_word_vectors(path: Path, wanted: Collection[str], kind: str) -> dict[str, Vectors]:
    """Return the vectors of the *wanted* keys from a file, which may be gzipped.

    Word2vec's text and binary formats, which fastText's ``.vec`` and Numberbatch share, are
    filtered as they stream by. fastText's ``.bin`` is read whole, and builds unseen words.
    """
    try:
        with _open(path) as file:
            opening = file.read(4)
            file.seek(0)
            if opening.startswith(_PICKLE_MAGIC):
                raise InputError("gensim's own format is a pickle; use save_word2vec_format", path)
            if opening != _FASTTEXT_MAGIC:
                found = _read_word2vec(file, ".bin" in path.name.lower(), wanted)
            elif kind == "fasttext":
                model = _gensim().fasttext.load_facebook_vectors(str(path.resolve()))
                found = _look_up(model, wanted)
            else:
                raise InputError(f"this is a fastText model, not {kind}", path)
    except (ValueError, EOFError, AssertionError, struct.error, zlib.error) as error:
        raise InputError(f"not a file of word vectors, or a damaged one ({error})", path) from None
    if not found:
        raise InputError("it has no word of this dataset; is the language right?", path)
    return found


def train_word_vectors(
    texts: Sequence[str], wanted: Collection[str], kind: str, seed: int
) -> dict[str, Vectors]:
    """Train skip-gram ``word2vec`` or ``fasttext``, on one thread so that runs repeat exactly."""
    sentences = [words(text) for text in texts]
    total = sum(map(len, sentences))
    settings = {
        "vector_size": DIMENSIONS,
        "sg": 1,
        "min_count": 1 if total < _SMALL_TEXT_WORDS else 2,
        "epochs": int(np.clip(WORDS_TO_SEE // max(total, 1), 3, 30)),
        "seed": seed,
        "workers": 1,
    }
    models = _gensim()
    if total == 0:
        raise InputError(f"There are no words to train {kind} on.")
    if kind == "fasttext":
        model = models.FastText(sentences, bucket=min(total, 200_000), **settings)
    else:
        model = models.Word2Vec(sentences, **settings)
    found = _look_up(model.wv, [key for key in wanted if key == key.lower()])
    if not found:
        raise InputError(f"The text that {kind} was trained on has no word of this dataset.")
    return found


def _gensim() -> ModuleType:
    try:
        from gensim import models
    except ImportError:
        message = "Word vectors need gensim. Run: pip install 'quasiphrase[vectors]'"
        raise ResourceError(message) from None
    return models


def _open(path: Path) -> Any:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _look_up(model: Any, wanted: Collection[str]) -> dict[str, Vectors]:
    return {key: model[key] for key in sorted(wanted) if "/" not in key and key in model}


def _read_word2vec(file: IO[bytes], binary: bool, wanted: Collection[str]) -> dict[str, Vectors]:
    first = file.readline(1_000_000).removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    headed = len(fields) == 2 and fields[0].isdigit()
    size = int(fields[1]) if headed else len(fields) - 1
    if size < 1 or (binary and not headed):
        raise ValueError("its first line should give the numbers of words and dimensions")
    records = _binary(file, size) if binary else _lines(chain([] if headed else [first], file))
    keys = {key.encode() for key in wanted}
    kept: dict[bytes, bytes] = {}
    count = 0
    for key, numbers in records:
        count += 1
        if key in keys:
            kept.setdefault(key, numbers)
    if headed and count < int(fields[0]):
        raise ValueError(f"it ends after {count} of {int(fields[0])} words")
    # gensim cannot filter, so it gets a copy that holds only the kept words.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "kept")
        rows = (b"%b %b\n" % record for record in kept.items())
        copy.write_bytes(b"".join([b"%d %d\n" % (len(kept), size), *rows]))
        table = _gensim().KeyedVectors.load_word2vec_format(str(copy), binary=binary)
    if not np.isfinite(table.vectors).all():
        raise ValueError("some values are not numbers")
    return dict(zip(table.index_to_key, table.vectors, strict=True))


def _lines(lines: Iterator[bytes]) -> _Records:
    for line in lines:
        key, _, numbers = line.partition(b" ")
        if numbers:
            yield key, numbers.strip()


def _binary(file: IO[bytes], size: int) -> _Records:
    buffer = b""
    while block := file.read(1 << 20):
        buffer, start = buffer + block, 0
        while 0 <= (gap := buffer.find(b" ", start)) < len(buffer) - 4 * size:
            yield buffer[start:gap].lstrip(b"\n"), buffer[gap + 1 : gap + 1 + 4 * size]
            start = gap + 1 + 4 * size
        buffer = buffer[start:]
