"""What is read on another core, or taken from the cache, is what reading would give now."""

import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from searching import CHESS, FLOOD, FLOOD_RETOLD, write_texts

from quasiphrase.data import forking
from quasiphrase.data.document import Corpus, Document, Location, Region, Sentence
from quasiphrase.data.storage.cache import Cache
from quasiphrase.errors import InputError
from quasiphrase.hybrid.shelf import inputs, readings
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

PLAIN = ReadOptions()


def read(suspect, source, cache=None, options=PLAIN, chores=()):
    return inputs.Inputs([str(suspect)], [str(source)], (), options, options).read(cache, chores)


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def forks(monkeypatch):
    monkeypatch.setattr(inputs, "_BOOK_BYTES", 1)
    monkeypatch.setattr(forking, "usable_cores", lambda: 2)


@given(st.text(st.characters()), st.booleans())
def test_a_corpus_is_packed_whole(text, flag):
    document = Document(text, text, "fr", extracted=flag, line=1, pages=(Region(0, 1, text),))
    place = Location(text, None, 1, flag)
    sentence = Sentence(text, 0, 1, text, text, "fr", 1, (0, 2), place, verse=flag, printed=text)
    corpus = Corpus((document,), (sentence,), (text,))
    back = readings.unpacked(readings.packed(corpus))
    assert back == corpus and back.sentences[0].location.edition_line is flag


def test_only_the_side_that_changed_is_read_again(tmp_path, cache, monkeypatch):
    suspect, source = write_texts(tmp_path, a=FLOOD_RETOLD, b=FLOOD)
    first, asked = read(suspect, source, cache), []
    monkeypatch.setattr(
        readings, "read_corpus", lambda *own: asked.append(own[0]) or read_corpus(*own)
    )
    assert read(suspect, source, cache) == first and not asked
    # An edit that keeps the size and the time of the file.
    stat = suspect.stat()
    suspect.write_text(suspect.read_text().replace("e", "a", 1))
    os.utime(suspect, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    edited = read(suspect, source, cache)
    assert asked == [[str(suspect)]]
    assert edited == read(suspect, source) != first


def test_a_folder_is_read_again_when_a_file_comes_or_is_renamed(tmp_path, cache):
    [suspect], [first] = write_texts(tmp_path, a=FLOOD_RETOLD), write_texts(tmp_path / "s", b=FLOOD)

    def names():
        return [one.name[-5:] for one in read(suspect, first.parent, cache)[1].documents]

    assert names() == ["b.txt"]
    write_texts(first.parent, c=CHESS)
    assert names() == ["b.txt", "c.txt"]
    first.rename(first.with_name("d.txt"))
    assert names() == ["c.txt", "d.txt"]


def test_a_changed_option_or_table_is_heeded(tmp_path, cache):
    suspect, source = write_texts(tmp_path, a=["The zorble rose over the town."], b=FLOOD)
    table = tmp_path / "variants.tsv"
    for word in ("river", "smoke"):
        table.write_text(f"variant\tmodern\nzorble\t{word}\n")
        [sentence] = read(suspect, source, cache, ReadOptions(variants=table))[0].sentences
        assert word in sentence.clean
    assert "zorble" in read(suspect, source, cache)[0].sentences[0].clean
    assert read(suspect, source, cache, ReadOptions("fr"))[0].documents[0].language == "fr"


def test_a_file_that_is_saved_while_it_is_read_is_not_kept(tmp_path, cache, monkeypatch):
    suspect, source = write_texts(tmp_path, a=FLOOD_RETOLD, b=FLOOD)
    with monkeypatch.context() as patch:
        patch.setattr(
            readings,
            "read_corpus",
            lambda *own: write_texts(tmp_path, a=CHESS) and read_corpus(*own),
        )
        assert read(suspect, source, cache)[0].sentences[0].text == CHESS[0]
    write_texts(tmp_path, a=FLOOD_RETOLD)
    assert read(suspect, source, cache)[0].sentences[0].text == FLOOD_RETOLD[0]


def test_books_that_are_read_on_another_core_are_read_alike(tmp_path, forks):
    suspect, source, empty = write_texts(tmp_path, a=FLOOD_RETOLD, b=FLOOD, c=())
    assert read(suspect, source, chores=[print]) == read(suspect, source)
    with pytest.raises(InputError, match=r"c\.txt"):
        read(suspect, empty, chores=[print])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once_and_never_kept(tmp_path, cache, forks):
    [source], pipe = write_texts(tmp_path, b=FLOOD), tmp_path / "pipe"
    os.mkfifo(pipe)
    for text in (FLOOD_RETOLD[0], CHESS[0]):
        threading.Thread(target=pipe.write_text, args=(text,), daemon=True).start()
        assert read(pipe, source, cache, chores=[print])[0].sentences[0].text == text
