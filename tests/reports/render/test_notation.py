from decimal import Decimal

import pytest

from milliner.reports.render.notation import Notation, brief, common_scale
from milliner.semantic.catalog import Unit

DOLLARS, RATIO, POINTS = Unit(kind="money", currency="USD"), Unit(kind="ratio"), Unit(kind="points")


@pytest.mark.parametrize(
    ("notation", "amount", "text", "code"),
    [
        (Notation(unit=DOLLARS), "-1234.5", "−$1,235", '"$"#,##0;−"$"#,##0'),
        (Notation(unit=DOLLARS, scale=1000, signs="brackets", is_bare=True), "-15147", "(15)", "#,##0,_);(#,##0,)"),
        (Notation(unit=DOLLARS, scale=10**6, places=1), "2450000", "$2.5m", '"$"#,##0.0,,"m";−"$"#,##0.0,,"m"'),
        (Notation(unit=RATIO, places=1, signs="both"), "0.0312", "+3.1%", "+#,##0.0%;−#,##0.0%;#,##0.0%"),
        (Notation(unit=POINTS, places=1), "-0.025", "−2.5 pts", '#,##0.0" pts";−#,##0.0" pts"'),
    ],
)
def test_writes_an_amount_and_its_number_format(notation, amount, text, code):
    assert (notation.text(Decimal(amount)), notation.code) == (text, code)


def test_an_amount_that_rounds_away_has_no_sign():
    assert Notation(unit=DOLLARS, scale=1000, signs="brackets", is_bare=True).text(Decimal(-400)) == "0"


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([52_000, 9_000], (1, 0)),
        ([648_000, 193_000], (1000, 1)),
        ([3_622_000, 45_000], (1000, 0)),
        ([3_622_000, 412], (1, 0)),
        ([950_000_000, 20_000_000], (10**6, 1)),
        ([], (1, 0)),
    ],
)
def test_a_table_takes_the_largest_scale_that_loses_no_line(sizes, expected):
    assert common_scale([Decimal(size) for size in sizes]) == expected


def test_a_chart_gains_a_place_rather_than_label_a_step_zero():
    steps = [Decimal("-0.0249"), Decimal("0.0003")]
    assert [brief(steps, POINTS).text(step) for step in steps] == ["−2.49 pts", "0.03 pts"]
