import random

import pytest

from quasiphrase.data.readers.layout.numerals import roman, value
from quasiphrase.data.readers.naming import person, plain
from quasiphrase.parsers.sentences.corpus import corpus_from_text, read_corpus

SAID = "The carts came down to the marsh before the sun was up."


def book(*paragraphs):
    """Join paragraphs, in which `~` stands for a sentence."""
    return "\n\n".join(paragraphs).replace("~", SAID)


def places(*paragraphs):
    return [s.location.chapter for s in corpus_from_text(book(*paragraphs)).sentences]


def test_roman_numerals_read_back():
    assert all(value(roman(number).lower()) == number for number in range(1, 400))


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("CHAP. XIV.", "Chapter XIV"),
        ("CHAPTER. IV.\nOF SALT.", "Chapter IV"),
        ("THE TWENTY-FIRST BOOK", "Book XXI"),
        ("Chapter Twelve", "Chapter 12"),
        ("VINGT ET UNIÈME DIALOGUE.", "Dialogue XXI"),
        ("Canto Sétimo", "Canto VII"),
        ("Actus Tertius. Scoena Prima.", "Actus III, Scena I"),
        ("THE FIRST SECTION, MEMBER, SUBSECTION.", "Section I, Member I, Subsection I"),
        ("SCENE II. The marsh. A hut with a fire, and nets hung up to dry.", "Scene II"),
    ],
)
def test_a_heading_is_named_as_it_is_cited(heading, name):
    assert places(heading, "~") == [name]


@pytest.mark.parametrize("seed", range(12))
def test_nesting_follows_the_numbering_whatever_the_words(seed):
    chance = random.Random(seed)
    kinds = chance.sample(["Book", "Part", "Chapter", "Section", "Letter"], chance.randint(1, 3))
    figure, paragraphs, expected = chance.choice([roman, str]), [], []

    def write(path):
        if len(path) == len(kinds):
            paragraphs.append("~")
            expected.append(", ".join(path))
            return
        for number in range(1, chance.randint(3, 5)):
            name = f"{kinds[len(path)]} {figure(number)}"
            paragraphs.append(name.upper() + ".")
            write([*path, name])

    write([])
    assert places(*paragraphs) == expected


def test_sections_run_on_through_chapters_and_past_a_list():
    text = book(
        *("CHAPTER I.", "Sect. 1. ~", "1. ~", "2. ~", "Sect, 2. It is said thus,", "~"),
        *("CHAPTER II.", "Sec. 3.~"),
    )
    sentences = corpus_from_text(text).sentences
    assert [s.location.chapter for s in sentences] == [
        *["Chapter I, § 1"] * 3,
        *["Chapter I, § 2"] * 2,
        "Chapter II, § 3",
    ]
    assert (sentences[0].text, sentences[0].location.division) == (SAID, "Chapter I")


def test_a_list_inside_a_chapter_numbers_no_sections():
    listed = ("CHAPTER I", "~ ~", "~ There are three reasons:", "1. ~", "2. ~", "3. ~", "~")
    assert set(places(*listed)) == {"Chapter I"}


def test_the_first_section_may_bear_no_number():
    assert places("I.", "~", "2. ~", "3. ~", "4. ~", "II.", "~") == [
        *(f"I, § {number}" for number in (1, 2, 3, 4)),
        "II",
    ]


def test_where_a_number_was_missed_less_is_given():
    found = places("BOOK I", "I. ~", "II. ~ III. ~", "IV. ~", "~", "VI. ~", "VII. ~", "VIII. ~")
    steps = [path.removeprefix("Book I") for path in found]
    assert steps[:-1] == [", § I", ", § II", ", § III", ", § IV", "", ", § VI", ", § VII"]


def test_scenes_that_start_again_do_not_stay_in_the_old_act():
    scenes = ("SCENE I.", "~", "SCENE II.", "~")
    assert places("ACT I.", *scenes, *scenes)[1:] == ["Act I, Scene II", "Scene I", "Scene II"]


def test_an_act_may_be_named_over_each_of_its_scenes():
    numbers = [(act, scene) for act in ("I", "II") for scene in (1, 2, 3)]
    found = places(*(f"ACT {act}. SCENE {scene}.\n\n~" for act, scene in numbers))
    assert found == [f"Act {act}, Scene {scene}" for act, scene in numbers]


def test_a_misprinted_number_follows_its_neighbours():
    found = places("CHAPTER V", "~", "CHAPTER IV", "~", "CHAPTER VII", "~")
    assert found == ["Chapter V", "Chapter VI", "Chapter VII"]


def test_a_subheading_stays_in_its_chapter_and_another_work_does_not():
    found = places("\nCHAPTER I", "~", "Of Salt", "~", "\nCHAPTER II", "~", "\nTHE FERRY", "~")
    assert found == ["Chapter I", "Chapter I", "Chapter II", "The Ferry"]


def test_works_that_each_begin_their_numbering_head_their_paths():
    chapters = ("CHAPTER I", "~", "CHAPTER II", "~")
    assert places("THE MARSH", *chapters, "THE PASS", *chapters)[1:3] == [
        "The Marsh, Chapter II",
        "The Pass, Chapter I",
    ]


def test_contents_without_a_heading_open_nothing():
    contents = [f"CHAPTER {number}" for number in ("I", "II", "III", "IV")]
    assert places(*contents, "CHAPTER I", "~", "CHAPTER II", "~") == ["Chapter I", "Chapter II"]


