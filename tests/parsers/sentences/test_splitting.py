import pytest
from book_files import units

from quasiphrase.errors import LimitError
from quasiphrase.parsers.sentences.corpus import corpus_from_text


def texts(text):
    return [sentence.text for sentence in corpus_from_text(text).sentences]


@pytest.mark.parametrize(
    "expected",
    [
        ["The door was barred.", "“Tomorrow” was her only word."],
        ["The door was barred.", '"Tomorrow" was her only word.'],
        ["“We sail at dawn.”", "Nobody answered him."],
        ["'Is it far?' asked the boy.", "'It is two miles,' said she."],
        ['"Who goes there?" Tom cried.', "The wind made no reply."],
        ["Mr. Hale met Dr. J. R. Penn at St. Ives.", "They dined at six."],
        ["She sold pins, tape, etc. in the market.", "She sold figs, nuts, etc.", "Then she left."],
        ["It cost 3.50 in the U.S. Army stores.", "He went to the U.S.", "He never wrote."],
        ["See vol. 2, p. 14, and No. 7 in the list.", "It is all there."],
        ["The crown passed to Charles V.", "He did not want it."],
        ["Nobody was as tired as I.", "Martha slept at once."],
        ["We left at 5 p.m. on Jan. 3, 1840.", "Snow was falling."],
        ["He waited... and waited.", "She came at last...", "The lamp was out."],
        ["She gave the cap to Tom.", "Martha cared nothing for art.", "Paris bored her."],
        ["(He was wrong.)", "The river rose."],
        ["The mill closed in 1901.", "Forty men lost their work."],
        ["They counted the sheep.", "12 were missing."],
        ["Write to clerk@example.org or see www.example.org today.", "We answer soon."],
        ["« Où allez-vous ? » demanda M. Roux.", "« Je rentre chez moi. »", "Il pleuvait fort."],
        ["— Viens-tu avec nous ? dit-elle.", "— Je ne peux pas venir."],
        ["O Sr. Silva falou com D. Maria e a Dra. Luz.", "Depois saiu de casa."],
        ["„Komm doch herein!“ rief sie.", "Am 3. Mai kam z. B. der Arzt.", "»Es ist spät.«"],
        ["¿Dónde está la Sra. Ruiz?", "¡No lo sé!", "Salió de casa muy temprano."],
        ["Il sig. Bianchi è partito ieri.", "«Non torna più», disse la moglie."],
        ["Река замёрзла ещё в ноябре.", "Мост был закрыт."],
        ["Πού είναι το καράβι;", "Έφυγε χθες το βράδυ."],
        ["नाव किनारे पर थी।", "मल्लाह सो रहा था।"],
        ["the tide went out at noon.", "the boats lay on the mud."],
    ],
)
def test_sentences_are_found(expected):
    assert texts(" ".join(expected)) == expected


def test_script_without_spaces():
    assert texts("河水在夜里涨了。船夫说：「明天再走吧！」我们只好等着。") == [
        "河水在夜里涨了。",
        "船夫说：「明天再走吧！」",
        "我们只好等着。",
    ]


def test_wrapped_lines_are_not_sentence_ends():
    text = "The drover paid his toll while the\r\ncattle stood about in the\r\nroad. Nobody came."
    assert units(text) == [
        "The drover paid his toll while the cattle stood about in the road.",
        "Nobody came.",
    ]


def test_a_line_may_end_before_a_name_or_a_number():
    text = (
        "In the spring of that year the old ferryman went down to see King\n"
        "Edward, who had been staying at the abbey ever since the winter of\n"
        "1301. He was not let in."
    )
    assert [unit[-12:] for unit in units(text)] == ["ter of 1301.", " not let in."]


def test_double_spaced_lines():
    lines = ["The carter came up", "the hill at dusk with", "salt for the farm and", "news of war."]
    assert units("\n\n".join(lines)) == [" ".join(lines)]


def test_dashes_as_stops():
    text = "He shut the book with a bang--My aunt went on knitting.--Why should she stop?"
    assert texts(text) == [
        "He shut the book with a bang",
        "My aunt went on knitting.",
        "Why should she stop?",
    ]


def test_dashes_round_an_aside_are_not_stops():
    assert len(units("The oldest of the brothers—Walter, I think—kept the bees.")) == 1


def test_verse_runs_on_to_its_stop():
    stanza = "The heron stands where the water\nRuns thin across the stone,\nAnd waits.\n"
    assert units(stanza + "The evening gathers\nAround him there alone.") == [
        "The heron stands where the water Runs thin across the stone, And waits.",
        "The evening gathers Around him there alone.",
    ]


@pytest.mark.parametrize("bullet", ["", "- ", "* ", "• ", "1. ", "a) "])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("case", [str.lower, str.capitalize])
def test_lists_without_full_stops(bullet, gap, case):
    items = [case(item) for item in ("bread for three days", "a dry blanket", "two lamps and oil")]
    text = gap.join(["Take these with you:", *(bullet + item for item in items)])
    found = units(text + "\n\nThe road is long.")
    assert found[-3:] == [*items[1:], "The road is long."]
    assert " ".join(found[:-3]) == f"Take these with you: {items[0]}"


def test_one_unpunctuated_sentence_a_line():
    lines = ["The mill stood idle all that summer", "Nobody came to mend the wheel"]
    assert units("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "text",
    [
        "It is going to rain. Said he.",
        "Alas! The barn is down.",
        "The wise are never idle. Lib. 3. cap. 12.",
        "Keep us through the night. Amen.",
    ],
)
def test_scraps_join_their_neighbour(text):
    assert units(text) == [text]


def test_a_long_period_is_divided_at_its_clauses():
    clause = (
        "the miller, who had no love for the abbot, kept back a tenth of all the grain he ground"
    )
    found = units(f"Now {clause}; and {clause}; but {clause}; so {clause}.")
    assert found == [f"Now {clause}; and {clause};", f"but {clause}; so {clause}."]


def test_a_long_sentence_keeps_its_end():
    opening = "They loaded " + "nine sacks of barley, " * 135
    endings = ("and the ship sank.", "and the ship came home.")
    assert units(" ".join(opening + end for end in endings)) == [opening + end for end in endings]


def test_a_sentence_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="limit is 250,000"):
        units("and so on " * 26_000)
    with pytest.raises(LimitError, match="limit is 50,000"):
        units("and so on " * 6000, split=False)


def test_an_endless_list_is_cut_between_its_items():
    text = "They loaded " + "nine sacks of barley, " * 400 + "and sailed."
    first, second = units(text, language="en")
    assert (first[-7:], f"{first} {second}") == ("barley,", text)
