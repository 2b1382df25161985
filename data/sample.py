"""The bundled sample: an essay, and a second text that reworks a third of its sentences.

Both come in three languages, sentence for sentence, so one table of labels serves any pairing.
"""

from importlib.resources import files
from pathlib import Path

from quasiphrase.errors import ConfigError

__all__ = ["LANGUAGES", "essay_path", "labels_path", "reworking_path"]

LANGUAGES = ("en", "fr", "pt")


def essay_path(language: str = "en") -> Path:
    """Return the source text."""
    return _text_path("essay", language)


def reworking_path(language: str = "en") -> Path:
    """Return the suspect text."""
    return _text_path("reworking", language)


def labels_path() -> Path:
    """Return the model-labelled table of which sentence reworks which.

    Its columns `reworking` and `essay` hold `Sentence.position`, counted from 0. `grade` is 4 for
    a near copy, 3 for a close paraphrase, 2 for a free one and 1 for the same idea in other words.
    """
    return _asset("labels.tsv")


def _text_path(stem: str, language: str) -> Path:
    if language not in LANGUAGES:
        raise ConfigError(f"No sample in {language!r}. Choose from: {', '.join(LANGUAGES)}.")
    return _asset(f"{stem}-{language}.txt")


def _asset(name: str) -> Path:
    return Path(str(files("quasiphrase.data") / "assets" / "sample" / name))
