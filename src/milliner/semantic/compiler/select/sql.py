"""Pieces of SQL that mean the same in every dialect. Values are always literal nodes, and never parsed."""

import math
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import reduce

from sqlglot import exp

from milliner.sources.tables import ColumnType, Dialect

Sql = exp.Expr
NAME_BYTES = 42
EXACT_PLACES = 10
EXACT_DIGITS = 25
BLANK_TYPES = {
    ColumnType.INTEGER: "INT", ColumnType.DECIMAL: "INT", ColumnType.DATE: "DATE", ColumnType.TIMESTAMP: "DATE",
    ColumnType.BOOLEAN: "BOOLEAN",
}  # fmt: skip
COMPARISONS = {"is": exp.EQ, "is_not": exp.NEQ, "gt": exp.GT, "gte": exp.GTE, "lt": exp.LT, "lte": exp.LTE}


def literal(value: str | bool | int | Decimal | date | None) -> Sql:
    match value:
        case None:
            return exp.Null()
        case bool():
            return exp.Boolean(this=value)
        case str():
            return exp.Literal.string(value)
        case datetime():
            return cast(exp.Literal.string(value.isoformat(" ")), "TIMESTAMP(6)" if value.microsecond else "TIMESTAMP")
        case date():
            return cast(exp.Literal.string(value.isoformat()), "DATE")
    number = Decimal(value)
    is_exact = abs(number.adjusted()) < EXACT_DIGITS and -int(number.as_tuple().exponent) <= EXACT_PLACES
    return exp.Literal(this=f"{number:f}" if is_exact else f"{number:.16e}", is_string=False)


def typed(value: str | bool | float | Decimal | date | None, kind: ColumnType | None) -> Sql:
    """PostgreSQL takes an untyped NULL for text."""
    if value is None and kind in BLANK_TYPES:
        return cast(literal(None), BLANK_TYPES[kind])
    if isinstance(value, float):
        return literal(Decimal(str(value))) if math.isfinite(value) else typed(None, ColumnType.DECIMAL)
    return literal(value)


def column(name: str, table: str | None = None) -> Sql:
    return exp.Column(this=_identifier(name), table=_identifier(table) if table else None)


def table(path: Sequence[str], alias: str) -> Sql:
    parts = dict(zip(("this", "db", "catalog"), map(_identifier, reversed(path)), strict=False))
    is_named = tuple(path) == (alias,)
    return exp.Table(**parts, alias=None if is_named else exp.TableAlias(this=_identifier(alias)))


def subquery(query: Sql, alias: str) -> Sql:
    return exp.Subquery(this=query, alias=exp.TableAlias(this=_identifier(alias)))


def values(records: Sequence[Sequence[Sql]], alias: str, names: Sequence[str]) -> Sql:
    named = exp.TableAlias(this=_identifier(alias), columns=[_identifier(name) for name in names])
    return exp.Values(expressions=[exp.Tuple(expressions=list(record)) for record in records], alias=named)


def select(columns: dict[str, Sql], source: Sql | None = None, where: Sequence[Sql] = ()) -> exp.Select:
    return exp.Select(
        expressions=[_named(value, name) for name, value in columns.items()],
        from_=exp.From(this=source) if source else None,
        where=exp.Where(this=all_of(where)) if where else None,
    )


def grouped(keys: Sequence[str], aggregates: dict[str, Sql], source: Sql, where: Sequence[Sql] = ()) -> exp.Select:
    statement = select({key: column(key) for key in keys} | aggregates, source, where)
    return statement.group_by(*map(column, keys), copy=False)


def extended(statement: exp.Select, alias: str, columns: dict[str, Sql], where: Sequence[Sql] = ()) -> exp.Select:
    """Its own columns, and more that are worked out from them."""
    wider = select(columns, subquery(statement, alias), where)
    wider.set("expressions", [exp.Star(), *wider.expressions])
    return wider


def union_all(selects: Sequence[exp.Select]) -> Sql:
    parts: Sequence[Sql] = selects
    return reduce(lambda left, right: exp.Union(this=left, expression=right, distinct=False), parts)


def ordered(value: Sql, descending: bool = False, *, blanks_first: bool = False) -> Sql:
    return exp.Ordered(this=value, desc=descending or None, nulls_first=blanks_first)


def over(function: Sql, partition: Sequence[Sql] = (), order: Sequence[Sql] = (), *, before: bool = False) -> Sql:
    """`order` holds `ordered` values. With `before`, only the rows that come earlier count."""
    ordering = exp.Order(expressions=list(order)) if order else None
    frame = exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING", end="1", end_side="PRECEDING")
    spec = frame if before else None
    return exp.Window(this=function, partition_by=list(partition), order=ordering, spec=spec, over="OVER")


