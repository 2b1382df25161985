import subprocess
import sys

import pytest
from shelves import assert_same_analyses, room_for

from quasiphrase.data.storage.scratch import Scratch


def test_values_come_back_in_any_order_with_the_parts_that_stayed(analyse):
    scratch, analyses = Scratch(), [analyse("The mill burned down.")] * 2
    first = scratch.put(["caf\udce9", lambda: 7], stays=callable)
    assert first()[0] == "caf\udce9"
    second = scratch.put(analyses)
    del scratch
    assert_same_analyses(second(), analyses)
    assert second()[0] is second()[1] is not analyses[0]
    assert first()[1]() == 7


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on a file's size.")
def test_a_full_disk_is_explained():
    code = "from quasiphrase.data.storage.scratch import Scratch; Scratch().put(bytes(99_000))"
    run = subprocess.run(
        [sys.executable, "-c", code], preexec_fn=room_for(1000), capture_output=True, check=False
    )
    assert b"name another folder in TMPDIR" in run.stderr.splitlines()[-1]
