"""Tells a report's balance lines from its flows by their arithmetic, so that neither needs a particular name."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from milliner.semantic.catalog import Entity
from milliner.semantic.compiler import rows, sql
from milliner.semantic.compiler.context import Context
from milliner.semantic.compiler.refusals import ASK, Refused
from milliner.semantic.compiler.request import Request
from milliner.semantic.compiler.restrictions import bind_filters
from milliner.semantic.compiler.scope import Scope
from milliner.semantic.compiler.terms import Column, Measure, Term, Timing
from milliner.semantic.query import Query

MAX_CELLS = 10_000
Series = tuple[Decimal, ...]


def with_balances(context: Context, query: Query, request: Request) -> Request:
    return request.with_measures(lambda measure: _timed(context, query, measure))


def _timed(context: Context, query: Query, measure: Measure) -> Measure:
    entity = context.catalog.entities[measure.table]
    if measure.function != "sum" or measure.timing or not (entity.line and entity.time and measure.term):
        return measure
    filters = [wanted for wanted in (*query.filters, *measure.filters) if wanted.op == "is" and not wanted.than]
    naming = [condition for condition in bind_filters(context, filters, entity.name) if condition.is_on(entity.line)]
    if not naming:
        return measure
    series = _series(context, entity, measure.term)
    named = {str(line).strip().casefold() for line in naming[0].filter.values}
    timings = {_timing(series[line], set(series.values())) for line in named if line in series}
    if len(timings) > 1:
        raise Refused(ASK, "Those lines mix balances with amounts for a period. Ask for each apart.")
    return replace(measure, timing=timings.pop()) if timings else measure


def _series(context: Context, entity: Entity, term: Term) -> dict[str, Series]:
    scope, fields = Scope(context, entity.name), context.catalog.fields
    line, time = (rows.value(scope, Column(fields[str(name)])) for name in (entity.line, entity.time))
    cells = scope.select(
        {"line": line, "time": time, "cell": rows.value(scope, term)}, [sql.negated(sql.is_null(time))]
    )
    statement = sql.grouped(
        ["line", "time"], {"amount": exp.Sum(this=sql.column("cell"))}, sql.subquery(cells, "cells")
    )
    records = context.probe(statement.limit(MAX_CELLS, copy=False))
    amounts: dict[str, dict[object, Decimal]] = defaultdict(dict)
    for name, moment, amount in records if len(records) < MAX_CELLS else ():
        amounts[str(name).strip().casefold()][moment] = Decimal(str(amount or 0))
    moments = sorted({moment for _, moment, _ in records})
    return {name: tuple(by_time.get(moment, Decimal(0)) for moment in moments) for name, by_time in amounts.items()}


def _timing(line: Series, lines: set[Series]) -> Timing | None:
    if any(_rolls_forward(other, line, lines) for other in lines):
        return "closing"
    return "opening" if any(_rolls_forward(line, other, lines) for other in lines) else None


def _rolls_forward(opening: Series, closing: Series, lines: set[Series]) -> bool:
    """Each period opens where the last one closed, and a third line is the movement between the two."""
    if len(opening) <= 1 or opening[1:] != closing[:-1] or not any(closing[:-1]):
        return False
    movement = tuple(after - before for before, after in zip(opening, closing, strict=True))
    return any(movement) and movement in lines - {opening, closing}
