import pytest
from book_files import cleans, units

from quasiphrase.parsers.sentences.corpus import corpus_from_text

GUTENBERG = """\
The Project Gutenberg eBook of Salt Roads

You may copy this book freely.

Title: Salt Roads
       and Other Ways
Author: Ann Carter
Translator: B. Drover
Release Date: May 1, 2003 [EBook #1]

*** START OF THE PROJECT GUTENBERG EBOOK SALT ROADS ***

Produced by Some Volunteers

SALT ROADS

TRANSLATOR'S PREFACE

The author never saw the sea.

CONTENTS

I. The marsh and its people.

II. The pass ....... 14

BOOK I

CHAPTER I

THE MARSH

The carts left the marsh at dawn.[1] They were heavy with salt.

    [1] Dawn was at five.

    It is later now.

[Illustration: A cart.]

Nobody waved to them.

* * * * *

Chapter II. The Pass

Snow had closed the pass.

INDEX

Carts, their weight

NOTES

1. The pass is now a tunnel.

*** END OF THE PROJECT GUTENBERG EBOOK SALT ROADS ***

Donations are welcome.
"""


def test_a_gutenberg_book():
    corpus = corpus_from_text(GUTENBERG)
    assert [(s.clean, s.part) for s in corpus.sentences] == [
        ("The author never saw the sea.", "front"),
        ("The carts left the marsh at dawn.", "body"),
        ("They were heavy with salt.", "body"),
        ("Dawn was at five.", "notes"),
        ("It is later now.", "notes"),
        ("Nobody waved to them.", "body"),
        ("Snow had closed the pass.", "body"),
        ("Carts, their weight", "index"),
        ("The pass is now a tunnel.", "notes"),
    ]
    assert str(corpus.sentences[1].location) == "Book I, Chapter I, file line 33"
    assert corpus.sentences[6].location.chapter == "Book I, Chapter II"


def test_a_gutenberg_header_and_the_account_of_what_is_left_out():
    book = corpus_from_text(GUTENBERG).documents[0]
    assert (book.author, book.title, book.translator, book.released) == (
        "Ann Carter",
        "Salt Roads and Other Ways",
        "B. Drover",
        "May 1, 2003",
    )
    left_out = book.omitted_words()
    assert (left_out["contents"], left_out["note markers"], left_out["captions"]) == (12, 2, 3)


def test_keep_all_matches_the_apparatus_too():
    found = units(GUTENBERG, keep_all=True)
    assert {"SALT ROADS", "Donations are welcome.", "Nobody waved to them."} <= set(found)


def test_a_marker_that_opens_a_paragraph_does_not_make_it_a_note():
    corpus = corpus_from_text("The abbot spoke first.[4]\n\n[5]The prior said nothing.")
    assert [sentence.part for sentence in corpus.sentences] == ["body", "body"]


def test_an_essay_s_own_introduction_is_not_front_matter():
    text = "Introduction\n\nBees are small.\n\nMethods\n\nWe counted them.\n\nResults\n\nMany flew."
    corpus = corpus_from_text(text)
    assert [(s.part, s.location.chapter) for s in corpus.sentences] == [
        ("body", "Introduction"),
        ("body", "Methods"),
        ("body", "Results"),
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "heading",
    ["CHAPTER IV.", "Chapter the Fourth", "XII", "Of Winter Roads", "Capítulo 3", "2.1 Ice"],
)
def test_headings_are_left_out(heading, gap):
    prose = "The carts could not move until the frost had made the ground hard enough."
    assert units(gap.join([prose, heading, prose])) == [prose, prose]


@pytest.mark.parametrize(
    "text",
    [
        "Chapter 3 shows how the salt was taxed.",
        "Part one of the plan had failed.",
        '"STOP THE CART!"',
        "Article 2. Every carter shall pay the toll.",
        "Fine.",
    ],
)
def test_sentences_that_look_like_headings_are_kept(text):
    found = corpus_from_text(f"The day was cold.\n\n{text}\n\nThe night was colder.").sentences
    assert text in " ".join(sentence.text for sentence in found)


def test_a_text_all_in_capitals_is_kept():
    assert len(units("THE SHIP IS LOST.\n\nALL HANDS ARE SAFE.\n\nSEND MONEY AT ONCE.")) == 3


@pytest.mark.parametrize(
    "speech", ["{}.\n\n{}", "{}\n{}", "{}: {}", "{}. {}", "_{}._ {}", "{}.--{}", "{} (aside): {}"]
)
@pytest.mark.parametrize("case", [str.upper, str.title])
def test_speakers_labels_are_left_out(speech, case):
    lines = ["Is the bridge safe?", "It was safe in May.", "Then you go first.", "I will not."] * 2
    speakers = [case(name) for name in ("miller", "old carter")] * 4
    text = "\n\n".join(map(speech.format, speakers, lines))
    assert units(text) == lines


def test_words_before_a_colon_are_not_always_a_speaker():
    text = "Remember: the ice is thin.\n\nWe crossed at noon.\n\nResult: two carts were lost."
    assert " ".join(units(text)) == text.replace("\n\n", " ")


PAGES = [
    "The first cart left at dawn. The second was kept wait-",
    "ing by a lame horse. The third went round by",
    "the mill. The fourth never started at all.",
    "The fifth was sold for firewood. The sixth was",
    "lent to the vicar.",
]
PAGED = [
    ("The first cart left at dawn.", "11"),
    ("The second was kept waiting by a lame horse.", "11"),
    ("The third went round by the mill.", "12"),
    ("The fourth never started at all.", "13"),
    ("The fifth was sold for firewood.", "14"),
    ("The sixth was lent to the vicar.", "14"),
]


@pytest.mark.parametrize(
    ("page", "between"),
    [
        ("{n} SALT ROADS.\n\n{text}", "\n\n"),
        ("Salt Roads. {n}\n{text}", "\n"),
        ("{n}\n\nSalt Roads.\n\n{text}", "\n\n"),
        ("{text}\n\n{n}", "\n\n"),
        ("{text}\n- {n} -", "\n"),
        ("[Pg {n}]{text}", "\n"),
        ("Salt roads of the north\n{text}\n{n}\n", "\f"),
    ],
)
def test_sentences_run_across_page_furniture(page, between):
    text = between.join(page.format(n=n, text=text) for n, text in enumerate(PAGES, 11))
    assert [(s.clean, s.location.page) for s in corpus_from_text(text).sentences] == PAGED


def test_stanza_and_verse_numbers_are_not_pages():
    corpus = corpus_from_text(
        "1\nThe heron stands,\nThe river runs.\n\n2\nThe light goes down,      5\nThe cold comes."
    )
    assert cleans(corpus) == [
        "The heron stands, The river runs.",
        "The light goes down, The cold comes.",
    ]
    assert not corpus.documents[0].pages
