"""What happened to cash in a period, beyond profit, and how much of what customers owe is late."""

from decimal import Decimal

from milliner.books.model import OPEN_INVOICES, Books
from milliner.evidence.artifacts import Grid
from milliner.evidence.insights.wording import joined
from milliner.evidence.insights.workpaper import Parts, Workpaper, amount_in, cite
from milliner.evidence.statements import StatementRequest, statement
from milliner.semantic.calendars import Period

MOST_REASONS = 2
LEAST_REASON, LEAST_OVERDUE = Decimal("0.2"), Decimal("0.1")
REASONS = {
    "receivables": ("a fall of {} in what customers owe", "a rise of {} in what customers owe"),
    "inventory": ("a fall of {} in stock", "a rise of {} in stock"),
    "payables": ("a rise of {} in what is owed to suppliers", "a fall of {} in what is owed to suppliers"),
    "other_assets": ("a fall of {} in other current assets", "a rise of {} in other current assets"),
    "other_liabilities": ("a rise of {} in other current liabilities", "a fall of {} in other current liabilities"),
    "fixed_assets": ("sales of fixed assets of {}", "spending of {} on fixed assets"),
    "debt": ("new borrowing of {}", "loan repayments of {}"),
    "equity": ("a rise of {} in capital and reserves", "dividends or other withdrawals of {}"),
}
"""For each line of the cash flow statement: what it means when it brought cash in, and when it took cash."""


def tell_cash(paper: Workpaper, period: Period) -> None:
    request = StatementRequest(statement="cash_flow", period=period.dates, filters=paper.filters)
    grid = statement(paper.engine, request)
    if not isinstance(grid, Grid) or grid.statement is None:
        return
    rows = {row.key: place for place, row in enumerate(grid.statement.rows)}
    grid = paper.keep(grid)
    change, profit = (amount_in(grid, rows[key]) or Decimal() for key in ("cash_movement", "profit"))
    moved = (f"Cash {'rose' if change > 0 else 'fell'} by ", cite(grid, rows["cash_movement"], size=True), " to ")
    despite = f", despite the {'loss' if profit < 0 else 'profit'}" * (change * profit < 0)
    opening = (*(moved if change else ("Cash was unchanged at ",)), cite(grid, rows["closing_cash"]), despite)
    paper.observe(grid, "cash", *opening, *_reasons(grid, rows, change - profit, max(abs(change), abs(profit))), ".")


def _reasons(grid: Grid, rows: dict[str | None, int], gap: Decimal, scale: Decimal) -> Parts:
    """The balances that moved it furthest from profit."""
    flows = {key: flow for key in REASONS if key in rows and (flow := amount_in(grid, rows[key])) and flow * gap > 0}
    largest = sorted(flows, key=lambda key: -abs(flows[key]))[:MOST_REASONS]
    telling = [key for key in largest if abs(flows[key]) >= LEAST_REASON * scale]
    around = {key: REASONS[key][flows[key] < 0].split("{}") for key in telling}
    phrases = [(before, cite(grid, rows[key], size=True), after) for key, (before, after) in around.items()]
    return (f". It was {'helped' if gap > 0 else 'held back'} by ", *joined(phrases)) if phrases else ()


def tell_overdue(paper: Workpaper, books: Books, period: Period) -> None:
    owed, late = (books.metrics.get(name) for name in ("open_receivables", "overdue_receivables"))
    customer = f"{books.tables.get(OPEN_INVOICES)}.customer"
    by = (customer,) * (customer in paper.catalog.fields)
    if not (owed and late):
        return
    grid = paper.query(metrics=(late, owed), dimensions=by, period=period.dates, limit=1)
    if grid and not grid.lines:
        grid, by = paper.query(metrics=(late, owed), period=period.dates), ()
    overdue, total = amount_in(grid), amount_in(grid, None, 1)
    if grid is None or not (overdue and total and overdue >= LEAST_OVERDUE * total):
        return
    grid = paper.keep(grid)
    is_named = by and grid.lines and grid.lines[0].members[0]
    most = (f" {grid.lines[0].members[0]} has the most overdue, at ", cite(grid, 0), ".") if is_named else ()
    paper.observe(
        grid, "overdue", "Customers owe ", cite(grid, None, 1), ", of which ", cite(grid), " is overdue.", *most
    )
