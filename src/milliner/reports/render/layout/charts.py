"""Lays out a visual: its categories, its series and, for a waterfall, where each bar floats."""

from decimal import Decimal
from itertools import accumulate, pairwise

from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.collection import Evidence, Unfounded, row_name
from milliner.evidence.formats import format_amount
from milliner.evidence.packs import Visual, rows_drawn
from milliner.evidence.sentences import Cell
from milliner.naming import capitalised
from milliner.reports.render.layout.cells import CellValue, look_up, numbers
from milliner.reports.render.notation import Notation, brief
from milliner.reports.render.view_model import Chart, Printed, Series

CUT_AXIS = "The axis does not start at zero"


def lay_out_chart(visual: Visual, evidence: Evidence) -> Chart:
    grid = evidence.grid(visual.artifact)
    if visual.kind == "waterfall":
        return _waterfall(visual, grid, evidence)
    rows = rows_drawn(visual, grid)
    columns = [[_held(grid, row, column, evidence) for row in rows] for column in visual.columns]
    measures = [grid.measures[column] for column in visual.columns]
    if len({measure.unit for measure in measures}) > 1:
        raise Unfounded(f"The chart {visual.id} mixes units on one axis.")
    axis = _notation([held for column in columns for held in column])
    return Chart(
        title=visual.title,
        note=visual.subtitle,
        cited=(grid.id,),
        form=visual.kind,
        categories=tuple(row_name(grid, row) for row in rows),
        series=tuple(
            Series(name=_series_name(column[0].measure, measures, grid), points=_points(column, axis))
            for column in columns
        ),
        axis=axis,
        is_dated=len(grid.dimensions) == 1 and bool(grid.dimensions[0].captions),
    )


def _held(grid: Grid, row: int | None, column: int, evidence: Evidence) -> CellValue:
    return look_up(Cell(artifact=grid.id, row=row, column=column), evidence)


def _notation(cells: list[CellValue]) -> Notation:
    return brief(numbers(cells), cells[0].measure.unit, "both" if cells[0].is_movement else "minus")


def _points(cells: list[CellValue], notation: Notation) -> tuple[Printed, ...]:
    """Labels are rounded as prose is, so that a chart and the sentence beside it agree."""
    return tuple(
        Printed(
            text=format_amount(held.amount, held.measure.unit, signed=held.is_movement, rounded=True).replace(
                " points", " pts"
            ),
            cell=held.cell,
            amount=held.amount,
            tone=held.tone,
            notation=notation,
        )
        for held in cells
    )


def _series_name(measure: Measure, drawn: list[Measure], grid: Grid) -> str:
    if len(drawn) == 1 or len({each.metric for each in drawn}) > 1 or grid.baseline is None:
        return measure.heading
    if measure.role == "baseline":
        return capitalised(grid.baseline)
    if measure.role == "value":
        return "Actual" if grid.is_against_plan or grid.period is None else capitalised(grid.period.label)
    return measure.heading


def _waterfall(visual: Visual, grid: Grid, evidence: Evidence) -> Chart:
    effect, baseline, value = _bridge_columns(visual, grid)
    rows = [row for row, line in enumerate(grid.lines) if line.amounts[effect]]
    steps = [_held(grid, row, effect, evidence) for row in rows]
    ends = [_held(grid, None, column, evidence) for column in (baseline, value)]
    if len(numbers(ends)) < len(ends):
        raise Unfounded(f"{grid.id} has no totals for the waterfall {visual.id} to run between.")
    axis = _notation(ends)
    first, last = _points(ends, axis)
    spans = _spans(numbers(ends), numbers(steps))
    closing = "Actual" if grid.is_against_plan or grid.period is None else grid.period.label
    return Chart(
        title=visual.title,
        note=" · ".join(filter(None, (visual.subtitle, CUT_AXIS if spans[0][0] else ""))),
        cited=(grid.id,),
        form="waterfall",
        categories=(capitalised(grid.baseline or "Before"), *(row_name(grid, row) for row in rows), closing),
        series=(Series(name=ends[0].measure.label, points=(first, *_points(steps, _notation(steps)), last)),),
        axis=axis,
        spans=spans,
    )


def _bridge_columns(visual: Visual, grid: Grid) -> tuple[int, int, int]:
    metric = grid.measures[visual.columns[0]].metric
    effect, baseline, value = (grid.column(metric, role) for role in ("effect", "baseline", "value"))
    if effect is None or baseline is None or value is None:
        raise Unfounded(f"{grid.id} holds no effects for the waterfall {visual.id}.")
    return effect, baseline, value


def _spans(ends: list[Decimal], steps: list[Decimal]) -> tuple[tuple[float, float], ...]:
    levels = [float(level) for level in accumulate(steps, initial=ends[0])]
    floor = _floor([*levels, float(ends[1])])
    return ((floor, levels[0]), *pairwise(levels), (floor, float(ends[1])))


def _floor(levels: list[float]) -> float:
    """Beside totals drawn from zero, small steps would be slivers."""
    low, reach = min(levels), max(levels) - min(levels)
    return low - reach * 0.8 if low > 2 * reach else 0.0
