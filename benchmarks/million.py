"""Search an index of a million sentences, and one of a tenth: time, memory and what is found.

    python benchmarks/million.py DATA [--sentences N] [--seeds N] [--work FOLDER]

One book on the shelf is real: a translation of the suspect. The rest is synthetic. Each filler is a
real sentence of an unrelated book with a number added, and its sentence vectors are mixed with
those of a second sentence. The suspect's analyses are cached, so the times are of the search.
"""

import argparse
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from measuring import hardware, measure, print_table, work_folder

import quasiphrase as qp
from quasiphrase.data.analysis import Analysis, byte_rows, coarse_rows, unit_rows
from quasiphrase.data.document import Document, Sentence
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.storage import packing, rows
from quasiphrase.data.storage.manifest import SourceFile, read_manifest
from quasiphrase.data.storage.shards import sentence_table
from quasiphrase.data.storage.sizes import folder_size
from quasiphrase.data.storage.writer import open_writer
from quasiphrase.parsers.analysis.models import IDEA_STEPS
from quasiphrase.parsers.sentences.corpus import read_corpus

SUSPECT, SOURCE = "prince-ricci.txt", "prince-marriott.txt"
SEED_BOOKS = ("burton-anatomy.txt", "camoes-lusiadas.txt", "palmer-remember-ocr-a.txt")
BOOK_SENTENCES = 8000
SURE = 0.5


class Filler:
    """Makes books out of some analysed sentences."""

    def __init__(self, seeds: Sequence[Analysis]) -> None:
        self._seeds = seeds
        self._rows = [packing.packed(seed, "") for seed in seeds]
        self._vectors = np.array([seed.vector for seed in seeds], np.float32)
        self._ideas = unit_rows(np.array([seed.ideas[0] for seed in seeds]))

    def book(self, number: int) -> Document:
        own = self._drawn(number)[0]
        lines = (f"{self._seeds[seed].text} {number}{n}" for n, seed in enumerate(own))
        return Document(f"filler-{number}", "\n".join(lines), "en")

    def table(self, number: int) -> bytes:
        own, other = self._drawn(number)
        vectors = byte_rows(self._vectors[own] + self._vectors[other])
        ideas = coarse_rows(self._ideas[own] + self._ideas[other], IDEA_STEPS)
        made, start = [], 0
        for n, (seed, line) in enumerate(zip(own, self.book(number).text.split("\n"), strict=True)):
            sentence = Sentence(
                "", start, start + len(line), line, line, self._seeds[seed].language, n
            )
            row = rows.sentence_row(sentence, 0) | self._rows[seed]
            clauses = row["ideas"][ideas.shape[1] :]
            made.append(
                row | {"vector": vectors[n].tobytes(), "ideas": ideas[n].tobytes() + clauses}
            )
            start += len(line) + 1
        return sentence_table(made)

    def _drawn(self, number: int) -> np.ndarray:
        return np.random.default_rng(number).integers(len(self._seeds), size=(2, BOOK_SENTENCES))


def grow(index: Path, filler: Filler, total: int) -> None:
    with open_writer(index) as writer:
        first, versions = len(writer.manifest.shards), writer.manifest.shards[0].versions
        numbers = range(first, first + -(-(total - writer.manifest.sentences) // BOOK_SENTENCES))
        for number, table in zip(numbers, in_parallel(filler.table, numbers), strict=True):
            book = filler.book(number)
            file = SourceFile(book.name, book.name, None, None, 1, BOOK_SENTENCES)
            writer.add([file], versions, [rows.document_row(book, 0, book.name)], table)
        writer.commit(complete=True)


def firsts(folder: Path, least: float = 0.0) -> dict[int, tuple[str, int]]:
    """Return where each sentence's best match lies."""
    with (folder / "matches.jsonl").open(encoding="utf-8") as file:
        best = [m for m in map(json.loads, file) if m["rank"] == 1 and m["score"] >= least]
    return {m["suspect"]["start"]: (m["source"]["document"], m["source"]["start"]) for m in best}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--seeds", type=int, default=20_000)
    parser.add_argument("--work", type=Path, help="a new folder, in which the index is kept")
    arguments = parser.parse_args()
    books, matcher = arguments.data / "books", qp.Matcher()
    real = read_corpus([books / name for name in SEED_BOOKS]).sentences
    drawn = np.random.default_rng(0).permutation(len(real))[: arguments.seeds]
    filler, found = Filler(matcher.analyser.analyse([real[n] for n in drawn])), []
    with work_folder(arguments.work) as work:
        index, output = work / "index", work / "found"
        qp.index(books / SOURCE, output=index, matcher=matcher)
        qp.find(books / SUSPECT, index, output=work / "alone", matcher=matcher)
        wanted = firsts(work / "alone", SURE)
        for total in (arguments.sentences // 10, arguments.sentences):
            grow(index, filler, total)
            cost = measure("-m", "quasiphrase", "find", books / SUSPECT, index, "-o", output)
            seconds = json.loads((output / "run.json").read_bytes())["seconds"]
            found.append(
                (
                    f"{read_manifest(index).sentences:,}",
                    f"{folder_size(index) / 1e9:.2f} GB",
                    f"{seconds['analyse']:.0f} s",
                    f"{cost.seconds:.0f} s",
                    f"{cost.gigabytes:.2f} GB",
                    f"{len(wanted.items() & firsts(output).items())} of {len(wanted)}",
                )
            )
            shutil.rmtree(output)
    print(f"{hardware()}.\n")
    heads = "Sentences", "Disk", "Narrowing and loading", "Whole run", "Memory", "Still first"
    print_table(heads, found)


if __name__ == "__main__":
    main()