def test_chapter_and_verse():
    found = places("THE FIRST BOOK OF CARTERS", "1:1 ~", "1:2 ~ 1:3 ~", "2:1 ~")
    assert [path.rpartition("Carters, ")[2] for path in found] == [
        *(f"Chapter 1, Verse {number}" for number in (1, 2, 3)),
        "Chapter 2, Verse 1",
    ]


def test_two_books_in_one_file_are_named_in_their_paths():
    frame = (
        "The Project Gutenberg eBook of {0}\n\nTitle: {0}\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n{1}\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK ***"
    )
    found = places(frame.format("Salt", "CHAPTER IX\n\n~"), frame.format("Snow", "~"))
    assert found == ["Salt, Chapter IX", "Snow"]


def test_capitals_that_the_text_leads_to_are_text():
    text = book("~ Over the door he cut these words:", "LET NO CART ENTER HERE AFTER DARK.", "~")
    assert "LET NO CART ENTER HERE AFTER DARK." in [
        s.text for s in corpus_from_text(text).sentences
    ]


STANZA = "The heron stands beside the weir,\nAnd still the river runs;\nThe cold is near."


def test_stanzas_and_their_line_breaks():
    text = book("Canto Primeiro", f"1\n{STANZA}", f"2\n{STANZA}")
    second = corpus_from_text(text).sentences[1]
    assert (second.location.chapter, second.quoted()) == ("Canto I, Stanza 2", STANZA)


def test_wrapped_prose_is_quoted_on_one_line():
    text = "The carts came down to the marsh before the sun was up, and\nwaited for the tide."
    assert corpus_from_text(text).sentences[0].quoted(" / ") == text.replace("\n", " ")


def test_numbers_in_the_margin_are_the_edition_s_lines():
    lines = [f"The river runs,{f'      {n}' * (n % 5 == 0)}" for n in range(1, 13)]
    lines[6], lines[11] = "And night comes on.", "And so to bed."
    found = corpus_from_text("\n".join(lines)).sentences
    assert [str(s.location) for s in found] == ["lines 1–7", "lines 8–12"]


PLAY = """\
ACT II.

SCENE I. The marsh. A hut.

Enter MILLICENT and a CARTER.

MILLICENT.
Whoever lends his horses to the tide
[She shuts the door.]

Will walk to market. [Aside] That is the law.

FIRST CARTER. Farewell.
I will be gone before the water turns. [Exit.

SCENE II. The pass.

MILLICENT, CARTER.
The snow is here.
"""


def test_speakers_and_stage_directions():
    sentences = corpus_from_text(PLAY).sentences
    assert [(s.speaker, s.clean) for s in sentences] == [
        ("Millicent", "Whoever lends his horses to the tide Will walk to market."),
        ("Millicent", "That is the law."),
        ("First Carter", "Farewell. I will be gone before the water turns."),
        ("Millicent, Carter", "The snow is here."),
    ]
    assert "tide\n[She shuts the door.]" in sentences[0].text
    assert str(sentences[-1].location) == "Act II, Scene II, file line 19"


def test_a_direction_may_interrupt_the_line_that_a_label_opens():
    speech = "_Cart._ Whoever lends his horses\n  [Aside.]\nWill walk."
    last = corpus_from_text(book(*["_Mil._ ~", "_Cart._ ~"] * 2, speech)).sentences[-1]
    assert (last.speaker, last.clean) == ("Cart", "Whoever lends his horses Will walk.")


def test_short_labels_are_completed_from_the_directions():
    speeches = ["Mil.\n~", "Cart.\n~\nFarewell."] * 3
    text = book("SCENE I.", "[Enter Millicent and Carteret.]", *speeches)
    assert [s.speaker for s in corpus_from_text(text).sentences] == ["Millicent", "Carteret"] * 3


def test_brackets_in_prose_are_no_directions():
    text = book("~ [They were heavy] with salt.", "~")
    assert "They were heavy" in corpus_from_text(text).sentences[1].clean


@pytest.mark.parametrize(
    ("head", "described"),
    [
        ("THE SALT ROADS\n\nby Ann Carter", ("The Salt Roads", "Ann Carter", None)),
        (
            "THE ROADS\n\nOF SALT\n\nBY\n\nANN CARTER\n\n1871",
            ("The Roads of Salt", "Ann Carter", "1871"),
        ),
        ("_SALT ROADS._", ("Salt Roads", None, None)),
        ("By noon the tide had turned.", (None, None, None)),
    ],
)
def test_the_title_page(head, described):
    document = corpus_from_text(book(head, "CHAPTER I", "~", "CHAPTER II", "~")).documents[0]
    assert (document.title, document.author, document.date) == described


def test_names_and_titles_need_no_editing():
    assert plain("A CARTER'S LIFE UNDER GEORGE III, VOL. II.") == (
        "A Carter's Life Under George III, Vol. II"
    )
    assert plain("_The NATO years_[3]") == "The NATO years"
    names = ("Carter, Ann, 1801-1870", "CARTER, A. B.", "Ann Carter, Jr.", "Salt, Bishop of Ely")
    assert list(map(person, names)) == ["Ann Carter", "A. B. Carter", *names[2:]]


@pytest.mark.parametrize(("heading", "title"), [("ON TOLLS\n\n", "On Tolls"), ("", None)])
def test_a_byline_that_comes_first_is_no_title(tmp_path, heading, title):
    path = tmp_path / "essay.txt"
    body = "The carters paid a penny at every gate between the coast and the market town. " * 4
    path.write_text(f"By Ann Miller\n\n{heading}{body}\n\n{body}\n")
    [document] = read_corpus([path]).documents
    assert (document.author, document.title) == ("Ann Miller", title)
