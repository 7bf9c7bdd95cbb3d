"""Carries the SQL expressions of another tool's metrics over to formulas and filters, or says that it cannot."""

from collections.abc import Callable
from typing import Any

import sqlglot
from sqlglot import exp

from milliner.semantic.query import Filter, Operator, Scalar

Resolve = Callable[[exp.Column], str]
"""Gives the catalog's name for a column, or raises `NotCarried`."""

_ARITHMETIC: dict[type[exp.Expr], str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_COMPARISONS: dict[type[exp.Expr], Operator] = {
    exp.EQ: "is", exp.GT: "gt", exp.GTE: "gte", exp.LT: "lt", exp.LTE: "lte",
}  # fmt: skip


class NotCarried(Exception):
    """Why a definition has no equal in a catalog."""


def parse_sql(text: object) -> exp.Expr:
    try:
        return sqlglot.parse_one(str(text), dialect="snowflake")
    except sqlglot.errors.SqlglotError as error:
        raise NotCarried(f"its SQL could not be read: {' '.join(str(text).split())}") from error


def formula_of(node: exp.Expr, resolve: Resolve) -> str:
    if operator := _ARITHMETIC.get(type(node)):
        return f"{formula_of(node.this, resolve)} {operator} {formula_of(node.expression, resolve)}"
    match node:
        case exp.Column():
            return resolve(node)
        case exp.Literal(is_number=True):
            return node.name
        case exp.Paren():
            return f"({formula_of(node.this, resolve)})"
        case exp.Neg():
            return f"-{formula_of(node.this, resolve)}"
        case exp.Nullif() if node.expression.name == "0":
            return f"({formula_of(node.this, resolve)})"
        case exp.DateDiff() if node.text("unit").lower() == "day":
            return f"days({formula_of(node.this, resolve)}, {formula_of(node.expression, resolve)})"
    raise NotCarried(f"a formula cannot say {node.sql()}")


def filters_of(node: exp.Expr, resolve: Resolve) -> list[Filter]:
    match node.unnest():
        case exp.And() as both:
            return filters_of(both.this, resolve) + filters_of(both.expression, resolve)
        case exp.Column() as column:
            return [Filter(field=resolve(column), values=(True,))]
        case exp.NEQ(this=exp.Column() as column, expression=value):
            return _excluding(resolve(column), [value])
        case exp.Not(this=exp.In(this=exp.Column() as column, expressions=[_, *_] as values)):
            return _excluding(resolve(column), values)
        case exp.Not(this=exp.Is(this=exp.Column() as column, expression=exp.Null())):
            return [Filter(field=resolve(column), op="not_blank")]
        case exp.Is(this=exp.Column() as column, expression=exp.Null()) as test:
            return [Filter(field=resolve(column), op="not_blank" if test.args.get("negate") else "blank")]
        case exp.In(this=exp.Column() as column, expressions=[_, *_] as values):
            return [Filter(field=resolve(column), values=tuple(map(value_of, values)))]
        case exp.Binary(this=exp.Column() as column, expression=value) as test if type(test) in _COMPARISONS:
            return [Filter(field=resolve(column), op=_COMPARISONS[type(test)], values=(value_of(value),))]
    raise NotCarried(f"a filter cannot say {node.sql()}")


def value_of(node: exp.Expr) -> Scalar:
    if not isinstance(node, exp.Literal | exp.Boolean) and not node.is_number:
        raise NotCarried(f"{node.sql()} is not a plain value")
    value: Any = node.to_py()
    return value if isinstance(value, str | bool | int) else float(value)


def _excluding(field: str, values: list[exp.Expr]) -> list[Filter]:
    """SQL's `!=` drops blanks, which "is_not" alone would keep."""
    return [Filter(field=field, op="is_not", values=tuple(map(value_of, values))), Filter(field=field, op="not_blank")]
