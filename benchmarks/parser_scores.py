"""Score the shipped AMR parser on the test sets, and time it.

    python benchmarks/parser_scores.py DATA [--only scores|speed]

Sentences go through `quasiphrase parse --no-split`, and the `smatch` package scores the graphs.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import smatch
import torch

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.datasets.loading import read_pairs
from quasiphrase.graphs import Graph, encode, read_graphs
from quasiphrase.hybrid.training.parser.corpus import read_examples
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.sentences.corpus import read_corpus

GOLD_SETS = (
    ("Little Prince", "amr/gold/little-prince-test.amr", "en"),
    ("QALD-9 English", "amr/gold/qald9-en-test.amr", "en"),
    ("QALD-9 French", "amr/gold/qald9-fr-test.amr", "fr"),
    ("QALD-9 Portuguese", "amr/gold/qald9-pt-test.amr", "pt"),
    ("BAMBOO PARA (silver)", "bamboo/para/main/src.test.amr.gz", "en"),
    ("MASSIVE", "amr/gold/massive-en.amr", "en"),
    ("Bio", "amr/gold/bio-test.amr", "en"),
)
LENGTH_BANDS = ((1, 10), (11, 20), (21, 30), (31, 999))


def parse(texts: Sequence[str], language: str) -> list[Graph]:
    """Return the graphs that the command prints."""
    with tempfile.TemporaryDirectory() as folder:
        source, parsed = Path(folder, "sentences.txt"), Path(folder, "parsed.amr")
        source.write_text("\n".join(texts), encoding="utf-8")
        command = ["parse", str(source), "--no-split", "--language", language]
        with parsed.open("wb") as output:
            subprocess.run(
                [sys.executable, "-m", "quasiphrase", *command], stdout=output, check=True
            )
        return [entry.graph for entry in read_graphs(parsed)]


def counts(parsed: Graph, gold: Graph) -> tuple[int, int, int]:
    """Return the triples matched, the parse's and the gold graph's."""
    smatch.match_triple_dict.clear()
    lines = (" ".join(encode(replace(graph, variables=())).split()) for graph in (parsed, gold))
    return smatch.get_amr_match(*lines)


def row(name: str, texts: Sequence[str], parsed: Sequence[Graph], gold: Sequence[Graph]) -> str:
    """Return corpus Smatch overall and by sentence length, as a table's row."""
    found = np.array([counts(*pair) for pair in zip(parsed, gold, strict=True)])
    words = np.array([sum(word[0].isalnum() for word in text.split()) for text in texts])
    bands = [(words >= least) & (words <= most) for least, most in ((0, 999), *LENGTH_BANDS)]
    cells = [
        f"{2 * found[band, 0].sum() / found[band, 1:].sum():.3f}" if band.sum() >= 10 else ""
        for band in bands
    ]
    return f"| {name} | {len(texts):,} | {' | '.join(cells)} |"


def print_scores(data: Path, most: int | None) -> None:
    """Print the table of Smatch scores, on at most *most* evenly spaced sentences a set."""

    def drawn(items: Sequence) -> Sequence:
        return items[:: -(-len(items) // most)] if most else items

    sets = [(name, drawn(read_examples(data / path)), code) for name, path, code in GOLD_SETS]
    texts = {name: [item.utterance.text for item in examples] for name, examples, _ in sets}
    languages = {name: code for name, _, code in sets}
    for code in ("en", "fr", "pt"):
        pairs = drawn(read_pairs(data / f"pairs/stsb-{code}/test.tsv"))
        texts[code], languages[code] = [pair.sentence1 for pair in pairs], code
    parsed = {}
    for code in ("en", "fr", "pt"):
        names = [name for name in texts if languages[name] == code]
        graphs = iter(parse([text for name in names for text in texts[name]], code))
        parsed |= {name: [next(graphs) for _ in texts[name]] for name in names}
    print("| Test set | Sentences | All | 1-10 words | 11-20 | 21-30 | 31 or more |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, examples, _ in sets:
        print(row(name, texts[name], parsed[name], [item.graph for item in examples]), flush=True)
    for code, name in (("fr", "French"), ("pt", "Portuguese")):
        print(row(f"STS-B, {name} against English", texts["en"], parsed[code], parsed["en"]))


def print_speed(data: Path) -> None:
    """Time the parser alone on two threads, given tokens and word vectors."""
    models = Models()
    sentences = read_corpus([data / "books/sterne-tristram.txt"]).sentences[::6]
    inputs = models.prepare([Utterance(one.clean, one.language) for one in sentences])[0]
    models.parser.parse(inputs[-50:])
    inputs = sorted(inputs[:-50], key=lambda sentence: len(sentence.tokens))
    torch.set_num_threads(1)
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(models.parser.parse, [inputs[i : i + 50] for i in range(0, len(inputs), 50)]))
    seconds = time.perf_counter() - start
    tokens = sum(len(sentence.tokens) for sentence in inputs)
    print(f"{len(inputs) / seconds:.0f} sentences a second, of {tokens / len(inputs):.0f} tokens.")
    for words in (100, 200, 400, 800):
        text = "; ".join(one.clean.rstrip(".") for one in sentences[200:400]).split()[:words]
        long = models.prepare([Utterance(" ".join(text), "en")])[0]
        start = time.perf_counter()
        models.parser.parse(long * 10)
        print(f"One sentence of {words} words: {(time.perf_counter() - start) * 100:.0f} ms.")


def main() -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("scores", "speed"))
    parser.add_argument("--most", type=int, help="score at most this many sentences of a set")
    arguments = parser.parse_args()
    if arguments.only != "speed":
        print_scores(arguments.data, arguments.most)
    if arguments.only != "scores":
        print_speed(arguments.data)


if __name__ == "__main__":
    main()
