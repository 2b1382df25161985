"""Plagdet of `quasiphrase align` on half of the PAN 2013 subset.

    python benchmarks/pan.py DATA [--half test|tuning] [--pairs N]

The pairs are split by a hash of their names. Thresholds were chosen on the tuning half.
`align` is given one list of pairs, with nothing about their kinds.
"""

import argparse
import hashlib
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from xml.etree import ElementTree

from quasiphrase.data.document import Span
from quasiphrase.reports.pan import DocumentPair, read_pairs

CORPUS = Path("reuse", "pan13-train")
HALVES = ("tuning", "test")

Passage = tuple[Span, Span]


class Item(NamedTuple):
    """One pair of documents, with the truth about it."""

    pair: DocumentPair
    kind: str
    cases: list[Passage]


class Scores(NamedTuple):
    """PAN's measures."""

    plagdet: float
    precision: float
    recall: float
    granularity: float


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that choose the pairs."""
    parser.add_argument("--half", choices=HALVES, default="test")
    parser.add_argument("--pairs", type=int, help="take only this many, a seeded sample")


def read_half(data: Path, half: str, count: int | None = None) -> list[Item]:
    """Return the pairs of one half in a seeded order, or the first *count* of them."""
    items = sorted(
        Item(pair, listing.parent.name, read_passages(listing.parent / pair.file_name))
        for listing in (data / CORPUS).glob("*/pairs")
        for pair in read_pairs(listing)
        if HALVES[hashlib.sha256(pair.file_name.encode()).digest()[0] % 2] == half
    )
    return random.Random(0).sample(items, len(items))[:count]


def read_passages(path: Path) -> list[Passage]:
    """Read the cases or the detections of one pair."""

    def span(feature: ElementTree.Element, side: str) -> Span:
        start = int(feature.attrib[f"{side}_offset"])
        return start, start + int(feature.attrib[f"{side}_length"])

    features = ElementTree.parse(path).iterfind("feature[@this_offset]")
    return [(span(feature, "this"), span(feature, "source")) for feature in features]


def overlap(one: Passage, other: Passage) -> bool:
    """Whether two passages overlap in both documents."""
    return all(max(a[0], b[0]) < min(a[1], b[1]) for a, b in zip(one, other, strict=True))


def covered(passage: Passage, others: Sequence[Passage]) -> float:
    """Return the share of a passage's characters that lie in others that it overlaps."""
    inside = 0
    for side, (start, end) in enumerate(passage):
        for low, high in sorted(other[side] for other in others if overlap(passage, other)):
            inside += max(0, min(end, high) - max(start, low))
            start = max(start, high)
    return inside / sum(end - start for start, end in passage)


def measure(pairs: Sequence[tuple[list[Passage], list[Passage]]]) -> Scores:
    """Score the (cases, detections) of each pair of documents."""
    recall = fmean(covered(case, found) for cases, found in pairs for case in cases)
    precision = fmean([covered(one, cases) for cases, found in pairs for one in found] or [0])
    counts = [sum(overlap(case, one) for one in found) for cases, found in pairs for case in cases]
    granularity = fmean([count for count in counts if count] or [1])
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return Scores(f1 / math.log2(1 + granularity), precision, recall, granularity)


def report(items: Sequence[Item], detections: Sequence[list[Passage]]) -> None:
    """Print the measures of each kind, and of all."""
    print(f"{'':28}{'pairs':>6}" + "".join(f"{name:>12}" for name in Scores._fields))
    for kind in [*sorted({item.kind for item in items}), "all"]:
        both = zip(items, detections, strict=True)
        pairs = [(item.cases, found) for item, found in both if kind in (item.kind, "all")]
        if any(cases for cases, _ in pairs):
            figures = "".join(f"{figure:12.3f}" for figure in measure(pairs))
        else:
            figures = f"   {sum(len(found) for _, found in pairs)} false detections"
        print(f"{kind:28}{len(pairs):6}{figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    add_options(parser)
    arguments = parser.parse_args()
    corpus = arguments.data / CORPUS
    items = read_half(arguments.data, arguments.half, arguments.pairs)
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "pairs")
        listing.write_text("".join(f"{' '.join(item.pair)}\n" for item in items), encoding="utf-8")
        paths = map(str, (listing, corpus / "src", corpus / "susp"))
        command = [sys.executable, "-m", "quasiphrase", "align", *paths, "-o", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        report(items, [read_passages(Path(folder, item.pair.file_name)) for item in items])


if __name__ == "__main__":
    main()
