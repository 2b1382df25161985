import functools

import pytest
from hypothesis import HealthCheck, settings
from searching import search, shared_models

__all__ = ["search", "shared_models"]

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_make_parametrize_id(val, argname):
    # Packed bytes hold the time of packing, and every worker must collect the same names.
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def models():
    from quasiphrase.parsers.analysis.models import Models

    return Models()


@pytest.fixture(scope="session")
def analyse(models):
    from quasiphrase.data.analysis import Utterance

    @functools.cache
    def analyse_one(text, language="en"):
        return models.analyse([Utterance(text, language)])[0]

    return analyse_one
