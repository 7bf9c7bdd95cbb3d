"""Tells a report's balance lines from its flows by their arithmetic, so that neither needs a particular name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlglot import exp

from milliner.semantic.catalog import Entity, Field, Role
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.needed_figures import QueryFigures
from milliner.semantic.compiler.binding.terms import Aggregate, ColumnTerm, Condition, Term, Timing
from milliner.semantic.compiler.binding.units import inline
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import ASK, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.where_clause import bind_filters
from milliner.semantic.query import Query
from milliner.semantic.results import Choice

MAX_CELLS = 10_000
Series = tuple[Decimal, ...]


def with_balances(context: QueryContext, query: Query, request: QueryFigures) -> QueryFigures:
    return request.with_measures(lambda measure: _timed(context, query, measure))


def _timed(context: QueryContext, query: Query, measure: Aggregate) -> Aggregate:
    entity = context.catalog.entities[measure.table]
    if measure.function != "sum" or measure.timing or not (entity.line and measure.term):
        return measure
    filters = [
        wanted
        for wanted in (*query.filters, *measure.own_filters, *measure.filters)
        if wanted.op == "is" and not wanted.than
    ]
    conditions = bind_filters(context, filters, entity.name)
    named = {_fold(line) for c in conditions if c.is_on(entity.line) for line in c.filter.values}
    if not named or (across := _columns_of(context, entity)) is None:
        return measure
    series = _series(context, entity, across, measure.term)
    report = Report(frozenset(series.values()), dated=entity.time is not None)
    timings = {report.timing(series[line]) for line in named if line in series}
    if not any(timings):
        return measure
    if entity.time is None:
        _require_one_column(context, query, conditions, across)
        return measure
    if len(timings) > 1:
        raise QueryRefused(ASK, "Those lines mix balances with amounts for a period. Ask for each apart.")
    return replace(measure, timing=timings.pop())


def _columns_of(context: QueryContext, entity: Entity) -> Field | None:
    """The field whose values headed the report's columns: its date, or else a category such as months with no year."""
    if entity.time:
        return context.catalog.fields[entity.time]
    others = [f for f in context.catalog.fields_of(entity.name) if f.role is Role.CATEGORY and f.name != entity.line]
    return max(others, key=lambda field: field.distinct or 0, default=None)


def _require_one_column(context: QueryContext, query: Query, conditions: Sequence[Condition], across: Field) -> None:
    """Without dates there is no telling which balance is the last."""
    is_split = any(context.names.attribute(name, across.table).field == across for name in query.dimensions)
    if not is_split and not any(c.is_on(across.name) and len(c.filter.values) == 1 for c in conditions):
        choice = Choice(label=f"By {inline(across.label)}", query={"dimensions": [*query.dimensions, across.name]})
        raise QueryRefused(ASK, f"That line is a balance, so it cannot be added across {across.label}.", [choice])


def _series(context: QueryContext, entity: Entity, across: Field, term: Term) -> dict[str, Series]:
    scope = FromClause(context, entity.name)
    line, place = (
        row_expressions.value(scope, ColumnTerm(field)) for field in (context.catalog.fields[str(entity.line)], across)
    )
    columns = {"line": line, "place": place, "cell": row_expressions.value(scope, term)}
    cells = sql.subquery(scope.select(columns, [sql.negated(sql.is_null(place))]), "cells")
    statement = sql.grouped(["line", "place"], {"amount": exp.Sum(this=sql.column("cell"))}, cells)
    records = context.probe(statement.limit(MAX_CELLS, copy=False))
    amounts: dict[str, dict[object, Decimal]] = defaultdict(dict)
    for name, column, amount in records if len(records) < MAX_CELLS else ():
        amounts[_fold(name)][column] = Decimal(str(amount or 0))
    places = sorted({column for _, column, _ in records})
    return {name: tuple(found.get(column, Decimal(0)) for column in places) for name, found in amounts.items()}


@dataclass(frozen=True)
class Report:
    lines: frozenset[Series]
    dated: bool
    """Its series are in order of time."""

    def timing(self, line: Series) -> Timing | None:
        """A balance is one end of a roll-forward, or an opening balance plus some of the period's flows."""
        if any(self._rolls_forward(other, line) for other in self.lines):
            return "closing"
        if self._opens(line):
            return "opening"
        bases = (other for other in self.lines if _less(line, other) in self.lines)
        return "closing" if any(map(self._opens, bases)) else None

    def _opens(self, line: Series) -> bool:
        return any(self._rolls_forward(line, other) for other in self.lines)

    def _rolls_forward(self, opening: Series, closing: Series) -> bool:
        """Periods open where others closed, and other lines make up the movement between the two."""
        if (self.dated and opening[1:] != closing[:-1]) or not _chained(opening, closing):
            return False
        others, movement = self.lines - {opening, closing}, _less(closing, opening)
        return movement in others or any(_less(inflow, movement) in others for inflow in others)


def _chained(opening: Series, closing: Series) -> bool:
    """Of the periods that moved, all but one open at the close of another."""
    moved = [(before, after) for before, after in zip(opening, closing, strict=True) if before != after]
    carried = Counter(before for before, _ in moved) & Counter(after for _, after in moved)
    return any(carried) and carried.total() >= len(moved) - 1


def _less(left: Series, right: Series) -> Series:
    return tuple(a - b for a, b in zip(left, right, strict=True))


def _fold(line: object) -> str:
    return str(line).strip().casefold()
