"""Documents whose text and layout stay on the disk, so that a large shelf is never held whole."""

import sys
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from quasiphrase.data.document import LAYOUT, Document

_BULK = ("text", *LAYOUT)


class ShelvedDocument(Document):
    """Holds what a catalogue would say of it, and fetches any other field when it is read.

    `with_facts` keeps it so. `dataclasses.replace` reads every field, and so gives a whole one.
    """

    fetch: Callable[[str], Any]


class _Fetched:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, document: ShelvedDocument | None, _: type) -> Any:
        return self if document is None else document.fetch(self._name)


for _name in _BULK:
    setattr(ShelvedDocument, _name, _Fetched(_name))


def shelved(document: Document, fetch: Callable[[str], Any]) -> Document:
    """Return a document without its text and layout, given what fetches a field by its name."""
    light = object.__new__(ShelvedDocument)
    facts = {name: value for name, value in vars(document).items() if name not in _BULK}
    # The records of one file have its path, checksum and format in common.
    facts |= {name: sys.intern(value) for name, value in facts.items() if type(value) is str}
    vars(light).update(facts, fetch=fetch)
    return light


def unshelved(document: Document) -> Document:
    """Return it whole, in memory."""
    return Document(**{field.name: getattr(document, field.name) for field in fields(Document)})
