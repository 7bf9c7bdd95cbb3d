"""A checked table as cells that claims can point at."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal, TypeVar

from milliner.evidence.artifacts import Bridge, Grid, Line, Measure, Role
from milliner.evidence.grids import RATIO, change_unit, difference, growth
from milliner.sandbox.snapshots import Snapshots
from milliner.sandbox.tables import ScriptTable, label_of
from milliner.semantic.catalog import Unit
from milliner.semantic.results import Amount

Shared = TypeVar("Shared")
MOST_STEPS = 8
MONEY_PLACES, OTHER_PLACES = 6, 12
"""What lies beyond is the noise of floats."""
REST = "All others"


def grid_of(table: ScriptTable, units: Mapping[str, Unit], totals: Mapping[str, float], snapshots: Snapshots) -> Grid:
    """It has a period, a baseline or a condition only where all its inputs have the same."""
    inputs = [snapshot.grid for snapshot in snapshots.values()]
    baseline = _shared([grid.baseline for grid in inputs])
    frame = Grid(
        dimensions=tuple(table.keys.values()),
        groups=len(table.members),
        period=_shared([grid.period for grid in inputs]),
        baseline=baseline if any(f"{name}_baseline" in table.columns for name in table.columns) else None,
        is_against_plan=all(grid.is_against_plan for grid in inputs),
        conditions=_shared([grid.conditions for grid in inputs]) or (),
    )
    measures = tuple(_measures(table, units, frame, snapshots))
    cells = {members: {name: column[members] for name, column in table.columns.items()} for members in table.members}
    lines = tuple(Line(members=members, amounts=_amounts(row, measures)) for members, row in cells.items())
    total = lines[0] if not table.keys else Line(amounts=_amounts(totals, measures)) if totals else None
    return frame.model_copy(update={"measures": measures, "lines": lines, "total": total})


def bridges_of(grid: Grid) -> Iterator[Grid]:
    """For each metric with effects: its largest steps, and the rest as one, so that they sum exactly to the change."""
    for metric in (measure.metric for measure in grid.measures if measure.role == "effect"):
        roles: tuple[Role, ...] = ("baseline", "value", "effect")
        columns = [column for role in roles if (column := grid.column(metric, role)) is not None]
        *lines, total = (
            Line(members=line.members, amounts=tuple(line.amounts[column] for column in columns))
            for line in (*grid.lines, grid.line(None))
        )
        steps = _steps(lines, _effect(total))
        bridge = _bridge(steps, _effect(total), grid.dimensions[0].label)
        measures = tuple(grid.measures[column] for column in columns)
        parts = {"measures": measures, "lines": steps, "total": total, "groups": len(steps), "bridge": bridge}
        yield grid.model_copy(update={"id": "", **parts})


def _bridge(steps: Sequence[Line], change: Decimal, dimension: str) -> Bridge:
    """A step is named as the cause only if it outweighs all the others together."""
    lead, *others = (abs(_effect(step)) for step in steps)
    is_cause = _effect(steps[0]) * change > 0 and lead > sum(others)
    spread: Literal["concentrated", "unexplained"] = "concentrated" if is_cause else "unexplained"
    return Bridge(by="member", spread=spread if change else "flat", tried=(dimension,))


def _steps(lines: Sequence[Line], change: Decimal) -> tuple[Line, ...]:
    """The last step takes up whatever rounding has left over."""
    by_size = sorted(lines, key=lambda line: -abs(_effect(line)))
    shown = by_size if len(by_size) <= MOST_STEPS else by_size[: MOST_STEPS - 1]
    steps = sorted(shown, key=_effect, reverse=change > 0)
    if len(shown) < len(lines):
        steps.append(Line(members=(REST,), amounts=(None, None, None), standing="rest"))
    effects = [_effect(step) for step in steps[:-1]]
    effects.append(change - sum(effects))
    pairs = zip(steps, effects, strict=True)
    return tuple(step.model_copy(update={"amounts": (*step.amounts[:-1], effect)}) for step, effect in pairs)


def _effect(line: Line) -> Decimal:
    return amount if isinstance(amount := line.amounts[-1], Decimal) else Decimal()


def _measures(table: ScriptTable, units: Mapping[str, Unit], frame: Grid, snapshots: Snapshots) -> Iterator[Measure]:
    """A change and a growth are worked out here from the baseline, so the script's own are left out."""
    compared = [name for name in table.columns if frame.baseline and f"{name}_baseline" in table.columns]
    taken = {f"{name}_{role}" for name in compared for role in ("baseline", "change", "growth", "effect")}
    known = {name: m for each in snapshots.values() for name, m in each.measures.items() if m.role == "value"}
    for name in (name for name in table.columns if name not in taken):
        label, unit = known[name].label if name in known else label_of(name), units[name]
        polarity = known[name].polarity if name in known else "neutral"
        value = Measure(metric=name, label=label, heading=label, unit=unit, polarity=polarity)
        yield from _compared(value, frame, f"{name}_effect" in table.columns) if name in compared else [value]


def _compared(value: Measure, frame: Grid, has_effects: bool) -> Iterator[Measure]:
    def measure(role: Role, heading: str, unit: Unit) -> Measure:
        return value.model_copy(update={"role": role, "heading": heading, "unit": unit})

    is_dated = frame.period and not frame.is_against_plan
    yield measure("value", f"{value.label}, {frame.period.label}", value.unit) if frame.period and is_dated else value
    yield measure("baseline", f"{value.label}, {frame.baseline}", value.unit)
    yield measure("change", f"{value.label}, change", change_unit(value.unit))
    if value.unit.kind != "ratio":
        yield measure("growth", f"{value.label}, change %", RATIO)
    if has_effects:
        yield measure("effect", "Effect", change_unit(value.unit))


def _amounts(row: Mapping[str, float | None], measures: Sequence[Measure]) -> tuple[Amount, ...]:
    units = {measure.metric: measure.unit for measure in measures if measure.role == "value"}

    def amount(measure: Measure) -> Amount:
        value, baseline, effect = (
            _decimal(row.get(measure.metric + ending), units[measure.metric]) for ending in ("", "_baseline", "_effect")
        )
        worked = {"change": difference(value, baseline), "growth": growth(value, baseline)}
        return {"value": value, "baseline": baseline, "effect": effect, **worked}[measure.role]

    return tuple(map(amount, measures))


def _decimal(number: float | None, unit: Unit) -> Decimal | None:
    places = MONEY_PLACES if unit.kind == "money" else OTHER_PLACES
    return None if number is None else Decimal(f"{round(number, places) + 0:.15g}")


def _shared(values: Sequence[Shared]) -> Shared | None:
    return values[0] if values and all(value == values[0] for value in values) else None
