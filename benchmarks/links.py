"""Word links against people's alignments: ``python benchmarks/links.py DATA [--fit]``.

DATA holds ``alignments/{train,dev,test}.jsonl``, and ``pairs/`` for the test splits that must be
kept out of training. Links between words of four characters or more are scored; links that the
gold marks as possible count neither way.
"""

import argparse
import json
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.datasets.loading import read_pairs
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.links.model import shipped_path
from quasiphrase.hybrid.training.linker import AlignedPair, Tally, fit_link_model
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.lexicon.lexicon import Lexicon

TRAINING_PAIRS = 1200
SIDES = ("tokens1", "tokens2")
Record = dict[str, Any]


def read_split(data: Path, split: str) -> list[Record]:
    with (data / "alignments" / f"{split}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def letters(text: Sequence[str]) -> str:
    return "".join(filter(str.isalnum, "".join(text).lower()))


def training_records(data: Path) -> list[Record]:
    """Sample the training pairs that share no sentence with dev or with any test split."""
    records = read_split(data, "dev") + read_split(data, "test")
    held_out = {letters(record[side]) for record in records for side in SIDES}
    for path in sorted(data.glob("pairs/*/test.tsv")):
        held_out |= {letters(s) for p in read_pairs(path) for s in (p.sentence1, p.sentence2)}
    clean = [
        record
        for record in read_split(data, "train")
        if not any(letters(record[side]) in held_out for side in SIDES)
    ]
    return random.Random(0).sample(clean, min(TRAINING_PAIRS, len(clean)))


def analyse(records: Sequence[Record], service: AnalysisService) -> list[AlignedPair]:
    texts = [" ".join(record[side]) for record in records for side in SIDES]
    analyses = service.analyse_utterances([Utterance(text, "en") for text in texts])
    return [
        AlignedPair.of(suspect, source, record["sure"], record["possible"])
        for record, suspect, source in zip(records, analyses[::2], analyses[1::2], strict=True)
    ]


def identical_words(pair: AlignedPair) -> set[tuple[int, int]]:
    first, second = (side.text.lower().split(" ") for side in (pair.suspect, pair.source))
    return {(i, j) for i, one in enumerate(first) for j, other in enumerate(second) if one == other}


def report(name: str, pairs: Sequence[AlignedPair], linker: Linker) -> None:
    ours, baseline = Tally(), Tally()
    for pair in pairs:
        ours.add(pair, pair.between_words(linker.link(pair.suspect, pair.source)))
        baseline.add(pair, identical_words(pair))
    figures = (ours.precision, ours.recall, ours.f1, baseline.f1)
    print(name, len(pairs), *(f"{figure:.3f}" for figure in figures), sep="\t")


def report_strangers(pairs: Sequence[AlignedPair], linker: Linker) -> None:
    others = random.Random(0).sample(pairs, len(pairs))
    for name, sources in (("paraphrases", pairs), ("sentences paired at random", others)):
        started = time.process_time()
        links = [linker.link(a.suspect, b.source) for a, b in zip(pairs, sources, strict=True)]
        milliseconds = 1000 * (time.process_time() - started) / len(pairs)
        count = sum(map(len, links)) / len(pairs)
        print(f"{name}: {count:.1f} links and {milliseconds:.2f} ms a pair")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--fit", action="store_true", help="first refit the shipped coefficients")
    arguments = parser.parse_args()
    service = AnalysisService()
    if arguments.fit:
        train = analyse(training_records(arguments.data), service)
        dev = analyse(read_split(arguments.data, "dev"), service)
        fit_link_model(train, dev, Lexicon()).save(shipped_path())
    records = read_split(arguments.data, arguments.split)
    pairs = analyse(records, service)
    linker = Linker(Lexicon.load())
    print("set", "pairs", "precision", "recall", "F1", "F1 of identical words", sep="\t")
    report(arguments.split, pairs, linker)
    corpora = [record["id"].partition("-")[0] for record in records]
    for corpus in sorted(set(corpora)):
        report(corpus, [p for p, own in zip(pairs, corpora, strict=True) if own == corpus], linker)
    report_strangers(pairs, linker)


if __name__ == "__main__":
    main()
