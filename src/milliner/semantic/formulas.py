"""Formulas: Python-like expressions over the catalog's names. They are parsed, never executed."""

import ast
import math
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from milliner.errors import InvalidInput

MAX_LENGTH = 1000
MAX_NODES = 200

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
GRAINS = ("year", "quarter", "month", "week", "day")
DATE_PARTS = ("weekday", "month_of_year", "day_of_month", "hour")
DURATIONS = ("years", "months", "days", "hours", "minutes", "seconds")
ROW_OPERATORS = (*OPERATORS.values(), "negate", "abs", "number", "band", *GRAINS, *DATE_PARTS, *DURATIONS)
OVER_GROUPS = ("total", "share", "rank", "share_above")
AGAINST_EARLIER = ("previous", "change", "growth")
OVER_TIME = (
    "cumulative",
    "running",
    "moving_avg",
    "moving_sum",
    "dated",
    "open_at",
    "open_through",
    "movement",
    *AGAINST_EARLIER,
)
MOST_ARGUMENTS = 30
FUNCTIONS = {
    **dict.fromkeys(("avg", "min", "max", "median", "count", "closing", "opening", "running"), (1, 1)),
    **dict.fromkeys(("abs", "number", "numerator", "denominator", *GRAINS, *DATE_PARTS), (1, 1)),
    **dict.fromkeys(("sum", "distinct", "cumulative", *AGAINST_EARLIER), (1, 2)),
    **dict.fromkeys(("moving_avg", "moving_sum", "dated", *DURATIONS), (2, 2)),
    **dict.fromkeys(OVER_GROUPS, (1, MOST_ARGUMENTS)),
    **dict.fromkeys(("open_at", "open_through", "movement"), (3, 3)),
    "band": (2, MOST_ARGUMENTS),
}
"""The fewest and the most arguments that each function takes."""


class FormulaError(InvalidInput):
    """The text is not a formula."""


@dataclass(frozen=True)
class Identifier:
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class NumberLiteral:
    value: Decimal

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class FunctionCall:
    """A function, one of `+ - * /`, or `negate`."""

    function: str
    arguments: tuple["Formula", ...]

    def __str__(self) -> str:
        if self.function in FUNCTIONS:
            return f"{self.function}({', '.join(map(str, self.arguments))})"
        operands = [f"({part})" if is_arithmetic(part) else str(part) for part in self.arguments]
        return f"-{operands[0]}" if self.function == "negate" else f" {self.function} ".join(operands)


Formula = Identifier | NumberLiteral | FunctionCall
TODAY = Identifier("today")


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    """Rule: model-never-writes-sql. Only names, numbers, arithmetic and the functions above get through."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"A formula may be at most {MAX_LENGTH} characters long. Define its parts as metrics.")
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise FormulaError(f'"{text}" is not a formula. Write one such as sum(price * quantity).') from error
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_NODES:
        raise FormulaError(f"A formula may have at most {MAX_NODES} parts. Define some of them as metrics.")
    return _convert(tree)


def names_in(formula: Formula) -> list[str]:
    """The catalog's names in it, which `today` and a word such as the `year` of `previous(m, year)` are not."""
    if isinstance(formula, FunctionCall):
        arguments = formula.arguments[
            : 1 if formula.function in AGAINST_EARLIER else 2 if formula.function == "movement" else None
        ]
        return [name for argument in arguments for name in names_in(argument)]
    return [formula.text] if isinstance(formula, Identifier) and formula != TODAY else []


def figures_of(formula: FunctionCall) -> tuple[Formula, ...]:
    """The arguments of a function of metrics that are metrics themselves, and not fields, lengths or words."""
    return formula.arguments[:1] if formula.function in (*OVER_TIME, *OVER_GROUPS) else formula.arguments


def numbers_in(formula: Formula) -> list[Decimal]:
    """Those that its arithmetic uses, without the bounds of bands and the lengths of windows."""
    if isinstance(formula, FunctionCall):
        is_sized = formula.function in ("band", "cumulative", "moving_avg", "moving_sum")
        return [number for argument in formula.arguments[: 1 if is_sized else None] for number in numbers_in(argument)]
    return [formula.value] if isinstance(formula, NumberLiteral) else []


def is_arithmetic(formula: Formula) -> bool:
    return isinstance(formula, FunctionCall) and formula.function not in FUNCTIONS


def aggregates(formula: Formula) -> bool:
    """Whether it combines many rows, rather than the fields of one."""
    return isinstance(formula, FunctionCall) and (
        formula.function not in ROW_OPERATORS or any(map(aggregates, formula.arguments))
    )


def _convert(node: ast.expr) -> Formula:
    match node:
        case ast.Name(id=name):
            return Identifier(name)
        case ast.Attribute(value=ast.Name(id=table), attr=column):
            return Identifier(f"{table}.{column}")
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool) and value != math.inf:
            return NumberLiteral(Decimal(str(value)))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return FunctionCall("negate", (_convert(operand),))
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in OPERATORS:
            return FunctionCall(OPERATORS[type(operator)], (_convert(left), _convert(right)))
        case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
            return _call(function.lower(), arguments)
    raise FormulaError(f'"{ast.unparse(node)}" cannot be used in a formula. Use names, + - * / and functions.')


def _call(function: str, arguments: list[ast.expr]) -> FunctionCall:
    if function not in FUNCTIONS:
        raise FormulaError(f'There is no function "{function}". Use one of: {", ".join(FUNCTIONS)}.')
    fewest, most = FUNCTIONS[function]
    if not fewest <= len(arguments) <= most:
        raise FormulaError(f"{function}() takes {fewest if fewest == most else f'{fewest} to {most}'} argument(s).")
    return FunctionCall(function, tuple(map(_convert, arguments)))


def operators_in(formula: FunctionCall) -> list[str | None]:
    """The function or operator of each of its arguments that has one."""
    return [each.function if isinstance(each, FunctionCall) else None for each in formula.arguments]
