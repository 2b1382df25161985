import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quasiphrase.data import renames
from quasiphrase.data.atomic import atomic_folder
from quasiphrase.data.outputs import PRIVATE, Output, Outputs
from quasiphrase.errors import InputError


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and PRIVATE not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def run(folder, files, command="find", inputs=(), whole=True):
    told = []
    with Outputs(folder, command, (), inputs, whole=whole).writing(told.append) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)
    return told


def test_a_rerun_replaces_what_it_wrote_and_sets_aside_what_was_changed(tmp_path):
    run(tmp_path, {"a.csv": "1", "b.csv": "1", "x/c.csv": "1", "x/d.csv": "1"})
    for name in ("a.csv", "x/c.csv", "mine.txt"):
        (tmp_path / name).write_text("notes")
    told = run(tmp_path, {"a.csv": "2", "b.csv": "2"})
    kept = dict.fromkeys(["a-kept-1.csv", "x/c-kept-1.csv", "mine.txt"], "notes")
    assert contents(tmp_path) == {"a.csv": "2", "b.csv": "2", **kept}
    assert len(told) == 2 and "a-kept-1.csv" in told[0]


def test_another_commands_files_are_not_ours(tmp_path):
    run(tmp_path, {"report.html": "found", "run.json": "found"})
    run(tmp_path, {"report.html": "measured"}, "evaluate")
    run(tmp_path, {"report.html": "again"}, "evaluate")
    expected = {"report.html": "again", "report-kept-1.html": "found", "run.json": "found"}
    assert contents(tmp_path) == expected


steps = st.tuples(st.sampled_from(["user", "find", "evaluate"]), st.sets(st.sampled_from("abc")))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(steps, min_size=3, max_size=6))
def test_nothing_that_a_user_wrote_is_ever_lost(tmp_path_factory, history):
    folder, theirs = tmp_path_factory.mktemp("out"), set()
    for number, (who, names) in enumerate(history):
        files = {name: f"{who} {number} {name}" for name in names}
        if who == "user":
            theirs -= {contents(folder).get(name) for name in names}
            theirs |= set(files.values())
            for name, text in files.items():
                (folder / name).write_text(text)
        else:
            run(folder, files, who)
        assert files.items() <= contents(folder).items()
        assert theirs <= set(contents(folder).values())


def test_an_input_is_never_moved_however_it_is_named(tmp_path):
    run(tmp_path, {"a.csv": "1", "b.csv": "1"})
    os.link(tmp_path / "a.csv", tmp_path / "link")
    with pytest.raises(InputError, match="link: is an input"):
        Outputs(tmp_path, "find", ["a.csv"], [tmp_path / "link"])
    with pytest.raises(InputError, match="is an input"):
        run(tmp_path, {"a.csv": "2"}, inputs=[tmp_path / "a.csv"])
    run(tmp_path, {"a.csv": "2"}, inputs=[tmp_path / "b.csv"])
    assert contents(tmp_path) == {"a.csv": "2", "b.csv": "1", "link": "1"}


@pytest.mark.parametrize("ledger", ["", "[]", '{"version": 2}', None])
def test_without_a_sound_ledger_nothing_is_lost(tmp_path, ledger):
    out = tmp_path / "out"
    run(out, {"a": "1", "same": "1"})
    path = out / PRIVATE / "checksums"
    (tmp_path / "outside").write_text("1")
    astray = {"version": 1, "files": {"../outside": json.loads(path.read_text())["files"]["a"]}}
    path.write_text(json.dumps(astray) if ledger is None else ledger)
    run(out, {"a": "2", "same": "1"})
    assert contents(tmp_path) == {
        "outside": "1",
        "out/a": "2",
        "out/a-kept-1": "1",
        "out/same": "1",
    }


def test_a_folder_is_replaced_whole_unless_it_was_changed(tmp_path):
    def add(text, *inputs):
        with Output(tmp_path / "m-1.0", "add", inputs, is_folder=True).writing() as folder:
            folder.mkdir()
            (folder / text).write_text(text)

    add("1")
    add("2")
    (tmp_path / "m-1.0/mine").write_text("mine")
    with pytest.raises(InputError, match="is an input"):
        add("3", tmp_path / "m-1.0/mine")
    with pytest.raises(InputError, match="is a folder"):
        Output(tmp_path / "m-1.0", "compare")
    add("3")
    assert contents(tmp_path) == {
        "m-1.0/3": "3",
        "m-1.0-kept-1/2": "2",
        "m-1.0-kept-1/mine": "mine",
    }


def test_runs_at_the_same_time_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        told = pool.map(lambda n: run(tmp_path, dict.fromkeys(f"abc{n}", str(n))), range(4))
        assert not any(list(told))
    (last,) = set(contents(tmp_path).values())
    assert contents(tmp_path) == dict.fromkeys(f"abc{last}", last)


def test_a_rename_that_fails_undoes_the_others(tmp_path):
    run(tmp_path, {"a": "1", "b": "1"})
    (tmp_path / "b").write_text("notes")
    (tmp_path / "x").write_text("not a folder")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="Earlier ones are unchanged"):
        run(tmp_path, {"a": "2", "b": "2", "x/c": "2"})
    assert contents(tmp_path) == before
    assert len(run(tmp_path, {"a": "2", "b": "2"})) == 1


KILLER = """
import os, pathlib, runpy, signal
rename = pathlib.Path.rename
def rename_and_kill(origin, target):
    rename(origin, target)
    if target.name == "a" and target.parent.name == "new-home":
        {kill}
pathlib.Path.rename = rename_and_kill
runpy.run_path({script!r}, run_name="__main__")
"""
MOVER = """
import sys
from pathlib import Path
from quasiphrase.data import renames
renames.__file__ = sys.argv[1]
renames.rename_together([(Path("old", n), Path("new-home", n)) for n in "abc"])
"""


@pytest.mark.skipif(os.name != "posix", reason="Process groups are POSIX's.")
@pytest.mark.parametrize(
    ("victim", "place"), [("os.killpg(os.getppid(), 9)", "new-home"), ("os._exit(9)", "old")]
)
def test_a_kill_among_the_renames_leaves_all_or_none(tmp_path, victim, place):
    script, work = tmp_path / "killer.py", tmp_path / "work"
    script.write_text(KILLER.format(kill=victim, script=renames.__file__))
    (work / "old").mkdir(parents=True)
    for name in "abc":
        (work / "old" / name).write_text(name)
    # The mover shares this standard error, so reading it to the end waits for both.
    command = [sys.executable, "-c", MOVER, script]
    done = subprocess.run(
        command, cwd=work, start_new_session=True, capture_output=True, check=False
    )
    assert done.returncode == (1 if place == "old" else -signal.SIGKILL)
    assert contents(work) == {f"{place}/{name}": name for name in "abc"}


def test_a_stored_folder_survives_a_failed_swap(tmp_path, monkeypatch):
    target, rename = tmp_path / "model", Path.rename
    target.mkdir()
    (target / "weights").write_text("old")

    def fail(origin, to):
        if origin.suffix == ".partial":
            raise PermissionError
        return rename(origin, to)

    monkeypatch.setattr(Path, "rename", fail)
    with pytest.raises(PermissionError), atomic_folder(target) as staging:
        (staging / "weights").write_text("new")
    assert contents(tmp_path) == {"model/weights": "old"}
