"""Bytes into text, and text into the form in which spellings are compared."""

import codecs
import re
import unicodedata
from os import PathLike

import chardet

from quasiphrase.errors import ConfigError, InputError

_LINE_END = re.compile(r"\r\n?")
_ACCENTS = re.compile("[\u0300-\u036f]+")
_ERAS = chardet.EncodingEra
# The rest (HP, UTF-7, mainframes) fit almost any bytes, and nobody's books are in them.
_IN_USE = _ERAS.MODERN_WEB | _ERAS.LEGACY_ISO | _ERAS.LEGACY_MAC | _ERAS.DOS
# What the UTF-8 for an accented letter or a curly quote looks like among Latin letters.
_UTF8_IN_A_WORD = re.compile(rb" [A-Za-z]{2,20}(?:\xc3[\xa0-\xbc]|\xe2\x80[\x93-\x9d])[a-z ,.]")


def unaccented(text: str) -> str:
    """Return *text* without the accents of Latin, Greek and Cyrillic letters.

    >>> unaccented("Crème")
    'Creme'
    """
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def fold(text: str) -> str:
    """Return what *text* shares with its other cases, accents and ligatures.

    >>> fold("CŒUR brisé")
    'coeur brise'
    """
    if text.isascii():
        return text.lower()
    return unaccented(text).casefold().replace("œ", "oe").replace("æ", "ae")


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not a text encoding's."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise ConfigError(
            f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or mac-roman."
        ) from None


def decode(data: bytes, path: str | PathLike[str], encoding: str | None = None) -> tuple[str, str]:
    """Return the text, with LF line ends and no byte-order mark, and its encoding's name."""
    if encoding:
        check_encoding(encoding)
    else:
        encoding = chardet.detect(
            data, encoding_era=_IN_USE, max_bytes=max(len(data), 1), prefer_superset=True
        )["encoding"]
        if encoding is None:
            raise InputError("this is a binary file, not text", path)
        if not encoding.lower().startswith(("utf-16", "utf-32")):
            _refuse_damaged_utf8(data, path)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise InputError(f"this is not {encoding} text; name its --encoding", path) from None
    name = "ascii" if len(text) == len(data) and text.isascii() else codecs.lookup(encoding).name
    return _LINE_END.sub("\n", text.removeprefix("\ufeff")), name


def _refuse_damaged_utf8(data: bytes, path: str | PathLike[str]) -> None:
    """Refuse UTF-8 with stray bytes, of which any one encoding would garble some part."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        sound = data.decode(errors="ignore").encode()
        strays, fitting = len(data) - len(sound), len(sound) - len(sound.decode("ascii", "ignore"))
        if fitting >= 2 * strays or _UTF8_IN_A_WORD.search(data):
            before = data[: error.start].decode()
            raise InputError(
                f"the file is UTF-8, but the byte 0x{data[error.start]:02X} after "
                f"{before[-20:]!r} is in another encoding ({strays:,} in all); "
                "retype it, and save the file as UTF-8",
                path,
                before.count("\n") + 1,
            ) from None
