from datetime import date, timedelta

import pytest

from milliner.notes import texts
from milliner.semantic.calendars import Calendar
from tests.semantic.books import answer, books, gaps, refusal, shop, table, where

METRICS = {"sales": "sum(t.amount)", "budget": {"formula": "sum(plan.target)", "scenario": "budget", "plans": "sales"}}


def dated(rows, kind="date", plan=(), **changes):
    tables = {"t": (f"day:{kind} item:text amount:money", rows), "plan": ("month:month item:text target:money", plan)}
    return books(tables, metrics=METRICS, **changes)


def one_a_day(first, last, weekdays=7):
    start = date.fromisoformat(first)
    days = (start + timedelta(days=n) for n in range((date.fromisoformat(last) - start).days + 1))
    return [(day.isoformat(), "A", 1) for day in days if day.weekday() < weekdays]


@pytest.fixture(scope="module")
def daily():
    plan = [(f"2025-{month:02}-01", "A", 30) for month in range(1, 13)] + [("2025-03-01", "B", 9)]
    return dated(one_a_day("2024-02-10", "2025-05-09"), plan=plan)


@pytest.fixture(scope="module")
def sparse():
    return dated(
        [
            ("2025-01-15", "A", 100),
            ("2025-03-05", "A", 50),
            ("2025-03-09", "B", 70),
            ("2025-04-02", "A", 80),
            ("2025-04-03", "C", 5),
        ]
    )


def test_the_evening_of_the_last_day_is_in_the_month():
    engine = dated([("2025-03-31 18:30", "A", 90), ("2025-04-01 00:00", "A", 130)], "moment")
    assert table(answer(engine, "sales", period="last month", compare="prior_period")) == [(130, 90)]


def test_instants_are_dated_in_the_business_time_zone():
    rows = [("2025-04-01 03:00", "A", 90), ("2025-04-01 04:00", "A", 130)]
    engine = dated(rows, "moment", fields={"t.day": {"zoned": True}}, calendar=Calendar(time_zone="America/New_York"))
    assert table(answer(engine, "sales", grain="day")) == [("2025-03-31", 90), ("2025-04-01", 130)]


def test_fiscal_quarters_follow_the_calendar_and_have_captions():
    result = answer(
        dated(one_a_day("2025-01-30", "2025-02-03"), calendar=Calendar(year_starts=2)), "sales", grain="quarter"
    )
    assert table(result) == [("2024-11-01", 2), ("2025-02-01", 3)]
    assert result.dimensions[0].captions == {"2024-11-01": "FY2025 Q4", "2025-02-01": "FY2026 Q1"}


def test_months_of_a_week_based_calendar_are_four_four_and_five_weeks():
    engine = dated(one_a_day("2024-12-30", "2025-03-30"), calendar=Calendar(weeks="4-4-5"))
    assert table(answer(engine, "sales", grain="month")) == [("2024-12-30", 28), ("2025-01-27", 28), ("2025-02-24", 35)]


def test_a_long_trend_puts_every_day_in_its_week(daily):
    assert [amount for _, amount in table(answer(daily, "sales", grain="week"))] == [2, *[7] * 64, 5]


def test_a_period_without_rows_is_not_zero(sparse):
    refused = refusal(sparse, "sales", period="2025-02")
    assert refused.rule == "missing-is-not-zero"
    assert "February 2025" in refused.message
    assert "15 Jan 2025 to 3 Apr 2025" in refused.message
    assert refusal(sparse, "sales", period="2025-03", compare="prior_period").rule == "missing-is-not-zero"


def test_a_relative_period_after_the_data_offers_the_latest_like_one(sparse):
    [choice] = refusal(sparse, "sales", period="this month").choices
    assert table(answer(sparse, "sales", **choice.query)) == [(85,)]


def test_a_hole_in_a_trend_is_named_but_a_count_of_nothing_is_zero(sparse):
    result = answer(sparse, "count(t)", grain="month", filters=[where("item", "is", "B")])
    assert table(result) == [("2025-01-01", 0), ("2025-03-01", 1), ("2025-04-01", 0)]
    assert "no rows for February 2025" in gaps(result)
    assert table(answer(sparse, "count(t)", "sales", period="2025-04", filters=[where("item", "is", "B")])) == [
        (0, None)
    ]


