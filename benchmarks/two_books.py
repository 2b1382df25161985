"""Two translations of The Prince, through the command line: time, memory and reading order.

python benchmarks/two_books.py DATA [--cached]
"""

import argparse
import json
import sys
import tempfile
import time
from bisect import bisect_right
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import psutil

FIVE_SIGNALS = ("cosine", "lexical", "dependency", "smatch", "kernel")
FEWEST_WORDS = 8


def run_find(books: Path, output: Path, *options: str) -> tuple[float, float]:
    """Return the seconds and peak gigabytes of the whole process."""
    texts = [str(books / "prince-ricci.txt"), str(books / "prince-marriott.txt")]
    command = [sys.executable, "-m", "quasiphrase", "find", *texts, "-o", str(output), *options]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if not (output / "run.json").exists():
        sys.exit("find failed")
    return time.perf_counter() - started, peak / 1e9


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
        seconds, gigabytes = run_find(books, full, *([] if arguments.cached else ["--no-cache"]))
        run_find(books, bare, "--no-context")
        matches, without_context = best_matches(full), best_matches(bare)
    complete = sum(all(m["signals"][name] is not None for name in FIVE_SIGNALS) for m in matches)
    print(f"Seconds                     {seconds:6.1f}   target: under 180")
    print(f"Peak memory, GB             {gigabytes:6.2f}   target: under 3")
    print(f"Sentences of 8 words or more {len(matches):5}")
    print(f"  on one in-order chain     {share_in_order(matches):6.1%}   target: 90%")
    print(f"    without context         {share_in_order(without_context):6.1%}")
    print(f"  with all five signals     {complete / len(matches):6.1%}   target: 95%")


if __name__ == "__main__":
    main()
