"""The JSON of a parser's file. Most of it is rows that a run never reads, so those stay text."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

# Quotes within strings are escaped, so this could err only at a label that begins with ": {".
_BETWEEN_ROWS = re.compile(r'\}, ("[^"\\]*(?:\\.[^"\\]*)*"): \{')
_decode = json.JSONDecoder().raw_decode


def write_tables(tables: Mapping[str, Any]) -> str:
    """Return the text. `read_tables` relies on its spacing and on the order of its keys."""
    return json.dumps(tables, default=dict)


def read_tables(text: str) -> dict[str, Any]:
    """Undo `write_tables`."""
    text, translations = _cut(text, '"translations": {', '}, "english": [')
    text, memory = _cut(text, '], "memory": {', '}, "frequencies": {', last=True)
    tables: dict[str, Any] = json.loads(text)
    if translations:
        tables["lists"]["translations"] = _Rows(translations)
    if memory:
        tables["vocabulary"]["memory"] = _Rows(memory)
    return tables


def _cut(text: str, opening: str, closing: str, last: bool = False) -> tuple[str, str]:
    """Return the text less what lies between two marks, and that part, if they are there."""
    start = text.find(opening)
    end = text.rfind(closing) if last else text.find(closing, start)
    if not 0 <= start < end:
        return text, ""
    start += len(opening)
    return text[:start] + text[end:], text[start:end]


class _Rows(Mapping[str, Any]):
    """A JSON object whose values are objects with none inside, each decoded when first read."""

    def __init__(self, members: str) -> None:
        parts = _BETWEEN_ROWS.split("}, " + members.removesuffix("}"))
        keys = json.loads(f"[{','.join(parts[1::2])}]")
        self._rows: dict[str, Any] = dict(zip(keys, parts[2::2], strict=True))

    def __getitem__(self, key: str) -> Any:
        if isinstance(row := self._rows[key], str):
            row = self._rows[key] = _decode(f"{{{row}}}")[0]
        return row

    def get(self, key: str, default: Any = None) -> Any:
        """As any mapping's, without the cost of an exception for each unknown word."""
        return self[key] if key in self._rows else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