def test_sparse_data_that_ends_early_is_not_partial_and_one_sided_members_stay(sparse):
    result = answer(
        sparse, "sales", dimensions=["item"], period="2025-04", compare="prior_period", order=[{"by": "change"}]
    )
    assert table(result) == [("A", 80, 50), ("C", 5, None), ("B", None, 70)]
    assert (result.total.values, result.total.baseline, texts(result.notes)) == ((85,), (120,), ())


def test_growth_orders_only_members_with_a_positive_base():
    before = [("2025-03-01", "A", 100), ("2025-03-01", "B", 1), ("2025-03-01", "C", -1)]
    engine = dated([*before, ("2025-04-01", "A", 150), ("2025-04-01", "B", 3), ("2025-04-01", "C", -9)])
    result = answer(engine, "sales", dimensions=["item"], period="2025-04", compare="2025-03", order=[{"by": "growth"}])
    assert [row.members for row in result.rows] == [("B",), ("A",), ("C",)]


@pytest.mark.parametrize(
    ("period", "compare", "figures"),
    [
        ("2025-05", "prior_period", (9, 9)),
        ("month to date", "prior_year", (9, 9)),
        ("2025-Q2", "2025-Q1", (39, 39)),
        ("2024-03", "prior_period", (20, 20)),
    ],
)
def test_a_partial_period_is_labelled_and_compared_on_equal_days(daily, period, compare, figures):
    result = answer(daily, "sales", period=period, compare=compare)
    assert table(result) == [figures]
    assert "partial" in gaps(result)


def test_whole_months_of_unequal_length_stay_whole(daily):
    result = answer(daily, "sales", period="2025-03", compare="prior_period")
    assert (table(result), texts(result.notes)) == ([(31, 28)], ())


def test_a_weekend_does_not_make_a_month_partial():
    assert (
        texts(answer(dated(one_a_day("2024-01-01", "2024-03-31", weekdays=5)), "sales", period="2024-03").notes) == ()
    )


def test_a_lull_that_the_data_often_has_does_not_make_a_period_partial():
    quiet = (
        one_a_day("2024-01-11", "2024-02-10"),
        one_a_day("2024-02-21", "2024-03-10"),
        one_a_day("2024-03-21", "2024-03-31"),
    )
    assert texts(answer(dated([row for part in quiet for row in part]), "sales", period="2024-Q1").notes) == ()


def test_monthly_data_is_partial_only_by_whole_months():
    engine = dated([(f"2024-{month:02}-01", "A", month) for month in range(1, 6)])
    assert texts(answer(engine, "sales", period="2024-05").notes) == ()
    assert table(answer(engine, "sales", period="2024-Q2", compare="prior_period")) == [(4 + 5, 1 + 2)]


def test_a_trend_compares_each_period_with_the_one_before(daily):
    rows = table(answer(daily, "sales", grain="month", compare="prior_period"))
    assert rows[0] == ("2024-02-01", 20, None)
    assert rows[-3:] == [("2025-03-01", 31, 28), ("2025-04-01", 30, 31), ("2025-05-01", 9, 9)]


def test_a_trend_in_a_period_is_aligned_with_the_baseline(daily):
    result = answer(daily, "sales", grain="month", period="2025-Q1", compare="prior_period")
    assert table(result) == [("2025-01-01", 31, 31), ("2025-02-01", 28, 30), ("2025-03-01", 31, 31)]


def test_a_comparison_needs_a_period(daily):
    assert refusal(daily, "sales", compare="prior_year").choices[0].query == {"period": "May 2025"}


@pytest.mark.parametrize("query", [{"grain": "week"}, {"period": "2025-03-05"}, {"period": "2025-01-01..2025-02-10"}])
def test_monthly_figures_are_not_cut_finer(daily, query):
    assert "held by month" in refusal(daily, "budget", **query).message


def test_a_monthly_budget_meets_daily_actuals_once(daily):
    result = answer(daily, "sales", dimensions=["item"], period="2025-03", compare="budget")
    assert (table(result), result.total.baseline, result.scenario) == ([("A", 31, 30), ("B", None, 9)], (39,), "budget")


