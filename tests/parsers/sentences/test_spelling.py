import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quasiphrase.errors import InputError
from quasiphrase.parsers.sentences.corpus import (
    ReadOptions,
    corpus_from_text,
    read_corpus,
    sentence_from_text,
)
from quasiphrase.parsers.sentences.spelling.variants import Variants


def cleaned(text, **options):
    return [one.clean for one in corpus_from_text(text, options=ReadOptions(**options)).sentences]


@pytest.mark.parametrize(
    ("old", "modern"),
    [
        (
            "Shee gaue vs theyr keyes, and neuer shewed anie ioy or pittie.",
            "She gave us their keys, and never showed any joy or pity.",
        ),
        ("He that hopeth and wisheth hath nothing.", "He that hopes and wishes has nothing."),
        (
            "’Tis a lov’d child, nourish’d and begg’d for.",
            "It is a loved child, nourished and begged for.",
        ),
        ("Thou lovest the yellow leafe of the towre.", "Thou lovest the yellow leaf of the tower."),
        ("The leafe of the houfe was loft.", "The lease of the house was lost."),
        ("Wee doe feare the sting of a bee.", "We do fear the sting of a bee."),
        ("The VVorld is full of publique warres.", "The World is full of public wars."),
        (
            "The failors fold the fame fpices laft fummer.",
            "The sailors sold the same spices last summer.",
        ),
        (
            "Il parloit bien, & ses enfans étoient foibles.",
            "Il parlait bien, et ses enfants étaient faibles.",
        ),
        (
            "Le Roy estoit aymé, mais i’ay veu sa teste.",
            "Le Roi était aimé, mais j'ai vu sa teste.",
        ),
        (
            "Elle não quiz fallar d’ella na pharmacia d’Evora.",
            "Ele não quis falar dela na farmácia de Évora.",
        ),
    ],
)
def test_a_sentence_alone_is_respelt(old, modern):
    sentence = sentence_from_text(old)
    assert (sentence.text, sentence.clean) == (old, modern)


@pytest.mark.parametrize(
    "text",
    [
        "A wee doe and a bee fled the fame of the loft, as we'd seen.",
        "Clarke, Browne and Annie Greene told the VP of Leeds vs Derby.",
        "The neighbours travelled to the centre to fulfil their programme.",
        "He waited untill the kinase bound its ligand; see www.olde-warre.org or love@neuer.org.",
        "Her motto was ille ego qui quondam gracili modulatus avena, and she kept it.",
        "François croit que le roi boit, et que Benoît doit connaitre Leroy.",
        "O director fez de facto uma óptima acção, e a idéia do prêmio é dele.",
        "Ele nao sabe a historia do rally que passou no shopping.",
        "Der Kaiser gieng durch das Thor.",
    ],
)
def test_modern_text_is_untouched(text):
    sentence = sentence_from_text(text)
    assert (sentence.clean, sentence.printed) == (text, None)


def test_a_doubtful_word_follows_the_habits_of_its_text():
    doubtful = "So let it bee until the morning comes."
    old = "The souldiers came vnto the towne. They had neuer seene such a place before."
    assert cleaned(f"{old} {doubtful}")[-1] == "So let it be until the morning comes."
    assert cleaned(f"The soldiers came to the town at night. {doubtful}")[-1] == doubtful


def test_an_old_quotation_is_respelt_in_a_modern_book():
    modern = "The editor keeps a wee bee in a jar on the desk. " * 150
    read = cleaned(f"{modern}Hee neuer gaue vs anie cause to complaine.")
    assert set(read) == {modern[:48], "He never gave us any cause to complain."}


def test_f_stays_where_a_scanned_book_prints_short_s():
    scan = "The paffengers were loft in the ftorm. Moft of the fhips were fold at once."
    preface = "The fame of this history has lasted and still spreads."
    assert cleaned(f"{preface} {scan}") == [
        preface,
        "The passengers were lost in the storm.",
        "Most of the ships were sold at once.",
    ]


