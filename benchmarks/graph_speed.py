"""Smatch's speed beside the `smatch` package and, if it is installed, `smatchpp`.

    python benchmarks/graph_speed.py DATA

The graphs are BAMBOO's PARA. The `smatch` package takes most of the five minutes that this needs.
"""

import argparse
import gzip
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import amr
import smatch

from quasiphrase.data.datasets.bamboo import read_part
from quasiphrase.graphs import WL, WWLK, Graph, Smatch, encode

Pairs = list[tuple[Graph, Graph]]
Clock = Callable[[], float]
# Nodes a graph, and how many such pairs the peers and we are given.
GROWTH = ((10, 30, 400), (50, 3, 100), (200, 1, 10))


def cpu_time() -> float:
    """Return the processor time of this process and its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def timed(clock: Clock, work: Callable[[], object]) -> float:
    start = clock()
    work()
    return clock() - start


def time_package(clock: Clock, pairs: Pairs) -> float:
    """Time the package's search alone, on triples that are already in memory."""

    def triples(graph: Graph, prefix: str) -> tuple[list[tuple[str, str, str]], ...]:
        parsed = amr.AMR.parse_AMR_line(" ".join(encode(graph).split()))
        parsed.rename_node(prefix)
        return parsed.get_triples()

    ready = [(*triples(first, "a"), *triples(second, "b")) for first, second in pairs]
    start = clock()
    for arguments in ready:
        smatch.get_best_match(*arguments, "a", "b")
        smatch.match_triple_dict.clear()
    return clock() - start


def time_smatchpp(solver: str, clock: Clock, pairs: Pairs) -> float:
    from smatchpp import Smatchpp, solvers

    measure = Smatchpp(alignmentsolver=getattr(solvers, solver)())
    texts = [(encode(first), encode(second)) for first, second in pairs]
    return timed(clock, lambda: [measure.score_pair(*pair) for pair in texts])


def time_exact(clock: Clock, pairs: Pairs) -> float:
    metric = Smatch(effort="exact")
    metric.match(pairs[0][0], Graph(("thing",)))
    return timed(clock, partial(metric.match_all, pairs, workers=1))


def peers() -> dict[str, Callable[[Clock, Pairs], float]]:
    found: dict[str, Callable[[Clock, Pairs], float]] = {"smatch package": time_package}
    if find_spec("smatchpp"):
        found["smatchpp, hill climbing"] = partial(time_smatchpp, "HillClimber")
        found["smatchpp, solver"] = partial(time_smatchpp, "ILP")
    return found


def in_memory(clock: Clock, pairs: Pairs, sample: int) -> None:
    Smatch().match_all(pairs[:8])
    rates = {
        name: len(pairs) / min(timed(clock, partial(work, pairs)) for _ in range(3))
        for name, work in (
            ("quasiphrase", Smatch().match_all),
            ("quasiphrase, one thread", partial(Smatch().match_all, workers=1)),
        )
    }
    few = pairs[:: max(1, len(pairs) // 100)]
    rates["quasiphrase, exact"] = len(few) / timed(
        clock, lambda: Smatch(effort="exact").match_all(few)
    )
    for name, peer in peers().items():
        given = pairs[::sample] if peer is time_package else few
        rates[name] = len(given) / peer(clock, given)
    print("| In memory, PARA test | Pairs a second | Times the package |\n|---|---|---|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rate / rates['smatch package']:.1f} |", flush=True)


def whole_command(clock: Clock, data: Path) -> None:
    def run(*command: str, **environment: str) -> float:
        call = partial(
            subprocess.run, check=True, capture_output=True, env=os.environ | environment
        )
        return timed(clock, partial(call, [sys.executable, "-m", *command]))

    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, f"{side}.amr")) for side in ("src", "tgt")]
        for file in map(Path, files):
            parts = (data / f"bamboo/para/main/{file.stem}.{s}.amr.gz" for s in ("train", "test"))
            file.write_bytes(b"\n\n".join(gzip.decompress(part.read_bytes()) for part in parts))
        ours = partial(run, "quasiphrase", "match", *files, NUMBA_CACHE_DIR=folder)
        seconds = {"first run, which compiles": ours(), "later runs": ours()}
        seconds["smatch package"] = run("smatch", "--ms", "-f", *files)
    print("\n| Whole command, PARA train and test | Seconds | Times faster |\n|---|---|---|")
    for name, taken in seconds.items():
        print(f"| {name} | {taken:.1f} | {seconds['smatch package'] / taken:.1f} |", flush=True)


def joined(graphs: Iterator[Graph], size: int) -> Graph:
    """Hang sentences from one root until there are exactly *size* nodes."""
    concepts, edges, attributes = ["multi-sentence"], [], []
    for number, graph in enumerate(graphs, 1):
        base, room = len(concepts), size - len(concepts)
        if not room:
            break
        concepts += graph.concepts[:room]
        edges.append((0, f"snt{number}", base))
        edges += [(base + s, r, base + t) for s, r, t in graph.edges if max(s, t) < room]
        attributes += [(base + n, r, value) for n, r, value in graph.attributes if n < room]
    return Graph(tuple(concepts), tuple(edges), tuple(attributes))


def growth(clock: Clock, pairs: Pairs, patience: float) -> None:
    def of_size(size: int, count: int) -> Pairs:
        runs = (pairs[start * (size // 10) :] for start in range(count))
        return [
            (joined((one for one, _ in run), size), joined((two for _, two in run), size))
            for run in runs
        ]

    print("\n| Milliseconds a pair | 10 nodes | 50 nodes | 200 nodes |\n|---|---|---|---|")
    ours = {"Smatch": Smatch(), "WL": WL(), "WWLK": WWLK()}
    for name, metric in ours.items():
        metric.match(*pairs[0])
        cells = []
        for size, _, count in GROWTH:
            work = partial(metric.match_all, of_size(size, count), workers=1)
            cells.append(f"{1000 * timed(clock, work) / count:.2f}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    for name, peer in {"Smatch, exact": time_exact, **peers()}.items():
        cells = []
        for size, count, _ in GROWTH:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                job = pool.apply_async(peer, (clock, of_size(size, count)))
                job.wait(patience)
                done = job.ready()
                cells.append(f"{1000 * job.get() / count:,.1f}" if done else f"over {patience:g} s")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("memory", "command", "growth"))
    parser.add_argument("--cpu", action="store_true", help="count processor time, not wall time")
    parser.add_argument("--sample", type=int, default=1, help="give the package every Nth pair")
    parser.add_argument("--patience", type=float, default=40, help="seconds a peer has for a size")
    arguments = parser.parse_args()
    clock = cpu_time if arguments.cpu else time.perf_counter
    pairs = read_part(arguments.data, "para", "main", "test").pairs
    if arguments.only in (None, "memory"):
        in_memory(clock, pairs, arguments.sample)
    if arguments.only in (None, "command"):
        whole_command(clock, arguments.data)
    if arguments.only in (None, "growth"):
        growth(clock, pairs, arguments.patience)


if __name__ == "__main__":
    main()
