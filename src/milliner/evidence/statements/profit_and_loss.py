"""The profit and loss account."""

from typing import Any

from milliner.books.model import LEDGER
from milliner.evidence.artifacts import Grid
from milliner.evidence.grids import baseline_label
from milliner.evidence.statements.columns import DebitsByColumn, accounts_in, columns_of
from milliner.evidence.statements.layout import Baseline, StatementLayout
from milliner.evidence.statements.queries import GRAINS, NoStatement, StatementQueries, period_text
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.query import Query


def profit_and_loss(queries: StatementQueries) -> Grid:
    request, period = queries.request, within_the_books(queries, queries.period())
    query: dict[str, Any] = {
        "metrics": (queries.books.metrics["profit"],),
        "dimensions": (
            queries.field(LEDGER, "account"),
            *([request.by] if request.by and request.by not in GRAINS else []),
        ),
        "grain": request.by if request.by in GRAINS else None,
        "period": period and period_text(period),
    }
    current = queries.run(**query)
    baselines = []
    for compare in dict.fromkeys(request.compare):
        try:
            result = queries.run(**query, compare=compare)
        except NoStatement as refused:
            queries.left_out(compare, refused.refusal)
        else:
            label = baseline_label(Query(**query, compare=compare), result) or compare
            baselines.append(
                (
                    Baseline(compare, label, {}, result.scenario is not None),
                    DebitsByColumn.of(result, -1, baseline=True),
                )
            )
    columns = columns_of(period.label if period else "Actual", DebitsByColumn.of(current, -1), baselines)
    queries.require_placed(accounts_in(columns))
    layout = StatementLayout(queries, columns)
    _lay_out(layout)
    return layout.grid("Profit and loss" + (f" for {period.label}" if period else ""), period, current.metrics[0].unit)


def within_the_books(queries: StatementQueries, period: Period | None) -> Period | None:
    """A year to date ends where the books do, so that every column is of the same months."""
    last = queries.books.last_day
    if period is None or last is None or not period.start <= last < period.last:
        return period
    return queries.calendar.span(period.start, last + DAY)


def _lay_out(layout: StatementLayout) -> None:
    books = layout.queries.books

    def section(line: str) -> tuple[int | None, int]:
        known = books.lines[line]
        sign, accounts = -1 if known.normal == "credit" else 1, [one for one in books.accounts if one.line == line]
        return layout.section(known.label, line, accounts, sign, polarity="up" if sign < 0 else "down"), -sign

    def result(label: str, key: str, *terms: tuple[int | None, int]) -> tuple[int, int]:
        return layout.total(label, terms, key, kind="result", polarity="up"), 1

    so_far = section("revenue")
    if (cogs := section("cogs"))[0] is not None:
        so_far = result("Gross profit", "gross_profit", so_far, cogs)
    so_far = result(
        "Operating profit", "operating_profit", so_far, section("other_operating_income"), section("operating_expenses")
    )
    others = [section("other_income"), section("other_expenses")]
    has_tax = any(layout.has(one.name) for one in books.accounts if one.line == "tax")
    if has_tax and any(row is not None for row, _ in others):
        so_far, others = result("Profit before tax", "profit_before_tax", so_far, *others), []
    result("Net profit", "profit", so_far, *others, section("tax"))
