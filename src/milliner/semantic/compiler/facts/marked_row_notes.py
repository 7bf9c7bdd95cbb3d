"""One note for the whole query on the marked rows that it leaves out, and one on the void rows that it keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from sqlglot import exp

from milliner.notes import basis, warning
from milliner.semantic.catalog import Field, Uncounted
from milliner.semantic.compiler.binding import condition_text, row_expressions
from milliner.semantic.compiler.binding.terms import ColumnTerm, Condition, Term, columns_in
from milliner.semantic.compiler.binding.units import inline
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import currencies
from milliner.semantic.compiler.facts.fact_rows import kept_rows
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.facts.population import amounts_among, marking_tables
from milliner.semantic.compiler.refusals import listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.merging import Merge
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.select.where_clause import (
    bind_definition,
    bind_filters,
    left_out_under,
    related_filters,
    restrict,
)
from milliner.semantic.query import Related


@dataclass
class _Reach:
    """The rows of a table that any part of the query would take."""

    scope: FromClause
    tests: list[Sql] = field(default_factory=list)
    baseline: list[Sql] = field(default_factory=list)
    """Those of the tests that are on the other side of a comparison."""
    amount: Term | None = None

    def size(self, marked: Sql, tests: Sequence[Sql]) -> tuple[int, str]:
        """How many there are, and what they come to: ", worth 1,200.00"."""
        sums: dict[str, Sql] = (
            {"amount": exp.Sum(this=row_expressions.value(self.scope, self.amount))} if self.amount else {}
        )
        where = [marked.copy(), sql.any_of(test.copy() for test in dict.fromkeys(tests))]
        [(count, *amount)] = self.scope.context.probe(self.scope.select({"size": sql.count()} | sums, where))
        return count, f", worth {amount[0]:,.2f}" if amount and amount[0] else ""


@dataclass
class MarkedNotes:
    context: QueryContext
    _left_out: dict[Uncounted, dict[str, _Reach]] = field(default_factory=dict)
    _void: dict[tuple[str, tuple[str, ...]], dict[str, _Reach]] = field(default_factory=dict)

    def add_facts(self, overall: Merge) -> None:
        for fact in overall.facts:
            spans, markers = overall.spans(fact), _void_fields(self.context, fact)
            money = _money(self.context, fact) if markers or fact.lead.left_out else None
            for uncounted in fact.lead.left_out:
                reach = self._reach(self._left_out.setdefault(uncounted, {}), fact.table)
                reach.tests.append(test := sql.all_of(kept_rows(reach.scope, replace(fact, excluded=()), spans)[0]))
                reach.baseline += [test] if fact.lead.baseline and spans else []
                reach.amount = reach.amount or money
            for marker in markers:
                if counted := _counted(marker, fact, overall.facts):
                    reach = self._reach(self._void.setdefault((marker.name, counted), {}), fact.table)
                    reach.tests.append(sql.all_of(kept_rows(reach.scope, fact, spans)[0]))
                    reach.amount = reach.amount or money

    def add_rows(self, table: str, conditions: Sequence[Condition]) -> None:
        for uncounted in left_out_under(self.context, table, conditions):
            reach = self._reach(self._left_out.setdefault(uncounted, {}), table)
            reach.tests.append(sql.all_of(restrict(reach.scope, conditions)))

    def add_related(self, related: Related) -> None:
        entity = self.context.entity(self.context.names.split_via(related.table)[0])
        self.add_rows(entity.name, bind_filters(self.context, related_filters(entity, related), entity.name))

    def disclose(self) -> None:
        for uncounted, reaches in self._left_out.items():
            _in_one_table(reaches, partial(self._disclose_left_out, uncounted))
        for (name, counted), reaches in self._void.items():
            _in_one_table(reaches, partial(self._disclose_void, self.context.catalog.fields[name], counted))

    def _reach(self, reaches: dict[str, _Reach], table: str) -> _Reach:
        return reaches.setdefault(table, _Reach(FromClause(self.context, table)))

    def _disclose_left_out(self, uncounted: Uncounted, reach: _Reach) -> bool:
        context, table = self.context, reach.scope.entity.name
        conditions = bind_definition(context, [uncounted.rows], table)
        marked = row_expressions.meets(reach.scope, conditions[0])
        count, worth = reach.size(marked, reach.tests)
        if not count:
            return False
        condition = _lowered(condition_text.conditions_in_words(context, table, conditions)[0])
        is_a_status = any(isinstance(value, str) and len(value) > len("Yes") for value in uncounted.rows.values)
        whose = f"whose {condition}" if is_a_status else f"marked as {uncounted.reason} ({condition})"
        text = f"This leaves out {_rows(count)} {whose}{worth}."
        before, worth_before = reach.size(marked, reach.baseline) if reach.baseline else (0, "")
        if before:
            text += (
                f" The period compared with has {'all of them' if before == count else f'{before:,}{worth_before}'}."
            )
        context.disclose(basis("rows-left-out", text, in_general=f"This leaves out rows {whose}."))
        return True

    def _disclose_void(self, marker: Field, counted: Sequence[str], reach: _Reach) -> bool:
        is_void = sql.one_of(row_expressions.value(reach.scope, ColumnTerm(marker)), map(sql.literal, counted))
        count, worth = reach.size(is_void, reach.tests)
        if count:
            whose = f"whose {_lowered(marker.label)} is {listed(counted, 'or')}"
            is_asked_for = any(each.rows.field == marker.name for each in self.context.population.included)
            text, in_general = f"This includes {_rows(count)} {whose}{worth}.", f"This includes some rows {whose}."
            note = basis if is_asked_for else warning
            self.context.disclose(note("void-rows-included", text, in_general=in_general))
        return bool(count)


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def _lowered(words: str) -> str:
    """Its values keep their capitals."""
    first, space, rest = words.partition(" ")
    return inline(first) + space + rest


def _in_one_table(reaches: dict[str, _Reach], disclose: Callable[[_Reach], bool]) -> None:
    """Cancelled orders and their lines are told once, by the table that has the amounts."""
    for reach in sorted(reaches.values(), key=lambda reach: reach.amount is None):
        if disclose(reach):
            return


def _money(context: QueryContext, fact: Fact) -> Term | None:
    """What it sums, if that is money in one currency."""
    amounts = amounts_among(context.catalog, fact.measures.values())
    sums = (m.term for m in amounts if m.function == "sum" and m.unit.kind == "money")
    return next(sums, None) if currencies.currency_of(context, fact) is None else None


def _void_fields(context: QueryContext, fact: Fact) -> list[Field]:
    """Rows that were refunded or returned still count, as cancelled ones do in a query with no money in it."""
    if fact.table in context.routes.stages:
        return []
    attributes = [*fact.dimensions, *(c.attribute for c in fact.conditions if c.filter.op == "is")]
    named = {column.field.name for attribute in attributes for column in attribute.columns}
    paths, tables = context.routes.lookups(fact.table), marking_tables(context.catalog, context.routes, fact.table)
    tables = [table for table in tables if all(hop.join.determines is None for hop in paths[table][0])]
    used = {column.field.name for measure in fact.measures.values() for column in columns_in(measure.term)}
    markers = (f for table in tables for f in context.catalog.fields_of(table) if f.void and f.name not in named)
    return [marker for marker in markers if marker.status_of is None or used.intersection(marker.status_of)]


def _counted(marker: Field, fact: Fact, facts: Sequence[Fact]) -> tuple[str, ...]:
    """The void values that it takes. A count of all orders beside one of cancelled orders plainly holds them."""
    gone = [value for out in fact.lead.left_out if out.rows.field == marker.name for value in out.rows.values]
    if not any(measure.unit.kind == "money" for measure in fact.measures.values()):
        asking = (c.filter for other in facts for c in other.conditions if c.is_on(marker.name))
        gone += [value for wanted in asking if wanted.op == "is" for value in wanted.values]
    folded = {str(value).strip().casefold() for value in gone}
    return tuple(value for value in marker.void if value.strip().casefold() not in folded)
