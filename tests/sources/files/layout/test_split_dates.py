from datetime import date

import pytest

from tests.sources.files.saved import csv


@pytest.mark.parametrize(
    ("text", "grain", "periods"),
    [
        ("Year,Month,Sales\n2024,12,1\n2025,01,2\n", "month", [date(2024, 12, 1), date(2025, 1, 1)]),
        ("Month,Year,Sales\nDec,2024,1\nmarch,2025,2\n", "month", [date(2024, 12, 1), date(2025, 3, 1)]),
        ("Year,Quarter,Sales\n2024,Q4,1\n2025,2,2\n", "quarter", [date(2024, 10, 1), date(2025, 4, 1)]),
        ("arrival_year,arrival_month,n\n2024,12,1\n2025,1,2\n", "month", [date(2024, 12, 1), date(2025, 1, 1)]),
        ("Year,Sales\n2024,1\n2025,2\n", "year", [date(2024, 1, 1), date(2025, 1, 1)]),
    ],
)
def test_a_year_and_its_part_date_the_row(text, grain, periods):
    sales = csv(text)
    assert (sales.column("period").grain, sales.values("period")) == (grain, periods)


@pytest.mark.parametrize(
    "text",
    [
        "Fiscal Year,Month,Sales\n2025,1,1\n2025,2,2\n",
        "Year,Month,Sales\n2025,12,1\n2025,13,2\n",
        "Year,Date,Sales\n2019,2025-01-31,1\n2020,2025-02-14,2\n",
    ],
)
def test_no_period_is_made_where_it_could_mislead(text):
    assert "period" not in csv(text).names
