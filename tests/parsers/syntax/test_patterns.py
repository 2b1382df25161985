import re

from hypothesis import given, settings
from hypothesis import strategies as st

from quasiphrase.parsers.syntax.patterns import factored, factoring

LETTERS = f"[{'a-zé' * 130}]"
OPENINGS = ("anti-", "d[eu]mi-", "r?é?entr'", "ex-")
PATTERN = "(?iu)" + "|".join(
    [
        *(f"(?:^{opening}{LETTERS}+$)" for opening in OPENINGS),
        f"(?:^by-pass{LETTERS}*$)",
        f"(?:^{LETTERS}+-de-(?:l')?{LETTERS}+$)",
    ]
)
PIECES = ("anti", "demi", "entr", "ré", "by", "pass", "de", "l'", "-", "'", "EX", "é", "1")


def test_alternatives_that_end_alike_share_their_end():
    assert factored(PATTERN).count(LETTERS) == 4
    assert factored("a|b") == "a|b"


@settings(derandomize=True, max_examples=500)
@given(st.sampled_from(["", "anti-", "by-pass", "a-de-"]), st.lists(st.sampled_from(PIECES)))
def test_a_factored_pattern_matches_the_same_words(opening, pieces):
    word = opening + "".join(pieces[:3])
    assert bool(re.match(factored(PATTERN), word)) == bool(re.match(PATTERN, word))


def test_compiling_is_as_it_was_after_the_block():
    plain = re.compile
    with factoring():
        assert re.compile("a+").match("aa")
    assert re.compile is plain


def test_french_compounds_stay_whole(analyse):
    words = [token.text for token in analyse("Un anti-héros entr'ouvre la porte.", "fr").tokens]
    assert words[1:3] == ["anti-héros", "entr'ouvre"]