def test_records_share_the_habits_of_their_file(tmp_path):
    lines = ["Elle fallou com aquelle homem.", "O anno passou depressa.", "Tambem ha agua no rio."]
    path = tmp_path / "letters.jsonl"
    path.write_text("".join(f'{{"id": "{n}", "text": "{t}"}}\n' for n, t in enumerate(lines)))
    assert read_corpus(path).sentences[-1].clean == "Também há água no rio."


def test_a_one_letter_word_maps_to_the_whole_printed_one():
    sentence = sentence_from_text("Elle he pae d’aquella menina.", "pt")
    spans = (sentence.original_span(word.span()) for word in re.finditer(r"\w+", sentence.clean))
    assert sentence.clean == "Ele é pai daquela menina."
    assert [sentence.text[a:b] for a, b in spans] == ["Elle", "he", "pae", "d’aquella", "menina"]


WORDS = ["hee", "neuer", "wil", "ſinne", "ﬁnde", "lov’d", "Iustice", "deli-\nuered", "the", "vp"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", ",  ", "\n", " -- "])),
             min_size=1, max_size=12)
)  # fmt: skip
def test_every_word_maps_back_to_its_printed_form(words):
    sentence = sentence_from_text("".join(word + gap for word, gap in words), "en")
    found = re.finditer(r"[\w']+(?:-\w+)?", sentence.clean)
    spans = [sentence.original_span(word.span()) for word in found]
    assert [sentence.text[start:end] for start, end in spans] == [word for word, _ in words]


def test_the_users_variants_come_first(tmp_path):
    table = tmp_path / "variants.csv"
    table.write_text(
        "Variant;Modern;Language\nſouldan;sultan;\nto morrow;tomorrow;en\nwarre;warre;\n"
        "goes;va;fr\ngieng;ging;German\n",
        encoding="utf-8-sig",
    )
    text = "To morrow the Souldan goes vnto the warre."
    assert cleaned(text, variants=table) == ["Tomorrow the Sultan goes unto the warre."]
    german = sentence_from_text("Der Kaiser gieng heim.", variants=Variants(table))
    assert german.clean == "Der Kaiser ging heim."


def test_the_variants_are_not_read_as_a_text_of_their_folder(tmp_path):
    (tmp_path / "variants.tsv").write_text("variant\tmodern\nsouldan\tsultan\n")
    (tmp_path / "book.txt").write_text("The souldan rode out of the city.")
    corpus = read_corpus(tmp_path, ReadOptions(variants=tmp_path / "variants.tsv"))
    assert [one.clean for one in corpus.sentences] == ["The sultan rode out of the city."]
    assert not corpus.warnings


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("souldan\tsultan\n", "variant"),
        ("variant\tmodern\nsouldan\tsultan\nSouldan\tking\n", "3: .*already read"),
        ("variant\tmodern\nsouldan, soldan\tsultan\n", "2: give one variant a row"),
        ("variant\tmodern\tlanguage\nsouldan\tsultan\tElvish\n", "2: Unknown language"),
    ],
)
def test_a_bad_table_of_variants_is_refused(tmp_path, content, problem):
    (tmp_path / "variants.tsv").write_text(content)
    with pytest.raises(InputError, match=problem):
        Variants(tmp_path / "variants.tsv")


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("KINGS WHO LIE ARE SOON FOUND OUT.", "Kings who lie are soon found out."),
        ("It said: GOD SAVE THE KING, and no more.", "It said: god save the king, and no more."),
        ("The NASA ESA JAXA crew met the WHO.", "The NASA ESA JAXA crew met the WHO."),
        ("The magis=\ntrates sat in the ware⸗\nhouse.", "The magistrates sat in the warehouse."),
    ],
)
def test_capitals_and_double_hyphens(text, clean):
    assert sentence_from_text(text, "en").clean == clean
