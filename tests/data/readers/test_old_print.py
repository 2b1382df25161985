import pytest
from book_files import units

from quasiphrase.parsers.sentences.corpus import corpus_from_text

FAR = " " * 40
PAGES = [
    "The carts left the marsh at dawn, and they were",
    "heavy with salt. Snow had closed the pass before",
    "Martinmas, so that the men sold what they could in the",
    "village and went home on foot.",
]
WHOLE = [
    "The carts left the marsh at dawn, and they were heavy with salt.",
    "Snow had closed the pass before Martinmas, so that the men sold what they could in the"
    " village and went home on foot.",
]


@pytest.mark.parametrize("turn", ["\n\f{} SALT ROADS\n\n", "\n\n{} SALT ROADS\n\n", "\f"])
@pytest.mark.parametrize(
    "feet",
    [
        ("heavy", "Martinmas,", "village"),
        ("A 2 heavy", "B iij Mar-", "Vol. I. C village"),
        (f"Aa3\n{FAR}heavy", f"B{FAR}Martinmas", f"{FAR}vil1agc"),
        (f"{FAR}A 2", f"{FAR}A 3", f"{FAR}B 2"),
    ],
    ids=["bare", "signed", "garbled", "signatures"],
)
def test_catchwords_and_signatures(turn, feet):
    pages = (
        f"{page}\n{foot}{turn.format(n)}"
        for n, (page, foot) in enumerate(zip(PAGES, feet, strict=False), 12)
    )
    assert units(turn.format(11) + "".join(pages) + PAGES[-1]) == WHOLE


def test_a_catchword_where_nothing_else_marks_the_page():
    assert units(f"{PAGES[0]}\n{FAR}heavy\nheavy with salt.") == WHOLE[:1]


def test_a_short_last_line_and_a_repeated_word_are_text():
    text = "The carts, he said, were very,\nvery heavy for such as\nus\fwho had to push them."
    assert units(text) == [" ".join(text.split())]


def test_page_numbers_keep_step_past_a_plate():
    numbers = [11, 12, 13, None, 14, 15, 16]
    text = "\f".join(f"Cart {n} left at dawn.\n{folio or ''}\n" for n, folio in enumerate(numbers))
    pages = [sentence.location.page for sentence in corpus_from_text(text).sentences]
    assert pages == ["11", "12", "13", "[4]", "14", "15", "16"]


@pytest.mark.parametrize(
    "name",
    ["Genl. Hope", "Majr. Drover", "Robt. Carter", "Benj. Hill", "Honble. Mr. Low", "Monsr. Sel"],
)
def test_an_unlisted_abbreviation_before_a_name(name):
    text = f"We hope and hope again that {name} will bring the salt."
    assert [sentence.text for sentence in corpus_from_text(text).sentences] == [text]


def test_an_abbreviation_that_the_text_shows_by_its_habit():
    sentences = [f"So says Hippoc. {name} in his book." for name in ("Cous", "Junior", "Senior")]
    assert units(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I gave the salt to Ben.", "Carter paid for it."),
        ("I gave the salt to Pell.", "Carter paid for it."),
        ("I gave the salt to the Genl.", "He paid for it."),
    ],
)
def test_a_name_may_still_end_a_sentence(first, second):
    assert units(f"{first} {second}") == [first, second]


def test_numbered_headings_are_not_running_heads():
    text = "".join(f"THE CARTER No. {n}\n\nCart {n} left\nat dawn.\n\n" for n in (1, 2, 3))
    assert set(corpus_from_text(text).documents[0].omitted_words()) == {"headings"}
