"""`find` beside plain cosine, as whole processes: cold, repeated, and after one edit.

    python benchmarks/speed.py DATA [--source FILE]... [--suspect FILE] [--keep FOLDER]

The peer is given the sentences that `find` matches, already split, so it reads and splits nothing.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measuring import (
    ColdHome,
    Cost,
    hardware,
    measure,
    prepare_models,
    print_table,
    work_folder,
)

from quasiphrase.parsers.models.store import encoder_folder
from quasiphrase.parsers.sentences.corpus import read_corpus

SUSPECT = "prince-ricci.txt"
SOURCES = ("joly-dialogue.txt", "sterne-tristram.txt")
NEW_PARAGRAPH = "A paragraph was added here for the benchmark. It has only these two sentences."


@dataclass(frozen=True)
class Run:
    """One `find`, with its run.json."""

    cost: Cost
    record: dict[str, Any]


@dataclass(frozen=True)
class Race:
    """The peer and three runs of `find` on one pair of books."""

    name: str
    sentences: int
    peer: Cost
    cold: Run
    repeated: Run
    edited: Run


def race(suspect: Path, source: Path, work: Path) -> Race:
    home = ColdHome(work / "home")
    corpora = [read_corpus(book) for book in (suspect, source)]
    lists = work / "suspect.lines", work / "source.lines"
    for path, corpus in zip(lists, corpora, strict=True):
        path.write_text("\n".join(one.clean for one in corpus.sentences), encoding="utf-8")
    text, middle = (
        corpora[0].documents[0].text,
        corpora[0].sentences[len(corpora[0].sentences) // 2],
    )
    cut = text.index("\n\n", middle.end)
    edited = work / suspect.name
    edited.write_text(f"{text[:cut]}\n\n{NEW_PARAGRAPH}{text[cut:]}", encoding="utf-8")

    def find(book: Path, name: str) -> Run:
        cost = home.run("find", book, source, "-o", work / name)
        return Run(cost, json.loads((work / name / "run.json").read_bytes()))

    return Race(
        f"{suspect.stem} against {source.stem}",
        sum(len(corpus.sentences) for corpus in corpora),
        measure(Path(__file__).with_name("peer.py"), encoder_folder(), *lists),
        find(suspect, "cold"),
        find(suspect, "repeated"),
        find(edited, "edited"),
    )


def print_ratios(races: list[Race]) -> None:
    def column(one: Race) -> list[str]:
        cold = one.cold.cost.seconds / one.peer.seconds
        repeated = one.repeated.cost.seconds / one.cold.cost.seconds
        return [
            f"{one.sentences:,}",
            f"{one.peer.seconds:.1f} s, {one.peer.gigabytes:.1f} GB",
            f"{one.cold.cost.seconds:.1f} s, {one.cold.cost.gigabytes:.1f} GB",
            f"{cold:.2f}",
            f"{one.repeated.cost.seconds:.1f} s",
            f"{repeated:.2f}",
            f"{one.edited.cost.seconds:.1f} s, {one.edited.record['counts']['analysed']} analysed",
        ]

    labels = (
        "Sentences",
        "Peer",
        "Cold `find`",
        "Cold over peer",
        "Repeated `find`",
        "Repeated over cold",
        "After a paragraph of two sentences is added",
    )
    print_table(["", *(one.name for one in races)], zip(labels, *map(column, races), strict=True))


def print_stages(races: list[Race]) -> None:
    runs = {
        f"{one.name.split()[-1]}, {kind}": run
        for one in races
        for kind, run in (("cold", one.cold), ("repeated", one.repeated))
    }
    stages = dict.fromkeys(stage for run in runs.values() for stage in run.record["seconds"])
    rows = [
        [stage, *(f"{run.record['seconds'].get(stage, 0):.1f}" for run in runs.values())]
        for stage in stages
    ]
    rest = (run.cost.seconds - sum(run.record["seconds"].values()) for run in runs.values())
    rows.append(["start-up and the rest", *(f"{seconds:.1f}" for seconds in rest)])
    print_table(["Stage (seconds)", *runs], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--suspect", default=SUSPECT, help="a plain-text file of DATA/books")
    parser.add_argument("--source", action="append", help="a file of DATA/books")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    arguments = parser.parse_args()
    books = arguments.data / "books"
    prepare_models()
    with work_folder(arguments.keep) as work:
        races = [
            race(books / arguments.suspect, books / source, work / Path(source).stem)
            for source in arguments.source or SOURCES
        ]
    print(f"{hardware()}.\n")
    print_ratios(races)
    print_stages(races)


if __name__ == "__main__":
    main()
