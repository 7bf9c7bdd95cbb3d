"""The numbers written into a script. A rate is shown as an assumption; a typed figure is refused."""

import ast
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from milliner.evidence.formats import listed
from milliner.notes import Note, basis, warning
from milliner.sandbox.snapshots import Snapshots, as_number
from milliner.sandbox.tables import ScriptTable, Unsound

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
NUMERAL = re.compile(r"\s*[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
SCALES = (0.0001, 0.01, 1, 10**3, 10**6, 10**9)
SMALLEST_FIGURE = 1000
"""Below this, a constant may well be a rate or a count of days."""
LONGEST_TEXT = 32
YEARS = range(1900, 2101)


@dataclass(frozen=True)
class Constant:
    value: float
    line: int
    is_given: bool
    """The user said it, or a person approved it."""

    def __str__(self) -> str:
        return f"{self.value:.15g} (line {self.line})"


def constants_of(code: str, request: str, *, is_approved: bool = False) -> list[Constant]:
    """Each value once. Zero, one, the places of a `round` and a place in a text assume nothing."""
    said = [float(digits.replace(",", "")) for digits in NUMBER.findall(request)]
    found: dict[float, Constant] = {}
    for line, value in sorted(_literals(parse(code))):
        if value not in (0, 1):
            found.setdefault(value, Constant(value, line, is_approved or _is_said(value, said)))
    return list(found.values())


def refuse_typed_figures(constants: list[Constant], table: ScriptTable, snapshots: Snapshots) -> None:
    cells = [number for snapshot in snapshots.values() for name in snapshot.units for number in snapshot.numbers(name)]
    totals = [as_number(total) or 0 for snapshot in snapshots.values() for total in snapshot.total.values()]
    results = [number for name in table.columns for number in table.numbers(name)]
    figures = {abs(number) for number in (*cells, *totals, *results) if number != int(number)}
    for constant in constants:
        if not constant.is_given and (constant.value in figures or _is_an_amount(constant.value)):
            raise Unsound(f"Line {constant.line} types a figure. Read it from an input, or ask the user for it.")


def assumptions(constants: list[Constant], giver: str) -> Iterator[Note]:
    if given := [str(constant) for constant in constants if constant.is_given]:
        yield basis("script-assumption", f"Assumed by the script, {giver}: {listed(given)}.")
    if own := [str(constant) for constant in constants if not constant.is_given]:
        yield warning("script-assumption", f"Assumed by the script, and not given in the request: {listed(own)}.")


def parse(code: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unsound("The script cannot be scanned for constants. Write it in plain Python 3.11.") from None


def _literals(tree: ast.AST) -> Iterator[tuple[int, float]]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    places = {id(call.args[1]) for call in calls if getattr(call.func, "id", "") == "round" and call.args[1:]}
    places |= set(_indices(tree))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and id(node) not in places and (value := _value(node.value)) is not None:
            yield node.lineno, value


def _indices(tree: ast.AST) -> Iterator[int]:
    """As in `row["month"][5:7]`. A slice of rows, as in `sorted(rows)[:10]`, does assume something."""
    assigned = (node for node in ast.walk(tree) if isinstance(node, ast.Assign) and _is_rows(node.value))
    lists = {target.id for node in assigned for target in node.targets if isinstance(target, ast.Name)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and not _is_rows(node.value) and getattr(node.value, "id", "") not in lists:
            bounds = [node.slice.lower, node.slice.upper] if isinstance(node.slice, ast.Slice) else [node.slice]
            numbers = (bound.operand if isinstance(bound, ast.UnaryOp) else bound for bound in bounds)
            yield from (id(n) for n in numbers if isinstance(n, ast.Constant) and n.value in range(LONGEST_TEXT))


def _is_rows(node: ast.expr) -> bool:
    called = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    return isinstance(node, ast.List | ast.ListComp) or called in ("sorted", "list", "load_artifact")


def _value(literal: object) -> float | None:
    """A number in quotes counts, since `float` would read it."""
    is_numeral = isinstance(literal, str) and NUMERAL.fullmatch(literal)
    if not (isinstance(literal, str | int | float) and (is_numeral or as_number(literal) is not None)):
        return None
    try:
        return abs(float(literal))
    except (ValueError, OverflowError):
        return math.inf


def _is_said(value: float, said: list[float]) -> bool:
    """Of "3%", a script may write 3, 0.03, 1.03 or 0.97."""
    forms = (form for n in said for form in (*(n * scale for scale in SCALES), 1 + n / 100, 1 - n / 100))
    return any(math.isclose(value, form) for form in forms)


def _is_an_amount(value: float) -> bool:
    return value >= SMALLEST_FIGURE and value not in YEARS and not math.log10(value).is_integer()
