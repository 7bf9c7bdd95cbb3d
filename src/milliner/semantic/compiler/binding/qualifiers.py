"""Words each kind of condition as a person would put it after a figure's name."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from milliner.naming import listed, singular
from milliner.semantic.calendars import day_label
from milliner.semantic.catalog import Role
from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.condition_text import conditions_in_words, group_test_in_words, in_words
from milliner.semantic.compiler.binding.needed_figures import GroupTest
from milliner.semantic.compiler.binding.terms import DATES, Across, Cases, Condition
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.select.where_clause import bind_filters
from milliner.semantic.qualifiers import Qualifier, qualifying
from milliner.semantic.query import Filter, Related

BOUNDS = ("gt", "gte", "lt", "lte", "between")
HOW_MANY = {"gt": "more than", "gte": "at least", "lt": "fewer than", "lte": "at most", "is": "exactly"}
STATES = ("status", "stage", "priority", "size", "severity", "outcome", "result")
"""Fields whose members are adjectives, which cannot follow "for"."""
PLACES = frozenset({"city", "town", "county", "district", "province", "country", "continent"})


def row_qualifiers(
    context: QueryContext, table: str, conditions: Sequence[Condition], related: Sequence[Related] = ()
) -> list[Qualifier]:
    lookups = [each for each in related if _is_a_filter(context, table, each)]
    conditions = [*conditions, *(c for each in lookups for c in bind_filters(context, each.filters, each.table))]
    related = [each for each in related if each not in lookups]
    words = conditions_in_words(context, table, conditions, related)
    own = [_of_rows(context, condition, said) for condition, said in zip(conditions, words, strict=False)]
    others = [_of_related(context, table, each, said) for each, said in zip(related, words[len(own) :], strict=True)]
    sole = {f"nothing but {each.trait}": each.trait for each in others}
    implied = {sole[each.trait]: each.trait for each in others if each.trait in sole}
    return own + [each.model_copy(update={"trait": implied.get(each.trait, each.trait)}) for each in others]


def _is_a_filter(context: QueryContext, table: str, related: Related) -> bool:
    is_plain = related.exists and bool(related.filters) and not (related.of or related.period)
    return is_plain and related.table in context.routes.lookups(table)


def group_qualifier(context: QueryContext, any_of: Sequence[GroupTest]) -> Qualifier:
    qualifier = _of_groups(context, any_of)
    return qualifier.model_copy(update={"picks_lines": qualifier.lead != "ranked"})


def _of_groups(context: QueryContext, any_of: Sequence[GroupTest]) -> Qualifier:
    condition = ", or ".join(group_test_in_words(context, test.figure, test.filter) for test in any_of)
    figure, wanted = any_of[0].figure, any_of[0].filter
    if len(any_of) > 1 or wanted.op not in (*BOUNDS, "is"):
        return Qualifier.plain(condition)
    if isinstance(figure.term, Across) and figure.term.function == "rank":
        if wanted.op not in ("lte", "is") or wanted.than:
            return Qualifier.plain(condition)
        kept = "the first" if wanted.values[0] == 1 else f"the first {wanted.values[0]}"
        by = figure.label.removeprefix("Rank ").replace(" within ", " in each ")
        if wanted.op == "is":
            return Qualifier(
                condition=condition, lead="ranked", text=f"{listed(list(map(str, wanted.values)), 'or')} {by}"
            )
        return Qualifier(condition=condition, lead="keeping", text=f"{kept} {by}")
    readable = group_test_in_words(
        context, figure, wanted if figure.unit == units.RATIO or wanted.than else _readable(wanted)
    )
    qualifier, things = _bound(condition, figure.label, readable), units.inline(figure.label).removeprefix("number of ")
    if figure.unit == units.COUNT and things.endswith("s") and wanted.op in HOW_MANY and not wanted.than:
        number = wanted.values[0]
        trait = f"{HOW_MANY[wanted.op]} {number} {singular(things) if number == 1 else things}"
        return qualifier.model_copy(update={"trait": trait})
    return qualifier


def _of_rows(context: QueryContext, condition: Condition, said: str) -> Qualifier:
    attribute, wanted = condition.attribute, condition.filter
    is_flag = isinstance(attribute.term, Cases) and attribute.term.otherwise
    if wanted.alternatives or wanted.than or is_flag:
        return Qualifier.plain(said)
    if wanted.among:
        return _among(context, wanted, said)
    if wanted.op in BOUNDS:
        is_code = attribute.field is not None and attribute.field.role not in (Role.MEASURE, Role.TIME)
        shown = wanted if is_code else _readable(wanted)
        return _bound(said, attribute.label, in_words(context, attribute.label, shown, is_date=attribute.type in DATES))
    label, values = units.inline(attribute.label), [str(value) for value in wanted.values]
    if wanted.op not in ("is", "is_not"):
        return Qualifier.plain(said)
    display = context.catalog.entities[attribute.field.table].display if attribute.field else ()
    if wanted.op == "is" and attribute.field and attribute.field.name in display and display[1:]:  # part of a name
        trait = f"{label} {listed(values, 'or')}"
        return Qualifier.plain(said).model_copy(update={"field": attribute.label, "trait": trait})
    if not all(map(_names_itself, wanted.values)):
        return Qualifier.plain(said).model_copy(update={"field": attribute.label if wanted.op == "is" else ""})
    if wanted.op == "is_not":
        return Qualifier(condition=said, lead="excluding", text=listed(values))
    if label.endswith(STATES):
        return Qualifier(condition=said, lead="with", text=f"{label} {listed(values, 'or')}", field=attribute.label)
    is_place = not PLACES.isdisjoint((units.member_named_by(label) or label).split()[-1:])
    return Qualifier(condition=said, lead="for", text=listed(values, "or"), field=attribute.label, is_place=is_place)


def _names_itself(member: object) -> bool:
    """Whether it says what it is by itself, as "West" does and "Yes" or "12" does not."""
    return isinstance(member, str) and member[:1].isupper() and len(member) > len("No") and member.casefold() != "yes"


def _bound(condition: str, label: str, readable: str) -> Qualifier:
    name, test = units.inline(label), readable.removeprefix(label)
    return Qualifier(condition=condition, text=name + test, trait=name + test.replace(" is ", " ", 1))


def _readable(wanted: Filter) -> Filter:
    def readable(value: object) -> object:
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return f"{value:,}"
        with suppress(ValueError):
            return day_label(date.fromisoformat(str(value)))
        return value

    return wanted.model_copy(update={"values": tuple(map(readable, wanted.values))})


def _among(context: QueryContext, wanted: Filter, said: str) -> Qualifier:
    assert wanted.among
    stage = context.routes.stages[row_expressions.stage_of(context, wanted.among)]
    column = context.names.attribute(wanted.among, stage.name)
    if [dimension.attribute.term for dimension in stage.dimensions] != [column.term]:
        return Qualifier.plain(said)
    things, when = context.catalog.entities[stage.name].label, f" in {stage.period.label}" if stage.period else ""
    tests = [each for each in stage.qualifiers if each.text != stage.cut]
    limits = qualifying(tests, when, things=things)
    if wanted.op == "is_not":
        return Qualifier(condition=said, lead="excluding", text=(stage.cut or things) + limits)
    if stage.cut or not limits.startswith(" with "):
        return Qualifier(condition=said, lead="for", text=(stage.cut or things) + limits)
    return Qualifier(condition=said, lead="for", text=things + limits, trait=limits[len(" with ") :], things=things)


def _of_related(context: QueryContext, table: str, related: Related, said: str) -> Qualifier:
    entity = context.entity(context.names.split_via(related.table)[0])
    member = context.names.attribute(related.of, entity.name) if related.of else None
    things = units.inline(context.catalog.entities[table].label)
    if member and member.name in context.catalog.entities:
        things = units.inline(context.catalog.entities[member.name].label)
    elif member:
        things = units.plural_of(units.member_named_by(label := units.inline(member.label)) or label)
    own = row_qualifiers(context, entity.name, bind_filters(context, related.filters, entity.name))
    when = f" in {context.period(related.period).label}" if related.period else ""
    trait = "no " * (not related.exists) + units.inline(entity.label) + qualifying(own, when)
    if member and member.columns[0].field.table == entity.name and len(own) == 1 and not when:
        if own[0].lead == "for" and own[0].field:
            trait = "no " * (not related.exists) + own[0].text
        elif own[0].lead == "excluding" and not related.exists:
            trait = f"nothing but {own[0].text}"
    return Qualifier(condition=said, lead="for", text=f"{things} with {trait}", trait=trait, things=things)
