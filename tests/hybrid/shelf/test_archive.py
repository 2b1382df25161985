"""An index keeps every text that it was given, until it is told to remove it."""

import json
import shutil
from pathlib import Path

import pytest
from shelves import GEESE, KING, MILL, write

from quasiphrase.errors import InputError
from quasiphrase.hybrid.shelf.indexing import Request, update_index
from quasiphrase.hybrid.shelf.loading import load_shelves

ESSAY = f"{MILL} {KING}"


@pytest.fixture
def index(tmp_path, analyser, monkeypatch):
    def run(folder, files=(), **more):
        (tmp_path / folder).mkdir(exist_ok=True)
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path / folder)
            names = [write(Path(name), text) for name, text in dict(files).items()]
            return update_index(tmp_path / "shelf", Request(names, **more), analyser)

    return run


@pytest.fixture
def texts(tmp_path, analyser):
    return lambda: [d.text for d in load_shelves([tmp_path / "shelf"], [], analyser)[0].documents]


@pytest.mark.parametrize(
    ("name", "text"),
    [("essay.txt", GEESE), ("essay.txt", f"{ESSAY} So ends."), ("copy.txt", ESSAY)],
)
def test_next_years_essay_never_replaces_this_years(index, texts, tmp_path, name, text):
    index("2023", {"essay.txt": ESSAY})
    shutil.rmtree(tmp_path / "2023")
    assert index("2024", {name: text}).added == [name]
    assert index("2024", {name: text}).unchanged == [name]
    assert texts() == [ESSAY, text]
    index("2024", prune=True)
    assert texts() == [text]


def test_equal_files_of_one_name_are_two_files(index, texts):
    for folder in ("ann", "ben"):
        assert index(folder, {"essay.txt": KING}).added
    assert texts() == [KING, KING]


def test_another_text_in_the_same_place_is_added_and_an_edit_replaces(index, texts):
    index("inbox", {"essay.txt": ESSAY, "other.txt": KING})
    assert "stays" in index("inbox", {"essay.txt": GEESE}).warnings[0]
    edited = {"essay.txt": GEESE.replace("south", "north"), "other.txt": MILL}
    assert index("inbox", edited).changed == list(edited)
    assert texts() == [ESSAY, *edited.values()]
    assert index("inbox", prune=True).removed == ["essay.txt"]
    assert texts() == list(edited.values())
    index("inbox", {"long.txt": ESSAY})
    assert index("inbox", {"long.txt": ESSAY.replace("old", "new")}).changed


def test_removing_takes_only_the_one_that_is_meant(index, texts):
    for folder, text in (("2023", KING), ("2024", GEESE)):
        index(folder, {"essay.txt": text, "r.jsonl": json.dumps({"id": "r1", "text": text})})
    for name, problem in (("essay.txt", "whole path"), ("r1", r"r\.jsonl#r1")):
        with pytest.raises(InputError, match=problem):
            index(".", remove=[name])
    index("2024", remove=["essay.txt", "r.jsonl#r1"])
    assert texts() == [KING, KING]
