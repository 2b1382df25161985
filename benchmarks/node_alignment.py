"""Our alignment of other parsers' nodes to words: ``python benchmarks/node_alignment.py DATA``.

It is compared with the ``~e.N`` marks of an AMR file, which are themselves automatic.
"""

import argparse
from pathlib import Path

from quasiphrase.graphs.penman_io import read_graphs
from quasiphrase.parsers.amr.precomputed import marked_spans
from quasiphrase.parsers.amr.word_alignment import WordAligner
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.syntax.tagger import Tagger

FILES = ("amr/gold/bio-test.amr", "amr/silver/wikipedia.amr.gz")
SENTENCES = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, tagger, aligner = parser.parse_args().data, Tagger(), WordAligner(Lexicon())
    print("file", "marked nodes", "given a word", "given the marked word", sep="\t")
    for file in FILES:
        entries = read_graphs(data / file)[:SENTENCES]
        texts = [entry.metadata["snt"] for entry in entries]
        marked = placed = agreed = 0
        for entry, text, tokens in zip(entries, texts, tagger.tag(texts, "en"), strict=True):
            spans = aligner.align(entry.graph, tokens, "en", {}).spans
            for node, (start, end) in marked_spans(entry, text).items():
                span = spans[node]
                marked += 1
                placed += span is not None
                agreed += span is not None and span[0] < end and start < span[1]
        print(file, marked, f"{placed / marked:.3f}", f"{agreed / marked:.3f}", sep="\t")


if __name__ == "__main__":
    main()
