"""Finds how a table's subtotals and variances follow from its other figures, so that a spreadsheet can keep them live.

A formula is kept only if it gives the very amount that the evidence holds.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from milliner.evidence.artifacts import Role
from milliner.evidence.collection import Evidence
from milliner.evidence.packs import PackTable
from milliner.reports.render.layout.cells import look_up
from milliner.reports.render.view_model import Formula, Printed, RowView

TOLERANCE = Decimal("1e-10")
TOTALS = ("subtotal", "total")


def with_formulas(rows: Sequence[RowView], table: PackTable, evidence: Evidence) -> tuple[RowView, ...]:
    def live(row: int, column: int, figure: Printed | None, roles: Sequence[Role | None]) -> Printed | None:
        if figure is None or _amount(rows, row, column) is None:
            return figure
        candidates = (*_across(row, column, roles), *_down(row, column, table))
        formula = next((each for each in candidates if _gives(each, rows, figure)), None)
        return figure.model_copy(update={"formula": formula}) if formula else figure

    def live_row(place: int, row: RowView) -> RowView:
        roles = [look_up(figure.cell, evidence).measure.role if figure else None for figure in row.figures]
        figures = tuple(live(place, column, figure, roles) for column, figure in enumerate(row.figures))
        return row.model_copy(update={"figures": figures})

    return tuple(live_row(place, row) for place, row in enumerate(rows))


def _across(row: int, column: int, roles: Sequence[Role | None]) -> Iterator[Formula]:
    """A variance, from the nearest actual and baseline to its left. A cost's is shown the other way round."""
    nearest = {role: place for place, role in enumerate(roles[:column])}
    if roles[column] in ("change", "growth") and "value" in nearest and "baseline" in nearest:
        divisor = (row, nearest["baseline"]) if roles[column] == "growth" else None
        for sign in (1, -1):
            yield Formula(terms=((row, nearest["value"], sign), (row, nearest["baseline"], -sign)), divisor=divisor)


def _down(row: int, column: int, table: PackTable) -> Iterator[Formula]:
    """A subtotal's own terms. If it names none: the lines above it, or the last subtotal less the lines since."""
    if terms := table.rows[row].terms:
        yield Formula(terms=tuple((term, column, sign) for term, sign in terms))
    elif table.rows[row].emphasis in TOTALS:
        above = [place for place in range(row) if table.rows[place].emphasis in ("line", *TOTALS)]
        start = max((n for n, place in enumerate(above) if table.rows[place].emphasis in TOTALS), default=0)
        for sign in (1, -1) if len(above) > start + 1 else ():
            yield Formula(terms=((above[start], column, 1), *((place, column, sign) for place in above[start + 1 :])))


def _gives(formula: Formula, rows: Sequence[RowView], figure: Printed) -> bool:
    total = sum((sign * (_amount(rows, row, column) or 0) for row, column, sign in formula.terms), Decimal())
    divisor = _amount(rows, *formula.divisor) if formula.divisor else Decimal(1)
    terms = (rows[row].figures[column] for row, column, _ in formula.terms)
    if not divisor or any(term and term.amount is None for term in terms) or not isinstance(figure.amount, Decimal):
        return False
    return abs(total / divisor - figure.amount) <= TOLERANCE * max(Decimal(1), abs(figure.amount))


def _amount(rows: Sequence[RowView], row: int, column: int) -> Decimal | None:
    """Points are stored times a hundred, so they take no part."""
    figure = rows[row].figures[column]
    if figure is None or (figure.notation and figure.notation.unit.kind == "points"):
        return None
    return figure.amount if isinstance(figure.amount, Decimal) else None
