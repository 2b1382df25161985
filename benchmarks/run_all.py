"""Run the benchmarks one after another, and print their tables.

    python benchmarks/run_all.py DATA [NAME]...

With no name, all of them run, which takes hours on two cores. `performance` names the three of
speed and scale. Scripts that fit the shipped weights are not benchmarks, and are never run here.
"""

import argparse
import subprocess
import sys
from pathlib import Path

PERFORMANCE = ("speed", "shelf", "million_vectors")
OTHERS = (
    "two_books",
    "parser_scores",
    "node_alignment",
    "bamboo",
    "graph_speed",
    "links",
    "changes",
    "pan",
    "report_size",
    "results",
)


def main() -> None:
    everything = (*PERFORMANCE, *OTHERS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=f"performance, {', '.join(everything)}")
    arguments = parser.parse_args()
    names = [
        name
        for asked in arguments.names or everything
        for name in (PERFORMANCE if asked == "performance" else [asked])
    ]
    if unknown := [name for name in names if name not in everything]:
        parser.error(f"there is no benchmark named {unknown[0]}")
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    failed = []
    for name in names:
        print(f"\n## {name}\n", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        if subprocess.run([sys.executable, script, arguments.data], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
