"""The statements of a set of books, and the checks that they tie out."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from milliner.books.model import LEDGER, Books, StatementKind
from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import CellRef, proviso
from milliner.evidence.formats import inline
from milliner.evidence.statements.columns import UNASSIGNED
from milliner.notes import basis
from milliner.reports.contents import Content, change_of, section
from milliner.reports.facts import Facts, movement
from milliner.reports.specs import RowSpec, TableSpec
from milliner.reports.template import SectionSpec
from milliner.semantic.catalog import Field, Metric
from milliner.semantic.query import Filter

ENTRY_FIELDS = ("date", "party", "memo")
DRAWN_UP_WITHIN = timedelta(days=20)
"""A list that was exported soon after the period ended still belongs in its pack, under its own date."""
MOST_ENTRIES, LONG_LEDGER = 1000, 50_000
MOST_SEGMENTS = 24


def profit_and_loss(facts: Facts, books: Books, content: Content) -> None:
    """By account, for the period and for the year to date, against the budget and the year before."""
    plans = sorted(books.scenarios, key=lambda scenario: scenario != "budget")[:1]
    period, profit = facts.spec.period, facts.catalog.metrics[books.metrics["profit"]]
    compare = [*plans, "prior_year", *["prior_period"] * (not plans)]
    if grid := facts.statement("profit_and_loss", period, compare=compare):
        _add(grid, content, detail=_entries(facts, books, grid))
    has_more = facts.year_to_date and subjects.first_day(profit, facts.catalog) < period.start
    if has_more and (grid := facts.statement("profit_and_loss", facts.year_to_date, compare=[*plans, "prior_year"])):
        account = f"{books.tables[LEDGER]}.account"
        months = facts.query(
            facts.year_to_date,
            [_on_lines(books)],
            metrics=[books.metrics["amount"]],
            dimensions=[account],
            grain="month",
        )
        _add(grid, content, detail=months and months.id)


@section(tools=("statement",))
def balance_sheet(section: SectionSpec, facts: Facts, content: Content) -> None:
    if grid := facts.statement("balance_sheet", facts.spec.period, compare=["prior_period", "prior_year"]):
        _add(grid, content)


@section(tools=("statement",))
def cash_flow(section: SectionSpec, facts: Facts, content: Content) -> None:
    """The period and the year to date share a table, unless the period has a line that the year lacks."""
    found = (facts.statement("cash_flow", period) for period in (facts.spec.period, facts.year_to_date) if period)
    grids = list({grid.period: grid for grid in found if grid}.values())
    labels = [{line.members for line in grid.lines} for grid in grids]
    if len(grids) > 1 and labels[0] <= labels[1]:
        _add(grids[0], content, stacked=[grid.id for grid in grids])
    else:
        for grid in grids:
            _add(grid, content)


@section("by", tools=("statement",))
def segments(section: SectionSpec, facts: Facts, content: Content) -> None:
    """Departments' overheads or entities' profits against plan, and a profit and loss with a column for each."""
    books, period = facts.books, facts.spec.period
    for name in section.by if books else ():
        assert books is not None
        field = facts.catalog.fields.get(f"{books.tables[LEDGER]}.{name}")
        if (
            field
            and 1 < (field.distinct or 0) <= MOST_SEGMENTS
            and all(f.field != field.name for f in facts.spec.filters)
        ):
            if metric := books.metrics.get("operating_profit" if name == "entity" else "operating_expenses"):
                _against_plan(facts.catalog.metrics[metric], field, facts, content)
            if grid := facts.statement("profit_and_loss", period, by=field.name, depth="summary"):
                title = f"Profit and loss by {inline(field.label)} for {period.label}{proviso(grid)}"
                content.add(TableSpec, artifact=grid.id, title=title)


def _against_plan(metric: Metric, field: Field, facts: Facts, content: Content) -> None:
    """Against last year, if the plan is not set that way."""
    split: dict[str, Any] = {"metrics": [metric.name], "dimensions": [field.name]}
    for compare in facts.baselines(metric, ("plan", "history")):
        first = facts.query(facts.spec.period, compare=compare, **split)
        if first is None or first.total is None or len(first.dimensions) > 1:
            continue
        year = facts.year_to_date if compare != "prior_period" else None
        grids = list(filter(None, (first, facts.query(year, compare=compare, **split) if year else None)))
        members = dict.fromkeys(line.members for grid in grids for line in grid.lines)
        rows = [
            RowSpec(
                artifacts=[grid.id for grid in grids if any(line.members == each for line in grid.lines)],
                where={field.name: each[0]},
                label=UNASSIGNED * (each[0] is None),
            )
            for each in members
        ]
        named = [CellRef(first, row, metric.name) for row, line in enumerate(first.lines) if line.members[0]]
        content.lead = content.lead or [change_of(ref) for ref in sorted(named, key=lambda r: -abs(movement(r)))[:1]]
        total = RowSpec(artifacts=[grid.id for grid in grids], emphasis="total")
        content.add(TableSpec, title=f"{metric.label} by {inline(field.label)}", rows=[*rows, total], as_statement=True)
        return


@section(tools=("statement",))
def checks(section: SectionSpec, facts: Facts, content: Content) -> None:
    if grid := facts.statement("checks", None):
        _add(grid, content)


def aged(facts: Facts, content: Content) -> bool:
    """Whether the books have a list of open items, in which case nothing else need be aged."""
    kinds: tuple[StatementKind, ...] = ("aged_receivables", "aged_payables")
    held = [kind for kind in kinds if facts.catalog.books and kind in facts.catalog.books.statements]
    period = facts.spec.period
    for kind in held:
        grid = facts.statement(kind, facts.spec.period)
        if grid and grid.period and period.start <= grid.period.last < period.end + DRAWN_UP_WITHIN:
            _add(grid, content, most=2 * facts.audience.depth)
        elif facts.refusals or grid:
            what = kind.removeprefix("aged_").capitalize()
            words = f"{what} are not aged: the list of open items is not as at {facts.spec.period.label}."
            content.notes.append(basis("not-aged", words))
    return bool(held)


def _add(grid: Grid, content: Content, **fields: object) -> None:
    """The first statement's headline leads its tab, and each is the title of its own slide."""
    headline = Item(kind="statement", artifact=grid.id)
    content.lead = content.lead or [headline]
    content.add(TableSpec, artifact=grid.id, takeaway=headline, **fields)


def _entries(facts: Facts, books: Books, statement: Grid) -> str | None:
    """From a long ledger, only the larger ones."""
    table, metric = books.tables[LEDGER], books.metrics["amount"]
    fields = [f"{table}.{name}" for name in ("account", *ENTRY_FIELDS) if f"{table}.{name}" in facts.catalog.fields]
    filters = [_on_lines(books), *subjects.without_payroll(books, table)]
    amounts = (abs(amount) for line in statement.lines if isinstance(amount := line.amounts[0], Decimal))
    least = int(max(amounts, default=0) / MOST_ENTRIES) if facts.catalog.entities[table].rows > LONG_LEDGER else 0
    larger = {"field": metric, "op": "gte", "values": [least]}
    having = [larger | {"alternatives": [larger | {"op": "lte", "values": [-least]}]}] * bool(least)
    grid = books.has_postings and facts.query(
        facts.spec.period, filters, metrics=[metric], dimensions=fields, having=having
    )
    return grid.id if grid else None


def _on_lines(books: Books) -> Filter:
    used = {account.line for account in books.accounts}
    labels = [line.label for name, line in books.lines.items() if line.statement == "profit" and name in used]
    return Filter(field=f"{books.tables[LEDGER]}.line", values=labels)
