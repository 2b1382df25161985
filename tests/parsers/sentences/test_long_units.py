import pytest
from book_files import units

import quasiphrase
from quasiphrase.errors import LimitError

LONG = "a cart of salt " * 1100


def test_a_given_unit_past_the_limit_is_refused_before_it_is_compared():
    with pytest.raises(LimitError, match=r"text:2: .* 4,000 words and marks"):
        units(f"Salt.\n{LONG}", split=False)
    with pytest.raises(LimitError, match="4,000 words and marks"):
        quasiphrase.compare(LONG, LONG)


def test_a_table_of_figures_is_divided_and_not_refused():
    figures = "Loads " + "7, 12, 9, sacks " * 900
    assert " ".join(units(figures)) == figures.strip()
