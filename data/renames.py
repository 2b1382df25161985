"""Several renames as one step.

No file system offers that, so a small process of its own makes them: killing the run, or its whole
process group, does not stop it halfway. It runs this file alone, so import nothing of ours here.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

Moves = Sequence[tuple[Path, Path]]


def rename_together(moves: Moves) -> None:
    """Move each origin to its target, which must be free by then: all of them, or none."""
    plan = json.dumps([[str(path) for path in move] for move in moves]).encode()
    command = [sys.executable, "-I", "-S", __file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as mover:
        try:
            failure, _ = mover.communicate(plan)
        finally:  # After Ctrl-C too, it must finish before the caller clears anything away.
            if mover.stdin:
                mover.stdin.close()
            if mover.wait():
                _undo(moves)
    if failure:
        raise OSError(int(failure), os.strerror(int(failure)))
    if mover.returncode:
        raise OSError("moving the files was interrupted")


def _undo(moves: Moves) -> None:
    for origin, target in reversed(moves):
        if os.path.lexists(target) and not os.path.lexists(origin):
            target.rename(origin)


def _move(moves: Moves) -> None:
    try:
        for origin, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            origin.rename(target)
    except OSError as error:
        _undo(moves)
        print(error.errno)


if __name__ == "__main__":
    _move([(Path(origin), Path(target)) for origin, target in json.load(sys.stdin)])
