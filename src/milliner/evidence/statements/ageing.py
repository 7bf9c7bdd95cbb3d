"""Aged receivables and payables: a row for each party, and a column for each age."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from milliner.books.ageing import AS_AT
from milliner.books.model import OPEN_BILLS, OPEN_INVOICES
from milliner.evidence.artifacts import Grid
from milliner.evidence.formats import format_member
from milliner.evidence.statements.layout import AMOUNT, StatementColumn, StatementLayout
from milliner.evidence.statements.queries import GRAINS, StatementQueries, amount
from milliner.semantic.calendars import Period
from milliner.semantic.results import Member, Result

OVERDUE = "overdue"
_LISTS = {
    "aged_receivables": (OPEN_INVOICES, "receivables", "customer"),
    "aged_payables": (OPEN_BILLS, "payables", "supplier"),
}


def ageing(queries: StatementQueries) -> Grid:
    request, books = queries.request, queries.books
    role, owed, party = _LISTS[request.statement]
    by = request.by if request.by and request.by not in (*GRAINS, "party", "ageing") else _party(queries, role, party)
    as_at, age = queries.field(role, AS_AT), queries.field(role, "ageing")
    period = request.period if as_at else None
    result = queries.run(metrics=(books.metrics[f"open_{owed}"],), dimensions=(age, *filter(None, [by])), period=period)
    ages: dict[str, dict[str, Decimal]] = {name: defaultdict(Decimal) for name in books.ageing[role]}
    for row in result.rows:
        ages.setdefault(str(row.members[0]), defaultdict(Decimal))[_name(result, row.members[1:], 1)] += amount(
            row.values[0]
        )
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for name, owing in (pair for amounts in ages.values() for pair in amounts.items()):
        totals[name] += owing
    columns = [
        *(StatementColumn(name, name, amounts) for name, amounts in ages.items()),
        StatementColumn(AMOUNT, "Total", totals),
    ]
    if metric := books.metrics.get(f"overdue_{owed}"):
        late = queries.run(metrics=(metric,), dimensions=tuple(filter(None, [by])), period=period)
        columns.append(
            StatementColumn(
                OVERDUE, "Of which overdue", {_name(late, row.members, 0): amount(row.values[0]) for row in late.rows}
            )
        )
        queries.results[-1] = late.model_copy(update={"notes": ()})
    layout = StatementLayout(queries, columns)
    rows = (
        [layout.item(name, {name: 1}) for name in sorted(totals, key=lambda name: -totals[name])]
        if request.depth != "summary" and by
        else []
    )
    if rows and result.total is not None:
        layout.total("Total", [(row, 1) for row in rows], "total", kind="result")
    elif not rows:
        layout.item("Total", dict.fromkeys(totals, 1), key="total", kind="result")
    day = _day(queries, as_at, period)
    return layout.grid(
        f"Aged {owed} at {day.label}", day, result.metrics[0].unit, result.dimensions[-1].label if by else "Line"
    )


def _party(queries: StatementQueries, role: str, party: str) -> str | None:
    """By name, in the list or in a table that it looks up; or else by its key."""
    catalog = queries.engine.catalog
    keys = [field for field in catalog.fields_of(queries.books.tables[role]) if field.short.startswith(party)]
    looked_up = (catalog.fields[join.one].table for join in catalog.joins if keys and join.many == keys[0].name)
    return queries.field(role, party) or next(looked_up, keys[0].name if keys else None)


def _name(result: Result, members: tuple[Member, ...], first: int) -> str:
    return ", ".join(
        format_member(member, heading) for member, heading in zip(members, result.dimensions[first:], strict=True)
    )


def _day(queries: StatementQueries, as_at: str | None, period: str | None) -> Period:
    day = queries.run(metrics=(f"max({as_at})",), period=period, filters=()).rows[0].values[0] if as_at else None
    return queries.calendar.period_of(day if isinstance(day, date) else queries.engine.today, "day")
