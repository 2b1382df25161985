import pytest

from quasiphrase.data.storage.cache import Cache
from quasiphrase.parsers.analysis.analyser import Analyser


@pytest.fixture(scope="session")
def shelf_cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def analyser(models, shelf_cache):
    return Analyser(cache=shelf_cache, models=models)
