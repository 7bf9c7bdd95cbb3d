"""What each row is worth, and whether it meets a condition."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import cast

from sqlglot import exp

from milliner.notes import basis, warning
from milliner.semantic.catalog import Field, Role
from milliner.semantic.compiler.binding.terms import (
    DATES,
    NUMBERS,
    Attribute,
    Cases,
    ColumnTerm,
    Condition,
    DateLiteral,
    Operation,
    Term,
    attribute_of,
    columns_in,
    without_via,
)
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.exchange_rates import currency_for, exchange_rate
from milliner.semantic.compiler.refusals import ASK, NAMES, QueryRefused, Reword, listed, nearest
from milliner.semantic.compiler.select import predicates, sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time import date_functions
from milliner.semantic.compiler.time.spans import Clock, DateSpan
from milliner.semantic.formulas import (
    DATE_PARTS,
    DURATIONS,
    GRAINS,
    TODAY,
    NumberLiteral,
    aggregates,
    names_in,
    parse_formula,
)
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType, Grain

VALUES_SEARCHED = 5000
MOST_PERIODS = 5000
TEXT_OPERATORS = ("words", "weekday", "month_of_year")
DAY_FIELD = Field(name="", table="", column="", label="", type=ColumnType.DATE, role=Role.TIME)
"""Stands for any date that is worked out."""


def value(scope: FromClause, term: Term) -> Sql:
    computed = _computed(scope, term)
    if _adds(term):
        return sql.unless_all_blank(computed, [value(scope, column) for column in columns_in(term)])
    return computed


def clock(scope: FromClause, term: Term) -> Clock:
    zone = scope.context.catalog.calendar.time_zone
    if isinstance(term, ColumnTerm):
        return Clock(scope.column(term), term.field, zone)
    return Clock(value(scope, term), DAY_FIELD, zone)


def has_variants(field: Field | None) -> bool:
    return field is not None and field.variants and field.role is not Role.KEY


def identity(scope: FromClause, term: Term, *, fold: bool = False) -> Sql:
    """What decides whether two rows have the same value."""
    plain, dialect = value(scope, term), scope.context.dialect
    if not isinstance(term, ColumnTerm) or term.field.type is not ColumnType.TEXT:
        is_text = isinstance(term, Cases) or (isinstance(term, Operation) and term.operator in TEXT_OPERATORS)
        return (sql.folded if fold else sql.exact)(plain, dialect) if is_text else plain
    if has_variants(term.field):
        scope.context.disclose(
            basis(
                "spellings-merged",
                f"Values of {term.field.label} that differ only in case or spaces are taken together.",
            )
        )
    return sql.folded(plain, dialect) if fold or has_variants(term.field) else sql.exact(plain, dialect)


def meets(scope: FromClause, condition: Condition) -> Sql:
    """A filter on something that the scope's rows have or look up."""
    wanted, context = condition.filter, scope.context
    if wanted.alternatives:
        return sql.any_of(meets(scope, side) for side in sides_of(context, condition, scope.entity.name))
    predicates.check_values(wanted)
    return _among(scope, condition) if wanted.among else _tested(scope, condition)


def _tested(scope: FromClause, condition: Condition) -> Sql:
    attribute, wanted, context = condition.attribute, condition.filter, scope.context
    subject, is_text = value(scope, attribute.term), attribute.type is ColumnType.TEXT
    if wanted.than:
        return _against_another(scope, condition, subject)
    if wanted.op in ("blank", "not_blank"):
        return predicates.blank(wanted, sql.trimmed(subject) if is_text else subject)
    if wanted.op in predicates.PATTERNS:
        return predicates.text_match(wanted, subject if is_text else sql.cast(subject, "TEXT"), context.dialect)
    if attribute.type in DATES:
        return predicates.on_dates(wanted, clock(scope, attribute.term), context)
    if is_text:
        return _on_text(context, condition, subject)
    if attribute.type is ColumnType.BOOLEAN:
        return predicates.compared(wanted, subject, predicates.truths(wanted))
    if not condition.defined and wanted.op == "is" and attribute.field and attribute.field.role is Role.KEY:
        _require_codes(context, attribute.field, wanted)
    if attribute.field and attribute.type is ColumnType.DECIMAL:
        subject = predicates.as_printed(wanted, subject, context.dialect)
    return predicates.compared(wanted, _in_one_currency(scope, condition, subject), predicates.numbers(wanted))


