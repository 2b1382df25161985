"""Two translations of The Prince, through the command line: time, memory and reading order.

python benchmarks/two_books.py DATA [--cached]
"""

import argparse
import json
import tempfile
from bisect import bisect_right
from pathlib import Path
from typing import Any

from measuring import Cost, measure

FIVE_SIGNALS = ("cosine", "lexical", "dependency", "smatch", "kernel")
FEWEST_WORDS = 8


def run_find(books: Path, output: Path, *options: str) -> Cost:
    """Return the seconds and peak gigabytes of the whole process."""
    texts = [str(books / "prince-ricci.txt"), str(books / "prince-marriott.txt")]
    return measure("-m", "quasiphrase", "find", *texts, "-o", output, *options)


def best_matches(output: Path) -> list[dict[str, Any]]:
    """Return the best match of each sentence that is long enough, in the suspect's order."""
    with (output / "matches.jsonl").open(encoding="utf-8") as file:
        best = [match for match in map(json.loads, file) if match["rank"] == 1]
    long = [match for match in best if len(match["suspect"]["text"].split()) >= FEWEST_WORDS]
    return sorted(long, key=lambda match: match["suspect"]["start"])


def share_in_order(matches: list[dict[str, Any]]) -> float:
    """Return the share of matches on the longest chain that never steps back in the source."""
    ends: list[int] = []
    for match in matches:
        place = bisect_right(ends, match["source"]["start"])
        ends[place : place + 1] = [match["source"]["start"]]
    return len(ends) / len(matches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cached", action="store_true", help="use the cache in the timed run")
    arguments = parser.parse_args()
    books = arguments.data / "books"
    with tempfile.TemporaryDirectory() as folder:
        full, bare = Path(folder, "full"), Path(folder, "bare")
        cost = run_find(books, full, *([] if arguments.cached else ["--no-cache"]))
        run_find(books, bare, "--no-context")
        matches, without_context = best_matches(full), best_matches(bare)
    complete = sum(all(m["signals"][name] is not None for name in FIVE_SIGNALS) for m in matches)
    print(f"Seconds                     {cost.seconds:6.1f}")
    print(f"Peak memory, GB             {cost.gigabytes:6.2f}")
    print(f"Sentences of 8 words or more {len(matches):5}")
    print(f"  on one in-order chain     {share_in_order(matches):6.1%}")
    print(f"    without context         {share_in_order(without_context):6.1%}")
    print(f"  with all five signals     {complete / len(matches):6.1%}")


if __name__ == "__main__":
    main()
