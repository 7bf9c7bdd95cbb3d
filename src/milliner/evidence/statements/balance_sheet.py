"""The balance sheet."""

from datetime import date

from milliner.books.model import BALANCES
from milliner.books.months import is_month_end, month_end
from milliner.books.parts import NET
from milliner.evidence.artifacts import Grid
from milliner.evidence.statements.columns import DebitsByColumn, accounts_in, columns_of
from milliner.evidence.statements.layout import Baseline, StatementLayout
from milliner.evidence.statements.queries import GRAINS, NoStatement, StatementQueries, period_text, refused
from milliner.semantic.calendars import DAY, Period
from milliner.semantic.catalog import Unit
from milliner.semantic.periods import parse_period
from milliner.semantic.results import Result

CURRENT_ASSETS = ("cash", "receivables", "inventory", "other_assets")
CURRENT_LIABILITIES = ("payables", "other_liabilities")
_YEAR = 12


def balance_sheet(queries: StatementQueries) -> Grid:
    request, period = queries.request, queries.period()
    day = closing_day(queries, period) if period else None
    if period and day and request.by in GRAINS:
        current = _balances(
            queries, period=period_text(queries.calendar.span(period.start, day + DAY)), grain=request.by
        )
    else:
        current = balances_at(queries, day, request.by)
    baselines = []
    for compare in dict.fromkeys(request.compare) if period and day and request.by not in GRAINS else ():
        assert period is not None and day is not None
        try:
            earlier = earlier_period(queries, queries.calendar.span(period.start, day + DAY), compare).last
            baselines.append(
                (
                    Baseline(compare, _label(queries, earlier), {}),
                    DebitsByColumn.of(balances_at(queries, earlier, request.by)),
                )
            )
        except NoStatement as error:
            queries.left_out(compare, error.refusal)
    columns = columns_of(_label(queries, day), DebitsByColumn.of(current), baselines, total=request.by not in GRAINS)
    together = (CURRENT_ASSETS, CURRENT_LIABILITIES) if request.depth == "accounts" else ()
    queries.require_placed(accounts_in(columns), together)
    layout = StatementLayout(queries, columns)
    _lay_out(layout)
    title = "Balance sheet" + (f" at {_label(queries, day)}" if day else "")
    return layout.grid(title, queries.calendar.period_of(day, "day") if day else None, unit_of(queries))


def closing_day(queries: StatementQueries, period: Period) -> date:
    """The end of the period, or of the books if they end within it."""
    last = max(queries.books.balance_dates, default=period.last)
    return last if period.start <= last < period.last or not queries.request.period else period.last


def balances_at(queries: StatementQueries, day: date | None, by: str | None = None) -> Result:
    return _balances(queries, by, period=day and day.isoformat())


def unit_of(queries: StatementQueries) -> Unit:
    return queries.results[0].metrics[0].unit


def earlier_period(queries: StatementQueries, period: Period, compare: str) -> Period:
    if compare in queries.books.scenarios or compare in ("budget", "forecast"):
        raise refused(f"The books have no {compare} for balances.")
    if compare not in ("prior_year", "prior_period"):
        if named := parse_period(compare, queries.engine.today, queries.calendar):
            return named
        raise refused(f'"{compare}" is not a period.')
    start = period.start if period.bounded and period.grain != "day" else period.last.replace(day=1)
    months = (
        _YEAR
        if compare == "prior_year"
        else (period.last.year - start.year) * _YEAR + period.last.month - start.month + 1
    )
    last = month_end(period.last, -months)
    last = last if is_month_end(period.last) else last.replace(day=min(last.day, period.last.day))
    return queries.calendar.span(month_end(start, -months).replace(day=1), last + DAY)


def _balances(queries: StatementQueries, by: str | None = None, **query: object) -> Result:
    table, dimensions = queries.books.tables[BALANCES], [queries.field(BALANCES, name) for name in ("account", "line")]
    metric = queries.engine.catalog.metrics[queries.books.metrics["balance"]]
    return queries.run(
        metrics=(metric.formula.replace(f"{table}.balance", f"{table}.{NET}"),),
        dimensions=(*dimensions, *filter(None, [by])),
        **query,
    )


def _label(queries: StatementQueries, day: date | None) -> str:
    return queries.calendar.period_of(day, "day").label if day else "Balance"


def _lay_out(layout: StatementLayout) -> None:
    books, is_summary = layout.queries.books, layout.queries.request.depth != "accounts"

    def section(label: str, key: str, lines: tuple[str, ...], sign: int, level: int = 1) -> tuple[int | None, int]:
        accounts = {
            line: [one for one in books.accounts if one.line == line and layout.has(one.name)] for line in lines
        }
        if not is_summary or sum(map(bool, accounts.values())) <= 1:
            return layout.section(label, key, [one for own in accounts.values() for one in own], sign, level), 1
        layout.heading(label, level)
        rows = [layout.section(books.lines[line].label, line, own, sign, level + 1) for line, own in accounts.items()]
        return layout.total(f"Total {label.lower()}", [(row, 1) for row in rows], key, level), 1

    layout.heading("Assets")
    assets = [
        section("Current assets", "current_assets", CURRENT_ASSETS, 1),
        section("Fixed assets", "fixed_assets", ("fixed_assets",), 1),
    ]
    layout.total("Total assets", assets, "total_assets", kind="result")
    layout.heading("Liabilities")
    debts = [
        section("Current liabilities", "current_liabilities", CURRENT_LIABILITIES, -1),
        section("Long-term liabilities", "long_term_liabilities", ("long_term_liabilities",), -1),
    ]
    liabilities = layout.total("Total liabilities", debts, "total_liabilities")
    equity = section("Equity", "equity", ("equity",), -1, 0)
    layout.total("Total liabilities and equity", [(liabilities, 1), equity], "liabilities_and_equity", kind="result")
