"""A query's conditions in words."""

from collections.abc import Sequence

from milliner.semantic.compiler import units
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.restrictions import bind_filters
from milliner.semantic.compiler.terms import DATES, Condition
from milliner.semantic.query import Filter, Related

VERBS = {
    "is": "is", "is_not": "is not", "gt": "is above", "gte": "is at least", "lt": "is below", "lte": "is at most",
    "between": "is between", "contains": "contains", "not_contains": "does not contain", "starts_with": "starts with",
    "ends_with": "ends with", "blank": "is blank", "not_blank": "is not blank",
}  # fmt: skip
DATE_VERBS = VERBS | {"gt": "is after", "gte": "is from", "lt": "is before", "lte": "is up to"}


def conditions_in_words(
    context: QueryContext, conditions: Sequence[Condition], related: Sequence[Related]
) -> list[str]:
    return [_condition(context, c) for c in conditions] + [_related(context, other) for other in related]


def _condition(context: QueryContext, condition: Condition) -> str:
    attribute, wanted = condition.attribute, condition.filter
    others = [
        other for c in attribute.columns[:1] for other in bind_filters(context, wanted.alternatives, c.field.table)
    ]
    first = in_words(attribute.label, wanted, is_date=attribute.type in DATES)
    return ", or ".join([first, *(_condition(context, other) for other in others)])


def in_words(label: str, wanted: Filter, *, is_date: bool = False) -> str:
    verb = (DATE_VERBS if is_date else VERBS)[wanted.op]
    if wanted.than:
        among = listed([in_words(other.field, other) for other in wanted.than_filters])
        return f"{label} {verb} {wanted.than}" + (f" where {among}" if among else "")
    values = listed([str(value) for value in wanted.values], "and" if wanted.op == "between" else "or")
    return f"{label} {verb} {values}".rstrip()


def _related(context: QueryContext, related: Related) -> str:
    entity = context.entity(context.names.split_via(related.table)[0])
    filters = conditions_in_words(context, bind_filters(context, related.filters, entity.name), ())
    when = f" in {context.period(related.period).label}" if related.period else ""
    where = f" in which {listed(filters)}" if filters else ""
    member = context.names.attribute(related.of, entity.name) if related.of else None
    is_flat = member is not None and member.columns[0].field.table == entity.name
    holder = f"the {units.inline(member.label).removesuffix(' name')} has" if member else "there are"
    if member and member.name in context.catalog.entities:
        holder = f"the {context.catalog.entities[member.name].label} have"
    return f"{holder} {'' if related.exists else 'no '}{'rows' if is_flat else units.inline(entity.label)}{when}{where}"
