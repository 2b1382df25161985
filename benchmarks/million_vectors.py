"""The dense shortlist on a million vectors: its time, and how much of exact search it keeps.

    python benchmarks/million_vectors.py DATA [--vectors N] [--seeds N] [--queries N]

The vectors are synthetic. Each is a real sentence's vector, mixed with a second one and with noise:
copies of one seed alone would form tight clusters, which any index finds. The queries are real
sentences, from a book that gives no seeds.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import hardware, print_table, work_folder

from quasiphrase.data.progress import progress
from quasiphrase.data.storage.manifest import Manifest, SourceFile
from quasiphrase.data.storage.vectors import Vectors, nearest
from quasiphrase.data.storage.writer import IndexWriter, open_writer
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.encoders.one_pass import OnePassEncoder
from quasiphrase.parsers.sentences.corpus import read_corpus

SEED_BOOKS = ("burton-anatomy.txt", "joly-dialogue.txt", "camoes-lusiadas.txt", "prince-ricci.txt")
QUERY_BOOK = "sterne-tristram.txt"
SHARD_ROWS = 20_000
SECOND_SEED = 0.6
NOISE = 0.4
TOP = 10


def real_vectors(encoder: OnePassEncoder, books: Sequence[Path], count: int) -> Vectors:
    sentences = read_corpus(books).sentences
    chosen = np.random.default_rng(0).choice(len(sentences), count, replace=False)
    vectors = []
    with progress("Encoding", count) as advance:
        for batch in np.array_split(chosen, count // 200 + 1):
            vectors += [one.vector for one in encoder.encode([sentences[i].clean for i in batch])]
            advance(len(batch))
    return np.array(vectors, dtype=np.float32)


def fill(writer: IndexWriter, seeds: Vectors, total: int) -> None:
    """Write shards that hold sentence vectors and nothing else."""
    random = np.random.default_rng(0)
    for first in range(0, total, SHARD_ROWS):
        count = min(SHARD_ROWS, total - first)
        one, other = seeds[random.integers(len(seeds), size=(2, count))]
        noise = random.standard_normal(one.shape, dtype=np.float32) / one.shape[1] ** 0.5
        vectors = one + SECOND_SEED * other + NOISE * noise
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        rows = ({"vector": vector.tobytes()} for vector in vectors.astype(np.float16))
        writer.add([SourceFile(str(first), str(first), None, None, 0, count)], {}, [], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for name, default in (("--vectors", 1_000_000), ("--seeds", 3000), ("--queries", 1000)):
        parser.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    books, encoder = arguments.data / "books", Models().encoder
    seeds = real_vectors(encoder, [books / name for name in SEED_BOOKS], arguments.seeds)
    queries = real_vectors(encoder, [books / QUERY_BOOK], arguments.queries)
    with work_folder(None) as folder, open_writer(folder, Manifest("", "")) as writer:
        fill(writer, seeds, arguments.vectors)
        clocks = [(time.perf_counter(), time.process_time())]
        writer.finish(complete=True)
        clocks.append((time.perf_counter(), time.process_time()))
        found = nearest(folder, writer.manifest, queries, TOP)
        clocks.append((time.perf_counter(), time.process_time()))
        exact = nearest(folder, replace(writer.manifest, vectors=None), queries, TOP)
        clocks.append((time.perf_counter(), time.process_time()))
    times = np.diff(clocks, axis=0)
    build, search, scan = (f"{wall:.1f} s ({cpu:.1f} s of CPU)" for wall, cpu in times)
    kept = float(np.mean([np.isin(*pair) for pair in zip(exact, found, strict=True)]))
    print(f"{hardware()}.\n")
    print_table(
        (f"{arguments.vectors:,} vectors, {len(queries):,} queries", "Measured"),
        [
            ("Build the faiss index", build),
            ("Load it and shortlist", search),
            ("Share of exact search's top ten", f"{kept:.1%}"),
            ("Exact search, from the shards", scan),
        ],
    )


if __name__ == "__main__":
    main()
