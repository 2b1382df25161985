import itertools
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from quasiphrase.cli.app import build_app
from quasiphrase.data.storage.cache import Cache, cache_key
from quasiphrase.data.storage.sizes import parse_size
from quasiphrase.errors import ConfigError


def store_of(cache):
    return next(cache.folder.glob("*.sqlite3"))


@given(st.lists(st.dictionaries(st.binary(min_size=1, max_size=2), st.binary()), max_size=3))
def test_it_behaves_as_a_dictionary(batches):
    with tempfile.TemporaryDirectory() as folder:
        cache, expected = Cache(Path(folder, "données")), {}
        for batch in batches:
            cache.put(batch)
            expected |= batch
        assert cache.get([*expected, b"absent"]) == expected


def test_keys_keep_their_parts_apart():
    assert len({cache_key("ab", "c"), cache_key("a", "bc"), cache_key("ab", "c", None)}) == 3


def test_the_limit_drops_what_was_unused_for_longest(tmp_path):
    days = itertools.count(step=86_400)
    cache = Cache(tmp_path, clock=lambda: next(days))
    cache.set_limit(300_000)
    for number in range(40):
        cache.put({bytes([number]): bytes(20_000)})
        cache.get([bytes([0])])
        assert store_of(cache).stat().st_size <= 300_000
    kept = sorted(key[0] for key in cache.get(bytes([number]) for number in range(40)))
    assert len(kept) >= 10
    assert kept == [0, *range(41 - len(kept), 40)]


def test_a_value_larger_than_the_limit_does_not_empty_the_cache(tmp_path):
    cache = Cache(tmp_path)
    cache.set_limit(100_000)
    cache.put({b"small": b"x"})
    cache.put({b"huge": bytes(200_000)})
    assert cache.get([b"small", b"huge"]) == {b"small": b"x"}


def test_a_damaged_value_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.put({b"a": b"the mill burned", b"b": b"geese"})
    store = store_of(cache)
    store.write_bytes(store.read_bytes().replace(b"the mill burned", b"the mill turned"))
    assert cache.get([b"a", b"b"]) == {b"b": b"geese"}


@pytest.mark.parametrize("damage", [lambda data: data[:5000], lambda data: b"junk" * 4096])
def test_a_damaged_file_starts_afresh(tmp_path, capsys, damage):
    cache = Cache(tmp_path)
    cache.put({b"a": bytes(50_000)})
    store_of(cache).write_bytes(damage(store_of(cache).read_bytes()))
    assert cache.get([b"a"]) == {}
    assert "damaged" in capsys.readouterr().err
    cache.put({b"a": b"again"})
    assert cache.get([b"a"]) == {b"a": b"again"}


def test_a_cache_that_cannot_be_written_warns_once(tmp_path, capsys):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache")
    cache.put({b"a": b"1"})
    cache.put({b"b": b"2"})
    assert cache.get([b"a"]) == {}
    assert capsys.readouterr().err.count("cannot be written") == 1


def test_the_command_shows_limits_and_clears(tmp_path):
    def run(*arguments):
        environment = {"QUASIPHRASE_HOME": str(tmp_path)}
        return CliRunner().invoke(build_app(), ["cache", *arguments], env=environment).stdout

    assert "Entries: 0" in run()
    Cache(tmp_path / "cache").put({b"a": bytes(900_000), b"b": b"2"})
    assert "Entries: 2" in run("show")
    assert "Entries: 1" in run("limit", "0.5 MB")
    assert "Entries: 0" in run("clear")
    assert "Limit:   500.0 kB" in run()


@pytest.mark.parametrize(
    ("text", "size"),
    [("500MB", 5e8), ("2 g", 2e9), ("1,5 Go", 1.5e9), ("4GiB", 4 << 30), (" 0.5kb ", 500)],
)
def test_sizes_as_people_write_them(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "500", "-1GB", "lots", "1,500MB"])
def test_unclear_sizes_are_refused(text):
    with pytest.raises(ConfigError, match="such as 500MB"):
        parse_size(text)
