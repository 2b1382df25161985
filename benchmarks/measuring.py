"""What the benchmarks of speed and scale share: timing whole processes, and printing tables."""

import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from llvmlite import binding

from quasiphrase.cores import usable_cores
from quasiphrase.data.home import HOME_VARIABLE, home

_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Cost:
    """What a process took from its start to its exit."""

    seconds: float
    gigabytes: float
    """The peak of the resident memory of it and its children."""


def measure(*arguments: object, environment: dict[str, str] | None = None) -> Cost:
    """Run Python with these arguments, and stop the benchmark if it fails."""
    command = [sys.executable, *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, _memory(process))
        time.sleep(_POLL_SECONDS)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}")
    return Cost(time.perf_counter() - started, peak / 1e9)


def _memory(process: psutil.Process) -> int:
    """A fork shares most of its pages with its parent, so only its own are added."""
    forks = sum(child.memory_full_info().uss for child in process.children())
    return process.memory_info().rss + forks


class ColdHome:
    """A home with the usual models and an empty cache, which leaves the user's cache alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True)
        for item in home().iterdir():
            if item.name != "cache":
                (folder / item.name).symlink_to(item, target_is_directory=item.is_dir())

    def run(self, *arguments: object) -> Cost:
        """Run one quasiphrase command."""
        environment = {**os.environ, HOME_VARIABLE: str(self.folder)}
        return measure("-m", "quasiphrase", *arguments, environment=environment)


def prepare_models(*options: str) -> None:
    """Do what only the very first run on a machine does: download, export and compile."""
    from quasiphrase.data.sample import essay_path, reworking_path

    with work_folder(None) as work:
        sources = essay_path("fr"), essay_path("pt")
        texts = reworking_path("en"), essay_path("en"), *sources
        measure("-m", "quasiphrase", "find", *texts, "-o", work, "--no-cache", *options)


@contextmanager
def work_folder(kept: Path | None) -> Iterator[Path]:
    """Yield a new folder, which is deleted afterwards unless the user named it."""
    if kept:
        kept.mkdir(parents=True)
        yield kept
    else:
        with TemporaryDirectory(prefix="quasiphrase-") as folder:
            yield Path(folder)


def hardware() -> str:
    """Describe this machine in one line."""
    processor = platform.processor()
    with suppress(OSError, IndexError):
        described = Path("/proc/cpuinfo").read_text(encoding="utf-8")
        processor = re.findall(r"model name\s*: (.*)", described)[0]
    # As this process sees them, which `only_avx2.c` changes.
    present = binding.get_host_cpu_features()
    found = [unit for unit in ("avx2", "avxvnni", "avx512vnni", "avx512bf16") if present.get(unit)]
    features = f" ({', '.join(found)})" if found else ""
    return (
        f"{usable_cores()} cores of {processor}{features}, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB of memory, "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, and a blank line."""
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
