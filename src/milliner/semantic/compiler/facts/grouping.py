"""A query's measures, gathered by the rows that they aggregate. Each fact is aggregated apart from the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from milliner.notes import basis, warning
from milliner.semantic.catalog import Role, Unit
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.routes import UNRELATED
from milliner.semantic.compiler.binding.terms import (
    DATES,
    Aggregate,
    Attribute,
    ColumnTerm,
    Condition,
    Dating,
    attribute_of,
    columns_in,
)
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.order_amounts import document_of, require_whole_documents
from milliner.semantic.compiler.facts.population import marked_rows
from milliner.semantic.compiler.movement_kinds import MOVEMENTS
from milliner.semantic.compiler.refusals import ASK, JOINS, MAX_CHOICES, QueryRefused
from milliner.semantic.compiler.select.where_clause import bind_definition, bind_filters, keeping_out, left_out_under
from milliner.semantic.query import Query, Related
from milliner.semantic.results import Choice

REPEATABLE = ("distinct", "min", "max")
"""Aggregates that a repeated row cannot change."""


@dataclass(frozen=True)
class Fact:
    table: str
    measures: dict[str, Aggregate]
    """By their names in SQL. They share their filters, their timing and their side of a comparison."""
    dimensions: tuple[Attribute, ...]
    conditions: tuple[Condition, ...]
    """The query's filters, and then those that it gave this measure alone."""
    defining: tuple[Condition, ...]
    """The metric's own filters."""
    excluded: tuple[Condition, ...]
    """What keeps out the rows that are not money, such as cancelled orders."""
    related: tuple[Related, ...]
    time: ColumnTerm | None

    @property
    def lead(self) -> Aggregate:
        return next(iter(self.measures.values()))

    @cached_property
    def kind(self) -> Aggregate:
        """What its measures have in common, which settles the rows that they take."""
        lead = self.lead
        if lead.movement:  # They share a scan if they are of one balance, over the same steps.
            kind = MOVEMENTS[lead.movement.kind]
            steps = "monthly" if kind.is_monthly else "end" if kind.had is None else "whole"
            return replace(lead, unit=Unit(), movement=replace(lead.movement, kind=steps))
        return replace(lead, function="", term=None, unit=Unit())


def plan_facts(context: QueryContext, query: Query, slots: Mapping[Aggregate, str]) -> list[Fact]:
    tables = list(dict.fromkeys(measure.table for measure in slots))
    facts: dict[object, Fact] = {}
    for measure, name in slots.items():
        fact = _fact(context, dated(query, measure.dating), measure, tables)
        document, currency = document_of(context, fact.lead), [c.field.currency for c in columns_in(measure.term)]
        carried = columns_in(measure.term) if measure.is_carried and not measure.until else []
        kind = (
            fact.kind,
            measure.table,
            measure.is_converted,
            document and document.name,
            *filter(None, currency),
            *carried,
        )
        facts.setdefault(kind, replace(fact, measures={})).measures[name] = fact.lead
    return list(facts.values())


def dated(query: Query, dating: Dating) -> Query:
    """The query as it is for a measure with a period, a date field or a comparison of its own."""
    own = {"period": dating.period, "time": dating.time, "compare": dating.against}
    return query.model_copy(update={name: value for name, value in own.items() if value})


def time_of(context: QueryContext, query: Query, table: str, tables: Sequence[str] = ()) -> ColumnTerm | None:
    """The field that dates a table's rows for this query."""
    usual = context.catalog.entities[table].time
    if query.time:
        chosen = _shared(context, context.names.attribute(query.time, table), table, tables)
        if not isinstance(chosen.term, ColumnTerm) or chosen.type not in DATES:
            raise QueryRefused(ASK, f'"{query.time}" does not hold dates, so it cannot date the rows.')
        others_have_it = any(context.routes.looks_up(other, chosen.term) for other in tables if other != table)
        if context.routes.looks_up(table, chosen.term) or not (usual and others_have_it):
            return chosen.term
    return ColumnTerm(context.catalog.fields[usual]) if usual else None


def undated(context: QueryContext, table: str) -> QueryRefused:
    if table in context.routes.stages:
        return QueryRefused(
            ASK, f'The rows of the stage "{table}" have no date. Put the period or the grain in that stage.'
        )
    dates = [field for field in context.catalog.fields.values() if field.type in DATES]
    near = sorted((context.routes.distance(table, field.table), field.name) for field in dates)
    choices = [Choice(label=name, query={"time": name}) for distance, name in near if distance < UNRELATED]
    advice = "Say which date to use." if choices else "Ask without a period."
    subject = context.catalog.entities[table].subject
    return QueryRefused(ASK, f"The {subject} data has no date of its own. {advice}", choices[:MAX_CHOICES])


