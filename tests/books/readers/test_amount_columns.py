"""Which of a report's columns are added up."""

import pytest

from tests.datasets.folders import figure, table


@pytest.mark.parametrize(
    ("last", "cells", "expected"),
    [
        ("All sites", (1000, 350, 650), 350),
        ("All sites", (1001, 350, 651), 350),
        ("Company", (1000, 350, 650), 350),
        ("All other", (100, 40, 60), 390),
    ],
)
def test_a_column_is_a_total_only_if_the_others_add_up_to_it(last, cells, expected):
    lines = "Sales,600,400", "Operating expenses,200,150", "Operating profit,400,250"
    report = table(f"Line,Leeds,York,{last}", *(f"{line},{cell}" for line, cell in zip(lines, cells, strict=True)))
    assert figure({"by_site.csv": report}, "operating_expenses") == expected
