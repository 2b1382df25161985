"""What the 8-bit encoder costs the ranker and the parser, beside full precision.

python benchmarks/precision.py DATA [--sets stsb-en,mrpc]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measuring import print_table
from parser_scores import GOLD_SETS, counts
from ranker_data import PAIR_SETS, RankerData, utterances
from ranker_fit import quality

from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.training.curves import TrainingSet
from quasiphrase.hybrid.training.parser.corpus import read_examples
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.analysis.settings import AnalysisSettings

PRECISIONS = ("int8", "fp32")
GRAPH_SETS = GOLD_SETS[:2]


def figures(data: Path, names: list[str], precision: str) -> Iterator[float]:
    """Yield the ranker's figure on each pair set, and then the parser's Smatch."""
    service, engine = AnalysisService(AnalysisSettings(precision=precision)), Engine()
    sets = RankerData(data)
    for name in names:
        rows = sets.pairs(name, "test")
        texts = [text for row in rows for text in (row.sentence1, row.sentence2)]
        analyses = service.analyse_utterances(utterances(texts, PAIR_SETS[name][0]))
        table = engine.measure(list(zip(analyses[::2], analyses[1::2], strict=True)))
        graded = TrainingSet(table, np.array([row.grade for row in rows], dtype=np.float64))
        yield quality(graded, engine.ranker.logits(table))
    for _, path, language in GRAPH_SETS:
        examples = read_examples(data / path)
        texts = [example.utterance.text for example in examples]
        parses = [
            one.parse.graph for one in service.analyse_utterances(utterances(texts, language))
        ]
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
    print_table(("Test set", *PRECISIONS, "Cost (at most 0.005)"), rows)


if __name__ == "__main__":
    main()
