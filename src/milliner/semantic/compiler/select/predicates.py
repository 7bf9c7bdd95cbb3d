"""One filter as SQL, by the type of what it tests."""

import sys
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal, InvalidOperation

from sqlglot import exp

from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import ASK, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.spans import Clock
from milliner.semantic.query import Filter, Scalar
from milliner.sources.tables import Dialect

MAX_VALUES = 500
FLOAT_WHOLES = 2**22
PATTERNS = {"contains": "%{}%", "not_contains": "%{}%", "starts_with": "{}%", "ends_with": "%{}"}
EXCLUSIONS = ("is_not", "not_contains")
OPPOSITES = {"is": "is_not", "is_not": "is", "blank": "not_blank", "not_blank": "blank"}
ESCAPE = "!"
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def check_values(condition: Filter) -> None:
    if condition.among:
        fits = condition.op in ("is", "is_not") and not condition.values and not condition.than
        wanted = '`among` only with "is" or "is_not", and then no values'
    elif condition.than:
        fits, wanted = condition.op in sql.COMPARISONS and not condition.values, "either values or `than`"
    elif condition.op in ("blank", "not_blank"):
        fits, wanted = not condition.values, "no values"
    elif condition.op in ("is", "is_not", *PATTERNS):
        fits, wanted = 0 < len(condition.values) <= MAX_VALUES, f"from 1 to {MAX_VALUES} values"
    elif condition.op == "between":
        fits, wanted = len(condition.values) == 2, "two values"
    else:
        fits, wanted = len(condition.values) == 1, "one value"
    if not fits:
        raise QueryRefused(ASK, f'The filter "{condition.field} {condition.op}" takes {wanted}.')
    if any("\0" in str(value) for value in condition.values):
        raise QueryRefused(ASK, f'A value in the filter on "{condition.field}" holds a null character. Remove it.')


def opposite(condition: Filter) -> Filter:
    """For a filter on members or on blanks."""
    return condition.model_copy(update={"op": OPPOSITES[condition.op]})


def keeping_blanks(condition: Filter, value: Sql, matches: Sql) -> Sql:
    """Turn a match into an exclusion where the filter is one. A blank is not the thing excluded, so it stays."""
    return sql.any_of([sql.negated(matches), sql.is_null(value)]) if condition.op in EXCLUSIONS else matches


def compared(condition: Filter, value: Sql, others: Sequence[Sql]) -> Sql:
    if condition.op in ("is", "is_not"):
        return keeping_blanks(condition, value, sql.one_of(value, others))
    if condition.op == "between":
        return sql.all_of([sql.compare("gte", value, others[0]), sql.compare("lte", value, others[1])])
    return sql.compare(condition.op, value, others[0])


def blank(condition: Filter, value: Sql) -> Sql:
    return sql.is_null(value) if condition.op == "blank" else sql.negated(sql.is_null(value))


def text_match(condition: Filter, text: Sql, dialect: Dialect) -> Sql:
    subject = sql.folded(text, dialect)
    likes = (
        exp.Escape(
            this=exp.Like(this=subject.copy(), expression=exp.Lower(this=_pattern(condition.op, str(value)))),
            expression=sql.literal(ESCAPE),
        )
        for value in condition.values
    )
    return keeping_blanks(condition, subject, sql.any_of(likes))


def on_dates(condition: Filter, clock: Clock, context: QueryContext) -> Sql:
    """Each value stands for its whole period or day: "after March" starts on 1 April."""
    bounds = [_bounds(str(value), context) for value in condition.values]
    start, end = bounds[0][0], bounds[-1][1]
    match condition.op:
        case "gt" | "gte":
            return clock.since(end if condition.op == "gt" else start)
        case "lt" | "lte":
            return clock.before(start if condition.op == "lt" else end)
        case "between":
            return clock.between(start, end)
    return keeping_blanks(condition, clock.value, sql.any_of(clock.between(*pair) for pair in bounds))


def numbers(condition: Filter) -> list[Sql]:
    return [sql.literal(number(value, condition)) for value in condition.values]


def as_printed(condition: Filter, value: Sql, dialect: Dialect) -> Sql:
    """A server's four-byte 0.1 is not equal to 0.1, though it prints so. Whole numbers and halves are safe."""
    given = (number(text, condition) for text in condition.values)
    if dialect not in ("mysql", "postgres") or all(abs(n) < FLOAT_WHOLES and n * 4 == int(n * 4) for n in given):
        return value
    return sql.cast(sql.cast(value, "TEXT"), "DOUBLE")


def truths(condition: Filter) -> list[Sql]:
    words = [str(value).casefold() for value in condition.values]
    if not set(words) <= TRUTHS.keys():
        raise QueryRefused(ASK, f'"{condition.field}" is true or false, so filter it by one of those.')
    return [sql.literal(TRUTHS[word]) for word in words]


def number(value: Scalar, condition: Filter) -> Decimal:
    try:
        parsed = Decimal(int(value) if isinstance(value, bool) else str(value))
    except InvalidOperation:
        parsed = Decimal("NaN")
    if not parsed.is_finite() or abs(parsed.adjusted()) > sys.float_info.max_10_exp - 1:
        raise QueryRefused(ASK, f'"{condition.field}" holds numbers, and "{value}" is not one.')
    return parsed


def _bounds(text: str, context: QueryContext) -> tuple[date, date]:
    if ":" not in text:
        period = context.period(text)
        return period.start, period.end
    try:
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise QueryRefused(ASK, f'"{text}" is not a time. Write one such as 2025-03-31 18:30:00.') from error
    return moment, moment + (timedelta(microseconds=1) if moment.microsecond else timedelta(seconds=1))


def _pattern(operator: str, text: str) -> Sql:
    escaped = "".join(ESCAPE + letter if letter in f"%_{ESCAPE}" else letter for letter in text)
    return sql.literal(PATTERNS[operator].format(escaped))
