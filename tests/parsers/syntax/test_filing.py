from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.data.analysis import Utterance
from quasiphrase.errors import InputError
from quasiphrase.parsers.syntax.filing import Filing, locate

FILING = Filing(
    Path("mine.amr"),
    "graph",
    [
        ("1", "Go.", "order"),
        ("2", "Go?", "question"),
        ("3", "zoë does n't owe -LRB- 1.5 -RRB- pounds .", "debt"),
        ("4", None, "bare"),
        ("5", None, "twin"),
        ("5", None, "other twin"),
    ],
)


@pytest.mark.parametrize(
    ("text", "name", "item"),
    [
        ("Go?", None, "question"),
        ("GO ?", None, "question"),
        ("Zoe\u0308 doesn’t owe (1.5) pounds", None, "debt"),
        ("Anything.", "4", "bare"),
        ("Va-t'en.", "1", "order"),
        ("Go?", "3", "question"),
    ],
)
def test_a_sentence_is_found_by_id_or_by_its_text(text, name, item):
    assert FILING.find(Utterance(text, "en", name)) == item


@pytest.mark.parametrize(
    ("text", "name", "problem"),
    [
        ("Zoë doesn't owe 15 pounds.", None, "mine.amr: no graph has .*15 pounds"),
        ("Stay.", "5", "2 have its id"),
    ],
)
def test_a_missing_sentence_is_an_error(text, name, problem):
    with pytest.raises(InputError, match=problem):
        FILING.find(Utterance(text, "en", name))


def test_words_are_located_despite_other_marks_and_case():
    text = "“Don’t,” said the Cœur-de-Lion."
    words = ["``", "do", "n't", ",", "''", "said", "the", "coeur", "@-@", "de", "@-@", "lion", "."]
    found = [text[slice(*span)] for span in locate(words, text)]
    assert found == ["“", "Do", "n’t", ",", "”", "said", "the", "Cœur", "-", "de", "-", "Lion", "."]


@given(st.text(st.characters(categories=("L", "P", "Zs")), max_size=30))
def test_a_text_s_own_words_are_located_exactly(text):
    assert [text[slice(*span)] for span in locate(text.split(), text)] == text.split()
