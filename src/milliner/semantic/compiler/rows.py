"""What each row is worth, and which rows count."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from milliner.notes import basis
from milliner.semantic.catalog import Field, Role
from milliner.semantic.compiler import predicates, sql
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.from_clause import FromClause
from milliner.semantic.compiler.refusals import ASK, NAMES, QueryRefused, Reword, listed, nearest
from milliner.semantic.compiler.spans import Clock
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import (
    DATES,
    NUMBERS,
    Attribute,
    ColumnTerm,
    Condition,
    Operation,
    Term,
    columns_in,
)
from milliner.semantic.formulas import NumberLiteral
from milliner.semantic.query import Filter
from milliner.sources.tables import ColumnType

VALUES_SEARCHED = 5000


def value(scope: FromClause, term: Term) -> Sql:
    computed = _computed(scope, term)
    if _adds(term):
        return sql.unless_all_blank(computed, [value(scope, column) for column in columns_in(term)])
    return computed


def clock(scope: FromClause, column: ColumnTerm) -> Clock:
    return Clock(scope.column(column), column.field, scope.context.catalog.calendar.time_zone)


def has_variants(field: Field | None) -> bool:
    return field is not None and field.variants and field.role is not Role.KEY


def identity(scope: FromClause, term: Term, *, fold: bool = False) -> Sql:
    """What decides whether two rows have the same value."""
    plain, dialect = value(scope, term), scope.context.dialect
    if not isinstance(term, ColumnTerm) or term.field.type is not ColumnType.TEXT:
        return plain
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
    attribute, wanted, context = condition.attribute, condition.filter, scope.context
    predicates.check_values(wanted)
    subject, is_text = value(scope, attribute.term), attribute.type is ColumnType.TEXT
    if wanted.than:
        return _against_another(scope, condition, subject)
    if wanted.op in ("blank", "not_blank"):
        return predicates.blank(wanted, sql.trimmed(subject) if is_text else subject)
    if wanted.op in predicates.PATTERNS:
        return predicates.text_match(wanted, subject if is_text else sql.cast(subject, "TEXT"), context.dialect)
    if attribute.type in DATES and isinstance(attribute.term, ColumnTerm):
        return predicates.on_dates(wanted, clock(scope, attribute.term), context)
    if is_text:
        return _on_text(context, condition, subject)
    if attribute.type is ColumnType.BOOLEAN:
        return predicates.compared(wanted, subject, predicates.truths(wanted))
    if not condition.defined and wanted.op == "is" and attribute.field and attribute.field.role is Role.KEY:
        _require_codes(context, attribute.field, wanted)
    return predicates.compared(wanted, subject, predicates.numbers(wanted))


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
        case NumberLiteral():
            return sql.literal(term.value)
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
        case Operation():
            return sql.arithmetic(term.operator, [_computed(scope, operand) for operand in term.operands])
    raise TypeError(f"{term} has no value in a single row.")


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
    """`than` names another field of the same row, or else an overall figure."""
    context, attribute, wanted = scope.context, condition.attribute, condition.filter
    than, kind = str(wanted.than), _kind(attribute)
    if any(meaning.field for meaning in context.names.meanings(than)):
        other = context.names.scaled(than, scope.entity.name)
        if _kind(other) == kind:
            return predicates.compared(wanted, subject, [value(scope, other.term)])
    elif kind == "numbers":
        return predicates.compared(wanted, subject, [sql.literal(context.than(wanted, is_date=False))])
    elif kind == "dates":
        on_day = wanted.model_copy(update={"values": (str(context.than(wanted, is_date=True)),)})
        return predicates.on_dates(on_day, clock(scope, attribute.columns[0]), context)
    raise QueryRefused(ASK, f'{attribute.label} holds {kind}, so it cannot be compared with "{than}".')


def _kind(attribute: Attribute) -> str:
    if attribute.type in DATES:
        return "dates"
    return "numbers" if attribute.type in NUMBERS else f"{attribute.type} values"


def _on_text(context: QueryContext, condition: Condition, subject: Sql) -> Sql:
    wanted, dialect, checked = condition.filter, context.dialect, not condition.defined
    if wanted.op in ("is", "is_not") and checked:
        held = held_values(context, condition.attribute, wanted)
        return predicates.compared(wanted, sql.exact(subject, dialect), [sql.literal(text) for text in held])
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
    if field and field.groups:
        return [*field.groups, *([field.otherwise] if field.otherwise else [])]
    scope, dialect = FromClause(context, attribute.columns[0].field.table), context.dialect
    text = value(scope, _without_via(attribute.term))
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


def _without_via(term: Term) -> Term:
    if isinstance(term, Operation):
        return Operation(term.operator, tuple(map(_without_via, term.operands)))
    return replace(term, via=None) if isinstance(term, ColumnTerm) else term


def _fold(text: str) -> str:
    return text.strip().casefold()
