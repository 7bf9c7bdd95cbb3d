"""The label, type and unit of a function of one row."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from milliner.naming import capitalised
from milliner.semantic.calendars import MONTHS
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.terms import DATES, NUMBERS, Attribute, Cases, Condition, Operation
from milliner.semantic.compiler.refusals import NAMES, QueryRefused
from milliner.semantic.compiler.time.date_functions import WEEKDAYS
from milliner.semantic.formulas import DATE_PARTS, DURATIONS, GRAINS, Formula, FunctionCall, NumberLiteral, operators_in
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

NAMED_PARTS = {"weekday": WEEKDAYS, "month_of_year": MONTHS}
TOO_COARSE = {"hour": GRAINS, "weekday": GRAINS[:-1], "day_of_month": GRAINS[:-1], "month_of_year": GRAINS[:2]}


def combine(formula: FunctionCall, operands: Sequence[Attribute], *, trusted: bool) -> Attribute:
    operator, labels, kinds = formula.function, [o.label for o in operands], [o.unit for o in operands]
    if operator == "number":
        return _numbered(formula, operands[0])
    _require(formula, operands, dates=operator in (*GRAINS, *DATE_PARTS, *DURATIONS))
    term = Operation(operator, tuple(operand.term for operand in operands))
    if operator in (*GRAINS, *DATE_PARTS):
        return _of_a_date(formula, operands[0], term)
    if operator in DURATIONS:
        label = f"{operator.title()} from {units.inline(labels[1])} to {units.inline(labels[0])}"
        is_whole = operator not in ("hours", "minutes")
        return Attribute(
            str(formula), label, term, ColumnType.INTEGER if is_whole else ColumnType.DECIMAL, units.NUMBER
        )
    if not trusted:
        units.check_alike(operator, kinds, labels)
    unit = units.unit_of(operator, kinds)
    label = units.label_of(operator, labels, operators_in(formula))
    return Attribute(str(formula), label, term, ColumnType.DECIMAL, unit)


def banded(formula: FunctionCall, subject: Attribute) -> Attribute:
    """Each number starts a band, so every value is in exactly one."""
    _require(formula, [subject], dates=False)
    bounds = [_bound(formula, argument) for argument in formula.arguments[1:]]
    if any(low >= high for low, high in pairwise(bounds)):
        raise QueryRefused(NAMES, f'The numbers in "{formula}" must rise from first to last.')
    is_whole = subject.type is ColumnType.INTEGER and all(bound == int(bound) for bound in bounds)
    between = [_band(low, high, is_whole) for low, high in pairwise(bounds)]
    names = (f"Under {bounds[0]:,f}", *between, f"{bounds[-1]:,f} and over")
    tests = [Filter(field=subject.name, op="lt", values=(str(bound),)) for bound in bounds]
    tests.append(Filter(field=subject.name, op="not_blank"))
    term = Cases(tuple((name, (Condition(subject, test),)) for name, test in zip(names, tests, strict=True)))
    return Attribute(str(formula), f"{subject.label} band", term, ColumnType.TEXT, units.NUMBER, members=names)


def _numbered(formula: FunctionCall, subject: Attribute) -> Attribute:
    """A field that the catalog defines can give each group a number, such as how often a plan is billed."""
    field = subject.field
    if not (field and field.groups and all(name.isdecimal() for name in (*field.groups, field.otherwise or "0"))):
        raise QueryRefused(NAMES, f'"{formula}" needs a field of the catalog whose groups are all whole numbers.')
    return Attribute(
        str(formula), subject.label, Operation("number", (subject.term,)), ColumnType.INTEGER, units.NUMBER
    )


def _band(low: Decimal, high: Decimal, is_whole: bool) -> str:
    if not is_whole:
        return f"{low:,f} to under {high:,f}"
    return f"{low:,f}" if low == high - 1 else f"{low:,f} to {high - 1:,f}"


def _bound(formula: FunctionCall, argument: Formula) -> Decimal:
    match argument:
        case NumberLiteral(value=number):
            return number
        case FunctionCall(function="negate", arguments=(NumberLiteral(value=number),)):
            return -number
    raise QueryRefused(NAMES, f'"{formula}" takes a field and then numbers, each of which starts a band.')


def _of_a_date(formula: FunctionCall, subject: Attribute, term: Operation) -> Attribute:
    operator = formula.function
    held = subject.grain or (subject.field.grain if subject.field else None)
    held = held or ("day" if subject.type is ColumnType.DATE else None)
    if held in (TOO_COARSE[operator] if operator in TOO_COARSE else GRAINS[: GRAINS.index(operator)]):
        raise QueryRefused(NAMES, f'{subject.label} is held by {held}, so "{formula}" has no value.')
    word = "Month" if operator == "month_of_year" else capitalised(operator.replace("_", " "))
    label = f"{word} of {units.inline(subject.label)}"
    if operator in GRAINS:
        return Attribute(str(formula), label, term, ColumnType.DATE, units.DATE)
    members = NAMED_PARTS.get(operator, ())
    kind = ColumnType.TEXT if members else ColumnType.INTEGER
    return Attribute(str(formula), label, term, kind, units.NUMBER, members=members)


def _require(formula: FunctionCall, operands: Sequence[Attribute], *, dates: bool) -> None:
    if unfit := [operand.label for operand in operands if operand.type not in (DATES if dates else NUMBERS)]:
        raise QueryRefused(
            NAMES, f'"{formula}" needs {"dates" if dates else "numbers"}, which {unfit[0]} does not hold.'
        )
