"""Lays out a table on one scale, with one precision for each kind of amount."""

from collections import defaultdict
from decimal import Decimal

from milliner.evidence.collection import Evidence, Unfounded
from milliner.evidence.formats import currency_sign
from milliner.evidence.packs import PackTable, TableColumn, TableRow, artifacts_of, cells_of
from milliner.naming import capitalised
from milliner.reports.render.layout.cells import CellValue, look_up, numbers
from milliner.reports.render.layout.formulas import with_formulas
from milliner.reports.render.notation import SCALE_NAMES, Notation, Signs, common_scale, largest, plain, whole
from milliner.reports.render.view_model import ColumnHead, Printed, RowView, TableView
from milliner.semantic.catalog import Unit

MOST_IN_A_STATEMENT = 10**8
Notations = dict[tuple[str, Unit], Notation]
"""By metric and unit, so that a change is written like the amounts that it lies between."""


def lay_out_table(table: PackTable, evidence: Evidence) -> TableView:
    notations = _notations(table, [look_up(cell, evidence) for cell in cells_of(table)])
    return TableView(
        title=table.title,
        note=" · ".join(filter(None, (table.subtitle, _scale_note(notations), _bracket_note(table)))),
        cited=tuple(artifacts_of(table)),
        stubs=table.stubs,
        heads=tuple(ColumnHead(text=column.heading, group=column.group) for column in table.columns),
        entries=with_formulas([_entry(row, table, notations, evidence) for row in table.rows], table, evidence),
        is_statement=table.is_statement,
        detail=table.detail,
    )


def _notations(table: PackTable, cells: list[CellValue]) -> Notations:
    alike: dict[tuple[str, Unit], list[CellValue]] = defaultdict(list)
    for held in cells:
        alike[held.measure.metric, held.measure.unit].append(held)
    amounts = {key: numbers(group) for key, group in alike.items()}
    choose = whole if table.exact else plain
    notations = {(metric, unit): choose(group, unit) for (metric, unit), group in amounts.items()}
    if table.exact:
        return notations
    return notations | (_statement_money(amounts) if table.is_statement else _money(amounts, notations))


def _statement_money(amounts: dict[tuple[str, Unit], list[Decimal]]) -> Notations:
    """Whole units for as long as they fit, so that a line can be ticked to the ledger."""
    money = {key: largest(group) for key, group in amounts.items() if key[1].kind == "money"}
    top = largest(list(money.values()))
    scale = next((scale for scale in (1, 10**3) if top < scale * MOST_IN_A_STATEMENT), 10**6)
    is_bare = len({unit for _, unit in money}) == 1
    return {key: Notation(unit=key[1], scale=scale, is_bare=is_bare, dashes=True) for key in money}


def _money(amounts: dict[tuple[str, Unit], list[Decimal]], unscaled: Notations) -> Notations:
    """Beside counts or another currency, each amount keeps its symbol, since a note could not say which is which."""
    money = {key: largest(group) for key, group in amounts.items() if key[1].kind == "money"}
    scale, places = common_scale(list(money.values()))
    is_bare = len({unit for _, unit in amounts if unit.kind in ("money", "count", "number")}) == 1
    return {
        key: Notation(unit=key[1], scale=scale, places=places if scale > 1 else unscaled[key].places, is_bare=is_bare)
        for key in money
    }


def _scale_note(notations: Notations) -> str:
    for notation in notations.values():
        if notation.is_bare:
            sign, scale = currency_sign(notation.unit).strip(), SCALE_NAMES[notation.scale]
            return capitalised(f"{sign} {scale}".strip()) if scale else sign and f"In {sign}"
    return ""


def _bracket_note(table: PackTable) -> str:
    return "Variances are better/(worse)" if _uses_brackets(table) else ""


def _uses_brackets(table: PackTable) -> bool:
    return any(column.better_worse for column in table.columns)


def _entry(row: TableRow, table: PackTable, notations: Notations, evidence: Evidence) -> RowView:
    if len(row.cells) > len(table.columns) or len(row.labels) > len(table.stubs):
        raise Unfounded(f"A row of the table {table.id} is wider than its headings.")
    figures = [
        _figure(look_up(cell, evidence), column, table, notations) if cell else None
        for cell, column in zip(row.cells, table.columns, strict=False)
    ]
    return RowView(
        labels=(*row.labels, *[""] * (len(table.stubs) - len(row.labels))),
        figures=(*figures, *[None] * (len(table.columns) - len(figures))),
        emphasis=row.emphasis,
        level=row.level,
    )


def _figure(held: CellValue, column: TableColumn, table: PackTable, notations: Notations) -> Printed:
    is_judged = column.better_worse and held.is_movement and held.measure.polarity != "neutral"
    amount = held.amount
    if is_judged and held.measure.polarity == "down" and isinstance(amount, Decimal):
        amount = -amount
    signs = _signs(held, table, is_judged)
    notation = notations[held.measure.metric, held.measure.unit].model_copy(update={"signs": signs})
    tone = "" if isinstance(amount, Decimal) and notation.vanishes(amount) else held.tone
    return Printed(text=notation.text(amount), cell=held.cell, amount=amount, tone=tone, notation=notation)


def _signs(held: CellValue, table: PackTable, is_judged: bool) -> Signs:
    """A change that is neither better nor worse keeps its plus or minus, even in a better/(worse) column."""
    if held.is_movement and not (is_judged or table.is_statement):
        return "both"
    return "brackets" if table.is_statement or _uses_brackets(table) else "minus"
