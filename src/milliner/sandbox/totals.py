"""Reconciles a result with its inputs. A total is worked out here from the inputs' own, never taken from a script."""

import ast
import math
import operator
from collections.abc import Iterator, Mapping

from milliner.evidence.formats import listed
from milliner.sandbox.snapshots import Snapshot, Snapshots, as_number
from milliner.sandbox.tables import ScriptTable, Unsound
from milliner.semantic.catalog import Unit

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
CENT = 0.01
NOISE = 1e-9
RATIO_SLACK = 1e-6
FORMULA = "A total is a formula over the inputs' totals, with + - * / and no number, such as a1.revenue - a2.cost."


def reconcile(
    table: ScriptTable, formulas: Mapping[str, str], units: Mapping[str, Unit], snapshots: Snapshots
) -> dict[str, float]:
    """The total of each column that has one."""
    totals = dict(_namesakes(table, snapshots))
    for name, formula in formulas.items():
        for ending in ("", "_baseline") if f"{name}_baseline" in table.columns else ("",):
            totals[name + ending] = _evaluate(_parsed(formula), ending, snapshots)
            _require_whole(table, name + ending, totals[name + ending], units[name + ending])
    for name in table.columns:
        if name.endswith("_effect") and (metric := name.removesuffix("_effect")) in table.columns:
            totals[name] = _bridged(table, metric, totals, units[metric])
    return totals


def _namesakes(table: ScriptTable, snapshots: Snapshots) -> Iterator[tuple[str, float]]:
    """A column under an input's name must still be that: the same total shared out anew, or the same cells."""
    for name in table.columns:
        holders = [snapshot for snapshot in snapshots.values() if name in snapshot.measures]
        wholes = [whole for each in holders if (whole := as_number(each.total.get(name))) is not None]
        if summed := [whole for whole in wholes if _sums_to(table.numbers(name), whole, CENT)]:
            yield name, summed[0]
        elif holders and not _is_copied(table, name, holders):
            raise Unsound(
                f"The column {name} has an input's name, but neither its cells nor its total. "
                "Look for dropped or repeated rows, or give it a name of its own."
            )


def _is_copied(table: ScriptTable, name: str, holders: list[Snapshot]) -> bool:
    """Each cell is the sum of the input's rows with the same members, or one of those rows."""
    held: dict[tuple[object, ...], list[float]] = {}
    places = [[n for n, key in enumerate(table.keys) if key in holder.headings] for holder in holders]
    keys = list(table.keys)
    for number, holder in enumerate(holders):
        for row in holder.rows:
            held.setdefault((number, *(row[keys[n]] for n in places[number])), []).append(as_number(row[name]) or 0)

    def is_held(members: tuple[object, ...], cell: float) -> bool:
        groups = (held.get((number, *(members[n] for n in own)), []) for number, own in enumerate(places))
        return any(_is_rounding_of(cell, amount) for group in groups for amount in (math.fsum(group), *group))

    return all(is_held(members, cell) for members, cell in table.columns[name].items() if cell is not None)


def _is_rounding_of(cell: float, amount: float) -> bool:
    return math.isclose(cell, amount, rel_tol=NOISE) or any(cell == round(amount, places) for places in range(2, 7))


def _require_whole(table: ScriptTable, name: str, total: float, unit: Unit) -> None:
    numbers = table.numbers(name)
    if unit.kind == "ratio":
        if not min(numbers) - RATIO_SLACK <= total <= max(numbers) + RATIO_SLACK:
            raise Unsound(f"The inputs put {name} at {total:.6f} overall, which is outside the range of its rows.")
    elif not _sums_to(numbers, total, CENT):
        hint = " If it is a ratio, say so in `units`." * (unit.kind == "number")
        raise Unsound(f"The column {name} sums to {math.fsum(numbers):,.2f}, but the inputs give {total:,.2f}.{hint}")


def _bridged(table: ScriptTable, metric: str, totals: Mapping[str, float], unit: Unit) -> float:
    if len(table.keys) != 1 or f"{metric}_baseline" not in table.columns:
        raise Unsound(f"A bridge needs {metric}_baseline, and exactly one column that names its rows.")
    if metric not in totals or f"{metric}_baseline" not in totals:
        raise Unsound(f"Validate again with {metric} in `totals`, and in `units` if it is a ratio. {FORMULA}")
    change, steps = totals[metric] - totals[f"{metric}_baseline"], table.numbers(f"{metric}_effect")
    if not _sums_to(steps, change, NOISE if unit.kind == "ratio" else CENT):
        raise Unsound(
            f"The column {metric}_effect sums to {math.fsum(steps):.9g}, but the inputs give a change of {change:.9g}. "
            "Look for rows that are in one input or one period only, and do not round."
        )
    return change


def _sums_to(numbers: list[float], total: float, slack: float) -> bool:
    return abs(math.fsum(numbers) - total) <= max(slack * len(numbers) / 2, NOISE * abs(total))


def _parsed(formula: str) -> ast.expr:
    try:
        return ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise Unsound(FORMULA) from None


def _evaluate(node: ast.expr, ending: str, snapshots: Snapshots) -> float:
    match node:
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            operands = [_evaluate(side, ending, snapshots) for side in (left, right)]
            if isinstance(sign, ast.Div) and operands[1] == 0:
                raise Unsound("A formula in `totals` divides by a total that is zero.")
            return float(OPERATORS[type(sign)](*operands))
        case ast.Attribute(ast.Name(name), column) if name in snapshots:
            totals = {key: n for key, cell in snapshots[name].total.items() if (n := as_number(cell)) is not None}
            if column + ending not in totals:
                raise Unsound(f"{name} has no total of {column}{ending}. It has: {listed(list(totals)) or 'none'}.")
            return totals[column + ending]
    raise Unsound(FORMULA)
