"""The dataset of Tripodi, Blloshmi and Levis Sullam (LREC 2022), as its authors pickled it."""

import math
from typing import Any

from quasiphrase.data.datasets.books import with_books
from quasiphrase.data.datasets.plain_pickle import read_plain_pickle
from quasiphrase.data.datasets.types import Dataset, Pair, Texts
from quasiphrase.data.readers.content import StrPath
from quasiphrase.errors import InputError


def read_protocoles(path: StrPath, language: str | None = None) -> Dataset:
    """Read one language, English by default. The ``prot`` text is the suspect one."""
    whole = read_plain_pickle(path)
    present = [key for key in ("EN", "FR") if isinstance(whole, dict) and key in whole]
    if not present:
        raise InputError("expected a dict with the keys EN or FR; no other pickle is read", path)
    chosen = language.upper() if language else present[0]
    if chosen not in present:
        raise InputError(f"no {chosen} part; it has {' and '.join(present)}", path)
    suspects, sources, suspect_book, source_book = (
        _sentences(whole, path, chosen, part)
        for part in ("prot_dataset", "dial_dataset", "prot_book", "dial_book")
    )
    grades = _grades(whole, path, chosen)
    if not len(suspects) == len(sources) == len(grades):
        sizes = f"{len(suspects)} and {len(sources)} sentences and {len(grades)} scores"
        raise InputError(f"the rows of {chosen} do not line up: {sizes}", path)
    rows = enumerate(zip(suspects.texts, sources.texts, grades, strict=True), 1)
    pairs = tuple(Pair(str(number), *row) for number, row in rows)
    notes = tuple(
        f"This is the {chosen} part; --language {other.lower()} reads the other."
        for other in present[1:]
        if not language
    )
    code = chosen.lower()
    table = Dataset(str(path), {"test": pairs}, languages=(code, code), notes=notes)
    return with_books(table, suspect_book, source_book, strict=False)


def _list_at(whole: Any, path: StrPath, *keys: str) -> list[Any]:
    value = whole
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if not isinstance(value, list | tuple):
        raise InputError(f"expected a list at {''.join(f'[{key!r}]' for key in keys)}", path)
    return list(value)


def _sentences(whole: Any, path: StrPath, language: str, part: str) -> Texts:
    texts = _list_at(whole, path, language, part, "sentences")
    kept = [index for index, text in enumerate(texts) if isinstance(text, str) and text.strip()]
    # A blank line of a book loses nothing, but a blank cell would leave its pair half empty.
    if not kept or (part.endswith("dataset") and len(kept) < len(texts)):
        raise InputError(f"the sentences of {language} {part} must all be text", path)
    return Texts(tuple(f"{part}-{index}" for index in kept), tuple(texts[index] for index in kept))


def _grades(whole: Any, path: StrPath, language: str) -> list[float]:
    try:
        grades = [float(grade) for grade in _list_at(whole, path, language, "scores")]
    except (TypeError, ValueError):
        grades = [math.nan]
    if not all(map(math.isfinite, grades)):
        raise InputError(f"the scores of {language} must all be numbers", path)
    return grades