def _fact(context: QueryContext, query: Query, measure: Aggregate, tables: Sequence[str]) -> Fact:
    table, filters = measure.table, (*query.filters, *measure.own_filters)
    dimensions = tuple(
        _shared(context, context.names.attribute(name, table), table, tables) for name in query.dimensions
    )
    conditions = tuple(
        Condition(_shared(context, context.names.scaled(f.field, table), table, tables), f) for f in filters
    )
    defining = tuple(bind_definition(context, measure.filters, table))
    time = time_of(context, query, table, tables)
    splits = [column for dimension in dimensions for column in dimension.columns]
    if time and (query.period or query.grain or query.compare):
        splits.append(time)
    if beyond := [column for column in splits if not context.routes.looks_up(table, column)]:
        measure = _bridged(context, measure, splits, beyond[0])
        own = marked_rows(context.catalog, context.routes, table)
        through = left_out_under(context, measure.table, (*conditions, *defining), dimensions)
        measure = replace(measure, left_out=(*measure.left_out, *(rows for rows in through if rows not in own)))
    excluded = tuple(keeping_out(context, measure.left_out, table))
    others = bind_filters(context, [other for f in filters for other in f.alternatives], table)
    _check_whole_amounts(context, measure, (*conditions, *others))
    require_whole_documents(
        context, measure, splits + [c for one in (*conditions, *others) for c in one.attribute.columns]
    )
    return Fact(measure.table, {"": measure}, dimensions, conditions, defining, excluded, query.has, time)


def _shared(context: QueryContext, attribute: Attribute, table: str, tables: Sequence[str]) -> Attribute:
    """Where only another fact table has the field, this table's field of the same name stands in for it."""
    term, routes = attribute.term, context.routes
    if not isinstance(term, ColumnTerm) or routes.looks_up(table, term):
        return attribute
    if term.field.role is Role.MEASURE or not any(routes.looks_up(other, term) for other in tables):
        return attribute
    for alias in (term.field.short, *([term.field.table] if term.field.role is Role.NAME else [])):
        twins = [m.field for m in context.names.meanings(alias) if m.field and m.table in routes.lookups(table)]
        own = [twin for twin in twins if twin.table == table] or [t for t in twins if t.role is not Role.NAME]
        if len(own) == 1 and (own[0].role is not Role.KEY or own[0].name != context.catalog.entities[table].key):
            return attribute_of(ColumnTerm(own[0]), attribute.name)
    return attribute


def _bridged(context: QueryContext, measure: Aggregate, splits: Sequence[ColumnTerm], beyond: ColumnTerm) -> Aggregate:
    """Rule: joins-never-multiply. Only what repetition cannot change may be split by a table of many rows."""
    entity, field = context.catalog.entities[measure.table], beyond.field
    path = context.routes.path(entity.name, field.table, beyond.via, field.name)
    crossings = [hop for hop in path if hop.many]
    bridge = crossings[-1].far.table
    reaches_all = all(context.routes.looks_up(bridge, column) for column in splits)
    is_bridge = reaches_all and entity.name in context.routes.lookups(bridge)
    counted = [column.field.name for column in columns_in(measure.term)]
    counts_rows = measure.function == "count" and counted in ([], [entity.key])
    if not is_bridge or not (counts_rows or measure.function in REPEATABLE):
        raise QueryRefused(
            JOINS,
            f"A row of {entity.label} can have more than one {field.label}, so splitting or dating its figures by "
            f"that would count them more than once. Use a metric of {context.catalog.entities[bridge].label}.",
        )
    if measure.counts:
        context.disclose(
            basis(
                "counted-under-each",
                f"A row of {entity.label} counts under each {units.inline(field.label)} that it has.",
            )
        )
    if not counts_rows:
        return replace(measure, table=bridge)
    if entity.key is None and path[0].join.determines is not None:
        raise QueryRefused(
            JOINS, f'"{path[0].near.column}" repeats in {entity.label}, so its rows cannot be told apart.'
        )
    key = context.catalog.fields[entity.key] if entity.key else path[0].near
    return replace(measure, function="distinct", table=bridge, term=ColumnTerm(key))


def _check_whole_amounts(context: QueryContext, measure: Aggregate, conditions: Sequence[Condition]) -> None:
    """A filter on a table of many rows keeps whole amounts, which is said, or refused where it means nothing."""
    columns = [column for condition in conditions for column in condition.attribute.columns]
    for column in columns if measure.function == "sum" else ():
        path = context.routes.path(measure.table, column.field.table, column.via, column.field.name)
        if not any(hop.many for hop in path):
            continue
        own, other = (context.catalog.entities[name].label for name in (measure.table, column.field.table))
        if not path[0].backward:
            raise QueryRefused(
                JOINS, f"Amounts of {own} are not held by {column.field.label}, so it cannot filter them."
            )
        context.disclose(
            warning(
                "amounts-taken-whole",
                f"Amounts of {own} are taken whole wherever any of their {other} match the filter on "
                f"{column.field.label}, so they include what belongs to other {other}.",
            )
        )
