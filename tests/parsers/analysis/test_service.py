import pytest
from shelves import GEESE, KING, MILL, assert_same_analyses

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.storage.cache import Cache
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.sentences.corpus import ReadOptions, corpus_from_text


@pytest.fixture
def new_service(analyser, tmp_path):
    return lambda: AnalysisService(cache=Cache(tmp_path), analyser=analyser)


def sentences(*paragraphs):
    return corpus_from_text("\n\n".join(paragraphs), "a.txt", ReadOptions(language="en")).sentences


def test_results_are_the_analysers_in_order_and_repeats_are_analysed_once(new_service, analyse):
    service, text = new_service(), sentences(KING, GEESE, KING)
    assert_same_analyses(service.analyse(text), [analyse(sentence.clean) for sentence in text])
    assert service.counts == {"analysed": 5, "cached": 0}


def test_only_an_edited_paragraph_is_analysed_again(new_service):
    first = new_service().analyse(sentences(MILL, KING, GEESE))
    service = new_service()
    edited = "The queen hanged the thief. Nobody wept for him. It rained all day."
    second = service.analyse(sentences(MILL, edited, GEESE))
    assert service.counts == {"analysed": 3, "cached": 7}
    assert_same_analyses(second[:4] + second[-3:], first[:4] + first[-3:])


def test_the_key_holds_the_language_and_the_models(new_service, tmp_path):
    new_service().analyse_utterances([Utterance("Pain.", "en")])
    service = new_service()
    service.analyse_utterances([Utterance("Pain.", "la")])
    assert service.counts == {"analysed": 1, "cached": 0}

    class Retrained(Analyser):
        signature = "later weights"

        def analyse_chunks(self, chunks):
            return service.analyser.analyse_chunks(chunks)

    later = AnalysisService(cache=Cache(tmp_path), analyser=Retrained())
    later.analyse_utterances([Utterance("Pain.", "en")])
    assert later.counts == {"analysed": 1, "cached": 0}


def test_a_cached_run_needs_no_model(new_service, tmp_path, monkeypatch):
    first = new_service().analyse(sentences(KING))
    monkeypatch.setattr(Analyser, "analyse_chunks", None)
    again = AnalysisService(AnalysisSettings(), Cache(tmp_path)).analyse(sentences(KING))
    assert_same_analyses(again, first)


def test_without_a_cache_nothing_is_read_or_written(analyser, monkeypatch):
    monkeypatch.setattr(Cache, "get", None)
    monkeypatch.setattr(Cache, "put", None)
    service = AnalysisService(cache=False, analyser=analyser)
    for _ in range(2):
        service.analyse(sentences(KING))
    service.remember("key", b"value")
    assert service.recall("key") is None
    assert service.counts == {"analysed": 4, "cached": 0}


def test_results_of_later_stages_are_kept(new_service):
    new_service().remember("key", b"value")
    assert (new_service().recall("key"), new_service().recall("other")) == (b"value", None)
