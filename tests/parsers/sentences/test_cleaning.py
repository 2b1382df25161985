import unicodedata

import pytest
from book_files import units

from quasiphrase.errors import InputError
from quasiphrase.parsers.sentences.corpus import sentence_from_text


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("The ﬁrſt ofﬁce was Cæsar’s.", "The first office was Caesar's."),
        ("“Yes,” she said, ‘if I may.’", "\"Yes,\" she said, 'if I may.'"),
        (unicodedata.normalize("NFD", "Le cœur a été brisé."), "Le coeur a été brisé."),
        ("Il a dit «\u00a0non\u00a0»\u202f!", 'Il a dit "non"!'),
        ("The king[12] rode out(*) at dawn.³", "The king rode out at dawn."),
        ("It was, as [7]Pliny says, _very_ cold.", "It was, as Pliny says, very cold."),
        ("A har\u00adbour\u200b wall.", "A harbour wall."),
        ("It was <i>far</i> too *cold* for us.", "It was far too cold for us."),
        ("He came,--he saw.", "He came, — he saw."),
        ("The room is 12 m² and x_1 is 2*3.", "The room is 12 m² and x_1 is 2*3."),
    ],
)
def test_plain_forms(text, clean):
    sentence = sentence_from_text(text)
    assert (sentence.text, sentence.clean) == (text, clean)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("They found great com-\nfort in it.", "They found great comfort in it."),
        ("They found great com¬ \n  fort in it.", "They found great comfort in it."),
        ("It was a well-\nmeant gift.", "It was a well-meant gift."),
        ("He read the Anglo-\nSaxon laws.", "He read the Anglo-Saxon laws."),
        ("Ela disse-\n-lhe a verdade.", "Ela disse-lhe a verdade."),
    ],
)
def test_words_broken_at_line_ends(text, clean):
    assert units(text) == [clean]


def test_a_text_s_own_spelling_decides_a_hyphen():
    assert units("We go to-day. They go to-\nday as well.")[1] == "They go to-day as well."


def test_spans_lead_back_to_the_original():
    sentence = sentence_from_text("The  ﬁne[3] cafe\u0301 was re-\n built.", "en")

    def original(word):
        start = sentence.clean.index(word)
        return sentence.text[slice(*sentence.original_span((start, start + len(word))))]

    assert [original(word) for word in ("The", "fine", "café", "was", "rebuilt")] == [
        "The",
        "ﬁne",
        "cafe\u0301",
        "was",
        "re-\n built",
    ]


def test_a_wrapped_sentence_needs_no_offsets():
    assert sentence_from_text("The tide\nturned.", "en").offsets == ()


def test_an_empty_sentence_is_refused():
    with pytest.raises(InputError, match="empty"):
        sentence_from_text(" \n")
