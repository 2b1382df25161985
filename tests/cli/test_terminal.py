import io
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.text import Text

from quasiphrase.data import terminal

HOSTILE = "a\x1b]0;title\x07\x9b2J\rb"
SPELLED = r"a\u001b]0;title\u0007\u009b2J\u000db"


@given(st.text())
def test_json_reads_back_the_same_and_holds_no_control(text):
    shown = terminal.visible(json.dumps(text, ensure_ascii=False))
    assert json.loads(shown) == text
    assert not any(letter < " " or "\x7f" <= letter <= "\x9f" for letter in shown)


def test_our_styles_pass_and_a_texts_do_not(monkeypatch):
    screen = io.StringIO()
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    terminal.guard_streams()
    terminal.console().print(Text("\x1b[8mhidden", "bold"))
    print(HOSTILE)
    assert screen.getvalue() == f"\x1b[1m\\u001b[8mhidden\x1b[0m\n{SPELLED}\n"


def test_a_file_gets_the_data_whole(tmp_path, monkeypatch):
    with (tmp_path / "out").open("w", encoding="utf-8") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        patch.setattr(sys, "stderr", io.StringIO())
        terminal.guard_streams()
        print(HOSTILE, end="")
    assert (tmp_path / "out").read_bytes() == HOSTILE.encode()


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such file name.")
@pytest.mark.parametrize("arguments", [["inspect", "."], ["inspect", f"no{HOSTILE}"]])
def test_no_command_passes_them_on(tmp_path, arguments):
    (tmp_path / f"{HOSTILE}.txt").write_text("The mill burned down in the first week of May.")
    (tmp_path / f"empty{HOSTILE}.txt").write_text("")
    command = [sys.executable, "-m", "quasiphrase", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    printed = (done.stdout + done.stderr).decode()
    assert not set(printed) & set("\x1b\x07\x9b")
    assert SPELLED in printed
