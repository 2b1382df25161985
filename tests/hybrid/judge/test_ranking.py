import json

from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING, write_texts

from quasiphrase import Matcher, find
from quasiphrase.hybrid.judge.context import Anchor, Context
from quasiphrase.hybrid.search import errands
from quasiphrase.hybrid.shelf import inputs

SOURCE = (*CHESS[:3], *FLOOD, *CHESS[3:])


def best_for(findings, text):
    return next(m for m in findings.matches if m.suspect.text == text and m.rank == 1)


def test_the_models_return_after_a_large_search_has_unloaded_them(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "UNLOAD_FROM", 3)
    matcher = Matcher(cache=False, context=False)  # Recutting would load them again.
    paths = write_texts(tmp_path, suspect=FLOOD_RETOLD, source=FLOOD)
    first = find(*paths, matcher=matcher)
    assert "encoder" not in vars(matcher.analyser.models)
    again = find(*paths, matcher=matcher)
    assert [match.score for match in again.matches] == [match.score for match in first.matches]


def test_support_peaks_between_two_anchors_and_needs_strong_ones():
    support = Context([Anchor(10, 50, 9.0), Anchor(12, 52, 9.0)]).support(11)
    assert max(support, key=support.get) == 51 and support[51] == 1.0
    assert 0 < support[52] < 1 and 60 not in support
    assert not Context([Anchor(10, 50, 0.0)]).support(11)


def test_neighbours_promote_a_weak_pair_by_a_visible_term(search):
    weak = "The little ones were taken up high by men in uniform."
    suspect = (*GARDENING[:3], FLOOD_RETOLD[0], weak, *FLOOD_RETOLD[2:])
    promoted = best_for(search(suspect, SOURCE), weak)
    alone = best_for(search(suspect, SOURCE, matcher=Matcher(context=False)), weak)
    assert promoted.source.text == FLOOD[1] and promoted.signals["context"] > 0.9
    assert promoted.contributions["context"] > 0 and "context" not in alone.contributions
    assert promoted.score > alone.score


def test_unrelated_texts_have_no_runs(search):
    findings = search(GARDENING, CHESS)
    assert not findings.passages and findings.chance.threshold is None
    assert findings.sources[0].related is False


def test_records_have_no_neighbours(shared_models, tmp_path):
    for name, texts in (("queries", FLOOD_RETOLD), ("corpus", SOURCE)):
        lines = (json.dumps({"_id": f"{name}{n}", "text": text}) for n, text in enumerate(texts))
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    findings = find(tmp_path / "queries.jsonl", tmp_path / "corpus.jsonl", split=False, top=10)
    assert best_for(findings, FLOOD_RETOLD[0]).source.document == "corpus3"
    assert {(m.signals["context"], m.contributions["context"]) for m in findings.matches} == {
        (None, 0.0)
    }
    assert [verdict.related for verdict in findings.sources] == [None] * len(SOURCE)


def test_a_repeated_sentence_is_one_hit_at_the_place_that_fits(search):
    findings = search(FLOOD_RETOLD, (FLOOD[1], *CHESS, *FLOOD))
    (hit,) = (
        m
        for m in findings.matches
        if (m.suspect.text, m.source.text) == (FLOOD_RETOLD[1], FLOOD[1])
    )
    assert (hit.source.position, [place.position for place in hit.also_at]) == (12, [0])


def test_a_file_against_itself_gives_its_echoes(shared_models, tmp_path):
    (path,) = write_texts(
        tmp_path, book=(FLOOD[0], CHESS[0], *GARDENING, FLOOD_RETOLD[0], CHESS[0])
    )
    findings = find(path, tmp_path / ".." / tmp_path.name / path.name)
    assert all(
        match.suspect.start != place.start
        for match in findings.matches
        for place in (match.source, *match.also_at)
    )
    assert best_for(findings, FLOOD[0]).source.text == FLOOD_RETOLD[0]
    assert best_for(findings, CHESS[0]).source.text == CHESS[0]


def test_a_repeated_run_reads_its_scores_and_a_changed_one_does_not(search, monkeypatch):
    searches, real = [], errands.finalists
    monkeypatch.setattr(errands, "finalists", lambda *given: searches.append(1) or real(*given))
    source = SOURCE[::-1]
    first, again = search(FLOOD_RETOLD, source), search(FLOOD_RETOLD, source)
    assert [m.to_dict() for m in again.matches] == [m.to_dict() for m in first.matches]
    assert len(searches) == 1
    search(FLOOD_RETOLD, source[1:])
    search(FLOOD_RETOLD, source, matcher=Matcher(signals="cosine"))
    assert len(searches) == 3


def test_a_passage_survives_a_gap_a_merge_and_reordering(search):
    merged = "Soldiers carried the children to the tower, and the baker lost all his flour."
    retold = (FLOOD_RETOLD[3], GARDENING[0], FLOOD_RETOLD[0], merged)
    (passage,) = search((*GARDENING[1:], *retold), SOURCE).passages
    text = " ".join(SOURCE)
    assert text[slice(*passage.source_span)] == " ".join(FLOOD)
    assert {match.suspect.text for match in passage.matches} >= {retold[0], *retold[2:]}
