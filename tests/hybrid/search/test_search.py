import pytest
from scoring import best_sources, text_of

from quasiphrase.data import sample
from quasiphrase.data.analysis import Utterance
from quasiphrase.hybrid.core import pool
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search import channels, shortlist
from quasiphrase.hybrid.search.best import score_cells
from quasiphrase.hybrid.signals import registry
from quasiphrase.parsers.sentences.corpus import read_corpus

SOURCES = ["Geese fly south.", "The mill burned down in May.", "The king pardoned the thief."]


@pytest.fixture(scope="module")
def scorer():
    return Scorer()


@pytest.fixture(scope="module")
def essay(models):
    sentences = read_corpus([sample.essay_path()]).sentences
    return models.analyse([Utterance(sentence.clean, "en") for sentence in sentences])


@pytest.mark.parametrize(("keep", "count"), [(0, 0), (1, 1), (2, 2), (5, 3)])
def test_the_limit_is_exact_and_no_match_is_listed_twice(scorer, analyse, keep, count):
    query = analyse("The king forgave the thief.")
    [hits] = best_sources(scorer, [query], list(map(analyse, SOURCES)), keep)
    assert len(hits) == count
    assert list(hits)[:1] == [2][:keep]
    scores = [pair.score for pair in hits.values()]
    assert scores == sorted(scores, reverse=True)


def test_runners_up_follow_the_best(scorer, essay):
    [few], [deep] = (best_sources(scorer, essay[:1], essay[1:], 5, depth=d) for d in (0, 8))
    assert len(deep) == 8
    assert list(deep)[:5] == list(few)


def test_one_source_and_one_query_are_enough(scorer, analyse):
    mill = analyse(SOURCES[1])
    assert best_sources(scorer, [mill], [mill], 5)[0][0].score > 0.9


def test_barred_sources_are_left_out(scorer, analyse):
    sources = list(map(analyse, SOURCES))
    hits = best_sources(scorer, sources, sources, 5, barred=lambda query: range(query + 1))
    assert list(map(sorted, hits)) == [[1, 2], [2], []]


def test_a_rewording_leads_and_a_reversed_copy_is_still_listed(scorer, analyse, essay):
    planted = [
        "The rebels defeated the general near the old bridge.",
        "The insurgents were beaten by the commander close to the ancient bridge.",
    ]
    query = analyse("The general defeated the rebels near the old bridge.")
    [hits] = best_sources(scorer, [query], [*map(analyse, planted), *essay], 2)
    assert list(hits) == [1, 0]


def test_a_clause_is_found_inside_a_long_sentence(scorer, analyse, essay):
    long = analyse(
        "The council met in the autumn to fix the price of salt and the wages of carters, "
        "the bishop complained at length about his leaking roof and his idle curate, "
        "and a shepherd reported that wolves had killed seven lambs on the northern hill."
    )
    query = analyse("Seven young sheep were slain by wolves, a herdsman said.")
    assert list(best_sources(scorer, [query], [*essay, long], 1)[0]) == [len(essay)]


@pytest.mark.parametrize(
    ("one", "other", "slight"),
    [
        ("Hist. of Mills, vol. II, p. 41.", "Tanner, On Bridges, ch. VII, p. 308.", True),
        ("Bristol, 12 March 1791.", "Siege of Arras, 9th August 1640.", True),
        ("Molendinum aqua frigida movetur.", "Pastores oves in montibus custodiunt.", True),
        ("Molendinum aqua frigida movetur.", "Molendinum vetus aqua frigida movebatur.", False),
        ("The old mill burned down in 1791.", "A fire destroyed the ancient mill in 1791.", False),
        (
            "On p. 41 he blames the miller for the flood.",
            "He says the miller caused floods.",
            False,
        ),
    ],
)
def test_references_and_unshared_latin_are_too_slight_to_tell(scorer, analyse, one, other, slight):
    [hits] = best_sources(scorer, [analyse(one)], [analyse(other)], 1)
    assert (hits[0].contributions["brevity"] < -2) == slight


def test_blocks_and_forgetting_do_not_change_the_result(scorer, essay, monkeypatch):
    def run():
        hits = best_sources(scorer, essay[:10], essay[10:], 2)
        return [(source, round(pair.score, 3)) for own in hits for source, pair in own.items()]

    whole = run()
    monkeypatch.setattr(channels, "BLOCK_CELLS", 150)
    monkeypatch.setattr(pool, "KEPT_PROFILES", 3)
    assert run() == whole


def test_any_pair_gets_the_score_that_a_run_gives_it(scorer, essay):
    queries = essay[:3]
    [(source, pair)] = best_sources(scorer, queries, essay[3:], 1)[2].items()
    texts = shortlist.Shortlist(scorer, text_of(queries), text_of(essay[3:]))
    again = score_cells(texts, [(2, source)])[2, source]
    assert again.score == pytest.approx(pair.score, abs=1e-4)
    assert again.signals["topic_standout"] is not None


def test_a_shortlist_uses_only_the_channels_of_its_signals():
    for signal, channel in (("smatch", "fragments"), ("cosine", "cosine")):
        assert [own.name for own in channels.channels_for(registry.select([signal]))] == [channel]


def test_a_point_that_many_sentences_make_is_not_discounted_for_that(scorer, analyse):
    points = ["Tolls make trade too costly.", "Tolls pay for the upkeep of roads.", *SOURCES]
    queries = [
        analyse(f"{who} cannot afford {what}.")
        for who in ("Merchants", "Pedlars", "Small traders", "Wool dealers", "Shopkeepers")
        for what in ("the cost of tolls", "to trade with tolls", "such high tolls", "dear tolls")
    ]
    found = best_sources(scorer, queries, list(map(analyse, points)), 2)
    assert all(next(iter(hits)) == 0 for hits in found)
    assert all(hits[1].signals["idea_shortfall"] > 0 for hits in found)
    [alone] = best_sources(scorer, queries[:1], list(map(analyse, points)), 2)
    assert alone[1].signals["idea_shortfall"] == 0


def test_a_maxim_is_no_scrap_for_using_the_words_of_its_subject(scorer, analyse):
    sources = [f"Taxation breeds poverty among the {who}." for who in ("old", "young", "sick")] * 9
    sources = [*sources, "Excessive taxation breeds poverty.", "Yes, said he."]
    queries = [analyse(text) for text in sources[-2:]]
    maxim, scrap = best_sources(scorer, queries, list(map(analyse, sources)), 1)
    assert maxim[27].signals["brevity"] == 0 and scrap[28].signals["brevity"] > 0.5


def test_cosine_alone_still_tells_a_copy_from_a_stranger(scorer, analyse):
    alone, sources = scorer.using(registry.select(["cosine"])), list(map(analyse, SOURCES))
    [hits] = best_sources(alone, sources[1:2], sources, 3)
    assert hits[1].score > 0.6 and hits[0].score < 0.3
