"""The faiss index against exact search, on shards that hold vectors alone."""

import numpy as np
import pytest

from quasiphrase.data.storage import vectors
from quasiphrase.data.storage.manifest import Manifest, SourceFile
from quasiphrase.data.storage.writer import open_writer


@pytest.fixture
def shelf(tmp_path):
    with open_writer(tmp_path / "étagère", Manifest("made up", "made up")) as writer:
        yield writer


def add(writer, count):
    number = writer.manifest.next_number
    block = np.random.default_rng(number).normal(size=(count, 24))
    block = (block / np.linalg.norm(block, axis=1, keepdims=True)).astype(np.float16)
    file = SourceFile(str(number), str(number), None, None, 0, count)
    writer.add([file], {}, [], ({"vector": row.tobytes()} for row in block))
    return (number << vectors.ROW_BITS) + np.arange(count), block.astype(np.float32)


def nearest(writer, queries, count):
    return vectors.nearest(writer.folder, writer.manifest, queries, count)


def test_it_keeps_what_exact_search_finds(shelf):
    ids, stored = map(np.concatenate, zip(add(shelf, 1500), add(shelf, 700), strict=True))
    queries = stored[::50]
    exact = ids[np.argsort(-(queries @ stored.T), axis=1)[:, :10]]
    np.testing.assert_array_equal(nearest(shelf, queries, 10), exact)
    shelf.finish(complete=True)
    found = nearest(shelf, queries, 10)
    assert np.mean([np.isin(*pair) for pair in zip(exact, found, strict=True)]) > 0.95


def test_shards_come_and_go_without_training_again(shelf):
    (old_ids, old), _ = add(shelf, 200), add(shelf, 200)
    shelf.finish(complete=True)
    new_ids, new = add(shelf, 100)
    shelf.drop(shelf.manifest.shards[0])
    for _ in ("before the faiss index is brought up to date", "after"):
        np.testing.assert_array_equal(nearest(shelf, new, 1)[:, 0], new_ids)
        assert not np.isin(nearest(shelf, old, 5), old_ids).any()
        shelf.finish(complete=True)
    assert shelf.manifest.vectors.trained_on == 400
    add(shelf, 1000)
    shelf.finish(complete=True)
    assert shelf.manifest.vectors.trained_on == 1300
    assert len(list(shelf.folder.glob("*.faiss"))) == 1


def test_a_shelf_of_one_sentence(shelf):
    ids, stored = add(shelf, 1)
    shelf.finish(complete=True)
    assert nearest(shelf, stored, 3).tolist() == [[ids[0], -1, -1]]


def test_a_damaged_faiss_file_is_passed_over_and_written_again(shelf, capsys):
    ids, stored = add(shelf, 100)
    shelf.finish(complete=True)
    next(shelf.folder.glob("*.faiss")).write_bytes(b"junk")
    np.testing.assert_array_equal(nearest(shelf, stored, 1)[:, 0], ids)
    assert "slower" in capsys.readouterr().err
    shelf.finish(complete=True)
    np.testing.assert_array_equal(nearest(shelf, stored, 1)[:, 0], ids)
    assert not capsys.readouterr().err
