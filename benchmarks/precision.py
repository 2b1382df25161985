"""What the 8-bit encoder costs the ranker and the parser, beside full precision.

python benchmarks/precision.py DATA [--sets stsb-en,mrpc]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measuring import print_table
from parser_scores import GOLD_SETS, counts

from quasiphrase import Matcher, score
from quasiphrase.hybrid.study.metrics.pairs import auc, spearman
from quasiphrase.hybrid.training.parser.corpus import read_examples
from quasiphrase.hybrid.training.standard import PAIR_SETS, StandardData
from quasiphrase.parsers.sentences.corpus import sentence_from_text

PRECISIONS = ("int8", "fp32")
GRAPH_SETS = GOLD_SETS[:2]


def figures(data: Path, names: list[str], precision: str) -> Iterator[float]:
    """Yield the ranker's figure on each pair set, and then the parser's Smatch."""
    matcher, sets = Matcher(precision=precision), StandardData(data)
    for name in names:
        rows = sets.pairs(name, "test")
        texts = [(row.sentence1, row.sentence2) for row in rows]
        scores = [pair.score for pair in score(texts, language=PAIR_SETS[name][0], matcher=matcher)]
        grades = np.array([row.grade for row in rows], dtype=np.float64)
        yield (auc if len(set(grades)) == 2 else spearman)(grades, np.array(scores))
    for _, path, language in GRAPH_SETS:
        examples = read_examples(data / path)
        sentences = [sentence_from_text(one.utterance.text, language) for one in examples]
        parses = [one.parse.graph for one in matcher.analyser.analyse(sentences)]
        matched, ours, gold = np.sum(
            [
                counts(graph, one.graph)
                for graph, one in zip(parses, examples, strict=True)
                if graph
            ],
            axis=0,
        )
        yield 2 * matched / (ours + gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default="stsb-en")
    arguments = parser.parse_args()
    names = arguments.sets.split(",")
    labels = [f"Ranker, {name}" for name in names] + [f"Parser, {name}" for name, *_ in GRAPH_SETS]
    columns = [list(figures(arguments.data, names, precision)) for precision in PRECISIONS]
    rows = (
        (label, f"{fast:.3f}", f"{full:.3f}", f"{full - fast:+.3f}")
        for label, fast, full in zip(labels, *columns, strict=True)
    )
    print_table(("Test set", *PRECISIONS, "Cost"), rows)


if __name__ == "__main__":
    main()
