"""What a figure shows when it is clicked."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Measure
from milliner.evidence.collection import Evidence, row_name
from milliner.evidence.custom import MARK
from milliner.evidence.formats import format_amount, format_member
from milliner.evidence.grids import working
from milliner.evidence.sentences import Cell
from milliner.reports.render.layout.cells import look_up
from milliner.reports.render.view_model import Formula, PackView, TableView
from milliner.semantic.calendars import Period

MOST_ENTRIES = 12
Trace = dict[str, object]


def traces_of(view: PackView, evidence: Evidence) -> dict[str, Trace]:
    """By each figure's key."""
    tables = [piece for section in view.sections for piece in section.pieces if isinstance(piece, TableView)]
    details = {grid.period: grid for grid in (evidence.grid(table.detail) for table in tables if table.detail)}
    parts = {figure.key: list(_entries_behind(figure.cell, details, evidence)) for figure in view.figures()}
    for table, row in [(each, row) for each in tables for row in each.entries]:
        for column, figure in enumerate(row.figures):
            if figure and figure.formula and not look_up(figure.cell, evidence).is_movement:
                parts[figure.key] = list(_terms(table, figure.formula, column, evidence))
    traces = {figure.key: trace_of(figure.cell, evidence) for figure in view.figures()}
    return {key: trace | {"parts": parts[key]} if parts[key] else trace for key, trace in traces.items()}


def _terms(table: TableView, formula: Formula, column: int, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The lines that a subtotal is the sum of."""
    for place, _, sign in formula.terms:
        if (term := table.entries[place].figures[column]) and isinstance(term.amount, Decimal):
            unit = look_up(term.cell, evidence).measure.unit
            yield table.entries[place].labels[0], format_amount(sign * term.amount, unit)


def _entries_behind(cell: Cell, details: Mapping[Period | None, Grid], evidence: Evidence) -> Iterator[tuple[str, str]]:
    """What an account's actual, or its variance, in a profit and loss is made of. The parts always add up to it."""
    grid = evidence.grid(cell.artifact)
    statement, measure, detail = grid.statement, grid.measures[cell.column], details.get(grid.period)
    if not (statement and statement.kind == "profit_and_loss" and detail and cell.row is not None):
        return
    account, amounts = statement.rows[cell.row].account, grid.lines[cell.row].amounts
    entries = _entries(detail, account) if account and (cell.column == 0 or measure.role == "change") else []
    if entries and isinstance(actual := amounts[0], Decimal):
        rest = actual - sum(amount for _, amount in entries)
        entries += [("Other entries", rest)] * (abs(rest) >= Decimal("0.005"))
        if measure.role == "change" and isinstance(baseline := amounts[cell.column - 1], Decimal):
            entries.append((f"Less: {grid.measures[cell.column - 1].heading}", -baseline))
        yield from ((words, format_amount(amount, measure.unit)) for words, amount in entries)


def _entries(detail: Grid, account: str) -> list[tuple[str, Decimal]]:
    """The largest, in the order of their dates."""
    place = next(n for n, heading in enumerate(detail.dimensions) if heading.name.endswith(".account"))
    told = [n for n, heading in enumerate(detail.dimensions) if not heading.name.endswith((".account", ".line"))]
    own = [(line.members, line.amounts[0]) for line in detail.lines if line.members[place] == account]
    largest = sorted(((m, a) for m, a in own if isinstance(a, Decimal) and a), key=lambda pair: -abs(pair[1]))
    return [
        (" · ".join(format_member(members[n], detail.dimensions[n]) for n in told if members[n]), amount)
        for members, amount in sorted(largest[:MOST_ENTRIES], key=lambda pair: str(pair[0][told[0]]))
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
    if worked := working(grid, cell.row, cell.column):
        return worked
    return grid.lineage.formula or f"{measure.metric}, computed at the source by the query below"


def _term(grid: Grid, cell: Cell, column: int) -> str:
    amount, unit = grid.line(cell.row).amounts[column], grid.measures[column].unit
    text = format_amount(amount, unit, places=3 if unit.kind == "ratio" else None)
    return f"({text})" if isinstance(amount, Decimal) and amount < 0 else text
