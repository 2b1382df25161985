"""How a report names documents and places, without giving away the folders of its maker."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from quasiphrase.data.document import Document, Sentence

_HOME = re.compile(r"(?:/home|/Users|[A-Za-z]:[\\/]+Users)[\\/]+[^\\/:\n]+", re.IGNORECASE)
_FOLDERS = re.compile(r"(?<![\w.:/])(?:~|[A-Za-z]:|\.\.)?[\\/]+(?:[^\\/\n,;:'\"]+[\\/]+)+(?=\S)")
_ROOTED = re.compile(r"~?[\\/]|[A-Za-z]:[\\/]")
_BRIEF_DATE = 12
_PARTS = {
    "notes": "in the notes",
    "index": "in the index",
    "front": "in the front matter",
    "back": "in the back matter",
}
_LANGUAGES = {
    "en": "English",
    "fr": "French",
    "pt": "Portuguese",
    "de": "German",
    "it": "Italian",
    "es": "Spanish",
    "la": "Latin",
    "el": "Greek",
    "nl": "Dutch",
    "ru": "Russian",
}


class Names:
    """The shortest names that tell a run's documents apart."""

    def __init__(self, documents: Iterable[Document]) -> None:
        parts = {document.name: _name_parts(document) for document in documents}
        endings = Counter(path[-n:] for path in parts.values() for n in range(1, len(path) + 1))
        self._short: dict[str, str] = {}
        uses: Counter[str] = Counter()
        for name, path in parts.items():
            length = next((n for n in range(1, len(path) + 1) if endings[path[-n:]] == 1), 1)
            short = "/".join(path[-length:])
            uses[short] += 1
            self._short[name] = short if uses[short] == 1 else f"{short} ({uses[short]})"

    def of(self, name: str) -> str:
        """Return the short name of the document called *name*."""
        return self._short.get(name) or without_folders(name)


def without_folders(text: str) -> str:
    """Cut every absolute path in *text* down to its last part.

    >>> without_folders("Skipped /home/ann/My Books/a.pdf: it needs OCR")
    'Skipped a.pdf: it needs OCR'
    """
    return re.sub(r"~[\\/]", "", _FOLDERS.sub("", _without_home(text)))


def heading(document: Document, short_name: str, *, full: bool = False) -> str:
    """Name a document as a citation would. Unless *full*, a wordy date is left out."""
    work = ", ".join(part for part in (document.author, document.title or short_name) if part)
    date = document.date if full or len(document.date or "") <= _BRIEF_DATE else None
    edition = ", ".join(
        filter(None, (document.translator and f"trans. {document.translator}", date))
    )
    return f"{work} ({edition})" if edition else work


def language_name(code: str) -> str:
    """Return the English name of a common language, or else its code."""
    return _LANGUAGES.get(code, code)


def cautions(sentence: Sentence) -> list[str]:
    """Say where a sentence may not be in its author's own voice."""
    labels = []
    if sentence.part != "body":
        labels.append(_PARTS.get(sentence.part, sentence.part))
    if sentence.foreign:
        labels.append(f"in {language_name(sentence.foreign)}")
    return labels


def _without_home(text: str) -> str:
    home = Path.home()
    if home.name:
        text = re.sub(rf"(?<!\w){re.escape(str(home))}(?!\w)", "~", text)
    return _HOME.sub("~", text)


def _name_parts(document: Document) -> tuple[str, ...]:
    is_record_id = document.path is not None and not document.name.startswith(document.path)
    if is_record_id and not _ROOTED.match(document.name):
        return (document.name,)
    below_home = re.split(r"~[\\/]", _without_home(document.name))[-1]
    return tuple(part for part in re.split(r"[\\/]", below_home) if part not in ("", "..")) or ("",)
