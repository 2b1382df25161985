"""What `find` needs in order to search many sources, whether they are files or an index."""

from collections.abc import Sequence
from pathlib import Path

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus
from quasiphrase.data.storage.manifest import is_index, read_manifest
from quasiphrase.hybrid.shelf.copies import own_copies, without_own_copies
from quasiphrase.hybrid.shelf.editions import editions
from quasiphrase.hybrid.shelf.elsewhere import with_elsewhere
from quasiphrase.parsers.analysis.service import AnalysisService

__all__ = [
    "editions",
    "gather",
    "indexed_sentences",
    "is_index",
    "own_copies",
    "with_elsewhere",
    "without_own_copies",
]


def indexed_sentences(index: Path) -> int:
    """Return how many sentences an index holds."""
    return read_manifest(index).sentences


def gather(
    indexes: Sequence[Path], suspect: Corpus, queries: Sequence[Analysis], service: AnalysisService
) -> tuple[Corpus, list[Analysis]]:
    """Return the indexes' documents, and the sentences worth searching with their analyses."""
    # Arrow and faiss are slow to import, and a search of plain files needs neither.
    from quasiphrase.hybrid.shelf.loading import load_shelves

    shelf, analyses = load_shelves(indexes, queries, service)
    source = without_own_copies(suspect, shelf)
    kept = {document.name for document in source.documents}
    pairs = zip(shelf.sentences, analyses, strict=True)
    return source, [analysis for sentence, analysis in pairs if sentence.document in kept]
