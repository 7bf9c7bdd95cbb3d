"""Arithmetic on stored cells. Each result is a new artifact that says what it was made from."""

from collections.abc import Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Line, Lineage, Measure
from milliner.evidence.claims.items import CellRef
from milliner.evidence.collection import Unfounded
from milliner.evidence.formats import format_member, inline, listed, member_name
from milliner.evidence.grids import RATIO, change_unit, difference, growth
from milliner.notes import warning
from milliner.semantic.catalog import Unit
from milliner.semantic.qualifiers import Qualifier, conditions_of
from milliner.semantic.results import Amount

TOLERANCE = Decimal("1e-9")
"""Of the amounts' own size. Floating-point columns sum differently in different orders."""


class Unlike(Exception):
    """The operands' units do not allow the operation."""


def adds_up(grid: Grid, column: int) -> bool:
    parts = [amount for line in grid.lines if isinstance(amount := line.amounts[column], Decimal)]
    whole = grid.line(None).amounts[column]
    return not isinstance(whole, Decimal) or abs(sum(parts) - whole) <= TOLERANCE * sum(map(abs, parts))


def shares_of_total(ref: CellRef) -> Grid:
    """Each line's share of its grid's total."""
    grid, column = ref.grid, ref.column()
    whole = _whole(ref)

    def with_share(line: Line) -> Line:
        return Line(members=line.members, amounts=(line.amounts[column], _quotient(line.amounts[column], whole)))

    is_mixed = any(isinstance(amount := line.amounts[column], Decimal) and amount < 0 for line in grid.lines)
    return Grid(
        dimensions=grid.dimensions,
        measures=(ref.measure, _share_measure(ref)),
        lines=tuple(map(with_share, grid.lines)),
        total=with_share(grid.line(None)),
        groups=grid.groups,
        truncated=grid.truncated,
        period=grid.period,
        conditions=grid.conditions,
        qualifiers=grid.qualifiers,
        lineage=_lineage(f"each line of {grid.id} / its total", ref),
        notes=(warning("negative-members", "Some members are negative, so a share can exceed the whole."),) * is_mixed,
    )


def share(part: CellRef, whole: CellRef) -> Grid:
    _require_like(part, whole)
    amounts = (_amount(part), _quotient(_amount(part), _whole(whole)))
    grid = _about(part, (part.measure, _share_measure(part)), amounts, _lineage("{} / {}", part, whole))
    return grid.model_copy(update={"whole": "all " * (whole.subject == whole.label + whole.when) + _described(whole)})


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


def total(refs: Sequence[CellRef]) -> Grid:
    _require_like(*refs)
    if len({ref.subject for ref in refs}) < len(refs):
        raise Unlike("The same cell is named twice.")
    wholes = {(ref.grid.id, ref.metric) for ref in refs if ref.row is None}
    if any((ref.grid.id, ref.metric) in wholes for ref in refs if ref.row is not None):
        raise Unlike("A total already holds each of its lines.")
    label = f"Sum of {listed([_described(ref) for ref in refs])}"
    measure = Measure(metric="sum", label=label, heading="Sum", unit=refs[0].measure.unit)
    formula = " + ".join(["{}"] * len(refs))
    return _single((measure,), (sum(map(_amount, refs), Decimal()),), _lineage(formula, *refs))


def _single(measures: Sequence[Measure], amounts: Sequence[Amount], lineage: Lineage) -> Grid:
    line = Line(amounts=tuple(amounts))
    return Grid(measures=tuple(measures), lines=(line,), total=line, groups=1, lineage=lineage)


def _about(ref: CellRef, measures: Sequence[Measure], amounts: Sequence[Amount], lineage: Lineage) -> Grid:
    """A one-line grid that keeps everything which limited the ref."""
    members = zip(ref.grid.line(ref.row).members, ref.grid.dimensions, strict=False)
    named = tuple(
        Qualifier(
            condition=f"{heading.label} is {format_member(member, heading)}",
            lead="for",
            text=member_name(member, heading),
        )
        for member, heading in members
    )
    conditions, qualifiers = conditions_of(named) + ref.grid.conditions, named + ref.grid.qualifiers
    limits = {"period": ref.grid.period, "conditions": conditions, "qualifiers": qualifiers}
    return _single(measures, amounts, lineage).model_copy(update=limits)


def _lineage(formula: str, *refs: CellRef) -> Lineage:
    cells = (f"[{ref.grid.id}: {ref.subject}]" for ref in refs)
    return Lineage(
        formula=formula.format(*cells),
        inputs=tuple(dict.fromkeys(ref.grid.id for ref in refs)),
        is_custom=any(ref.grid.is_custom for ref in refs),
    )


def _share_measure(ref: CellRef) -> Measure:
    return ref.measure.model_copy(update={"role": "share", "heading": "Share", "unit": RATIO})


def _described(ref: CellRef) -> str:
    return inline(ref.label) + ref.subject.removeprefix(ref.label)


def _scope(ref: CellRef) -> tuple[object, ...]:
    return ref.metric, ref.members, ref.grid.conditions


def _amount(ref: CellRef) -> Decimal:
    amount = ref.figure().amount
    if not isinstance(amount, Decimal):
        raise Unfounded(f"{ref.subject} has no amount to work with.")
    return amount


def _whole(ref: CellRef) -> Decimal:
    if _amount(ref) <= 0:
        raise Unlike(f"{ref.subject} is not above zero, so a share of it is not meaningful.")
    return _amount(ref)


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
