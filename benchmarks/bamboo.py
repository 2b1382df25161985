"""The graph metrics on BAMBOO, and how often Smatch's search finds the proven optimum.

python benchmarks/bamboo.py DATA
python benchmarks/bamboo.py DATA --optimum
"""

import argparse
from pathlib import Path

import numpy as np

from quasiphrase.data.datasets.bamboo import COLUMNS, Part, read_part
from quasiphrase.graphs import WL, WWLK, Learned, S2match, Smatch
from quasiphrase.parsers.concept_similarity import load_concept_similarity


def print_scores(parts: list[Part]) -> None:
    similarity = load_concept_similarity()
    metrics = {
        "smatch": Smatch(),
        "smatch --root-concept": Smatch(root_concept=True),
        "s2match": S2match(similarity),
        "wl": WL(),
        "wwlk": WWLK(similarity),
        "learned": Learned(similarity),
    }
    print("| metric |", " | ".join(" ".join(column) for column in COLUMNS), "| mean |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for name, metric in metrics.items():
        figures = [part.figure([m.score for m in metric.match_all(part.pairs)]) for part in parts]
        cells = " | ".join(f"{figure:.1f}" for figure in figures)
        print(f"| `{name}` | {cells} | {np.mean(figures):.2f} |", flush=True)


def print_optimum(parts: list[Part]) -> None:
    pairs = [pair for part in parts for pair in part.pairs]
    distinct = list(dict.fromkeys(pairs))
    optimum = dict(zip(distinct, Smatch(effort="exact").match_all(distinct), strict=True))
    for name, metric in (("default", Smatch()), ("quick", Smatch(effort="quick"))):
        found = zip(pairs, metric.match_all(pairs), strict=True)
        equal = sum(match.counts == optimum[pair].counts for pair, match in found)
        print(f"{name} search: optimal on {equal} of {len(pairs)} pairs ({equal / len(pairs):.3%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--optimum", action="store_true", help="compare the search with the solver")
    arguments = parser.parse_args()
    parts = [read_part(arguments.data, *column, arguments.split) for column in COLUMNS]
    (print_optimum if arguments.optimum else print_scores)(parts)


if __name__ == "__main__":
    main()
