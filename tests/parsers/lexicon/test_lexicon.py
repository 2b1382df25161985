import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.data.analysis import Token
from quasiphrase.errors import ResourceError
from quasiphrase.parsers.lexicon import tables
from quasiphrase.parsers.lexicon.index import EntryIndex
from quasiphrase.parsers.lexicon.lexicon import Lexicon, shipped_wordnet
from quasiphrase.parsers.lexicon.tables import Ragged

NOUNS = ["king", "queen", "monarch", "dog", "horse", "animal", "war", "peace", "plum", "house"]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon()


def entry(lexicon, word):
    lemma, pos, language = (*word.split("/"), "en")[:3]
    return lexicon.entry(lemma, pos, language)


@pytest.mark.parametrize(
    ("one", "other", "kind", "path"),
    [
        ("buy/VERB", "purchase/VERB", "synonym", "buy -synonym- purchase"),
        ("spaniel/NOUN", "dog/NOUN", "broader", "spaniel -broader- dog"),
        ("animal/NOUN", "horse/NOUN", "broader", "animal -narrower- horse"),
        ("destruction/NOUN", "destroy/VERB", "related", "destruction -derivation- destroy"),
        (
            "oboe/NOUN",
            "bassoon/NOUN",
            "related",
            "oboe -broader- double-reed instrument -narrower- bassoon",
        ),
        ("love/VERB", "hate/VERB", "opposite", "love -antonym- hate"),
        ("damp/ADJ", "dry/ADJ", "opposite", "damp -antonym- dry"),
        ("adore/VERB", "loathe/VERB", "opposite", "adore -antonym- loathe"),
        ("roi/NOUN/fr", "rei/NOUN/pt", "translated", "roi -translation- rei"),
        ("guerre/NOUN/fr", "peace/NOUN", "opposite", "guerre -antonym- peace"),
    ],
)
def test_a_relation_names_its_path(lexicon, one, other, kind, path):
    relation = lexicon.relate(entry(lexicon, one), entry(lexicon, other))
    assert (relation.kind, relation.path) == (kind, path)


@pytest.mark.parametrize(("one", "other"), [("boat/NOUN", "plum/NOUN"), ("a/DET", "ampere/NOUN")])
def test_strangers_and_function_words_have_no_relation(lexicon, one, other):
    assert lexicon.relate(entry(lexicon, one), entry(lexicon, other)) is None


@pytest.mark.parametrize(
    ("word", "english"),
    [
        ("chien/NOUN/fr", "dog"),
        ("dire/VERB/fr", "say"),
        ("cœur/NOUN/fr", "heart"),
        ("coeur/NOUN/fr", "heart"),
        ("povo/NOUN/pt", "people"),
        ("ter/VERB/pt", "have"),
        ("donna/NOUN/it", "woman"),
        ("perro/NOUN/es", "dog"),
        ("Haus/NOUN/de", "house"),
    ],
)
def test_the_everyday_translation_comes_first(lexicon, word, english):
    assert lexicon.english(*word.split("/"))[0] == english


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("walketh/NOUN", "walk"),
        ("sitteth/VERB", "sit"),
        ("knowest/ADJ", "know"),
        ("hath/PROPN", "have"),
        ("lov'd/VERB", "love"),
        ("publick/ADJ", "public"),
        ("mice/NOUN", "mouse"),
        ("parloit/VERB/fr", "parler"),
        ("dar ele/VERB/pt", "dar"),
    ],
)
def test_old_forms_and_wrong_tags_are_forgiven(lexicon, word, lemma):
    found = entry(lexicon, word)
    assert found.lemma == lemma and found.senses


def test_a_wrong_lemma_gives_way_to_the_word_itself(lexicon):
    assert lexicon.entry_of(Token("Species", 0, 7, "speciz", "NOUN"), "en").lemma == "species"


def test_derivations_lead_to_the_verb(lexicon):
    assert lexicon.derivations("teacher", "NOUN")[0] == ("teach", "VERB")


def test_an_uncovered_language_has_no_entries(lexicon):
    assert lexicon.covers("de") and not lexicon.covers("la")
    assert lexicon.english("rex", "X", "la") == ()


def test_the_index_finds_just_the_related_words(lexicon):
    first = EntryIndex([entry(lexicon, "plum/NOUN"), None, entry(lexicon, "dog/NOUN")])
    second = EntryIndex([entry(lexicon, "poodle/NOUN"), entry(lexicon, "war/NOUN")])
    assert first.near(second) == {(2, 0)}


@given(st.sampled_from(NOUNS), st.sampled_from(NOUNS))
def test_strength_does_not_depend_on_order(lexicon, one, other):
    entries = [lexicon.entry(word, "NOUN", "en") for word in (one, other)]
    there, back = lexicon.relate(*entries), lexicon.relate(*reversed(entries))
    assert (there and there[:2]) == (back and back[:2])


@given(st.text(max_size=12), st.sampled_from(["NOUN", "VERB", "X"]), st.sampled_from(["en", "fr"]))
def test_any_string_can_be_looked_up(lexicon, word, pos, language):
    found = lexicon.entry(word, pos, language)
    assert all(0 < found.weights[sense] <= 1 for sense in found.senses)


@given(
    st.sampled_from([*NOUNS, "walk", "Saw", "better", "hath", "publick", "mice", "zorg"]),
    st.sampled_from(["", "s", "ed", "eth", "er", "e"]),
    st.sampled_from(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "X", "DET"]),
)
def test_a_headword_is_the_lemma_of_the_entry(lexicon, stem, ending, pos):
    found, headword = lexicon.entry(stem + ending, pos, "en"), lexicon.headword(stem + ending, pos)
    assert (headword and headword[0]) == (found.lemma if found.senses else None)


@given(st.lists(st.lists(st.integers(0, 2**31 - 1), max_size=4), max_size=6))
def test_rows_survive_packing(rows):
    unpacked = Ragged.unpack(Ragged.of(rows).pack("rows"), "rows")
    assert [unpacked[row] for row in range(len(unpacked))] == rows


def test_a_damaged_table_is_refused(tmp_path):
    table = tmp_path / "en.npz"
    shutil.copy(shipped_wordnet() / "en.npz", table)
    table.write_bytes(table.read_bytes()[:100_000])
    with pytest.raises(ResourceError, match="damaged"):
        Lexicon(tmp_path)


def test_a_newer_table_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(tables, "FORMAT", tables.FORMAT + 1)
        tables.write_table(tmp_path / "en.npz", "WordNet 9", {})
    with pytest.raises(ResourceError, match="newer"):
        Lexicon(tmp_path)
