"""Which claims the built-in planner makes of its evidence."""

from collections.abc import Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.tables import is_selection
from milliner.semantic.results import Member

MOST_NAMED = 3
"""A result with more lines than this is left to its table."""


def show(grid: Grid) -> list[Item]:
    if not grid.dimensions:
        return _each_metric(grid, {})
    table = Item(kind="table", artifact=grid.id)
    if not grid.lines or not grid.measures or (is_selection(grid) and grid.is_complete):
        return [table]
    is_cut, has_total = not grid.is_complete, grid.line(None).amounts[0] is not None
    overall = _each_metric(grid, {})[:1] if has_total and not is_cut and len(grid.lines) > 1 else []
    if _is_ranked(grid):
        rank = Item(kind="rank", artifact=grid.id, metric=_ranked_metric(grid))
        return [rank, *overall, table] if len(grid.lines) > 1 else [rank]
    is_short = 1 < len(grid.lines) <= MOST_NAMED and len(grid.dimensions) == 1
    is_trend = len(grid.dimensions) == 1 and grid.dimensions[0].captions and grid.is_complete and grid.lines[1:]
    if (is_short or is_trend) and grid.baseline is None:
        return [*(item.model_copy(update={"kind": "breakdown"}) for item in _each_metric(grid, {})), *overall, table]
    if is_short or len(grid.lines) == 1:
        named = [item for row in range(len(grid.lines)) for item in _each_metric(grid, _where(grid, row))]
        return [*named, *overall, table]
    return [*overall, table]


def share(shares: Grid, inputs: Sequence[Grid]) -> list[Item]:
    """A share or a ratio, with the figures that it comes from."""
    if not shares.dimensions:
        is_share = any(measure.role == "share" for measure in shares.measures)
        sources = inputs[1:] if is_share else inputs
        lead = Item(kind="share" if is_share else "level", artifact=shares.id)
        return [lead, *(Item(kind="level", artifact=grid.id) for grid in sources)]
    named = [row for row, line in enumerate(shares.lines[:MOST_NAMED]) if line.amounts[-1] is not None]
    claims = [Item(kind="share", artifact=shares.id, where=_where(shares, row)) for row in named]
    return [*claims, Item(kind="table", artifact=shares.id)]


def why(grids: Sequence[Grid]) -> list[Item]:
    drivers = [Item(kind="driver", artifact=grid.id) for grid in grids if grid.bridge]
    return [Item(kind="change", artifact=grids[0].id), *drivers]


def report(grids: Sequence[Grid]) -> list[Item]:
    """An overview rests on statements, which it does not repeat."""
    observed = [Item(kind="observations", artifact=grid.id) for grid in grids if grid.observations]
    return observed or [Item(kind="statement", artifact=grid.id) for grid in grids if grid.statement]


def _each_metric(grid: Grid, where: dict[str, Member]) -> list[Item]:
    metrics = dict.fromkeys(measure.metric for measure in grid.measures)
    return [
        Item(kind="level" if grid.column(m, "change") is None else "change", artifact=grid.id, metric=m, where=where)
        for m in metrics
    ]


def _where(grid: Grid, row: int) -> dict[str, Member]:
    return {heading.name: member for heading, member in zip(grid.dimensions, grid.lines[row].members, strict=True)}


def _ranked_metric(grid: Grid) -> str:
    return grid.measures[grid.ranking.column if grid.ranking else 0].metric


def _is_ranked(grid: Grid) -> bool:
    """Whether naming the first line says something: it was asked for, or it leads a breakdown of like amounts."""
    if grid.ranking is None or grid.lines[0].amounts[grid.ranking.column] is None:
        return False
    query, sizes = grid.lineage.query, {line.amounts[grid.ranking.column] for line in grid.lines}
    if grid.is_complete and len(sizes) == 1:
        return False
    if query and (query.limit or query.order):
        return grid.groups > 1
    is_amount = isinstance(grid.line(None).amounts[0], Decimal)
    return is_amount and grid.baseline is None and len(grid.lines) > MOST_NAMED