def all_of(conditions: Iterable[Sql]) -> Sql:
    return reduce(lambda left, right: exp.And(this=left, expression=right), list(conditions) or [exp.true()])


def any_of(conditions: Iterable[Sql]) -> Sql:
    first, *others = list(conditions) or [exp.false()]
    either = reduce(lambda left, right: exp.Or(this=left, expression=right), others, first)
    return exp.Paren(this=either) if others else first


def negated(condition: Sql) -> Sql:
    return exp.Not(this=exp.Paren(this=condition))


def compare(operator: str, left: Sql, right: Sql) -> Sql:
    return COMPARISONS[operator](this=left.copy(), expression=right)


def one_of(value: Sql, options: Iterable[Sql]) -> Sql:
    return exp.In(this=value.copy(), expressions=list(options))


def is_null(value: Sql) -> Sql:
    return exp.Is(this=value.copy(), expression=exp.Null())


def case(branches: Iterable[tuple[Sql, Sql]], otherwise: Sql | None = None) -> Sql:
    return exp.Case(ifs=[exp.If(this=when, true=then) for when, then in branches], default=otherwise)


def place_among(value: Sql, members: Sequence[str]) -> Sql:
    return exp.Case(this=value, ifs=[exp.If(this=literal(name), true=literal(n)) for n, name in enumerate(members)])


def cast(value: Sql, to: str) -> Sql:
    name, _, sizes = to.rstrip(")").partition("(")
    parameters = [exp.DataTypeParam(this=literal(int(size))) for size in sizes.split(",")] if sizes else None
    return exp.Cast(this=value, to=exp.DataType(this=exp.DataType.Type[name], expressions=parameters))


def count(value: Sql | None = None, *, distinct: bool = False) -> Sql:
    return exp.Count(this=exp.Distinct(expressions=[value]) if distinct else value or exp.Star())


def or_else(value: Sql, fallback: Sql) -> Sql:
    return exp.Coalesce(this=value, expressions=[fallback])


def trimmed(text: Sql) -> Sql:
    return exp.Nullif(this=exp.Trim(this=text.copy()), expression=literal(""))


def folded(text: Sql, dialect: Dialect) -> Sql:
    """Text without its case or outer spaces."""
    return exact(exp.Lower(this=trimmed(text)), dialect)


def exact(text: Sql, dialect: Dialect) -> Sql:
    """MySQL's usual collations take "e", "E" and "é" for one letter; bytes do not."""
    if dialect != "mysql":
        return text
    unicode = exp.Cast(this=text.copy(), to=exp.DataType(this=exp.DataType.Type.CHARACTER_SET, kind=exp.var("utf8mb4")))
    return cast(unicode, "BINARY")


def arithmetic(operator: str, operands: Sequence[Sql]) -> Sql:
    """A blank part of a sum or difference counts as nothing, a division by zero is blank, and so is a
    part `of` a whole that is not above zero."""
    left, right = operands[0], operands[-1]
    match operator:
        case "abs":
            return exp.Abs(this=left)
        case "negate":
            return exp.Neg(this=exp.Paren(this=left))
        case "*":
            return exp.Paren(this=exp.Mul(this=left, expression=right))
        case "/":
            divisor = exp.Nullif(this=right, expression=literal(0))
            return exp.Paren(this=exp.Div(this=cast(left, "DOUBLE"), expression=divisor))
        case "of":
            return case([(compare("gt", right, literal(0)), arithmetic("/", operands))])
        case "number":
            return cast(left, "INT")
        case "or_zero":
            return or_else(left, literal(0))
    combine = exp.Add if operator == "+" else exp.Sub
    return exp.Paren(this=combine(this=or_else(left, literal(0)), expression=or_else(right, literal(0))))


def unless_all_blank(value: Sql, parts: Sequence[Sql]) -> Sql:
    return case([(negated(all_of(map(is_null, parts))), value)])


def rounded(quotient: Sql) -> Sql:
    """Division is in floating point, where a third of 0.3 is not 0.1. What is compared or ranked must be."""
    return cast(quotient, "DECIMAL(38,9)")


def unique_name(wanted: str, taken: Collection[str]) -> str:
    """Short enough for PostgreSQL, with room for a suffix."""
    stem = wanted.encode()[:NAME_BYTES].decode(errors="ignore") or "value"
    folded = {name.casefold() for name in taken}
    return next(
        name for n in range(1, len(taken) + 2) if (name := f"{stem}_{n}" if n > 1 else stem).casefold() not in folded
    )


def _named(value: Sql, name: str) -> Sql:
    is_named = isinstance(value, exp.Column) and value.name == name
    return value if is_named else exp.Alias(this=value, alias=_identifier(name))


def _identifier(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)