def _in_one_currency(scope: FromClause, condition: Condition, amount: Sql) -> Sql:
    """With rates, "over 1,000" is in the currency that answers are in. A sign is the same in all of them."""
    context, attribute, wanted = scope.context, condition.attribute, condition.filter
    is_sized = attribute.unit.kind == "money" and any(predicates.number(given, wanted) for given in wanted.values)
    currency = currency_for(context.catalog, scope.entity.name, attribute.term) if is_sized else None
    if currency is None or context.catalog.rates is None or wanted.op in ("is", "is_not") or condition.defined:
        return amount
    time = ColumnTerm(context.catalog.fields[scope.entity.time]) if scope.entity.time else None
    every = FromClause(context, scope.entity.name)
    unrated = [
        sql.is_null(exchange_rate(every, value(every, currency), time)),
        sql.negated(sql.is_null(value(every, attribute.term))),
    ]
    if count := context.probe(every.select({"size": sql.count()}, unrated))[0][0]:
        context.disclose(
            warning("no-exchange-rate", f"Rows with no exchange rate ({count:,}) pass no filter on {attribute.label}.")
        )
    context.disclose(basis("currency-converted", f"The filter on {attribute.label} is in {context.catalog.rates.to}."))
    return sql.arithmetic("*", [amount, exchange_rate(scope, value(scope, currency), time)])


def sides_of(context: QueryContext, condition: Condition, table: str) -> list[Condition]:
    """A condition and its alternatives, each on its own."""
    first = replace(condition, filter=condition.filter.model_copy(update={"alternatives": ()}))
    others = (
        Condition(context.names.scaled(f.field, table), f, condition.defined) for f in condition.filter.alternatives
    )
    return [first, *(side for other in others for side in sides_of(context, other, table))]


def held_values(context: QueryContext, attribute: Attribute, wanted: Filter) -> list[str]:
    """The spellings that the data has for a filter's values. Rule: ask-before-guessing."""
    texts = [str(text) for text in wanted.values]
    stored = _stored(context, attribute, texts)
    held = []
    for text in texts:
        spellings = [spelling for spelling in stored if _fold(spelling) == _fold(text)]
        if not spellings:
            raise _not_held(context, attribute, text)
        is_code = attribute.field is not None and attribute.field.role is Role.KEY and text in spellings
        if len(spellings) > 1 and not is_code:
            quoted = listed([f'"{spelling}"' for spelling in sorted(spellings)])
            context.disclose(
                basis(
                    "spellings-merged",
                    f"{attribute.label} {quoted} differ only in case or spaces, and are taken together.",
                )
            )
        held += [text] if is_code else spellings
    return held


def _computed(scope: FromClause, term: Term) -> Sql:
    match term:
        case NumberLiteral() | DateLiteral():
            return sql.literal(term.value)
        case Cases(members=members, otherwise=otherwise):
            tests = [
                (sql.all_of(meets(scope, one) for one in conditions), sql.literal(name)) for name, conditions in members
            ]
            return sql.case(tests, None if otherwise is None else sql.literal(otherwise))
        case ColumnTerm(field=field) if field.groups:
            return _group(scope, field)
        case ColumnTerm(field=field):
            # PostgreSQL has no text functions for its enums and UUIDs.
            needs_cast = field.type is ColumnType.TEXT and scope.context.dialect == "postgres"
            return sql.cast(scope.column(term), "TEXT") if needs_cast else scope.column(term)
        case Operation(operator="words"):
            words = [sql.or_else(sql.cast(_computed(scope, part), "TEXT"), sql.literal("")) for part in term.operands]
            return sql.trimmed(exp.ConcatWs(expressions=[sql.literal(" "), *words]))
        case Operation(operator="/", operands=(dividend, NumberLiteral(value=divisor))) if _is_power_of_ten(divisor):
            # Division is in floating point, which a power of ten does not need.
            return sql.arithmetic("*", [_computed(scope, dividend), sql.literal(1 / divisor)])
        case Operation(operator=name) if name in (*GRAINS, *DATE_PARTS, *DURATIONS):
            return _of_dates(scope, name, term.operands)
        case Operation():
            return sql.arithmetic(term.operator, [_computed(scope, operand) for operand in term.operands])
    raise TypeError(f"{term} has no value in a single row.")


