"""Finds the columns that are called as a line's amount is, and hold that of one unit: Sales, beside Total Sales."""

from collections.abc import Mapping

from milliner.semantic.catalog import Field, Role
from milliner.semantic.inference.draft import CatalogDraft
from milliner.semantic.inference.profiles import SAMPLE_ROWS

OF_ONE_UNIT = {
    "revenue": "unit_price", "spend": "unit_cost", "cost": "unit_cost", "cogs": "unit_cost", "profit": "unit_profit",
    "gross_profit": "unit_profit",
}  # fmt: skip
NEARLY_ALL, FEWEST_ROWS, ROUNDING, MOST_PAIRS = 0.9, 3, 0.01, 40


def unit_amounts(table: str, named: Mapping[str, str | None], draft: CatalogDraft) -> dict[str, str | None]:
    """The concepts that change. Where a column times the quantity is another, that other is the line's amount, and
    the first is labelled anew so that it does not answer to the plain name."""
    fields = draft.fields_of(table, Role.MEASURE)
    quantity = next((field for field in fields if named[field.name] == "quantity"), None)
    sizes = {field.name: draft.profiles[field.name].high or 0 for field in fields}
    pairs = [
        (unit, line)
        for unit in fields
        for line in fields
        if named[unit.name] in OF_ONE_UNIT
        and (named[line.name] in (None, named[unit.name]) or draft.headers[unit.name][-1] in draft.headers[line.name])
        and sizes[line.name] > sizes[unit.name]
    ][:MOST_PAIRS]
    changed: dict[str, str | None] = {}
    for unit, line in _products(pairs, quantity, draft) if quantity and pairs else ():
        concept = str(named[unit.name])
        changed |= {unit.name: OF_ONE_UNIT[concept], line.name: concept}
        draft.revise_field(unit.name, label=f"{unit.label} / unit")
    return changed


def _products(pairs: list[tuple[Field, Field]], quantity: Field, draft: CatalogDraft) -> list[tuple[Field, Field]]:
    sql = draft.sql(quantity.table)
    units, source = sql.name(quantity.column), sql.name(*draft.entities[quantity.table].path)
    cells = ([sql.name(field.column) for field in pair] for pair in pairs)
    fits = (
        f"SUM(CASE WHEN ABS(1.0 * {unit} * {units} - {line}) < {ROUNDING} * ABS({line}) THEN 1 ELSE 0 END)"
        for unit, line in cells
    )
    several = f"(SELECT * FROM {source} WHERE {units} > 1 LIMIT {SAMPLE_ROWS}) several"
    [(rows, *fitting)] = sql.select(f"SELECT COUNT(*), {', '.join(fits)} FROM {several}")
    enough = max(FEWEST_ROWS, NEARLY_ALL * rows)
    return [pair for pair, count in zip(pairs, fitting, strict=True) if (count or 0) >= enough]
