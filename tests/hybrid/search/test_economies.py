"""What a search leaves undone must not change what it finds."""

import math

import pytest
from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING

import quasiphrase as qp
from quasiphrase.data import forking
from quasiphrase.hybrid.changes.account import doubts
from quasiphrase.hybrid.changes.reader import Reader
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.judge.background import DEPTH
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.search import remote, screening
from quasiphrase.parsers.lexicon.lexicon import Lexicon

SUSPECT, SOURCE = (*FLOOD_RETOLD, *CHESS), (*FLOOD, *GARDENING)


@pytest.fixture
def linked(monkeypatch):
    """The pairs whose words are linked, which only the costly signals need."""
    pairs, link = [], Linker.link

    def counted(self, one, other):
        pairs.append((one.text, other.text))
        return link(self, one, other)

    monkeypatch.setattr(Linker, "link", counted)
    monkeypatch.setattr(forking, "usable_cores", lambda: 1)
    return pairs


def records(findings):
    return [match.to_dict() for match in findings.matches]


def test_a_pool_weighs_its_sentences_as_their_profiles_do(analyse):
    analyses = [analyse(text) for text in ("…", *FLOOD, "Of the.", "Zoë’s CAFÉ!")]
    pool = Pool(analyses, Rarity(analyses), Lexicon())
    for number in range(len(pool)):
        own, keys = pool.profile(number), pool.keys[1][number]
        assert (pool.keys[0][keys] - pool.tokens.starts[number]).tolist() == own.keys
        assert pool.weights[keys].tolist() == own.weights.tolist()
        assert pool.key_vectors[0][keys].tolist() == own.key_vectors[0].tolist()
        assert pool.forms_of(number) == own.forms


def test_after_an_edit_only_new_pairs_are_measured_and_the_result_is_the_same(search, linked):
    added = "The sexton rang the bell until the water reached his knees."
    search(SUSPECT, SOURCE)
    linked.clear()
    edited = search((*SUSPECT, added), SOURCE)
    again = len(linked)
    assert added in {suspect for suspect, _ in linked}
    linked.clear()
    assert records(search((*SUSPECT, added), SOURCE, matcher=qp.Matcher(cache=False))) == records(
        edited
    )
    assert again < len(linked) / 2


def test_a_long_suspect_loses_no_match_by_screening(search, linked, monkeypatch, tmp_path):
    in_full = search(SUSPECT, SOURCE, matcher=qp.Matcher(cache=False))
    every = len(linked)
    assert not any(match.screened_out for match in in_full.matches)
    linked.clear()
    monkeypatch.setattr(screening, "LONG_SUSPECT", 5)
    found = search(SUSPECT, SOURCE, matcher=qp.Matcher(cache=False), output=tmp_path / "out")
    assert len(linked) < every / 2
    assert [(m.source.text, m.links) for m in found.matches[:4]] == [
        (m.source.text, m.links) for m in in_full.matches[:4]
    ]
    assert found.sources[0].related and len(found.matches) == len(in_full.matches)
    spared = [match for match in found.matches if match.screened_out]
    assert {match.suspect.text for match in spared} <= set(CHESS)
    for match in spared:
        assert match.score < 0.08 and match.signals["smatch"] is None and not match.links
        assert math.isfinite(match.signals["cosine"]) and "first estimate" in doubts(match)[-1]
    assert (
        sum(match.screened_out for match in qp.Findings.load(tmp_path / "out").matches)
        == len(spared)
        > 0
    )


def test_a_hopeless_runner_up_is_measured_only_as_far_as_chance_needs(search, monkeypatch):
    monkeypatch.setattr(screening, "LONG_SUSPECT", 5)
    found = search(SUSPECT, (*SOURCE, *CHESS[:2]), top=12, matcher=qp.Matcher(cache=False))
    own = [match for match in found.matches if match.suspect.text == FLOOD_RETOLD[0]]
    assert len(own) == 12 and not any(match.screened_out for match in own[:5])
    assert DEPTH <= sum(not match.screened_out for match in own) < 12
    assert max(match.score for match in found.matches if match.screened_out) < 0.08


@pytest.mark.parametrize(("effort", "screens"), [("quick", True), ("normal", False)])
def test_a_quick_search_screens_shorter_books(search, monkeypatch, effort, screens):
    monkeypatch.setattr(screening, "LONG_WHEN_THRIFTY", 5)
    found = search(SUSPECT, SOURCE, effort=effort)
    assert any(match.screened_out for match in found.matches) is screens
    assert found.sources[0].related and found.matches[0].links


def test_a_worker_screens_as_the_client_would(search, monkeypatch):
    """It is sent no documents, and so cannot tell a book from a file of records."""

    def here(task, jobs, _, shared):
        return enumerate([task(job, shared) for job in jobs])

    monkeypatch.setattr(screening, "LONG_SUSPECT", 5)
    monkeypatch.setattr(remote, "FEWEST_ERRANDS", 1)
    monkeypatch.setattr(remote.workers, "spread", here)
    monkeypatch.setattr(remote.workers, "kept", lambda _, key, make: make())
    matcher, texts = qp.Matcher(cache=False), dict(zip("abcdefghijklmn", SUSPECT, strict=True))
    alone = qp.find(texts, " ".join(SOURCE), matcher=matcher)
    matcher.pipeline.scorer.cluster = "nowhere", None
    assert records(qp.find(texts, " ".join(SOURCE), matcher=matcher)) == records(alone)


def test_records_are_never_screened(shared_models, monkeypatch):
    monkeypatch.setattr(screening, "LONG_SUSPECT", 5)
    found = qp.find(dict(zip("abcdefghijklmn", SUSPECT, strict=True)), " ".join(SOURCE))
    assert found.matches and not any(match.screened_out for match in found.matches)


def test_a_users_signal_is_measured_on_every_finalist(search, monkeypatch):
    monkeypatch.setattr(screening, "LONG_SUSPECT", 5)
    matcher = qp.Matcher(extra=[qp.signal(lambda pair: 1.0, name="always")])
    assert {m.signals["always"] for m in search(SUSPECT, SOURCE, matcher=matcher).matches} == {1.0}


def test_a_second_edition_does_not_measure_the_other_works_again(search, linked):
    story = (*FLOOD, *GARDENING[:4])
    edition = [text.replace("the ", "that ") for text in story]
    suspect = (*FLOOD_RETOLD, "Rooks are strongest on open files.")
    found = search(suspect, story, edition, CHESS, matcher=qp.Matcher(cache=False))
    assert [len(verdict.editions) for verdict in found.sources] == [1, 1, 0]
    assert [verdict.related for verdict in found.sources] == [True, True, False]
    with_chess = [pair for pair in linked if pair[1] in CHESS]
    assert len(with_chess) < 1.3 * len(set(with_chess))


def test_an_account_is_kept_until_its_neighbours_change(search, monkeypatch):
    told, explained = [], Reader._explained

    def counted(self, pair, *rest):
        told.append(pair.suspect.text)
        return explained(self, pair, *rest)

    monkeypatch.setattr(Reader, "_explained", counted)
    monkeypatch.setattr(forking, "usable_cores", lambda: 1)
    first = search(FLOOD_RETOLD, FLOOD)
    assert any(match.changes for match in first.matches)
    told.clear()
    assert records(search(FLOOD_RETOLD, FLOOD)) == records(first) and not told
    search((*FLOOD_RETOLD, "Nobody rang the bell that night."), FLOOD)
    assert FLOOD_RETOLD[-1] in told and FLOOD_RETOLD[0] not in told
