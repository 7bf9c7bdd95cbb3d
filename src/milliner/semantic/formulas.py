"""Formulas: Python-like expressions over the catalog's names. They are parsed, never executed."""

import ast
import math
from dataclasses import dataclass
from decimal import Decimal

from milliner.errors import InvalidInput

MAX_LENGTH = 1000
MAX_NODES = 200

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
ROW_OPERATORS = (*OPERATORS.values(), "negate", "abs", "days")
FUNCTIONS = {
    "sum": (1,), "avg": (1,), "min": (1,), "max": (1,), "median": (1,), "count": (1,), "distinct": (1, 2),
    "closing": (1,), "opening": (1,), "cumulative": (1, 2), "abs": (1,), "days": (2,),
    "numerator": (1,), "denominator": (1,),
}  # fmt: skip
"""How many arguments each function may take."""


class FormulaError(InvalidInput):
    """The text is not a formula."""


@dataclass(frozen=True)
class Name:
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


Formula = Name | NumberLiteral | FunctionCall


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
    if isinstance(formula, FunctionCall):
        return [name for argument in formula.arguments for name in names_in(argument)]
    return [formula.text] if isinstance(formula, Name) else []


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
            return Name(name)
        case ast.Attribute(value=ast.Name(id=table), attr=column):
            return Name(f"{table}.{column}")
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
    if len(arguments) not in FUNCTIONS[function]:
        raise FormulaError(f"{function}() takes {' or '.join(map(str, FUNCTIONS[function]))} argument(s).")
    return FunctionCall(function, tuple(map(_convert, arguments)))
