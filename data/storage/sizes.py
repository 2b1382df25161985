"""Sizes on disk, as people write them."""

import re
from pathlib import Path

from quasiphrase.errors import ConfigError

_PREFIXES = "kmgt"


def parse_size(text: str) -> int:
    """Return the bytes in a size such as ``500MB``, ``2 g``, ``1,5 Go`` or ``4GiB``."""
    # Three digits after a comma could as well be thousands.
    found = re.fullmatch(r"(\d+(?:\.\d+|,\d\d?)?)\s*([kmgt])(i?)[bo]?", text.strip().lower())
    if not found:
        raise ConfigError(f"{text!r} is not a size with a unit, such as 500MB or 2.5GB.")
    number, prefix, binary = found.groups()
    unit = (1024 if binary else 1000) ** (_PREFIXES.index(prefix) + 1)
    return round(float(number.replace(",", ".")) * unit)


def format_size(size: int) -> str:
    """Return a number of bytes in the largest decimal unit that fits it."""
    from rich.filesize import decimal

    return decimal(size)


def folder_size(folder: Path) -> int:
    """Return the bytes in all the files under a folder."""
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
