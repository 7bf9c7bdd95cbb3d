"""What a figure shows when it is clicked."""

from collections.abc import Iterator
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.collection import Evidence, row_name
from milliner.evidence.custom import MARK
from milliner.evidence.formats import format_amount, format_member
from milliner.evidence.sentences import Cell
from milliner.reports.render.layout.cells import look_up
from milliner.reports.render.view_model import PackView, RowView, TableView

MOST_ENTRIES = 12
Trace = dict[str, object]


def traces_of(view: PackView, evidence: Evidence) -> dict[str, Trace]:
    """By each figure's key."""
    traces = {figure.key: trace_of(figure.cell, evidence) for figure in view.figures()}
    for table in (piece for section in view.sections for piece in section.pieces if isinstance(piece, TableView)):
        for row in table.entries:
            for column, figure in enumerate(row.figures):
                if figure and (parts := list(_parts(table, row, column, evidence))):
                    traces[figure.key]["parts"] = parts
    return traces


def _parts(table: TableView, row: RowView, column: int, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """What a figure is the sum of: an account's entries, or a subtotal's lines."""
    figure = row.figures[column]
    if figure is None or (held := look_up(figure.cell, evidence)).is_movement or not isinstance(held.amount, Decimal):
        return
    if figure.formula:
        for place, _, sign in figure.formula.terms:
            if (term := table.entries[place].figures[column]) and isinstance(term.amount, Decimal):
                yield table.entries[place].labels[0], format_amount(sign * term.amount, held.measure.unit)
    elif table.detail and row.account and column == 0:
        entries = _entries(evidence.grid(table.detail), row.account)
        rest = held.amount - sum(amount for _, amount in entries)
        for words, amount in (*entries, *[("Other entries", rest)] * bool(entries and abs(rest) >= Decimal("0.005"))):
            yield words, format_amount(amount, held.measure.unit)


def _entries(detail: Grid, account: str) -> list[tuple[str, Decimal]]:
    """The largest, in the order of their dates."""
    own = [(line, line.amounts[0]) for line in detail.lines if line.members[0] == account]
    largest = sorted(((line, a) for line, a in own if isinstance(a, Decimal) and a), key=lambda pair: -abs(pair[1]))
    return [
        (
            " · ".join(format_member(m, h) for m, h in zip(line.members[1:], detail.dimensions[1:], strict=True) if m),
            amount,
        )
        for line, amount in sorted(largest[:MOST_ENTRIES], key=lambda pair: str(pair[0].members[1]))
    ]


def trace_of(cell: Cell, evidence: Evidence) -> Trace:
    """The cell and its formula. Its query and sources are the artifact's, which the appendix holds."""
    grid, held = evidence.grid(cell.artifact), look_up(cell, evidence)
    line = "total" if cell.row is None else f"row {cell.row + 1}"
    subject = row_name(grid, cell.row) if cell.row is not None else "Total" if grid.dimensions else ""
    is_long = isinstance(held.amount, Decimal) and held.measure.unit.kind in ("ratio", "points")
    return {
        "amount": format_amount(held.amount, held.measure.unit, places=3 if is_long else None),
        "subject": " · ".join(filter(None, (held.measure.heading, subject))),
        "cell": f"{grid.id}, {line}, column {cell.column + 1}",
        "formula": _formula(grid, cell, held.measure),
    }


def _formula(grid: Grid, cell: Cell, measure: Measure) -> str:
    value, baseline = (grid.column(measure.metric, role) for role in ("value", "baseline"))
    if measure.role in ("change", "growth") and value is not None and baseline is not None:
        now, then = (_term(grid, cell, column) for column in (value, baseline))
        return f"{now} − {then}" if measure.role == "change" else f"({now} − {then}) ÷ {then}"
    if grid.lineage.calculation:
        return f"{measure.metric}, a {MARK} by the code below"
    return grid.lineage.formula or f"{measure.metric}, computed at the source by the query below"


def _term(grid: Grid, cell: Cell, column: int) -> str:
    amount, unit = grid.line(cell.row).amounts[column], grid.measures[column].unit
    text = format_amount(amount, unit, places=3 if unit.kind == "ratio" else None)
    return f"({text})" if isinstance(amount, Decimal) and amount < 0 else text
