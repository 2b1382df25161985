"""Compiles a search's loops while the models download and the sentences are analysed."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

import numpy as np

from quasiphrase import graphs
from quasiphrase.hybrid.search import loops
from quasiphrase.hybrid.signals import echo, products
from quasiphrase.parsers.encoders.avx2 import tiles
from quasiphrase.parsers.encoders.avx2.layers import compile_layers

_GRACE_SECONDS = 2.0
"""A run that finds all its analyses in the cache ends sooner, and may need no loop."""


@contextmanager
def compiling() -> Iterator[None]:
    """Compile during the block, or load what an earlier run compiled."""
    timer = Timer(_GRACE_SECONDS, run_each_loop)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
    timer.join()


def run_each_loop() -> None:
    """Call each once, with the types that a search gives it."""
    if tiles.are_quickest():
        compile_layers()
    values, places = np.ones((2, 2), np.float32), np.arange(2)
    matrix = places.astype(np.int32), np.zeros(1, np.int32), values[0]
    loops.highest(values, 1)
    loops.keep_highest(values, values)
    loops.sparse_products(matrix, places[:1], matrix, 1)
    loops.highest_in_blocks(values, places, places)
    stems = places, places, places, np.ones(2), places
    cells = np.zeros((1, 2), np.int64)
    echo.echo_each(stems, stems, cells)
    products.row_products(values, values, cells)
    for vectors in (values, values.astype(np.int8)):
        side = places, vectors, values[0]
        products.nearest_clauses(side, side, cells)
    products.align_words((*side, values[0]), (*side, values[0]), cells, (0.1, 0.2, 0.3))
    graph = graphs.Graph(("go-02", "boy"), ((0, "ARG0", 1),))
    for metric in (graphs.TreeKernel(), graphs.S2match(effort="quick")):
        metric.match(graph, graph, np.eye(2, dtype=np.float32))
    for exact in (graphs.Smatch(effort="quick"), graphs.WL()):
        exact.match(graph, graph)
