from dataclasses import replace

import pytest
from scoring import score_analyses

from quasiphrase.data.analysis import Parse
from quasiphrase.hybrid.changes.account import describe_changes, doubts
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.parsers.lexicon.lexicon import Lexicon


@pytest.fixture(scope="module")
def compare(analyse):
    scorer = Scorer(lexicon=Lexicon())

    def compare_texts(source, suspect, language="en"):
        one, other = analyse(suspect, language), analyse(source)
        return score_analyses(scorer, [(one, other)])[0]

    return compare_texts


def account(pair):
    return {change.kind: change.text for change in describe_changes(pair)}


@pytest.mark.parametrize(
    ("source", "suspect", "kind", "words"),
    [
        ("The king bought the horse.", "The king purchased the horse.", "replaced",
         "“bought” becomes “purchased”"),
        ("A spaniel guarded the gate.", "A dog guarded the gate.", "generalised",
         "“spaniel” becomes the broader “dog”"),
        ("A dog guarded the gate.", "A spaniel guarded the gate.", "narrowed",
         "“dog” becomes the narrower “spaniel”"),
        ("The harvest was good.", "The harvest was bad.", "reversed", "opposite, “bad”"),
        ("The miller paid his taxes.", "The miller never paid his taxes.", "negated",
         "Only the suspect negates “paid”"),
        ("Nobody paid the taxes.", "Somebody paid the taxes.", "negated", "Only the source"),
        ("The wolf killed the shepherd.", "The wolf was killed by the shepherd.", "actors",
         "change places"),
        ("They crossed the river.", "They crossed the river at early dawn.", "added",
         "“early dawn”"),
        ("The old priest slept.", "The priest slept.", "dropped", "“old”"),
    ],
)  # fmt: skip
def test_one_change_is_stated_and_no_other(compare, source, suspect, kind, words):
    stated = account(compare(source, suspect))
    assert stated.keys() == {"kept", kind}
    assert words in stated[kind]


@pytest.mark.parametrize(
    ("source", "suspect", "language"),
    [
        ("The council approved the plan.", "The plan was approved by the council.", "en"),
        ("No merchant entered the city.", "The merchants did not enter the city.", "en"),
        ("He not only taxed but robbed the town.", "He taxed and robbed the town.", "en"),
        ("The doctor does not understand.", "Le médecin ne comprend pas.", "fr"),
    ],
)
def test_the_same_claim_in_another_form_is_all_kept(compare, source, suspect, language):
    assert account(compare(source, suspect, language)).keys() == {"kept"}


def test_a_negation_that_moves_to_a_nearby_verb_is_no_change_of_claim(compare):
    assert "negated" not in account(compare("I do not think he came.", "I think he did not come."))


def test_without_links_nothing_is_said_to_be_kept_or_negated(compare):
    pair = compare("The miller paid his taxes.", "The miller never paid his taxes.")
    assert account(replace(pair, links=())).keys() == {"added", "dropped"}


def test_doubts_name_a_repair_and_a_missing_signal(compare):
    pair = compare("The harvest was good.", "The harvest was bad.")
    graph = pair.suspect_analysis.parse.graph
    sound = replace(pair.source_analysis, parse=Parse(graph))
    repaired = replace(pair.suspect_analysis, parse=Parse(graph, "repaired", "a cycle was cut"))
    pair = replace(pair, signals=dict.fromkeys(pair.signals, 0.5))
    assert doubts(replace(pair, suspect_analysis=sound, source_analysis=sound)) == ()
    assert doubts(
        replace(
            pair,
            suspect_analysis=repaired,
            source_analysis=sound,
            signals=pair.signals | {"smatch": None, "conceptnet": None, "cosine_standout": None},
        )
    ) == (
        "The suspect’s meaning graph was repaired (a cycle was cut).",
        "Not available for this score: smatch.",
    )


@pytest.mark.parametrize(
    ("language", "one", "other", "negated"),
    [
        ("fr", "Le meunier ne paie pas son loyer.", "Le meunier refuse de payer son loyer.", False),
        ("fr", "Le meunier ne paie pas son loyer.", "Le meunier paie son loyer.", True),
        ("pt", "O moleiro não paga a renda.", "O moleiro recusa pagar a renda.", False),
        ("en", "The miller does not pay his rent.", "The miller denies paying his rent.", False),
        ("en", "The miller did not refuse the rent.", "The miller refused the rent.", True),
    ],
)
def test_the_account_and_the_signal_read_a_negation_alike(analyse, language, one, other, negated):
    sides = analyse(one, language), analyse(other, language)
    for pair in score_analyses(Scorer(lexicon=Lexicon()), [sides, sides[::-1]]):
        assert ("negated" in account(pair), pair.signals["negation"] > 0) == (negated, negated)
