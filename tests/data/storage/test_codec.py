import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from shelves import assert_same_analyses

from quasiphrase.data.analysis import Analysis, Parse, Token
from quasiphrase.data.storage import codec
from quasiphrase.graphs.graph import Graph

words = st.text(st.characters(), max_size=6)
places = st.integers(0, 70_000)
tokens = st.builds(Token, words, places, places, words, words, words, words, st.integers(-1, 9))


def tuples(element):
    return st.lists(element, max_size=4).map(tuple)


graphs = st.builds(
    Graph,
    tuples(words),
    tuples(st.tuples(places, words, places)),
    tuples(st.tuples(places, words, words)),
    places,
    tuples(st.none() | st.tuples(places, places)),
    tuples(words),
)
parses = st.builds(Parse, graphs, st.sampled_from(["ok", "repaired"]), words) | st.builds(
    Parse, st.none(), st.just("failed"), words
)


@st.composite
def analyses(draw):
    drawn = draw(tuples(tokens))
    vectors = draw(arrays(np.float16, 5)), draw(arrays(np.int8, (len(drawn), 3)))
    return Analysis(draw(words), draw(words), drawn, *vectors, draw(parses))


@given(analyses())
def test_any_analysis_comes_back_exactly(analysis):
    decoded = codec.decode(codec.encode(analysis))
    assert_same_analyses([decoded], [analysis])
    assert all(type(token) is Token for token in decoded.tokens)


def test_a_real_analysis_comes_back_exactly(analyse):
    analysis = analyse("The café wasn’t sold to Zoë in 1864.")
    assert_same_analyses([codec.decode(codec.encode(analysis))], [analysis])
