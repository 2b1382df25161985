import gzip
import sqlite3
from contextlib import closing

import pytest
from small_lexicons import ASSERTIONS, assertion

from quasiphrase.errors import InputError, ResourceError
from quasiphrase.parsers.lexicon.conceptnet import ConceptNet
from quasiphrase.parsers.lexicon.conceptnet_compiler import MAX_NEIGHBOURS, compile_conceptnet
from quasiphrase.parsers.lexicon.lexicon import Lexicon

CLEAN = ASSERTIONS.encode()


def compiled(folder, content):
    (folder / "dump").write_bytes(content)
    compile_conceptnet(folder / "dump", folder / "table é #1.sqlite", ["en", "fr"])
    return folder / "table é #1.sqlite"


@pytest.fixture(scope="module")
def associate(tmp_path_factory):
    lexicon = Lexicon(conceptnet=compiled(tmp_path_factory.mktemp("conceptnet"), CLEAN))

    def between(*words):
        parts = [word.split("/") for word in words]
        return lexicon.associate(*(lexicon.entry(word, "NOUN", code) for code, word in parts))

    return between


@pytest.mark.parametrize(
    ("one", "other", "kind", "path"),
    [
        ("en/umbrellas", "en/rain", "related", "umbrella -UsedFor-> rain"),
        ("en/boat", "en/sloop", "broader", "boat <-IsA- sloop"),
        ("fr/pébroc", "en/umbrella", "translated", "pébroc -Synonym- umbrella"),
        ("fr/coeur", "en/ticker", "translated", "coeur -Synonym- ticker"),
        ("fr/pébroc", "en/brolly", "related", "pébroc -Synonym- umbrella -RelatedTo- brolly"),
    ],
)
def test_an_association_names_its_path(associate, one, other, kind, path):
    relation = associate(one, other)
    assert (relation.kind, relation.path) == (kind, f"{path} (ConceptNet)")


@pytest.mark.parametrize("other", ["en/cat", "en/boat", "en/brolly", "en/unheard"])
def test_denials_and_long_shots_are_no_association(associate, other):
    assert associate("en/rain", other) is None


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN),
        CLEAN.replace(b"\n", b"\r\n\r\n"),
        b"\xef\xbb\xbf" + CLEAN.rstrip(),
    ],
)
def test_only_edges_between_single_words_of_our_languages_are_kept(tmp_path, content):
    with closing(ConceptNet(compiled(tmp_path, content))) as table:
        assert table.edges == 6


def test_a_word_keeps_its_strongest_neighbours(tmp_path):
    count = MAX_NEIGHBOURS + 20
    lines = [assertion("RelatedTo", "en/hub", f"en/w{n}", 1 + (n >= 20)) for n in range(count)]
    with closing(ConceptNet(compiled(tmp_path, "".join(lines).encode()))) as table:
        kept = table.neighbours(table.term("hub", "en"))
        assert set(kept) == {table.term(f"w{n}", "en") for n in range(20, count)}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "no edge"),
        (CLEAN + b"2 300\n", "dump:10: not one of ConceptNet's assertions"),
        (gzip.compress(CLEAN)[:-20], "cut short"),
        (assertion("Synonym", "fr/été", "en/summer").encode("cp1252"), "dump:1: not in UTF-8"),
    ],
)
def test_a_bad_dump_is_refused_with_its_cause(tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        compiled(tmp_path, content)


def test_a_newer_or_damaged_table_is_refused(tmp_path):
    path = compiled(tmp_path, CLEAN)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ResourceError, match="newer"):
        ConceptNet(path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ResourceError, match="damaged"):
        ConceptNet(path)
