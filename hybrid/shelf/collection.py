"""What `find` asks of an index before it loads one."""

from pathlib import Path

from quasiphrase.data.storage.manifest import is_index, read_manifest

__all__ = ["indexed_sentences", "is_index"]


def indexed_sentences(index: Path) -> int:
    """Return how many sentences an index holds."""
    return read_manifest(index).sentences
