"""Documents whose texts stay in their index, so that a large shelf is never held whole."""

from collections.abc import Callable
from functools import lru_cache, partial

from quasiphrase.data.document import Document
from quasiphrase.data.storage.manifest import DamagedIndexError
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.errors import InputError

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
    values["text"] = partial(_text, reader, number, hash(document.text))
    return ShelvedDocument(**values)


def _text(reader: ShardReader, number: int, mark: int) -> str:
    try:
        text = _texts(reader).get(number)
    except DamagedIndexError:
        text = None
    if text is None or hash(text) != mark:
        names = ", ".join(file.name for file in reader.shard.files[:3])
        raise InputError(f"The index that holds {names} changed while in use. Search it again.")
    text.fetch = partial(_text, reader, number, mark)
    return text


@lru_cache(_KEPT_SHARDS)
def _texts(reader: ShardReader) -> dict[int, _Fetched]:
    return {row["number"]: _Fetched(row["text"]) for row in reader.documents(["number", "text"])}
