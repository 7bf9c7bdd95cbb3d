"""A query's conditions in words."""

from collections.abc import Sequence

from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.terms import DATES, Cases, Condition, MetricExpression
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import QueryRefused, listed
from milliner.semantic.compiler.select import predicates
from milliner.semantic.compiler.select.where_clause import bind_filters
from milliner.semantic.query import Computed, Filter, Related

VERBS = {
    "is": "is", "is_not": "is not", "gt": "is above", "gte": "is at least", "lt": "is below", "lte": "is at most",
    "between": "is between", "contains": "contains", "not_contains": "does not contain", "starts_with": "starts with",
    "ends_with": "ends with", "blank": "is blank", "not_blank": "is not blank",
}  # fmt: skip
DATE_VERBS = VERBS | {"gt": "is after", "gte": "is from", "lt": "is before", "lte": "is up to"}


def conditions_in_words(
    context: QueryContext, table: str, conditions: Sequence[Condition], related: Sequence[Related] = ()
) -> list[str]:
    return [_condition(context, table, c) for c in conditions] + [_related(context, other) for other in related]


def scope_of(context: QueryContext, computed: Computed, table: str) -> str:
    """What a definition adds to its formula's label: " in Q1 2025 where Region is West"."""
    conditions = conditions_in_words(context, table, bind_filters(context, computed.filters, table))
    when = f" in {context.period(computed.period).label}" if computed.period else ""
    dated = f" by {units.inline(context.names.attribute(computed.time, table).label)}" if computed.time else ""
    return when + dated + (f" where {listed(conditions)}" if conditions else "")


def in_words(context: QueryContext, label: str, wanted: Filter, *, is_date: bool = False) -> str:
    verb = (DATE_VERBS if is_date else VERBS)[wanted.op]
    if wanted.among:
        stage = context.routes.stages[row_expressions.stage_of(context, wanted.among)]
        column = context.names.attribute(wanted.among, stage.name)
        is_member = any(column.term == dimension.attribute.term for dimension in stage.dimensions)
        return f"{label} {verb} {'among' if is_member else f'the {units.inline(column.label)} of'} {stage.description}"
    if wanted.than:
        others = [in_words(context, other.field, other) for other in wanted.than_filters]
        return f"{label} {verb} {_compared_with(context, wanted.than)}" + (f" where {listed(others)}" if others else "")
    values = listed([_value(value) for value in wanted.values], "and" if wanted.op == "between" else "or")
    return f"{label} {verb} {values}".rstrip()


def _value(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def group_test_in_words(context: QueryContext, figure: MetricExpression, wanted: Filter) -> str:
    """A test on groups. A ratio's bounds read as percentages."""
    if figure.unit == units.RATIO:
        bounds = tuple(f"{(predicates.number(value, wanted) * 100).normalize():f}%" for value in wanted.values)
        wanted = wanted.model_copy(update={"values": bounds})
    return in_words(context, figure.label, wanted, is_date=figure.unit == units.DATE)


def _condition(context: QueryContext, table: str, condition: Condition) -> str:
    return ", or ".join(_side(context, table, side) for side in row_expressions.sides_of(context, condition, table))


def _side(context: QueryContext, table: str, side: Condition) -> str:
    """A Yes/No field is worded as what it stands for."""
    term, wanted = side.attribute.term, side.filter
    if isinstance(term, Cases) and term.otherwise and wanted.op in ("is", "is_not") and len(wanted.values) == 1:
        meaning = listed(conditions_in_words(context, table, term.members[0][1]))
        is_negated = (str(wanted.values[0]).casefold() == term.otherwise.casefold()) == (wanted.op == "is")
        return f"not ({meaning})" if is_negated else meaning
    return in_words(context, side.attribute.label, wanted, is_date=side.attribute.type in DATES)


def _compared_with(context: QueryContext, text: str) -> str:
    if fields := [meaning.field for meaning in context.names.meanings(text) if meaning.field]:
        stage = context.routes.stages.get(fields[0].table)
        own = [units.inline(column.attribute.label) for column in stage.dimensions] if stage else []
        return units.inline(fields[0].label) + (f" for its {listed(own)}" if own else "")
    try:
        return f"the {units.inline(context.label_of(context, text))}"
    except QueryRefused:
        return text


def _related(context: QueryContext, related: Related) -> str:
    entity = context.entity(context.names.split_via(related.table)[0])
    filters = conditions_in_words(context, entity.name, bind_filters(context, related.filters, entity.name))
    when = f" in {context.period(related.period).label}" if related.period else ""
    where = f" in which {listed(filters)}" if filters else ""
    member = context.names.attribute(related.of, entity.name) if related.of else None
    is_flat = member is not None and member.columns[0].field.table == entity.name
    holder = f"the {units.inline(member.label).removesuffix(' name')} has" if member else "there are"
    if member and member.name in context.catalog.entities:
        holder = f"the {context.catalog.entities[member.name].label} have"
    return f"{holder} {'' if related.exists else 'no '}{'rows' if is_flat else units.inline(entity.label)}{when}{where}"
