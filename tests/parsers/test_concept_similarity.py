import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.parsers.concept_similarity import load_concept_similarity

LABELS = st.lists(st.sampled_from(["boat", "ship", "sink-01", "chat", "cat", "12", "-", "i", ""]))


@pytest.fixture(scope="module")
def similarity():
    return load_concept_similarity()


@pytest.mark.parametrize(
    ("one", "other", "low", "high"),
    [
        ("sink-01", "sink-01", 1, 1),
        ("sink-01", "sink-02", 0.9, 0.99),
        ("buy-01", "purchase-01", 0.9, 0.99),
        ("destroy-01", "destruction", 0.7, 0.99),
        ("boat", "ship", 0.6, 0.99),
        ("matar-01", "kill-01", 0.8, 0.99),
        ("12", "twelve", 0.9, 0.99),
        ("love-01", "hate-01", 0, 0.21),
        ("boat", "plum", 0, 0.2),
        ("i", "and", 0, 0.4),
        ("12", "13", 0, 0),
    ],
)
def test_grades(similarity, one, other, low, high):
    assert low <= similarity.matrices([([one], [other])])[0][0, 0] <= high


def test_the_graph_s_language_decides_a_false_friend(similarity):
    graphs = [(["chat", "manger-01", "pain"], ["bread"]), (["feel-01", "pain"], ["bread"])]
    french, english = (matrix[-1, 0] for matrix in similarity.matrices(graphs))
    assert french > 0.8 and english < 0.3


@given(LABELS, LABELS)
def test_a_matrix_is_bounded_and_symmetric(similarity, one, other):
    there, back = similarity.matrices([(one, other), (other, one)])
    assert there.shape == (len(one), len(other))
    assert ((there >= 0) & (there <= 1)).all()
    np.testing.assert_allclose(there, back.T, atol=1e-5)
