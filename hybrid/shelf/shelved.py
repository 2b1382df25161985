"""Documents whose texts stay in their index, so that a large shelf is never held whole."""

from collections.abc import Callable
from functools import lru_cache, partial

from quasiphrase.data.document import Document
from quasiphrase.data.storage.shards import ShardReader

_KEPT_SHARDS = 4


class _Fetched(str):
    """A text that knows where it came from, so that a copy of its document need not keep it."""

    fetch: Callable[[], str]


class ShelvedDocument(Document):
    """Reads its text whenever that is asked for."""

    @property
    def text(self) -> str:
        own = vars(self)["_text"]
        return own() if callable(own) else own

    @text.setter
    def text(self, value: str) -> None:
        vars(self)["_text"] = value.fetch if isinstance(value, _Fetched) else value


def shelved(document: Document, reader: ShardReader, number: int) -> Document:
    """Return the *number*-th document of a shard without its text in memory."""
    values = vars(document).copy()
    values["text"] = partial(_text, reader, number)
    return ShelvedDocument(**values)


def _text(reader: ShardReader, number: int) -> str:
    return _texts(reader)[number]


@lru_cache(_KEPT_SHARDS)
def _texts(reader: ShardReader) -> dict[int, str]:
    texts: dict[int, str] = {}
    for row in reader.documents(["number", "text"]):
        texts[row["number"]] = text = _Fetched(row["text"])
        text.fetch = partial(_text, reader, row["number"])
    return texts