def _of_dates(scope: FromClause, function: str, operands: Sequence[Term]) -> Sql:
    context, clocks = scope.context, [clock(scope, operand) for operand in operands]
    is_elapsed = function in date_functions.SECONDS_IN and all(one.field.zoned for one in clocks)
    times = [one.value if is_elapsed else one.wall_time(context.today) for one in clocks]
    if function in DURATIONS:
        return date_functions.duration(function, times[0], times[1], context.dialect)
    if function in DATE_PARTS:
        return date_functions.part(function, times[0])
    grain = cast(Grain, function)
    return date_functions.period(times[0], grain, context.catalog.calendar) or _period(scope, operands[0], grain)


def _period(scope: FromClause, term: Term, grain: Grain) -> Sql:
    """By the calendar's own bounds, from the first date that the column holds to the last."""
    context, columns = scope.context, columns_in(term)
    first = last = context.today
    if columns:
        whole = FromClause(context, columns[0].field.table)
        dates = clock(whole, without_via(term))
        [found] = context.probe(
            whole.select({"first": exp.Min(this=dates.value), "last": exp.Max(this=dates.value.copy())})
        )
        first, last = (dates.day(day or context.today) for day in found)
    if grain == "week" and (last - first).days > 7 * MOST_PERIODS:
        raise QueryRefused(ASK, f"That is more than {MOST_PERIODS:,} weeks. Use a longer period.")
    periods = context.catalog.calendar.periods_between(first, last, grain)
    dates = clock(scope, term)
    bucket = dates.bucket([DateSpan(period.start, period.end, period.start) for period in periods])
    return sql.case([(sql.negated(sql.is_null(dates.value)), bucket)])


def _is_power_of_ten(number: Decimal) -> bool:
    return number.normalize().as_tuple().digits == (1,)


def _adds(term: Term) -> bool:
    return isinstance(term, Operation) and (term.operator in ("+", "-") or any(map(_adds, term.operands)))


def _group(scope: FromClause, field: Field) -> Sql:
    def holds(wanted: Filter) -> Sql:
        attribute = scope.context.names.attribute(wanted.field, field.table)
        return meets(scope, Condition(attribute, wanted, defined=True))

    scope.context.use_field(field)
    members = [(sql.all_of(map(holds, filters)), sql.literal(member)) for member, filters in field.groups.items()]
    return sql.case(members, sql.literal(field.otherwise))


def _against_another(scope: FromClause, condition: Condition, subject: Sql) -> Sql:
    """`than` names something else that the row has, or else an overall figure."""
    context, attribute, wanted = scope.context, condition.attribute, condition.filter
    than, kind = str(wanted.than), _kind(attribute)
    if is_of_one_row(context, than):
        formula = parse_formula(than) if than == TODAY.text else None
        names, table = context.names, scope.entity.name
        other = names.row_formula(formula, table) if formula else names.scaled(than, table)
        if _kind(other) == kind and kind == "dates" and attribute.type != other.type:
            days = [value(scope, Operation("day", (side.term,))) for side in (attribute, other)]
            return predicates.compared(wanted, days[0], days[1:])
        if _kind(other) == kind:
            return predicates.compared(wanted, subject, [value(scope, other.term)])
    elif kind == "numbers":
        return predicates.compared(wanted, subject, [context.than(wanted, is_date=False)])
    elif kind == "dates":
        day = value(scope, Operation("day", (attribute.term,)))
        return predicates.compared(wanted, day, [context.than(wanted, is_date=True)])
    raise QueryRefused(ASK, f'{attribute.label} holds {kind}, so it cannot be compared with "{than}".')


def is_of_one_row(context: QueryContext, text: str) -> bool:
    """Whether a name or formula has a value in each row, rather than for many together."""
    names = context.names
    if computed := names.computed.get(text):
        return not computed.formula or (
            not (computed.filters or computed.period) and is_of_one_row(context, computed.formula)
        )
    if not names.is_formula(text):
        return text == TODAY.text or any(meaning.field for meaning in names.meanings(text))
    formula = parse_formula(text)
    return not aggregates(formula) and all(is_of_one_row(context, name) for name in names_in(formula))


