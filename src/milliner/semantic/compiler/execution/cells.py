"""From what a database returns to a result's members and amounts."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial
from typing import Any

from milliner.notes import warning
from milliner.semantic.compiler.binding.row_expressions import has_variants
from milliner.semantic.compiler.binding.terms import (
    Aggregate,
    Attribute,
    Operation,
    Term,
    columns_in,
    is_unknown_if_blank,
)
from milliner.semantic.compiler.context import QueryContext, Records
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.time.spans import local
from milliner.semantic.formulas import NumberLiteral
from milliner.semantic.results import Amount, Member
from milliner.sources.tables import ColumnType

ROW_LIMIT = 10_000
TIES_NAMED = 10
FLOAT_DIGITS = 15
"""Beyond these, a sum of floats is noise."""
ZERO = Decimal(0)
OPERATIONS: dict[str, Callable[..., Decimal | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: top / bottom if bottom else None,
    "of": lambda part, whole: part / whole if whole > 0 else None,
    "negate": operator.neg,
    "abs": abs,
}


def member(context: QueryContext, attribute: Attribute, cell: Any) -> Member:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, datetime):
        moment = local(cell, attribute.columns[0].field, context.catalog.calendar.time_zone)
        return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, Decimal):
        return int(cell) if cell == cell.to_integral_value() else float(cell)
    if cell is None or (isinstance(cell, float) and not math.isfinite(cell)):
        return None
    if attribute.type is ColumnType.BOOLEAN:
        return bool(cell)
    return cell if isinstance(cell, str | int | float) else str(cell)


def groups(context: QueryContext, attribute: Attribute, found: Sequence[Any]) -> list[Member]:
    """A name typed once in capitals must not rename its whole group."""
    names, field = [member(context, attribute, cell) for cell in found], attribute.field
    if field is None or not has_variants(field):
        return names
    spellings = sorted(
        (value.strip() for value in field.values), key=lambda value: (value.isupper() or value.islower(), value)
    )
    best = {spelling.casefold(): spelling for spelling in reversed(spellings)}
    return [best.get(name.strip().casefold(), name) if isinstance(name, str) else name for name in names]


def amount(context: QueryContext, measure: Aggregate, cell: Any) -> Amount:
    if isinstance(cell, Decimal):
        return cell if cell.is_finite() else None
    if isinstance(cell, datetime):
        return local(cell, columns_in(measure.term)[0].field, context.catalog.calendar.time_zone).date()
    if cell is None or isinstance(cell, date):
        return cell
    is_summed = isinstance(cell, float) and measure.function not in ("min", "max")
    number = Decimal(f"{cell:.{FLOAT_DIGITS}g}" if is_summed else str(cell))
    return number if number.is_finite() else None


def evaluate(term: Term, columns: Mapping[Term, Sequence[Amount]]) -> Sequence[Amount]:
    """Rule: ratios-are-recomputed. Each row's and total's ratio comes from its own parts, in decimal."""
    if isinstance(term, NumberLiteral):
        return [term.value] * len(next(iter(columns.values())))
    if not isinstance(term, Operation):
        return columns[term]
    operands = [evaluate(operand, columns) for operand in term.operands]
    if term.operator == "or_zero":
        return [value or ZERO for value in operands[0]]
    operation = OPERATIONS[term.operator]
    blank = partial(_with_a_blank, term, [is_unknown_if_blank(operand) for operand in term.operands])
    return [blank(row) if row[0] is None or row[-1] is None else operation(*row) for row in zip(*operands, strict=True)]


def _with_a_blank(term: Operation, are_needed: Sequence[bool], values: Sequence[Amount]) -> Amount:
    """A blank part of a sum counts as nothing, so long as the data gives some other part."""
    parts = list(zip(term.operands, are_needed, values, strict=True))
    has_a_part = any(value is not None and not isinstance(operand, NumberLiteral) for operand, _, value in parts)
    if term.operator not in ("+", "-") or not has_a_part or any(needed and value is None for _, needed, value in parts):
        return None
    return OPERATIONS[term.operator](*(value or ZERO for value in values))


def rows_to_fetch(limit: int | None) -> int:
    return min(limit + TIES_NAMED, ROW_LIMIT) if limit else ROW_LIMIT


def disclose_cut(context: QueryContext, names: Sequence[str], ranks: Records, limit: int | None, groups: int) -> bool:
    """Name the rows tied at a limit, and say whether the engine's own limit cut the result short."""
    if groups > ROW_LIMIT and (limit is None or limit > ROW_LIMIT):
        context.disclose(
            warning("rows-cut", f"Only the first {ROW_LIMIT:,} of {groups:,} rows are shown. Totals cover them all.")
        )
        return True
    if limit is None or len(ranks) <= limit or not ranks[limit] or ranks[limit] != ranks[limit - 1]:
        return False
    left_out = [name for name, rank in zip(names[limit:], ranks[limit:], strict=True) if rank == ranks[limit]]
    others = ["possibly others"] if len(left_out) == len(ranks) - limit < groups - limit else []
    tied = listed([*left_out, *others], most=TIES_NAMED + 1)
    context.disclose(
        warning(
            "tie-at-cut-off",
            f"There is a tie at the cut-off: {names[limit - 1]} is level with {tied}, which the limit leaves out.",
        )
    )
    return False


def caption(members: Sequence[Member]) -> str:
    return " / ".join("(blank)" if part is None else str(part) for part in members)
