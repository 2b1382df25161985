import functools

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def analyser():
    from quasiphrase.parsers.analysis.analyser import Analyser

    return Analyser()


@pytest.fixture(scope="session")
def analyse(analyser):
    from quasiphrase.data.analysis import Utterance

    @functools.cache
    def analyse_one(text, language="en"):
        return analyser.analyse([Utterance(text, language)])[0]

    return analyse_one
