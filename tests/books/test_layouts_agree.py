"""The same books, saved in every layout, give the same three statements, and those that plain Python works out."""

from datetime import timedelta
from random import Random

import pytest

from tests.books.companies import company
from tests.books.layouts import LAYOUTS, write
from tests.books.opened import opened, subtotals

SEEDS = range(2)


@pytest.mark.parametrize("seed", SEEDS, ids=["british", "american"])
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_every_layout_gives_the_same_three_statements_to_the_penny(tmp_path, layout, seed):
    truth = company(seed + 2 * LAYOUTS.index(layout))
    books = opened(write(tmp_path, layout(truth)), today=truth.months[-1] + timedelta(8))
    first_of_the_second_year = truth.months[12]
    for month in (first_of_the_second_year, Random(seed).choice(truth.months[1:])):
        found = {}
        for kind in ("cash_flow", "balance_sheet", "profit_and_loss"):
            grid = books.statement(kind, period=f"{month:%Y-%m}")
            found |= {key: amount * 100 for key, amount in subtotals(grid).items()}
            assert [note.text for note in grid.notes if note.level == "warning"] == []
        expected = truth.statements(month)
        assert {key: found[key] for key in expected} == expected
        assert "unexplained" not in found
    assert books.books.checks
    assert books.failed == []
