import numpy as np
import pytest
from scoring import score_analyses

from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.signals.registry import SIGNALS, select
from quasiphrase.parsers.lexicon.lexicon import Lexicon

CONTRACT = ("cosine", "lexical", "dependency", "smatch", "kernel")
CHANGES = [signal.name for signal in SIGNALS if signal.topic == "Changes"]
CLAIM = "The general defeated the rebels near the old bridge."


@pytest.fixture(scope="module")
def scorer():
    return Scorer(lexicon=Lexicon())


@pytest.fixture
def compare(scorer, analyse):
    def compare_texts(one, other, languages=("en", "en")):
        return score_analyses(scorer, [(analyse(one, languages[0]), analyse(other, languages[1]))])[
            0
        ]

    return compare_texts


def test_a_sentence_matches_itself_in_full(compare):
    found = compare(CLAIM, CLAIM)
    assert [found.signals[name] for name in CONTRACT] == pytest.approx([1] * 5, abs=2e-3)
    assert max(found.signals[name] for name in CHANGES) < 0.1
    assert found.wording == 1 and found.score > 0.9


def test_contributions_sum_to_the_rankers_logit(compare, scorer):
    found = compare(CLAIM, "A commander beat the insurgents.")
    measured = scorer.measure(
        scorer.paired([(found.suspect_analysis, found.source_analysis)]), "pair"
    )
    assert [sum(found.contributions.values())] == pytest.approx(scorer.ranker.logits(measured))
    assert list(found.contributions) == ["base", *found.signals]


@pytest.mark.parametrize(
    ("signal", "changed"),
    [
        ("roles", "The rebels defeated the general near the old bridge."),
        ("amr_roles", "The rebels defeated the general near the old bridge."),
        ("exchanged", "The rebels defeated the general near the old bridge."),
        ("attachment", "The old general defeated the rebels near the bridge."),
        ("negation", "The general never defeated the rebels near the old bridge."),
        ("polarity", "The general did not defeat the rebels near the old bridge."),
        ("antonyms", "The general defeated the rebels near the new bridge."),
        ("names", "The general defeated the rebels near the old bridge of Avignon."),
        ("numbers", "The general defeated forty rebels near the old bridge."),
    ],
)
def test_each_change_is_seen_and_a_passive_is_none(compare, signal, changed):
    assert compare(CLAIM, changed).signals[signal] > 0.2
    passive = "The rebels were defeated by the general near the old bridge."
    assert signal == "exchanged" or compare(CLAIM, passive).signals[signal] < 0.2


def test_the_order_of_a_list_is_no_change(compare):
    found = compare("He sold wheat and barley in town.", "He sold barley and wheat in town.")
    assert max(found.signals[name] for name in CHANGES) < 0.1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The miller did not pay his rent.", "The miller failed to pay his rent."),
        ("The miller paid his rent.", "The miller paid his rent without any complaint."),
        ("The miller paid his rent.", "The miller paid his rent, though nobody believed it."),
    ],
)
def test_a_negation_that_leaves_the_shared_claim_alone_is_no_reversal(compare, one, other):
    assert compare(one, other).signals["negation"] == compare(other, one).signals["negation"] == 0


def test_a_shared_shape_is_not_a_shared_proposition(compare):
    alike = compare("The king pardoned the thief.", "The baker sold the loaf.").signals
    assert alike["smatch"] > 0.3 > 0.15 > alike["propositions"]
    assert compare(CLAIM, CLAIM).signals["propositions"] == pytest.approx(1, abs=2e-3)


def test_a_negated_antonym_keeps_the_claim(compare):
    found = compare("The miller was not rich.", "The miller was poor.")
    assert (found.signals["negation"], found.signals["antonyms"]) == (0, 0)


