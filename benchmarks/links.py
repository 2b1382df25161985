"""Word links against people's alignments: ``python benchmarks/links.py DATA``.

DATA holds ``alignments/{train,dev,test}.jsonl``. Links between words of four characters or more are
scored; links that the gold marks as possible count neither way.
"""

import argparse
import random
import time
from collections.abc import Sequence
from pathlib import Path

from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.training.alignments import AlignedPair, Tally, aligned_pairs, read_split
from quasiphrase.parsers.analysis.analyser import Analyser


def identical_words(pair: AlignedPair) -> set[tuple[int, int]]:
    first, second = (side.text.lower().split(" ") for side in (pair.suspect, pair.source))
    return {(i, j) for i, one in enumerate(first) for j, other in enumerate(second) if one == other}


def report(name: str, pairs: Sequence[AlignedPair], linker: Linker) -> None:
    ours, baseline = Tally(), Tally()
    for pair in pairs:
        ours.add(pair, pair.between_words(linker.link(*pair.profiles())))
        baseline.add(pair, identical_words(pair))
    figures = (ours.precision, ours.recall, ours.f1, baseline.f1)
    print(name, len(pairs), *(f"{figure:.3f}" for figure in figures), sep="\t")


def report_strangers(pairs: Sequence[AlignedPair], linker: Linker) -> None:
    others = random.Random(0).sample(pairs, len(pairs))
    for name, sources in (("paraphrases", pairs), ("sentences paired at random", others)):
        started = time.process_time()
        links = [
            linker.link(Profile(a.suspect), Profile(b.source))
            for a, b in zip(pairs, sources, strict=True)
        ]
        milliseconds = 1000 * (time.process_time() - started) / len(pairs)
        count = sum(map(len, links)) / len(pairs)
        print(f"{name}: {count:.1f} links and {milliseconds:.2f} ms a pair")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    records = read_split(arguments.data, arguments.split)
    pairs, linker = aligned_pairs(records, Analyser()), Scorer().linker
    print("set", "pairs", "precision", "recall", "F1", "F1 of identical words", sep="\t")
    report(arguments.split, pairs, linker)
    corpora = [record["id"].partition("-")[0] for record in records]
    for corpus in sorted(set(corpora)):
        report(corpus, [p for p, own in zip(pairs, corpora, strict=True) if own == corpus], linker)
    report_strangers(pairs, linker)


if __name__ == "__main__":
    main()
