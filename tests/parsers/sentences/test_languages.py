import pytest

from quasiphrase.errors import ConfigError
from quasiphrase.parsers.sentences.corpus import corpus_from_text
from quasiphrase.parsers.sentences.languages import detect_language, language_code


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Go home.", "en"),
        ("A man sings.", "en"),
        ("1492", "en"),
        ("Le roi dort.", "fr"),
        ("O rei dorme.", "pt"),
        ("Der Hund schläft.", "de"),
        ("Il re dorme nel suo letto.", "it"),
        ("El rey perdonó al ladrón.", "es"),
        ("De koning slaapt in zijn bed.", "nl"),
        ("Król śpi w łóżku.", "pl"),
        ("Царь спит.", "ru"),
        ("Agricola filiam suam in horto vocat et rosas ei dat.", "la"),
        ("Mae'r afon wedi codi yn y nos ac mae'r bont ar gau i bawb.", "cy"),
        ("河水在夜里涨了，我们只好等着。", "zh"),
    ],
)
def test_detection(text, language):
    assert detect_language(text) == language


def test_a_doubtful_text_takes_the_expected_language():
    assert detect_language("Maria canta.", expected="it") == "it"
    assert detect_language("Maria canta.", expected="pt") == "pt"


def test_a_sentence_in_another_language_is_marked():
    corpus = corpus_from_text(
        "The old man had a saying for every trouble that came to the house. "
        "Agricola filiam suam in horto vocat et rosas ei dat. Peter Quince nodded gravely. "
        "None of us knew what he meant by it, and we did not like to ask."
    )
    assert [sentence.foreign for sentence in corpus.sentences] == [None, "la", None, None]
    assert {sentence.language for sentence in corpus.sentences} == {"en"}


@pytest.mark.parametrize("name", ["FR", "fr-CA", "fr_FR", "French", "fra", " français "])
def test_names_of_a_language(name):
    assert language_code(name) == "fr"


@pytest.mark.parametrize("name", ["", "zz", "Elvish"])
def test_an_unknown_language_is_refused(name):
    with pytest.raises(ConfigError, match="Unknown language"):
        language_code(name)
