"""The rows of the sources behind any figure."""

from decimal import Decimal

from milliner.evidence.artifacts import Grid
from milliner.evidence.derivations import TOLERANCE
from milliner.evidence.grids import grid_of
from milliner.frozen import Frozen
from milliner.semantic.compiler.execution.source_rows import FigureRef, source_tables
from milliner.semantic.compiler.refusals import ASK, QueryRefused
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Refusal, SourceTable

SIDES = {"value": (False,), "share": (False,), "baseline": (True,)}
"""A change, a growth or an effect is of both sides."""


class SourceRows(Frozen):
    tables: tuple[SourceTable, ...] = ()
    changed: bool = False
    """The sources no longer give the figure, so their rows would mislead and are not shown."""


def source_rows(engine: Engine, grid: Grid, row: int | None, column: int, limit: int = 200) -> SourceRows | Refusal:
    """Give the engine the run's own `today`. It reads under its session's access, as any query does."""
    query = grid.lineage.query
    if query is None:
        inputs = " and ".join(grid.lineage.inputs) or "other figures"
        return Refusal(rule=ASK, message=f"This figure was worked out from {inputs}. Look at the rows behind those.")
    if grid.bridge and not query.compare and row is not None and grid.lines[row].amounts[0] is not None:
        return Refusal(
            rule=ASK, message="This step is the whole baseline. Look at the rows behind it in the comparison."
        )
    if _has_changed(engine, grid, query):
        return SourceRows(changed=True)
    plan = engine.plan(query)
    if isinstance(plan, Refusal):
        return plan
    try:
        return SourceRows(tables=tuple(source_tables(plan, _figure(grid, row, column), limit)))
    except QueryRefused as refused:
        return refused.refusal(query)


def _figure(grid: Grid, row: int | None, column: int) -> FigureRef:
    measure, line = grid.measures[column], grid.line(row)
    sides = SIDES.get(measure.role, (False, True))
    if row is None or (grid.bridge and grid.bridge.by == "cause"):
        return FigureRef(measure.metric, sides=sides)
    if line.standing == "rest":
        return FigureRef(measure.metric, besides=[other.members for other in grid.lines if other != line], sides=sides)
    namesake = sum(other.members == line.members for other in grid.lines[:row])
    return FigureRef(measure.metric, line.members, namesake, sides=sides)


def _has_changed(engine: Engine, grid: Grid, query: Query) -> bool:
    """A database's fingerprint does not cover every value, so the figures are taken again too."""
    tables = engine.catalog.entities
    if any(o.table not in tables or tables[o.table].fingerprint != o.fingerprint for o in grid.lineage.origins):
        return True
    if grid.bridge:
        query = query.model_copy(update={"metrics": (grid.measures[0].metric,), "dimensions": ()})
    if isinstance(result := engine.run(query), Refusal):
        return True
    again = grid_of(query, result)
    rows = [None] if grid.bridge or len(grid.lines) != len(again.lines) else [None, *range(len(grid.lines))]
    columns = [(n, again.column(m.metric, m.role)) for n, m in enumerate(grid.measures)]
    pairs = (
        (grid.line(row).amounts[n], again.line(row).amounts[m]) for row in rows for n, m in columns if m is not None
    )
    return not all(_agree(*pair) for pair in pairs)


def _agree(then: Amount, now: Amount) -> bool:
    if isinstance(then, Decimal) and isinstance(now, Decimal):
        return abs(then - now) <= TOLERANCE * max(abs(then), Decimal(1))
    return then == now
