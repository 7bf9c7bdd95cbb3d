"""The read_rows tool."""

from pydantic import Field

from milliner.evidence.artifacts import Grid, Lineage
from milliner.evidence.collection import Unfounded
from milliner.frozen import Frozen
from milliner.registry.handlers import offered_when, tool
from milliner.sources.fencing import PAGE_ROWS
from milliner.tools.outputs import Found
from milliner.tools.scope import Scope

ALWAYS_WHOLE = 20


class RowRange(Frozen):
    artifact: str
    first: int = Field(1, ge=1)
    count: int = Field(PAGE_ROWS, ge=1, le=PAGE_ROWS)


@offered_when(lambda library, evidence, request: any(len(grid.lines) > ALWAYS_WHOLE for grid in evidence.grids))
@tool
def read_rows(arguments: RowRange, scope: Scope) -> Found:
    """See rows that were left out of a long result. You can cite any row, and show them all, without reading them."""
    grid, start = scope.evidence.grid(arguments.artifact), arguments.first - 1
    if not (lines := grid.lines[start : start + arguments.count]):
        raise Unfounded(f"{grid.id} has {len(grid.lines):,} rows.")
    formula = f"rows {arguments.first} to {start + len(lines)} of {grid.id}"
    lineage = Lineage(formula=formula, inputs=(grid.id,), is_custom=grid.is_custom)
    kept = {name: getattr(grid, name) for name in ("dimensions", "measures", "total", "groups", "period", "baseline")}
    page = Grid(**kept, lines=lines, conditions=grid.conditions, is_against_plan=grid.is_against_plan, lineage=lineage)
    return Found(artifacts=(page,))
