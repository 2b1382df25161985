import pytest

from quasiphrase.data import sample
from quasiphrase.data.analysis import Utterance
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.search import channels
from quasiphrase.hybrid.search import searching as search
from quasiphrase.hybrid.search.searching import Search
from quasiphrase.parsers.sentences.corpus import read_corpus

SOURCES = ["Geese fly south.", "The mill burned down in May.", "The king pardoned the thief."]


@pytest.fixture(scope="module")
def engine():
    return Engine()


@pytest.fixture(scope="module")
def essay(analyser):
    sentences = read_corpus([sample.essay_path()]).sentences
    return analyser.analyse([Utterance(sentence.clean, "en") for sentence in sentences])


@pytest.mark.parametrize(("keep", "count"), [(0, 0), (1, 1), (2, 2), (5, 3)])
def test_the_limit_is_exact_and_no_match_is_listed_twice(engine, analyse, keep, count):
    [hits] = Search(engine, list(map(analyse, SOURCES))).run(
        [analyse("The king forgave the thief.")], keep
    )
    assert len({hit.source for hit in hits}) == len(hits) == count
    assert [hit.source for hit in hits[:1]] == [2][:keep]
    assert [hit.comparison.score for hit in hits] == sorted(
        (hit.comparison.score for hit in hits), reverse=True
    )


def test_runners_up_follow_the_best(engine, essay):
    rest = Search(engine, essay[1:])
    [few], [deep] = rest.run(essay[:1], 5), rest.run(essay[:1], 5, depth=8)
    assert len(deep) == 8
    assert [hit.source for hit in deep[:5]] == [hit.source for hit in few]


def test_one_source_and_one_query_are_enough(engine, analyse):
    mill = analyse(SOURCES[1])
    [[hit]] = Search(engine, [mill]).run([mill], 5)
    assert hit.comparison.score > 0.9


def test_barred_sources_are_left_out(engine, analyse):
    sources = list(map(analyse, SOURCES))
    hits = Search(engine, sources).run(sources, 5, exclude=lambda query: range(query + 1))
    assert [sorted(hit.source for hit in own) for own in hits] == [[1, 2], [2], []]


def test_a_rewording_leads_and_a_reversed_copy_is_still_listed(engine, analyse, essay):
    planted = [
        "The rebels defeated the general near the old bridge.",
        "The insurgents were beaten by the commander close to the ancient bridge.",
    ]
    query = analyse("The general defeated the rebels near the old bridge.")
    [hits] = Search(engine, [*map(analyse, planted), *essay]).run([query], 2)
    assert [hit.source for hit in hits] == [1, 0]


def test_a_clause_is_found_inside_a_long_sentence(engine, analyse, essay):
    long = analyse(
        "The council met in the autumn to fix the price of salt and the wages of carters, "
        "the bishop complained at length about his leaking roof and his idle curate, "
        "and a shepherd reported that wolves had killed seven lambs on the northern hill."
    )
    query = analyse("Seven young sheep were slain by wolves, a herdsman said.")
    assert Search(engine, [*essay, long]).run([query], 1)[0][0].source == len(essay)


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
def test_references_and_unshared_latin_are_too_slight_to_tell(engine, analyse, one, other, slight):
    [[hit]] = Search(engine, [analyse(other)]).run([analyse(one)], 1)
    assert (hit.comparison.contributions["brevity"] < -2) == slight


def test_blocks_and_forgetting_do_not_change_the_result(engine, essay, monkeypatch):
    def run():
        hits = Search(engine, essay[10:]).run(essay[:10], 2)
        return [(hit.source, round(hit.comparison.score, 3)) for own in hits for hit in own]

    whole = run()
    monkeypatch.setattr(channels, "BLOCK_CELLS", 150)
    monkeypatch.setattr(search, "KEPT_PROFILES", 3)
    assert run() == whole


def test_any_pair_gets_the_score_that_a_run_gives_it(engine, essay):
    queries = essay[:3]
    hit = Search(engine, essay[3:]).run(queries, 1)[2][0]
    [again] = Search(engine, essay[3:]).compare(queries, [(2, hit.source)])
    assert again.score == pytest.approx(hit.comparison.score, abs=1e-4)
    assert again.signals["topic_standout"] is not None


def test_a_shortlist_uses_only_the_channels_of_its_signals():
    assert [channel.name for channel in channels.channels_for(["smatch"])] == ["fragments"]
    assert [channel.name for channel in channels.channels_for(["cosine"])] == ["cosine"]
