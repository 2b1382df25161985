from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from quasiphrase.data.readers.printed.page import Page, Word, strips
from quasiphrase.data.readers.printed.writer import write_pages


@st.composite
def words(draw):
    text = draw(
        st.sampled_from(["salt", "The carts left the marsh", "end.", "S", "1", "2 Six", "-"])
    )
    left, size = draw(st.sampled_from([10, 72, 80, 300])), draw(st.sampled_from([7, 11, 11, 40]))
    return Word(text, left, left + len(text) * size / 2, 7 * draw(st.integers(0, 20)), size)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(words(), max_size=25), max_size=3))
def test_any_layout_keeps_every_character_once(pages):
    printed = Counter("".join(word.text for page in pages for word in page).replace(" ", ""))
    book = write_pages([Page(str(n), strips(page)) for n, page in enumerate(pages)], "a", "pdf")
    assert Counter("".join(book.text.split())) == printed
