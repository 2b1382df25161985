import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from quasiphrase.data.analysis import Utterance, unit_rows
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.syntax.clauses import clause_starts

PERIOD = (
    "The miller sold his horse in May; his wife, who had loved it, wept for a week and would not "
    "eat, but the neighbours were glad to be rid of it; so it goes."
)


def test_a_period_is_cut_at_its_marks_and_no_scrap_stands_alone(analyse):
    cuts = clause_starts(analyse(PERIOD).tokens)
    assert [PERIOD[cut:].split()[:2] for cut in cuts] == [["his", "wife,"], ["but", "the"]]
    assert clause_starts(analyse("He came; he saw; he won.").tokens) == []


@settings(derandomize=True, max_examples=15, deadline=None)
@given(words=st.lists(st.sampled_from(["wolf", "ran", "far", "home", ",", ";"]), max_size=150))
def test_every_clause_has_a_vector(analyse, words):
    found = analyse(" ".join(["The", *words]))
    cuts = clause_starts(found.tokens)
    assert len(found.ideas) == (len(cuts) + 2 if cuts else 1)
    assert np.abs(found.ideas).max(axis=1).all()


def test_the_tuned_layers_agree_at_both_precisions_and_differ_from_the_untuned(analyse):
    [exact] = Models(AnalysisSettings(precision="fp32")).analyse([Utterance(PERIOD, "en")], False)
    rounded = unit_rows(analyse(PERIOD).ideas)
    assert (rounded * unit_rows(exact.ideas)).sum(axis=1).min() > 0.98
    assert 0.5 < rounded[0] @ exact.vector < 0.97
