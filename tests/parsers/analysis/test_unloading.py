import weakref
from contextlib import nullcontext

import pytest

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.parsers.analysis.models import Models


@pytest.mark.parametrize("collecting", [nullcontext, collector_paused])
def test_unloading_frees_the_encoder_and_the_tagger(collecting):
    models = Models()
    with collecting():
        models.analyse([Utterance("The ferry crossed the strait.", "en")])
        loaded = weakref.ref(models.encoder), weakref.ref(models._tagger._pipelines["en"])
        models.unload()
        assert [model() for model in loaded] == [None, None]
