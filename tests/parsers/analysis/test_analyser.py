import numpy as np
import pytest
from shelves import GEESE, KING, MILL, assert_same_analyses

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.storage.cache import Cache, cached
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.sentences.corpus import ReadOptions, corpus_from_text


@pytest.fixture
def new_analyser(models, tmp_path):
    return lambda: Analyser(cache=Cache(tmp_path), models=models)


def sentences(*paragraphs):
    return corpus_from_text("\n\n".join(paragraphs), "a.txt", ReadOptions(language="en")).sentences


def test_results_are_the_analysers_in_order_and_repeats_are_analysed_once(new_analyser, analyse):
    analyser, text = new_analyser(), sentences(KING, GEESE, KING)
    assert_same_analyses(analyser.analyse(text), [analyse(sentence.clean) for sentence in text])
    assert analyser.counts == {"analysed": 5, "cached": 0}


def test_only_an_edited_paragraph_is_analysed_again(new_analyser):
    first = new_analyser().analyse(sentences(MILL, KING, GEESE))
    analyser = new_analyser()
    edited = "The queen hanged the thief. Nobody wept for him. It rained all day."
    second = analyser.analyse(sentences(MILL, edited, GEESE))
    assert analyser.counts == {"analysed": 3, "cached": 7}
    assert_same_analyses(second[:4] + second[-3:], first[:4] + first[-3:])


def test_the_key_holds_the_language_and_the_models(new_analyser, tmp_path):
    new_analyser().analyse_utterances([Utterance("Pain.", "en")])
    analyser = new_analyser()
    analyser.analyse_utterances([Utterance("Pain.", "la")])
    assert analyser.counts == {"analysed": 1, "cached": 0}

    later = Analyser(Models(), Cache(tmp_path))
    later.models.fingerprint, later.models.analyse_chunks = "later", analyser.models.analyse_chunks
    later.analyse_utterances([Utterance("Pain.", "en")])
    assert later.counts == {"analysed": 1, "cached": 0}


def test_graphs_are_made_only_when_asked_for_and_then_serve_both_ways(new_analyser):
    analyser, text = new_analyser(), sentences(KING)
    assert {one.parse.status for one in analyser.analyse(text, graphs=False)} == {"skipped"}
    assert {one.parse.status for one in analyser.analyse(text)} == {"ok"}
    assert {one.parse.status for one in analyser.analyse(text, graphs=False)} == {"ok"}
    assert analyser.counts == {"analysed": 4, "cached": 2}


def test_a_cached_run_needs_no_model(new_analyser, tmp_path, monkeypatch):
    first = new_analyser().analyse(sentences(KING))
    monkeypatch.setattr(Models, "analyse_chunks", None)
    again = Analyser(Models(), Cache(tmp_path)).analyse(sentences(KING))
    assert_same_analyses(again, first)


def test_without_a_cache_nothing_is_read_or_written(models, monkeypatch):
    monkeypatch.setattr(Cache, "get", None)
    monkeypatch.setattr(Cache, "put", None)
    analyser = Analyser(cache=False, models=models)
    for _ in range(2):
        analyser.analyse(sentences(KING))
    assert analyser.counts == {"analysed": 4, "cached": 0}


def test_results_of_later_stages_are_kept(tmp_path):
    kept = {"scores": np.arange(3.0)}
    assert cached(Cache(tmp_path), ("key",), lambda: kept) is kept
    assert cached(Cache(tmp_path), ("key",), pytest.fail)["scores"].tolist() == [0, 1, 2]
    assert cached(Cache(tmp_path), ("other",), lambda: 7) == cached(None, ("key",), lambda: 7) == 7
