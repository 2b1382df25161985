"""How a report names documents and places, without giving away the folders of its maker."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from quasiphrase.data.document import Document, Sentence

_HOME = re.compile(r"(?:/home|/Users|[A-Za-z]:[\\/]+Users)[\\/]+[^\\/:\n]+", re.IGNORECASE)
_FOLDERS = re.compile(r"(?<![\w.:/])(?:~|[A-Za-z]:|\.\.)?[\\/]+(?:[^\\/\n,;:'\"]+[\\/]+)+(?=\S)")
_ROOTED = re.compile(r"~?[\\/]|[A-Za-z]:[\\/]")
_ODD_FOLDER = re.compile(r"(?:[A-Za-z]:)?[\\/].*[,;:'\"][^\\/]*[\\/]")
"""An absolute path, as far as its last folder that `_FOLDERS` would take for the end of it."""
_SUFFIXES = re.compile(r"(\.[a-z]{2,5})+$")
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
        self._odd_folders = {odd[0] for name in parts if (odd := _ODD_FOLDER.match(name))}

    def of(self, name: str) -> str:
        """Return the short name of the document called *name*."""
        return self._short.get(name) or self.hide(name)

    def hide(self, text: str) -> str:
        """Return *text* without folders, even those of this run that have a comma in their name."""
        for folder in sorted(self._odd_folders, key=len, reverse=True):
            text = text.replace(folder, "/folder/")
        return without_folders(text)


def without_folders(text: str) -> str:
    """Cut every absolute path in *text* down to its last part.

    >>> without_folders("Skipped /home/ann/My Books/a.pdf: it needs OCR")
    'Skipped a.pdf: it needs OCR'
    """
    return re.sub(r"~[\\/]", "", _FOLDERS.sub("", _without_home(text)))


def heading(document: Document, short_name: str) -> str:
    """Name a document as a citation would, or by its file if it has no title.

    >>> heading(Document("a.txt", "", author="A. Vane; B. Orme", title="Tales", date="1702"), "")
    'A. Vane and B. Orme, Tales (1702)'
    """
    author, translator = _people(document.author), _people(document.translator)
    work = ", ".join(filter(None, (author, document.title or short_name)))
    edition = ", ".join(filter(None, (translator and f"trans. {translator}", document.date)))
    if not edition:
        return work
    return f"{work}, {edition}" if re.search(r"[(\[]", edition) else f"{work} ({edition})"


def title_of(document: Document, short_name: str) -> str:
    """Return the title to cite. A file without one is called what its name says.

    >>> title_of(Document("old/a_winter_tale.tei.xml", ""), "old/a_winter_tale.tei.xml")
    'A winter tale'
    """
    if document.title or not (suffixes := _SUFFIXES.search(short_name)):
        return document.title or short_name
    words = " ".join(re.split(r"[\s_-]+", short_name[: suffixes.start()].rpartition("/")[2]))
    return words[:1].upper() + words[1:] or short_name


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


def _people(names: str | None) -> str:
    *others, last = (name.strip() for name in (names or "").split(";"))
    return f"{', '.join(others)} and {last}" if others else last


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
