"""An amount that each line of an order repeats counts once for the order. Rule: joins-never-multiply."""

from collections.abc import Sequence

from milliner.notes import basis
from milliner.semantic.catalog import Field, Role
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.terms import Aggregate, ColumnTerm, columns_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import JOINS, QueryRefused


def document_of(context: QueryContext, measure: Aggregate) -> Field | None:
    """The key for which the measure is to be taken once."""
    keys = {column.field.per if column.field.table == measure.table else None for column in _amounts(measure)}
    key = keys.pop() if len(keys) == 1 else None
    return context.catalog.fields[key] if key else None


def _amounts(measure: Aggregate) -> list[ColumnTerm]:
    columns = columns_in(measure.term) if measure.function in ("sum", "count", "median") else []
    return columns if all(column.field.role is Role.MEASURE for column in columns) else []


def require_whole_documents(context: QueryContext, measure: Aggregate, used: Sequence[ColumnTerm]) -> None:
    if (key := document_of(context, measure)) is None:
        return
    held = f"{_amounts(measure)[0].field.label} belongs to a whole {key.label} and not to its lines"
    if measure.function == "median":
        raise QueryRefused(JOINS, f"{held}, so it has no median over rows. Ask for its average.")
    for column in used:
        path = context.routes.path(measure.table, column.field.table, column.via, column.field.name)
        if (path[0].near if path else column.field).per != key.name:
            raise QueryRefused(
                JOINS, f"{held}, so it cannot be split or filtered by {units.inline(column.field.label)}."
            )
    context.disclose(basis("counted-once", f"{held}, so it counts once for each."))
