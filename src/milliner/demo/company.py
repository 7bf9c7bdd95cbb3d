"""Writes an invented wholesaler, with one stale source and one planted cause, as plain files."""

import csv
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from random import Random

from milliner.demo import accounts_exports, sheets, trading
from milliner.demo.books import post_entries
from milliner.demo.trading import Sale, add_months, month_end
from milliner.frozen import Frozen
from milliner.semantic.calendars import Period

NAME = "Larkspur Wholesale"
FULL_YEARS = 2
MONTHS_IN_QUARTER = 3
MARGIN_FALL = 0.025
STALE_MONTHS = 2

MEMO = """\
# {company}: purchasing memo

## {member} supply contract

Our {member} supplier ended its fixed-price contract. From {start:%B %Y}, the unit cost of every product in the \
{member} category is about {rise:.0%} higher. We have not passed the increase on to customers, so it lowers gross \
margin from {quarter}.

## Next steps

Purchasing has asked other suppliers to quote. List prices will be reviewed once their offers are in.
"""


class Company(Frozen):
    """Where the files are, and what was planted: `member` of `dimension` costs more from the start of `quarter`."""

    name: str
    folder: Path
    dimension: str
    member: str
    quarter: Period


def write_company(folder: Path, today: date, seed: int = 0, through: date | None = None) -> Company:
    """The same date and seed give the same files. They end with the month before `today`, or that of `through`."""
    categories = list(trading.RANGES)
    member = categories[seed % len(categories)]
    company = Company(name=NAME, folder=folder, dimension="category", member=member, quarter=_last_quarter(today))
    folder.mkdir(parents=True, exist_ok=True)
    _write_records(company, _months_before(today), Random(seed), through)
    return company


def _write_records(company: Company, months: Sequence[date], random: Random, through: date | None) -> None:
    products, customers = trading.invent_products(random), trading.invent_customers(random)
    expected = trading.invent_sales(random, trading.invent_orders(random, months, customers), products)
    rise = _cost_rise(expected, company)
    sales = [_dearer(sale, rise) if _is_affected(sale, company) else sale for sale in expected]
    entries = post_entries(random, months, sales)
    budget = list(sheets.budget_sheet(random, expected))
    operating_budget = accounts_exports.operating_budget_sheet(NAME, months, expected, budget)
    last_day = month_end(min(through or months[-1], months[-1]))
    months = [month for month in months if month <= last_day]
    sales, entries = [s for s in sales if s.order.day <= last_day], [e for e in entries if e.day <= last_day]
    records = {
        "sales": sheets.sales_sheet(sales),
        "products": sheets.products_sheet(products),
        "customers": sheets.customers_sheet(customers),
        "rebates": sheets.rebates_sheet(sales, add_months(months[-1], -STALE_MONTHS)),
        "budget": iter(budget),
        "ledger": accounts_exports.ledger_sheet(entries),
        "operating_budget": operating_budget,
        "balance_sheet": accounts_exports.balance_sheet(NAME, entries, last_day),
        "open_bills": accounts_exports.bills_sheet(entries, last_day),
        "cash_balances": accounts_exports.cash_sheet(months, entries),
        "open_invoices": sheets.invoices_sheet(sales, last_day),
    }
    _write_sheets(company.folder, records)
    _write_memo(company, rise)


def _months_before(today: date) -> list[date]:
    first = date(today.year - FULL_YEARS, 1, 1)
    return [add_months(first, age) for age in range(FULL_YEARS * 12 + today.month - 1)]


def _last_quarter(today: date) -> Period:
    end = add_months(today, -((today.month - 1) % MONTHS_IN_QUARTER))
    start = add_months(end, -MONTHS_IN_QUARTER)
    return Period(start=start, end=end, label=f"Q{start.month // MONTHS_IN_QUARTER + 1} {start.year}", grain="quarter")


def _cost_rise(sales: Sequence[Sale], company: Company) -> float:
    """The rise in the category's unit cost that takes the quarter's margin down by `MARGIN_FALL`."""
    start, end = company.quarter.start, company.quarter.end
    earlier = add_months(start, -MONTHS_IN_QUARTER)
    before = [sale for sale in sales if earlier <= sale.order.day < start]
    during = [sale for sale in sales if start <= sale.order.day < end]
    extra_cost = (_margin(during) - _margin(before) + MARGIN_FALL) * sum(sale.revenue for sale in during)
    return extra_cost / sum(sale.cogs for sale in during if _is_affected(sale, company))


def _margin(sales: Sequence[Sale]) -> float:
    return 1 - sum(sale.cogs for sale in sales) / sum(sale.revenue for sale in sales)


def _is_affected(sale: Sale, company: Company) -> bool:
    return sale.product.category == company.member and sale.order.day >= company.quarter.start


def _dearer(sale: Sale, rise: float) -> Sale:
    return sale._replace(cogs=sale.quantity * round(sale.cogs / sale.quantity * (1 + rise)))


def _write_sheets(folder: Path, records: Mapping[str, sheets.Sheet]) -> None:
    for name, rows in records.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)


def _write_memo(company: Company, rise: float) -> None:
    quarter = company.quarter
    memo = MEMO.format(
        company=company.name, member=company.member, start=quarter.start, rise=rise, quarter=quarter.label
    )
    (company.folder / "purchasing_memo.md").write_text(memo, encoding="utf-8")
