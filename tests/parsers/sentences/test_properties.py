import re
import unicodedata
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from quasiphrase.data.readers.content import EmptyError
from quasiphrase.parsers.sentences.corpus import ReadOptions, corpus_from_text

WORDS = [
    *("the", "mill", "The", "River", "Mr.", "etc.", "I", "ﬁne", "cafe\u0301", "ſaid", "cœur"),
    *("well-known", "12", "1840", "河水", "IV", "_so_"),
]
MARKS = [
    *[" "] * 8,
    *(". ", ", ", "; ", "? ", "!” ", " “", ' "', "--", " — ", "...", "\n", "\n\n", "-\n", "\r\n"),
    *("\f", "\u00a0", "[3]", "(*)", " « ", " » ", "。", "\n\nCHAPTER II\n\n", "\n\nCONTENTS\n\n"),
    *("\n\n17\n\n", "\n\nJOHN: ", "\n- ", "\n\nNOTES\n\n", "[Pg 4]", "\n\n[3] ", "\xad"),
]
booklike = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(MARKS)), max_size=60).map(
    lambda pairs: "".join(word + mark for word, mark in pairs)
)
any_text = st.one_of(booklike, booklike, st.text(max_size=80))
quick = settings(max_examples=120)


def read(text, split):
    try:
        return corpus_from_text(text, "text", ReadOptions(language="en", split=split))
    except EmptyError:
        return None


def letters(text):
    plain = unicodedata.normalize("NFKD", text).replace("œ", "oe")
    return "".join(filter(str.isalpha, plain))


@quick
@given(any_text, st.booleans())
def test_offsets_point_at_the_sentence_s_own_characters(text, split):
    corpus = read(text, split)
    sentences = corpus.sentences if corpus else ()
    for position, sentence in enumerate(sentences):
        assert sentence.text == text[sentence.start : sentence.end] == sentence.text.strip() != ""
        assert sentence.position == position
        assert sentence.location.line == text.count("\n", 0, sentence.start) + 1
        assert sentence.clean
        assert "\n" not in sentence.clean
    assert all(one.end <= other.start for one, other in pairwise(sentences))


@quick
@given(any_text, st.booleans())
def test_no_word_outside_the_omitted_parts_is_lost(text, split):
    corpus = read(text, split)
    if corpus is None:
        assert "mill" not in text or "CONTENTS" in text
        return
    omitted = {n for r in corpus.documents[0].omitted for n in range(r.start, r.end)}
    matched = {n for s in corpus.sentences for n in range(s.start, s.end)}
    assert all(n in omitted or n in matched for n, c in enumerate(text) if c.isalnum())


@quick
@given(booklike)
def test_cleaning_keeps_every_letter_and_maps_each_word_back(text):
    corpus = read(text, split=True)
    if corpus is None:
        return
    omitted = {n for r in corpus.documents[0].omitted for n in range(r.start, r.end)}

    def kept(start, end):
        return letters("".join(text[n] for n in range(start, end) if n not in omitted))

    for sentence in corpus.sentences:
        assert letters(sentence.clean) == kept(sentence.start, sentence.end)
        for word in re.finditer(r"[^\W\d_]+", sentence.clean):
            start, end = sentence.original_span(word.span())
            assert kept(sentence.start + start, sentence.start + end) == letters(word[0])
