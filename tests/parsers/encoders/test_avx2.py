import subprocess
import sys
from os import environ

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from quasiphrase.data.model import Bundle
from quasiphrase.parsers.encoders.avx2 import layers, tiles
from quasiphrase.parsers.encoders.avx2.products import Weights, multiply
from quasiphrase.parsers.encoders.one_pass import layer_mixes
from quasiphrase.parsers.encoders.quantised import QuantisedNetwork
from quasiphrase.parsers.encoders.rounding import rounded_weights
from quasiphrase.parsers.encoders.transformer import FullPrecisionNetwork
from quasiphrase.parsers.models.store import encoder_folder

pytestmark = pytest.mark.skipif(not tiles.can_run(), reason="needs AVX2")

TEXTS = [
    "",
    "No.",
    "The ferry crossed the strait before dawn.",
    "Le bac a traversé le détroit avant l'aube, malgré la brume.",
    "The procession wound past the mill, the church and the bridge, and " * 6,
]


@numba.njit
def products(rows, weights):
    return multiply(rows, weights, 0)


@numba.njit
def attention(asked, heads):
    return layers._attend(asked, heads)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 999), st.integers(1, 9), st.sampled_from(["bell", "spiky", "signs", "zeros"]))
def test_no_product_overflows_even_for_rows_that_are_the_weights_themselves(seed, count, shape):
    random = np.random.default_rng(seed)
    drawn = random.normal(size=(tiles.RUN, 3 * tiles.RUN)).astype("f")
    weight = {"bell": drawn, "spiky": drawn**5, "signs": np.sign(drawn), "zeros": 0 * drawn}[shape]
    bias = random.normal(size=len(weight)).astype("f")
    rows = weight[:count] * random.choice([-1e3, -1, 1e-3, 1], (count, 1)).astype("f")
    whole, steps = rounded_weights(weight)
    error = products(rows, Weights.of([(weight, bias)])) - bias - rows @ (whole.T * steps)
    scale = np.outer(np.linalg.norm(rows, axis=1), np.linalg.norm(weight, axis=1))
    # Rounding may move a row of equal values by a fifteenth. A sum that wrapped is off by a third.
    assert (abs(error) <= (0.08 if shape == "signs" else 0.02) * scale + 1e-5).all()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 40), st.sampled_from([16, 32, 64]), st.sampled_from([0.1, 1, 8]))
def test_attention_is_that_of_the_formula(count, size, sharpness):
    asked = np.random.default_rng(count).normal(size=(count, 3, 2, size)).astype("f")
    asked[:, :2] *= sharpness
    queries, keys, values = asked.astype(float).transpose(1, 2, 0, 3)
    scores = queries @ keys.transpose(0, 2, 1) / size**0.5
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    wanted = (shares / shares.sum(axis=2, keepdims=True) @ values).transpose(1, 0, 2)
    found = attention(asked.reshape(count, -1), 2)
    assert found == pytest.approx(wanted.reshape(count, -1), abs=1e-3)


@pytest.fixture(scope="module")
def windows():
    tokenizer = Tokenizer.from_file(str(encoder_folder() / "tokenizer.json"))
    return [tokenizer.encode(text).ids for text in TEXTS]


def network(monkeypatch, is_compiled):
    monkeypatch.setattr(tiles, "are_quickest", lambda: is_compiled)
    return QuantisedNetwork(encoder_folder(), layer_mixes(12), Bundle.load().tuned)


@pytest.mark.parametrize(("is_compiled", "least"), [(True, 0.99), (False, 0.97)])
def test_every_mix_stays_close_to_full_precision(monkeypatch, windows, is_compiled, least):
    exact = FullPrecisionNetwork(encoder_folder(), layer_mixes(12), "cpu", Bundle.load().tuned)
    found = network(monkeypatch, is_compiled).states(windows)
    for ours, theirs in zip(found, exact.states(windows), strict=True):
        lengths = [np.linalg.norm(own, axis=2) for own in (ours, theirs)]
        cosines = (ours * theirs).sum(axis=2) / lengths[0] / lengths[1]
        assert cosines.mean(axis=1).min() > least
        assert lengths[0].mean(axis=1) == pytest.approx(lengths[1].mean(axis=1), rel=0.03)


def test_a_window_does_not_depend_on_its_batch_and_needs_no_second_compiling(monkeypatch, windows):
    layers.compile_layers()
    compiled = network(monkeypatch, True)
    for window, together in zip(windows, compiled.states(windows), strict=True):
        assert np.array_equal(compiled.states([window])[0], together)
    assert len(layers._encode.signatures) == 1


def test_a_compiler_set_to_another_processor_is_given_no_avx2():
    asking = f"import {tiles.__name__} as tiles; raise SystemExit(7 + tiles.can_run())"
    environment = {**environ, "NUMBA_CPU_NAME": "generic"}
    done = subprocess.run([sys.executable, "-c", asking], env=environment, check=False)
    assert done.returncode == 7
