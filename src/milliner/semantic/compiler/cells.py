"""From what a database returns to a result's members and amounts."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from milliner.notes import warning
from milliner.semantic.compiler.context import QueryContext, Records
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.rows import has_variants
from milliner.semantic.compiler.spans import local
from milliner.semantic.compiler.terms import Aggregate, Attribute, Operation, Term, columns_in, is_unknown_if_blank
from milliner.semantic.formulas import NumberLiteral
from milliner.semantic.results import Amount, Member
from milliner.sources.tables import ColumnType

ROW_LIMIT = 10_000
TIES_NAMED = 10
FLOAT_DIGITS = 15
"""Beyond these, a sum of floats is noise."""
OPERATIONS: dict[str, Callable[..., Decimal]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "of": operator.truediv,
    "negate": operator.neg, "abs": abs,
}  # fmt: skip


def member(context: QueryContext, attribute: Attribute, cell: Any) -> Member:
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


def group(context: QueryContext, attribute: Attribute, cell: Any) -> Member:
    """A name typed once in capitals must not rename its whole group."""
    name = member(context, attribute, cell)
    if not (isinstance(name, str) and attribute.field and has_variants(attribute.field)):
        return name
    alike = [value.strip() for value in attribute.field.values if value.strip().casefold() == name.strip().casefold()]
    return min(alike, key=lambda value: (value.isupper() or value.islower(), value), default=name)


def amount(context: QueryContext, measure: Aggregate, cell: Any) -> Amount:
    if isinstance(cell, datetime):
        return local(cell, columns_in(measure.term)[0].field, context.catalog.calendar.time_zone).date()
    if cell is None or isinstance(cell, date):
        return cell
    is_summed = isinstance(cell, float) and measure.function not in ("min", "max")
    number = Decimal(f"{cell:.{FLOAT_DIGITS}g}" if is_summed else str(cell))
    return number if number.is_finite() else None


def evaluate(term: Term, amounts: Mapping[Term, Amount]) -> Amount:
    """Rule: ratios-are-recomputed. Each row's and total's ratio comes from its own parts, in decimal."""
    if isinstance(term, NumberLiteral):
        return term.value
    if not isinstance(term, Operation):
        return amounts[term]
    values = [evaluate(operand, amounts) for operand in term.operands]
    if term.operator == "or_zero":
        return values[0] or Decimal(0)
    if term.operator in ("+", "-") and _has_a_part(term, values):
        values = [
            Decimal(0) if v is None and not is_unknown_if_blank(o) else v
            for o, v in zip(term.operands, values, strict=True)
        ]
    numbers = [value for value in values if isinstance(value, Decimal)]
    if (
        len(numbers) < len(values)
        or (term.operator == "/" and not numbers[1])
        or (term.operator == "of" and numbers[1] <= 0)
    ):
        return None
    return OPERATIONS[term.operator](*numbers)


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


def _has_a_part(term: Operation, values: Sequence[Amount]) -> bool:
    return any(v is not None and not isinstance(o, NumberLiteral) for o, v in zip(term.operands, values, strict=True))
