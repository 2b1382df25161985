import pytest
from book_files import read, save

from quasiphrase.errors import ConfigError, InputError

TIDES = """\
Morning tide

Ebb a. The carts left the marsh.

Ebb b. The horses were tired.

Evening tide

Ebb a. The snow closed the pass.
"""
SECTIONS = """\
CHAPTER I

Sect. 1. The carts left the marsh.

Sect. 2. The horses were tired.

CHAPTER II

Sect. 3. The snow closed the pass.
"""


def places(corpus):
    return [sentence.location.chapter for sentence in corpus.sentences]


def corrected(folder, table):
    return read(folder, "a.txt", SECTIONS, divisions=save(folder, "places.csv", table))


def test_patterns_give_the_levels_in_order(tmp_path):
    corpus = read(tmp_path, "a.txt", TIDES, headings=(r"(\w+) tide", r"Ebb \w\.", "Flood"))
    assert places(corpus) == ["Morning, Ebb a", "Morning, Ebb b", "Evening, Ebb a"]
    assert corpus.sentences[0].text == "The carts left the marsh."
    assert corpus.warnings == ("No line of this side opens with the heading 'Flood'",)


def test_a_pattern_that_is_none_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="no regular expression"):
        read(tmp_path, "a.txt", TIDES, headings=("Ebb (",))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("from,chapter\n6,Coda", ["Chapter I, § 1", "Chapter I, § 2", "Coda, § 3"]),
        ("from,chapter\n1,Proem", ["Proem, § 1", "Proem, § 2", "Chapter II, § 3"]),
        (
            'from;chapter\nthe horses;"Chapter I, § 9"',
            ["Chapter I, § 1", "Chapter I, § 9", "Chapter II, § 3"],
        ),
        ("document,from,to,chapter\na,5,closed the pass,", ["Chapter I, § 1", None, None]),
        (
            "document,from,chapter\nb.txt,1,Proem",
            ["Chapter I, § 1", "Chapter I, § 2", "Chapter II, § 3"],
        ),
    ],
)
def test_a_row_holds_until_the_next_division(tmp_path, table, expected):
    assert places(corrected(tmp_path, table)) == expected


@pytest.mark.parametrize(
    ("row", "problem"), [("a.txt,Sect,X", "occurs 3 times"), ("a.txt,the mill,X", "is not in")]
)
def test_a_row_that_names_no_one_place_is_refused(tmp_path, row, problem):
    with pytest.raises(InputError, match=f"places.csv:2: .*{problem}"):
        corrected(tmp_path, f"document,from,chapter\n{row}")
