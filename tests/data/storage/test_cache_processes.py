"""Real processes that write to one cache without pause, and are killed or run out of disk."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from shelves import entries, room_for, wait_until

from quasiphrase.data.storage.cache import Cache

BATCH = 50
WRITER = f"""
import sys
from pathlib import Path
from quasiphrase.data.storage.cache import Cache
cache = Cache(Path(sys.argv[1]))
for batch in range(int(sys.argv[3])):
    keys = [f"{{sys.argv[2]}} {{batch}} {{n}}".encode() for n in range({BATCH})]
    cache.put({{key: key * 500 for key in keys}})
    cache.get(keys)
"""


def writer(home, name, batches, **options):
    command = [sys.executable, "-c", WRITER, str(home / "cache"), name, str(batches)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def whole_batches(home, name):
    """Count the batches of one writer, having checked that each is all there and right."""
    cache = Cache(home / "cache")
    for batch in range(1000):
        found = cache.get(f"{name} {batch} {n}".encode() for n in range(BATCH))
        if not found:
            break
        assert len(found) == BATCH and all(value == key * 500 for key, value in found.items())
    with closing(sqlite3.connect(next(cache.folder.glob("*.sqlite3")))) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return batch


def test_two_writers_share_a_new_cache(tmp_path):
    for process in [writer(tmp_path, name, 10) for name in "ab"]:
        assert process.communicate()[1] == ""
    assert [whole_batches(tmp_path, name) for name in "ab"] == [10, 10]


def test_a_kill_in_the_middle_of_a_write_leaves_it_whole(tmp_path):
    Cache(tmp_path / "cache").put({b"earlier": b"kept"})
    for name in "abc":
        with writer(tmp_path, name, 999) as process:
            wait_until(lambda: any(tmp_path.glob("cache/*-journal")), process)
            process.kill()
        whole_batches(tmp_path, name)
    assert entries(tmp_path) % BATCH == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
def test_a_full_disk_is_a_warning_and_keeps_what_fitted(tmp_path):
    process = writer(tmp_path, "a", 10, preexec_fn=room_for(600_000))
    assert process.communicate()[1].count("cannot be written") == 1
    assert process.returncode == 0
    assert 0 < whole_batches(tmp_path, "a") < 10
