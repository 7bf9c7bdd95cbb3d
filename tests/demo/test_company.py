import csv
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milliner.demo.company import write_company


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    return write_company(tmp_path_factory.mktemp("company"), date(2025, 8, 14))


def read(company, name):
    with (company.folder / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def total(rows, column):
    return sum(Decimal(row[column].removeprefix("$").replace(",", "")) for row in rows)


def balance(ledger, account, until="9999"):
    rows = [row for row in ledger if row["account_name"] == account and row["date"] <= until]
    return total(rows, "debit") - total(rows, "credit")


def margin_change(sales, quarter):
    start, end = quarter.start, quarter.end
    earlier = date(start.year - 1, 10, 1) if start.month == 1 else start.replace(month=start.month - 3)
    before = [row for row in sales if str(earlier) <= row["date"] < str(start)]
    during = [row for row in sales if str(start) <= row["date"] < str(end)]
    return total(before, "cogs") / total(before, "revenue") - total(during, "cogs") / total(during, "revenue")


def test_sales_cover_two_full_years_and_end_with_last_month(company):
    sales = read(company, "sales")
    assert (sales[0]["date"], sales[-1]["date"]) == ("2023-01-01", "2025-07-31")
    assert 14_000 < len(sales) < 16_000
    assert all(row["revenue"].startswith("$") for row in sales)


def test_sales_grow_and_peak_in_winter(company):
    sales = read(company, "sales")
    periods = ("2023", "2024", "2023-12", "2024-01")
    first, second, december, january = (
        total([r for r in sales if r["date"].startswith(p)], "revenue") for p in periods
    )
    assert second > first
    assert december > january


def test_every_key_is_found_in_its_lookup(company):
    sales = read(company, "sales")
    for lookup, key in (("products", "product_id"), ("customers", "customer_id")):
        assert sorted({row[key] for row in sales}) == [row[key] for row in read(company, lookup)]


def test_only_rebates_are_stale(company):
    assert read(company, "rebates")[-1]["month"] == "2025-05"
    assert read(company, "budget")[-1]["month"] == "2025-07"
    assert read(company, "ledger")[-1]["date"] == read(company, "cash_balances")[-1]["month_end"] == "2025-07-31"


def test_the_ledger_balances_and_ties_to_sales_and_invoices(company):
    ledger, sales = read(company, "ledger"), read(company, "sales")
    assert total(ledger, "debit") == total(ledger, "credit")
    assert -balance(ledger, "Sales revenue") == total(sales, "revenue")
    assert balance(ledger, "Cost of goods sold") == total(sales, "cogs")
    assert balance(ledger, "Accounts receivable") == total(read(company, "open_invoices"), "amount_outstanding")


def test_the_company_is_profitable_after_operating_expenses(company):
    sales = read(company, "sales")
    expenses = total([row for row in read(company, "ledger") if row["account_type"] == "Operating expense"], "debit")
    assert 0 < expenses < total(sales, "revenue") - total(sales, "cogs")


def test_every_cash_balance_ties_to_the_ledger(company):
    ledger = read(company, "ledger")
    for row in read(company, "cash_balances"):
        assert total([row], "cash_balance") == balance(ledger, row["account"], row["month_end"]) > 0


def test_the_memo_names_the_cause(company):
    memo = (company.folder / "purchasing_memo.md").read_text()
    assert company.quarter.label == "Q2 2025"
    assert f"From April 2025, the unit cost of every product in the {company.member} category" in memo


def test_a_seed_repeats_itself_and_another_moves_the_cause(company, tmp_path):
    again = write_company(tmp_path / "again", date(2025, 8, 14))
    assert all(path.read_bytes() == (again.folder / path.name).read_bytes() for path in company.folder.iterdir())
    assert write_company(tmp_path / "other", date(2025, 8, 14), seed=1).member != company.member


@settings(derandomize=True, max_examples=6, deadline=None, database=None)
@given(st.dates(date(2020, 1, 1), date(2035, 12, 31)), st.integers(0, 1000))
def test_the_planted_member_alone_takes_two_to_three_points_off_the_margin(tmp_path_factory, today, seed):
    company = write_company(tmp_path_factory.mktemp("company"), today, seed)
    sales = read(company, "sales")
    planted = {row["product_id"] for row in read(company, "products") if row[company.dimension] == company.member}
    assert 0 <= (today - company.quarter.end).days < 92
    assert -0.03 < margin_change(sales, company.quarter) < -0.02
    assert abs(margin_change([row for row in sales if row["product_id"] not in planted], company.quarter)) < 0.005