@pytest.mark.parametrize(
    ("claim", "faithful", "reversed_copy"),
    [
        (
            CLAIM,
            "The insurgents were beaten by the commander close to the ancient bridge.",
            "The rebels defeated the general near the old bridge.",
        ),
        (
            "A wise ruler keeps his promises.",
            "A prudent sovereign honours his word.",
            "A wise ruler never keeps his promises.",
        ),
        (
            "The merchant trusted his brother with the money.",
            "The trader relied on his brother to look after the cash.",
            "The merchant did not trust his brother with the money.",
        ),
    ],
)
def test_a_rewording_outranks_a_reversed_copy(compare, claim, faithful, reversed_copy):
    scores = [
        compare(claim, text).score for text in (faithful, reversed_copy, "Snow fell on Oslo.")
    ]
    assert scores == sorted(scores, reverse=True)


def test_wordnet_joins_synonyms_and_translations(compare):
    unrelated = compare("They love liberty.", "Rain ruined hay.").signals["lexical"]
    synonyms = compare("They love the infant.", "They love the baby.").signals["lexical"]
    french = compare("The king loves liberty.", "Le roi aime la liberté.", ("en", "fr"))
    assert unrelated < 0.2 and 0.8 < synonyms < 1 and french.signals["lexical"] > 0.6
    assert french.signals["characters"] is None and french.score > 0.7


def test_coverage_has_a_direction(compare):
    long = "When the harvest was in, the mill burned down, and the whole village went hungry."
    found = compare("The mill burned down.", long).signals
    assert found["suspect_coverage"] > found["source_coverage"] + 0.2
    assert found["subgraph"] > found["s2match"] + 0.2


def test_missing_signals_are_null_and_the_rest_still_rank(compare):
    latin = ("la", "la")
    same = compare("Rex furem in foro absolvit.", "Rex furem in foro absolvit.", latin)
    other = compare("Rex furem in foro absolvit.", "Aqua frigida de monte fluit.", latin)
    assert [same.signals[name] for name in ("dependency", "smatch", "kernel")] == [None] * 3
    assert same.contributions["smatch"] == 0
    assert same.score > 0.9 and other.score < 0.4


def test_a_sentence_without_words_is_scored(compare):
    found = compare("* * *", CLAIM)
    assert found.signals["lexical"] is None and found.score < 0.4


def test_a_row_does_not_depend_on_the_others(scorer, analyse):
    pair = (analyse(CLAIM), analyse("A commander beat the insurgents."))
    others = [(pair[0], analyse("Snow fell on Oslo.")), pair, (pair[1], pair[0])]
    assert (
        score_analyses(scorer, others)[1].contributions
        == score_analyses(scorer, [pair])[0].contributions
    )


def test_signals_can_be_chosen(analyse):
    [found] = score_analyses(
        Scorer(signals=select(["Smatch ", "cosine"])), [(analyse(CLAIM), analyse(CLAIM))]
    )
    assert list(found.signals) == ["cosine", "smatch"] and found.score > 0.7
    with pytest.raises(ConfigError, match=r"Unknown signal 'cosign'\. Choose from: cosine"):
        select(["cosign"])


def test_a_rare_phrase_counts_in_any_order_but_not_when_scattered(scorer, analyse):
    def echo(one, other, language="en"):
        pairs = scorer.paired([(analyse(one), analyse(other, language))])
        return scorer.measure(pairs, "search").column("echo")[0]

    source = "The orchard lay under a cold, patient and merciless frost until the month of April."
    echoes = [
        echo(text, source)
        for text in (
            "His creditors came like a frost, merciless and patient, and took the very spoons.",
            "The frost came, and when at last he had paid all that he owed, a merciless aunt who "
            "had been away for a year or more told him that he must be patient.",
            "His creditors came like a frost, and took the very spoons.",
        )
    ]
    assert echoes[0] > 2 and echoes[1:] == [0, 0]
    assert np.isnan(echo(source, "Un froid patient.", "fr"))
    assert echo("He read Tiberius Gracchus.", "Tiberius Gracchus was killed.") == 0


def test_an_idea_is_seen_in_one_clause_of_a_period(compare):
    period = (
        "The carters brought salt from the coast in every week of the summer; a man who is swollen "
        "with pride will soon be humbled; and the bishop complained at length about his roof."
    )
    found = compare("Arrogance leads to ruin.", period).signals
    assert found["idea_clause"] > found["idea"] + 0.1
    assert found["idea_clause"] > compare("Geese fly south.", period).signals["idea_clause"] + 0.15
