"""Arithmetic on stored cells. Each result is a new artifact that says what it was made from."""

from collections.abc import Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Line, Lineage, Measure
from milliner.evidence.claims.items import CellRef
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import format_member, inline, listed
from milliner.evidence.grids import RATIO, change_unit, difference, growth
from milliner.notes import warning
from milliner.semantic.catalog import Unit
from milliner.semantic.results import Amount

TOLERANCE = Decimal("1e-9")
"""Of the amounts' own size. Floating-point columns sum differently in different orders."""


class Unlike(Exception):
    """The operands' units do not allow the operation."""


def adds_up(grid: Grid, column: int) -> bool:
    parts = [amount for line in grid.lines if isinstance(amount := line.amounts[column], Decimal)]
    whole = grid.line(None).amounts[column]
    return not isinstance(whole, Decimal) or abs(sum(parts) - whole) <= TOLERANCE * sum(map(abs, parts))


def shares_of_total(spot: CellRef) -> Grid:
    """Each line's share of its grid's total."""
    grid, column = spot.grid, spot.column()
    whole = _whole(spot)

    def with_share(line: Line) -> Line:
        return Line(members=line.members, amounts=(line.amounts[column], _quotient(line.amounts[column], whole)))

    is_mixed = any(isinstance(amount := line.amounts[column], Decimal) and amount < 0 for line in grid.lines)
    return Grid(
        dimensions=grid.dimensions,
        measures=(spot.measure, _share_measure(spot)),
        lines=tuple(map(with_share, grid.lines)),
        total=with_share(grid.line(None)),
        groups=grid.groups,
        truncated=grid.truncated,
        period=grid.period,
        conditions=grid.conditions,
        lineage=_lineage(f"each line of {grid.id} / its total", spot),
        notes=(warning("negative-members", "Some members are negative, so a share can exceed the whole."),) * is_mixed,
    )


def share(part: CellRef, whole: CellRef) -> Grid:
    _require_like(part, whole)
    amounts = (_amount(part), _quotient(_amount(part), _whole(whole)))
    grid = _about(part, (part.measure, _share_measure(part)), amounts, _lineage("{} / {}", part, whole))
    return grid.model_copy(update={"whole": _described(whole)})


def ratio(top: CellRef, bottom: CellRef) -> Grid:
    if _amount(bottom) == 0:
        raise Unlike(f"{bottom.subject} is zero, so there is no ratio to it.")
    label = f"Ratio of {_described(top)} to {_described(bottom)}"
    measure = Measure(metric="ratio", label=label, heading="Ratio", unit=_quotient_unit(top, bottom))
    return _single((measure,), (_amount(top) / _amount(bottom),), _lineage("{} / {}", top, bottom))


def variance(actual: CellRef, against: CellRef) -> Grid:
    """The difference and the growth. Between two periods of one thing, it reads as a change."""
    _require_like(actual, against)
    is_change = _scope(actual) == _scope(against) and actual.when != against.when and bool(against.when)
    baseline = against.when.strip().partition(" ")[2] if is_change else _described(against)
    measure = actual.measure
    if not is_change:
        measure = measure.model_copy(update={"polarity": "neutral"})
    measures = [
        measure,
        measure.model_copy(update={"role": "baseline", "heading": against.subject}),
        measure.model_copy(update={"role": "change", "heading": "Difference", "unit": change_unit(measure.unit)}),
    ]
    value, base = _amount(actual), _amount(against)
    amounts = [value, base, difference(value, base)]
    if measure.unit.kind != "ratio":
        measures.append(measure.model_copy(update={"role": "growth", "heading": "Difference %", "unit": RATIO}))
        amounts.append(growth(value, base))
    grid = _about(actual, measures, amounts, _lineage("{} - {}", actual, against))
    return grid.model_copy(update={"baseline": baseline, "is_against_plan": not is_change})


def total(spots: Sequence[CellRef]) -> Grid:
    _require_like(*spots)
    if len({spot.subject for spot in spots}) < len(spots):
        raise Unlike("The same cell is named twice.")
    wholes = {(spot.grid.id, spot.metric) for spot in spots if spot.row is None}
    if any((spot.grid.id, spot.metric) in wholes for spot in spots if spot.row is not None):
        raise Unlike("A total already holds each of its lines.")
    label = f"Sum of {listed([_described(spot) for spot in spots])}"
    measure = Measure(metric="sum", label=label, heading="Sum", unit=spots[0].measure.unit)
    formula = " + ".join(["{}"] * len(spots))
    return _single((measure,), (sum(map(_amount, spots), Decimal()),), _lineage(formula, *spots))


def _single(measures: Sequence[Measure], amounts: Sequence[Amount], lineage: Lineage) -> Grid:
    line = Line(amounts=tuple(amounts))
    return Grid(measures=tuple(measures), lines=(line,), total=line, groups=1, lineage=lineage)


def _about(spot: CellRef, measures: Sequence[Measure], amounts: Sequence[Amount], lineage: Lineage) -> Grid:
    """A one-line grid that keeps everything which limited the spot."""
    members = zip(spot.grid.line(spot.row).members, spot.grid.dimensions, strict=False)
    named = tuple(f"{heading.label} is {format_member(member, heading)}" for member, heading in members)
    limits = {"period": spot.grid.period, "conditions": named + spot.grid.conditions}
    return _single(measures, amounts, lineage).model_copy(update=limits)


def _lineage(formula: str, *spots: CellRef) -> Lineage:
    cells = (f"[{spot.grid.id}: {spot.subject}]" for spot in spots)
    return Lineage(
        formula=formula.format(*cells),
        inputs=tuple(dict.fromkeys(spot.grid.id for spot in spots)),
        is_custom=any(spot.grid.is_custom for spot in spots),
    )


def _share_measure(spot: CellRef) -> Measure:
    return spot.measure.model_copy(update={"role": "share", "heading": "Share", "unit": RATIO})


def _described(spot: CellRef) -> str:
    return inline(spot.label) + spot.subject.removeprefix(spot.label)


def _scope(spot: CellRef) -> tuple[object, ...]:
    return spot.metric, spot.members, spot.grid.conditions


def _amount(spot: CellRef) -> Decimal:
    amount = spot.figure().amount
    if not isinstance(amount, Decimal):
        raise Unfounded(f"{spot.subject} has no amount to work with.")
    return amount


def _whole(spot: CellRef) -> Decimal:
    if _amount(spot) <= 0:
        raise Unlike(f"{spot.subject} is not above zero, so a share of it is not meaningful.")
    return _amount(spot)


def _quotient(part: Amount, whole: Decimal) -> Decimal | None:
    return part / whole if isinstance(part, Decimal) else None


def _require_like(first: CellRef, *others: CellRef) -> None:
    for other in others:
        if other.measure.unit != first.measure.unit:
            raise Unlike(f"{first.label} and {inline(other.label)} are in different units.")


def _quotient_unit(top: CellRef, bottom: CellRef) -> Unit:
    above, below = top.measure.unit, bottom.measure.unit
    if above.kind == below.kind == "money":
        _require_like(top, bottom)
        return Unit() if top.metric == bottom.metric else RATIO
    return above if above.kind == "money" and below.kind in ("count", "number") else Unit()
