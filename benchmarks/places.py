"""Count the sentences that are cited to the right place, to less than that, and to a wrong one.

Usage: python benchmarks/places.py DATA, where DATA holds the books named below.

The truth comes from a pattern written for each book, which shares nothing with the reader, and is
checked against the number of divisions that the work is known to have, where editions agree on it.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quasiphrase.parsers.sentences.corpus import read_corpus

ORDINALS = "FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH"
Place = tuple[int, ...]


class Book(NamedTuple):
    """A book, and how to read its divisions off its lines."""

    file: str
    levels: tuple[str, ...]
    """A pattern for each level, whose group is the number. One without a group counts by itself."""
    end: str
    divisions: int | None = None
    """How many of the smallest the work has, where every edition agrees."""


BOOKS = (
    Book("borrowings/coriolanus.txt", (r"ACT (\w+)\.", r"SCENE ([IVX]+)\."), r"\Z|End of", 29),
    Book(
        "borrowings/locke-second-treatise.txt",
        (r"CHAPTER\. (\w+)\.", r"Sect?[.,] (\d+)\."),
        "FINIS",
        243,
    ),
    Book("books/camoes-lusiadas.txt", (r"Canto \w+$", r"(\d+)$"), "End of", 1102),
    Book(
        "books/marcus-casaubon.txt",
        (rf"THE (?:{ORDINALS.replace(' ', '|')}) BOOK", r"([IVXL]+)\. "),
        "APPENDIX",
    ),
    Book("books/marcus-long.txt", (r"([IVX]+)\.$", r"(\d+)\. |(?<=[IVX]\.\n\n\n)"), "INDEXES", 487),
    Book(
        "books/sterne-tristram.txt",
        (r"THE LIFE .*--VOLUME THE", r"Chapter \d\.(\w+)\."),
        "End of the Fourth",
    ),
)


def number(text: str) -> int:
    """Read figures or a Roman numeral."""
    if text.isdecimal():
        return int(text)
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in text]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def true_places(book: Book, text: str) -> Iterator[tuple[int, Place]]:
    """Yield where each division starts, and its numbers. The last, empty, ends the work."""
    found = sorted(
        (match.start(), level, match[1] if match.lastindex else None)
        for level, pattern in enumerate(book.levels)
        for match in re.finditer(f"^(?:{pattern})", text, re.MULTILINE)
    )
    first = next(start for start, level, _ in found if level == 0)
    closing = re.compile(f"^(?:{book.end})", re.MULTILINE).search(text, first)
    end = closing.start() if closing else len(text)
    place: Place = ()
    for start, level, figure in found:
        if first <= start < end:
            counted = place[level] + 1 if len(place) > level else 1
            place = (*place[:level], number(figure) if figure else counted)
            yield start, place
    yield end, ()


def cited(chapter: str | None) -> Place:
    """Return the numbers of a path. A step without one counts as 0, which is never right."""
    figures = (step.rpartition(" ")[2] for step in chapter.split(", ")) if chapter else ()
    return tuple(number(f) if re.fullmatch(r"\d+|[IVXLC]+", f) else 0 for f in figures)


def measure(book: Book, data: Path) -> str:
    """Return a book's row of the table."""
    began = time.process_time()
    corpus = read_corpus(data / book.file)
    seconds = time.process_time() - began
    truth = list(true_places(book, corpus.documents[0].text))
    divisions = sum(len(place) == len(book.levels) for _, place in truth)
    if book.divisions not in (None, divisions):
        raise SystemExit(f"{book.file}: {divisions} divisions, not {book.divisions}")
    counts: Counter[str] = Counter()
    for sentence in corpus.sentences:
        if place := next((p for start, p in reversed(truth) if start <= sentence.start), ()):
            given = cited(sentence.location.chapter)
            less = given == place[: len(given)]
            counts["right" if given == place else "less" if less else "wrong"] += 1
    shares = (f"{counts[name] / counts.total():.1%}" for name in ("right", "less", "wrong"))
    cells = (Path(book.file).name, f"{divisions:,}", f"{counts.total():,}", *shares)
    return f"| {' | '.join(cells)} | {seconds:.1f} |"


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| Book | Divisions | Sentences | Right | Less | Wrong | CPU seconds to read |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for book in BOOKS:
        print(measure(book, data), flush=True)


if __name__ == "__main__":
    main()
