"""Rows that must never be added together are shown apart, with no total."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from milliner.notes import warning
from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.terms import ColumnTerm, attribute_of, columns_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import currencies
from milliner.semantic.compiler.facts.fact_rows import kept_rows
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.refusals import ASK, CURRENCIES, QueryRefused, listed
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.merging import Merge
from milliner.semantic.compiler.select.where_clause import named_totals


class Divide(NamedTuple):
    rule: str
    reason: str
    columns: list[ColumnTerm | None]
    """For each fact, the field to split it by, if it has one of its own."""


def keep_apart(overall: Merge, codes: set[str]) -> tuple[list[Fact], bool]:
    """The facts with any dimensions that they must have, and whether there were any."""
    context, facts = overall.context, overall.facts
    by_line = _by_line(context, facts) or _by_side(overall)
    found = (_by_currency(context, facts, codes), by_line, _by_scenario(context, facts))
    divides = [divide for divide in found if divide]
    for divide in divides:
        facts = _divided(context, facts, divide)
    return list(facts), bool(divides)


def _by_currency(context: QueryContext, facts: Sequence[Fact], codes: set[str]) -> Divide | None:
    """Rule: currencies-stay-apart."""
    if len(codes) <= 1:
        return None
    reason = f"Amounts are in {listed(sorted(codes))}, and there are no exchange rates"
    return Divide(CURRENCIES, reason, [currencies.currency_of(context, fact) for fact in facts])


def _by_line(context: QueryContext, facts: Sequence[Fact]) -> Divide | None:
    for fact in facts:
        entity = context.catalog.entities[fact.table]
        totals, lines = named_totals(context, entity, fact.conditions)
        if totals and len(totals + lines) > 1:
            line = ColumnTerm(context.catalog.fields[str(entity.line)])
            return Divide(ASK, f"{totals[0]} is itself a total of other lines", [line] * len(facts))
    return None


def _by_side(overall: Merge) -> Divide | None:
    """Income and costs of one sign add up to nothing that anybody wants."""
    context = overall.context
    for fact in overall.facts:
        sides = context.catalog.entities[fact.table].sides
        summed = {c.field.name for m in fact.measures.values() if m.function == "sum" for c in columns_in(m.term)}
        if sides is None or sides.signed or fact.defining or summed <= set(sides.exempt):
            continue
        scope, column = FromClause(context, fact.table), ColumnTerm(context.catalog.fields[sides.field])
        where, _ = kept_rows(scope, fact, overall.spans(fact))
        members = context.probe(
            scope.select({"member": row_expressions.value(scope, column)}, where).distinct(copy=False)
        )
        if len({member in sides.credits if sides.credits else member for (member,) in members}) > 1:
            reason = "The rows mix money in with money out" if sides.credits else "The rows hold different measures"
            return Divide(ASK, reason, [column] * len(overall.facts))
    return None


def _by_scenario(context: QueryContext, facts: Sequence[Fact]) -> Divide | None:
    for fact in facts:
        name = context.catalog.entities[fact.table].scenario_field
        is_settled = any(c.is_on(name) for c in fact.defining) or any(
            c.is_on(name) and c.filter.op == "is" and len(c.filter.values) == 1 for c in fact.conditions
        )
        if name and not is_settled and any(measure.function == "sum" for measure in fact.measures.values()):
            column = ColumnTerm(context.catalog.fields[name])
            return Divide(ASK, "The rows mix actuals with plans", [column] * len(facts))
    return None


def _divided(context: QueryContext, facts: Sequence[Fact], divide: Divide) -> list[Fact]:
    shared = next(column for column in divide.columns if column)
    columns = [column or shared for column in divide.columns]
    pairs, label = list(zip(facts, columns, strict=True)), units.inline(shared.field.label)
    if not all(context.routes.looks_up(fact.table, column) for fact, column in pairs):
        raise QueryRefused(
            divide.rule, f"{divide.reason}, but not every metric can be split by {label}. Ask for each apart."
        )
    context.disclose(warning("shown-apart", f"{divide.reason}, so each {label} is shown apart, with no total."))
    if all(any(dimension.term == column for dimension in fact.dimensions) for fact, column in pairs):
        return list(facts)
    return [replace(fact, dimensions=(*fact.dimensions, attribute_of(column))) for fact, column in pairs]