@pytest.mark.parametrize("period", ["2025", "year to date", None])
def test_a_budget_runs_only_as_far_as_the_actuals_and_a_part_month_is_disclosed(daily, period):
    result = answer(daily, "sales", period=period, compare="budget")
    assert table(result) == [(129, 159)]
    assert "whole of May 2025" in gaps(result)


def test_actuals_and_a_plan_in_one_table_are_never_added():
    rows = [("2025-01-01", "Actual", 5), ("2025-01-01", "Plan", 6), ("2025-02-01", "Plan", 7)]
    metrics = {
        "sales": {"formula": "sum(t.amount)", "filters": (where("kind", "is", "actual"),)},
        "plan": {
            "formula": "sum(t.amount)",
            "filters": (where("kind", "is", "plan"),),
            "scenario": "plan",
            "plans": "sales",
        },
    }
    engine = books(
        {"t": ("month:month kind:text amount:money", rows)},
        metrics=metrics,
        entities={"t": {"scenario_field": "t.kind"}},
    )
    assert table(answer(engine, "sales", period="2025-Q1", compare="plan")) == [(5, 6)]
    assert table(answer(engine, "sum(amount)")) == [("Plan", 13), ("Actual", 5)]
    assert refusal(engine, "sales", period="2025-02").rule == "missing-is-not-zero"


@pytest.fixture(scope="module")
def balances():
    rows = [
        ("2025-01-31", "A", 100),
        ("2025-01-31", "B", 7),
        ("2025-02-28", "A", 120),
        ("2025-02-28", "B", 8),
        ("2025-03-31", "A", 90),
    ]
    return books({"t": ("day:date item:text balance:money", rows)}, metrics={"cash": "closing(t.balance)"})


def test_a_balance_is_summed_across_members_but_not_over_time(balances):
    result = answer(balances, "cash", "opening(balance)", "sum(balance)", period="2025-Q1")
    assert table(result) == [(90, 107, 90)]
    assert "left out" in gaps(result)


@pytest.mark.parametrize("query", [{"grain": "month"}, {"dimensions": ["day"]}])
def test_a_trend_of_balances_closes_each_period(balances, query):
    result = answer(balances, "cash", **query)
    assert ([amount for _, amount in table(result)], result.total.values) == ([107, 128, 90], (90,))
    assert "left out" not in gaps(result)


def test_running_totals_start_before_the_period_or_keep_to_a_window(daily):
    result = answer(daily, "cumulative(sales)", "cumulative(sales, 7)", grain="month", period="2024-Q2")
    assert table(result) == [("2024-04-01", 81, 7), ("2024-05-01", 112, 7), ("2024-06-01", 142, 7)]
    assert table(answer(daily, "cumulative(sales)", "cumulative(sales, 7)")) == [(455, 7)]
    assert table(answer(daily, "cumulative(sales, 7)", period="this month")) == [(7,)]


def test_a_running_count_of_distinct_values_counts_each_once(sparse):
    result = answer(sparse, "cumulative(distinct(t.item))", "cumulative(count(t))", grain="month")
    assert [row.values for row in result.rows] == [(1, 1), (1, 1), (2, 3), (3, 5)]


@pytest.mark.parametrize(
    ("op", "values", "orders"),
    [
        ("is", ["2025-02"], 2),
        ("gt", ["2025-02"], 1),
        ("lte", ["2025-02-03"], 2),
        ("between", ["Jan 2025", "Feb 2025"], 3),
        ("is_not", [2025], 0),
    ],
)
def test_a_date_filter_takes_whole_periods(op, values, orders):
    assert table(answer(shop(), "count(orders)", filters=[where("placed", op, *values)])) == [(orders,)]


def test_rows_without_a_date_are_disclosed():
    result = answer(shop(), "freight", time="shipped", grain="year")
    assert table(result) == [("2025-01-01", 35)]
    assert "no Shipped (1)" in gaps(result)


def test_a_table_past_its_freshness_is_a_gap():
    result = answer(
        dated([("2025-04-30", "A", 1)], entities={"t": {"fresh_within_days": 3, "is_kept_fresh": True}}), "sales"
    )
    assert "10 days ago" in gaps(result)
    assert result.origins[0].latest == date(2025, 4, 30)