def _among(scope: FromClause, condition: Condition) -> Sql:
    """Whether a stage's column holds the row's value. A blank is among them if the stage has a blank."""
    context, ours, wanted = scope.context, condition.attribute, condition.filter
    stage = stage_of(context, str(wanted.among))
    theirs = context.names.attribute(str(wanted.among), stage)
    is_key = [side.key is not None or bool(side.field and side.field.role is Role.KEY) for side in (ours, theirs)]
    mine, other = (attribute_of(side.key) if side.key and all(is_key) else side for side in (ours, theirs))
    if _kind(mine) != _kind(other):
        raise QueryRefused(ASK, f'{ours.label} holds {_kind(mine)}, and "{wanted.among}" holds {_kind(other)}.')
    fold = has_variants(mine.field) or has_variants(other.field)

    def members(*, blank: bool) -> exp.Select:
        inner = scope.nested(stage)
        member = identity(inner, other.term, fold=fold)
        return inner.select({"member": member}, [sql.is_null(member) if blank else sql.negated(sql.is_null(member))])

    subject = identity(scope, mine.term, fold=fold)
    is_held = exp.In(this=subject, query=exp.Subquery(this=members(blank=False)))
    found = sql.case([(sql.is_null(subject), exp.Exists(this=members(blank=True)))], is_held)
    return found if wanted.op == "is" else sql.negated(found)


def stage_of(context: QueryContext, column: str) -> str:
    if (stage := column.partition(".")[0]) not in context.routes.stages or "." not in column:
        raise QueryRefused(
            NAMES, f'`among` takes a column of an earlier stage, as stage.column. "{column}" is not one.'
        )
    return stage


def _kind(attribute: Attribute) -> str:
    if attribute.type in DATES:
        return "dates"
    return "numbers" if attribute.type in NUMBERS else f"{attribute.type} values"


def _on_text(context: QueryContext, condition: Condition, subject: Sql) -> Sql:
    wanted, dialect, checked = condition.filter, context.dialect, not condition.defined
    if wanted.op in ("is", "is_not") and (checked or condition.attribute.members):
        held = held_values(context, condition.attribute, wanted)
        return predicates.compared(wanted, sql.exact(subject, dialect), [sql.literal(text) for text in held])
    if condition.attribute.members:
        raise QueryRefused(ASK, f'{condition.attribute.label} has named members. Filter it with "is" or "is_not".')
    if checked and not all(isinstance(text, str) for text in wanted.values):
        raise QueryRefused(ASK, f"{condition.attribute.label} holds text, so it cannot be compared with a number.")
    texts = [sql.folded(sql.literal(str(text)), dialect) for text in wanted.values]
    return predicates.compared(wanted, sql.folded(subject, dialect), texts)


def _require_codes(context: QueryContext, field: Field, wanted: Filter) -> None:
    scope = FromClause(context, field.table)
    code = scope.column(ColumnTerm(field))
    statement = scope.select({"code": code}, [sql.one_of(code, predicates.numbers(wanted))]).distinct(copy=False)
    held = {Decimal(str(found)) for (found,) in context.probe(statement)}
    if absent := [str(text) for text in wanted.values if predicates.number(text, wanted) not in held]:
        raise QueryRefused(NAMES, f"{field.label} has no value {listed(absent, 'or')}.")


def _stored(context: QueryContext, attribute: Attribute, like: Sequence[str] = ()) -> list[str]:
    """The attribute's values, or at least those that are like the given ones."""
    field = attribute.field
    if attribute.members:
        return list(attribute.members)
    if field and field.groups:
        return [*field.groups, *([field.otherwise] if field.otherwise else [])]
    if field and field.distinct == len(field.values) > 0:
        return list(field.values)
    if field and field.distinct and like and not field.variants and context.probes.members[field.name] >= set(like):
        return list(like)
    scope, dialect = FromClause(context, attribute.columns[0].field.table), context.dialect
    text = value(scope, without_via(attribute.term))
    folded = sql.folded(text, dialect)
    alike = sql.one_of(folded, (sql.folded(sql.literal(wanted), dialect) for wanted in like))
    columns = {"text": text, "spelling": sql.exact(text.copy(), dialect)}
    statement = scope.select(columns, [alike if like else sql.negated(sql.is_null(folded))])
    return [str(found) for found, _ in context.probe(statement.distinct(copy=False).limit(VALUES_SEARCHED, copy=False))]


def _not_held(context: QueryContext, attribute: Attribute, text: str) -> Reword:
    stored = sorted(spelling.strip() for spelling in _stored(context, attribute))
    near = nearest(text, stored)
    hint = f"Did you mean {listed(near, 'or')}?" if near else f"It holds {listed(stored) or 'nothing'}."
    return Reword(NAMES, f'{attribute.label} has no value "{text}". {hint}', text, near, value=True)


def _fold(text: str) -> str:
    return text.strip().casefold()
