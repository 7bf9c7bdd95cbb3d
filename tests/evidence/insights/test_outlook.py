"""The outlook, what-ifs and the season, against sums of the generated postings."""

from datetime import date
from decimal import Decimal

import pytest

from milliner.evidence.insights.outlook import outlook
from milliner.evidence.insights.what_if import Supposition, what_if
from milliner.evidence.insights.workpaper import NoInsight, only
from tests.evidence.insights.company import company, months_to, write_budget, write_ledger
from tests.grocer import ask, write

JANUARY, MARCH, APRIL, JUNE = (date(2025, month, 1) for month in (1, 3, 4, 6))
MADE = company(7, 18)
BUDGET = {"Sales": 90_000, "Materials": 30_000, "Wages and Salaries": 25_000, "Travel": 2_000}


@pytest.fixture
def books(tmp_path):
    folder = write_ledger(tmp_path / "books", MADE)
    write_budget(folder, BUDGET, months_to(date(2025, 12, 1), 12))
    return folder


def amounts(said):
    return [pytest.approx(float(figure.amount), abs=0.011) for figure in said[1].figures]


def test_the_year_is_actuals_plus_remaining_budget_and_is_never_worded_as_fact(books, analyse):
    [said] = analyse(books, outlook, "profit", "budget", None, None)

    so_far, at_rate = MADE.profit(JANUARY, JUNE), MADE.profit(APRIL, JUNE) / 3
    assert amounts(said) == [so_far + 6 * 33_000, so_far - 6 * 33_000, so_far + 6 * at_rate]
    assert said[1].text.startswith("If the rest of 2025 comes in on budget, ") and " was " not in said[1].text


def test_a_budget_that_stops_short_of_the_year_end_is_not_taken_as_zero(tmp_path, analyse):
    folder = write_ledger(tmp_path / "books", MADE)
    write_budget(folder, BUDGET, months_to(date(2025, 9, 1), 9))

    assert analyse(folder, outlook, "revenue", None, None, None)[0][1].text.startswith("At the run rate")
    with pytest.raises(NoInsight):
        analyse(folder, outlook, "revenue", "budget", None, None)


@pytest.mark.parametrize("metric", ["gross_margin", "receivables"])
def test_a_ratio_or_a_balance_is_not_projected(books, analyse, metric):
    with pytest.raises(NoInsight):
        analyse(books, outlook, metric, None, None, None)


def test_runway_is_cash_over_its_average_fall(tmp_path, analyse):
    rows = "".join(f"{month},{1000 - 100 * n}\n" for n, month in enumerate(months_to(JUNE, 6)))
    folder = write(tmp_path / "bank", {"cash.csv": "month,cash_balance\n" + rows})

    [said] = analyse(folder, outlook, None, "runway", None, None)

    assert amounts(said) == [100, 500, 5]


def test_a_what_if_moves_profit_by_the_account_or_line_that_was_named(books, analyse):
    changes = [
        Supposition(filters=[only("ledger.account", "Travel")], percent=Decimal(10)),
        Supposition(metric="revenue", percent=Decimal(-5)),
    ]

    month, year = analyse(books, what_if, None, None, changes)

    for said, first in ((month, JUNE), (year, JANUARY)):
        effect = -0.1 * MADE.total(first, JUNE, account="Travel") + 0.05 * MADE.total(first, JUNE, "Income")
        assert amounts(said) == [MADE.profit(first, JUNE) + effect, effect, MADE.profit(first, JUNE)]
    assert month[1].text.startswith("If Travel had been 10% higher and revenue had been 5% lower, ")


def test_a_what_if_on_a_margin_reworks_both_of_its_parts(books, analyse):
    [said] = analyse(books, what_if, "gross_margin", "2025-03", [Supposition(metric="cogs", amount=Decimal(1000))])

    sales, materials = -MADE.total(MARCH, MARCH, "Income"), MADE.total(MARCH, MARCH, "Cost of Goods Sold")
    assert float(said[1].figures[0].amount) == pytest.approx((sales - materials - 1000) / sales)


def test_a_what_if_declines_where_the_data_does_not_say_how_one_figure_follows_another(tmp_path, analyse):
    folder = write(tmp_path / "shop", {"sales.csv": "month,revenue,profit\n2025-05,100,20\n2025-06,120,30\n"})

    with pytest.raises(NoInsight):
        analyse(folder, what_if, "profit", None, [Supposition(metric="revenue", percent=Decimal(10))])


@pytest.mark.parametrize(("dips", "is_seasonal"), [((2023, 2024, 2025), True), ((2025,), False), ((2024, 2025), False)])
def test_a_why_question_says_when_a_fall_is_only_the_usual_season(tmp_path, dips, is_seasonal):
    rows = [
        f"{month},{region},{1000 - 300 * (month.month == 6 and month.year in dips)}\n"
        for month in months_to(JUNE, 30)
        for region in ("North", "South")
    ]
    folder = write(tmp_path / "shop", {"sales.csv": "month,region,revenue\n" + "".join(rows)})

    assert ("usual season" in ask("Why did revenue fall in June 2025?", folder).text) is is_seasonal


@pytest.mark.parametrize(
    ("question", "percent", "amount"),
    [
        ("What if travel rises 10%?", 10, 0),
        ("what would net profit have been in June if travel had been 20% lower", -20, 0),
        ("what if we cut travel by 500", 0, -500),
    ],
)
def test_a_what_if_can_be_asked_in_words(books, question, percent, amount):
    more = MADE.total(JUNE, JUNE, account="Travel") * percent / 100 + amount

    assert ask(question, books).figures[0].value == pytest.approx(MADE.profit(JUNE) - more)
