"""Groups sources that are one work: reprints, scans and translations say the same in one order."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.model import SentenceCosines
from quasiphrase.hybrid.core.text import Text

_FEWEST_SENTENCES = 5
_FEWEST_TOKENS = 7
_SAMPLE = 80
# Only documents on much the same subject are compared, so the cost grows with the shelf's size.
_NEIGHBOURS = 5
# One edition may add an introduction, notes or other pieces, so less of it need be in the other.
_SHARE_OF_ONE = 0.6
_SHARE_OF_OTHER = 0.3

Vectors = NDArray[np.floating]
Book = Callable[[], Vectors]
"""Gives the vectors of one document's sentences."""


def editions(
    sources: Iterable[Text],
    scale: SentenceCosines,
    keep: Callable[[Vectors], Book] = lambda vectors: lambda: vectors,
) -> dict[str, tuple[str, ...]]:
    """Name, for each document that has any, the other editions of its work.

    Only two documents' vectors are needed at once, so a caller may *keep* them on the disk.
    """
    kept = {name: keep(vectors) for source in sources for name, vectors in _vectors(source)}
    names, books = list(kept), list(kept.values())
    if len(names) < 2:
        return {}
    works = {number: {number} for number in range(len(names))}
    for one, other in sorted(set(_on_one_subject(books, scale.subject))):
        if other not in works[one] and _one_work(books[one](), books[other](), scale.translation):
            joined = works[one] | works[other]
            works.update(dict.fromkeys(joined, joined))
    return {
        names[number]: tuple(names[other] for other in sorted(work - {number}))
        for number, work in works.items()
        if len(work) > 1
    }


def share_in_order(book: Vectors, other: Vectors, close_from: float) -> float:
    """Return the share of *book*'s sentences that have a close match in *other*, in order."""
    sample = book[np.linspace(0, len(book) - 1, min(len(book), _SAMPLE)).astype(int)]
    cosines = np.matmul(sample, other.T, dtype=np.float32)
    close = cosines.max(axis=1) >= close_from
    return _longest_rising(cosines.argmax(axis=1)[close].tolist()) / len(sample)


def _vectors(source: Text) -> Iterator[tuple[str, Vectors]]:
    vectors = defaultdict(list)
    for sentence, analysis in zip(source.sentences, source.analyses, strict=True):
        if len(analysis.tokens) >= _FEWEST_TOKENS:
            vectors[sentence.document].append(analysis.vector)
    return ((name, np.array(own)) for name, own in vectors.items() if len(own) >= _FEWEST_SENTENCES)


def _one_work(book: Vectors, other: Vectors, close_from: float) -> bool:
    less, more = sorted(
        (share_in_order(book, other, close_from), share_in_order(other, book, close_from))
    )
    return more >= _SHARE_OF_ONE and less >= _SHARE_OF_OTHER


def _on_one_subject(books: Sequence[Book], near: float) -> Iterator[tuple[int, int]]:
    subjects = np.array([book().mean(axis=0, dtype=np.float32) for book in books])
    subjects /= np.maximum(np.linalg.norm(subjects, axis=1, keepdims=True), 1e-9)
    count = min(_NEIGHBOURS + 1, len(books))
    for one, subject in enumerate(subjects):
        cosines = subjects @ subject
        for other in np.argpartition(cosines, -count)[-count:].tolist():
            if other != one and cosines[other] >= near:
                yield min(one, other), max(one, other)


def _longest_rising(places: Iterable[int]) -> int:
    ends: list[int] = []
    for place in places:
        at = bisect_left(ends, place)
        ends[at : at + 1] = [place]
    return len(ends)
