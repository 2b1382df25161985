import pytest

from quasiphrase.data.storage.cache import Cache
from quasiphrase.parsers.analysis.service import AnalysisService


@pytest.fixture(scope="session")
def shelf_cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def service(analyser, shelf_cache):
    return AnalysisService(cache=shelf_cache, analyser=analyser)
