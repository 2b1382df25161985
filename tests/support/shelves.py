"""Texts, processes and comparisons for the tests of the cache, indexes and clusters."""

import itertools
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from quasiphrase.data.home import home
from quasiphrase.data.storage.cache import Cache

MILL = (
    "The old mill burned down in the first week of May. "
    "Nobody in the village had seen the fire begin. "
    "The miller blamed a lantern left among the sacks. "
    "His neighbours rebuilt the wheel before the harvest came."
)
GEESE = (
    "Wild geese fly south when the marshes start to freeze. "
    "They travel by night and rest on open water. "
    "The oldest bird leads the flock across the mountains."
)
KING = (
    "The king pardoned the thief who had stolen his horse. The court was astonished at his mercy."
)


def numbered_lines(count):
    """Return distinct short sentences, enough of them to fill several chunks cheaply."""
    words = itertools.product(
        ["Ann", "Ben", "Cara", "Dan", "Eve", "Finn", "Gail", "Hugo", "Iris", "Jon"],
        ["sold", "found", "lost", "hid", "wanted", "took", "saw", "kept", "stole", "made"],
        ["bread", "wine", "gold", "salt", "wool", "rope", "milk", "wood", "tea", "ink", "oil"],
    )
    return [f"{who} {did} {what}." for who, did, what in itertools.islice(words, count)]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return str(path)


def assert_same_analyses(found, expected):
    assert len(found) == len(expected)
    for one, other in zip(found, expected, strict=True):
        assert vars(one).keys() == vars(other).keys()
        for name, value in vars(other).items():
            if isinstance(value, np.ndarray):
                np.testing.assert_array_equal(getattr(one, name), value, strict=True)
            else:
                assert getattr(one, name) == value


def private_home(folder):
    """Make a home that has the usual models and an empty cache; return a process's environment."""
    folder.mkdir()
    for item in home().iterdir():
        if item.name != "cache":
            (folder / item.name).symlink_to(item)
    return {**os.environ, "QUASIPHRASE_HOME": str(folder), "PYTHONPATH": str(Path(__file__).parent)}


def room_for(size):
    """Return a ``preexec_fn`` under which writing past *size* fails, as on a full disk."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@contextmanager
def running(module, *arguments, **options):
    """Run ``python -m module`` for as long as the block lasts."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with subprocess.Popen(command, encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, *processes, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        for process in processes:
            assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def entries(home_folder):
    return Cache(home_folder / "cache").usage().entries


@contextmanager
def dead_address():
    """Hold a loopback port on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"
