"""What lies behind one figure of a run, read from the data as it is now."""

from dataclasses import dataclass
from decimal import Decimal

from milliner.agent.state import Run
from milliner.evidence.artifacts import Grid
from milliner.evidence.grids import grid_of
from milliner.evidence.sentences import Cell
from milliner.evidence.source_rows import SourceRows, source_rows
from milliner.evidence.workings import Working, workings
from milliner.semantic.engine import Engine
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal
from milliner.server.services.runs import RunService
from milliner.server.services.sessions import session_of

HALF_A_CENT = Decimal("0.005")


@dataclass(frozen=True)
class Backing:
    workings: list[Working]
    rows: SourceRows


def backing_of(service: RunService, run: Run, cell: Cell, limit: int) -> Backing:
    grid, row, column = run.evidence.grid(cell.artifact), cell.row, cell.column
    with session_of(service, run) as session:
        engine = session.engine
        if grid.statement and row is not None and (account := _account_figure(engine, grid, row, column)):
            grid, row, column = account, None, 0
        rows = source_rows(engine, grid, row, column, limit)
        return Backing(workings(engine, grid, row, column), SourceRows() if isinstance(rows, Refusal) else rows)


def _account_figure(engine: Engine, grid: Grid, row: int, column: int) -> Grid | None:
    """A statement is made of many queries, so one account's actual figure is asked for again, and has to agree."""
    assert grid.statement
    books, account, stated = engine.catalog.books, grid.statement.rows[row].account, grid.lines[row].amounts[column]
    actuals = [place for place, measure in enumerate(grid.measures) if measure.role == "value"]
    if (
        not (books and account and grid.period)
        or grid.conditions
        or actuals != [column]
        or "amount" not in books.metrics
    ):
        return None
    of_account = Filter(field=f"{books.tables['ledger']}.account", values=(account,))
    query = Query(metrics=(books.metrics["amount"],), filters=(of_account,), period=grid.period.dates)
    if grid.statement.kind != "profit_and_loss" or isinstance(result := engine.run(query), Refusal):
        return None
    found = (again := grid_of(query, result)).line(None).amounts[0]
    agrees = isinstance(found, Decimal) and isinstance(stated, Decimal) and abs(abs(found) - abs(stated)) < HALF_A_CENT
    return again if agrees else None
