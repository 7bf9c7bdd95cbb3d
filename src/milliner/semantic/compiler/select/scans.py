"""One pass over a table, which aggregates every fact that can share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from sqlglot import exp

from milliner.semantic.compiler import movements
from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.terms import Aggregate, ColumnTerm, Condition, columns_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import currencies, fact_rows
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.facts.order_amounts import document_of
from milliner.semantic.compiler.movement_kinds import MOVEMENTS
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause, any_value
from milliner.semantic.compiler.select.group_by import SelectLayout
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.select.where_clause import crosses, restrict
from milliner.semantic.compiler.time import running_totals
from milliner.semantic.compiler.time.spans import PERIOD, DateSpan
from milliner.semantic.compiler.time.timeline import Spans
from milliner.sources.tables import ColumnType

AGGREGATES = {"sum": exp.Sum, "min": exp.Min, "max": exp.Max}
SIDE = "is baseline"
Side = tuple[Fact, Spans | None]


@dataclass(frozen=True)
class TableScan:
    sides: tuple[Side, ...]

    @cached_property
    def measures(self) -> dict[str, Aggregate]:
        return {name: measure for fact, _ in self.sides for name, measure in fact.measures.items()}

    @property
    def can_roll_up(self) -> bool:
        """Whether its rows are the same however they are then grouped."""
        return not any(m.function == "median" or m.moving or m.movement for m in self.measures.values())

    @cached_property
    def twins(self) -> dict[str, str]:
        """The current measure for each baseline, if the two sides differ only in periods that do not overlap.

        Rows are then grouped by their side too, which takes half the time of a second set of aggregates.
        """
        names = {measure: name for name, measure in self.measures.items()}
        twins = {name: names.get(replace(m, baseline=False), "") for m, name in names.items() if m.baseline}
        sides = {(fact.lead.baseline, spans) for fact, spans in self.sides}
        spans = sorted((span for _, own in sides for span in own or ()), key=lambda span: span.start)
        is_apart = len(sides) == len(spans) == 2 and all(own for _, own in sides) and spans[0].end <= spans[1].start
        return twins if is_apart and all(twins.values()) and 2 * len(twins) == len(names) and self.can_roll_up else {}


def scans_of(context: QueryContext, sides: Sequence[Side], *, trend: bool) -> list[TableScan]:
    """Facts of one table share a scan if they differ only in which of its rows they keep."""
    alike: dict[object, list[Side]] = {}
    for place, (fact, spans) in enumerate(sides):
        scope = FromClause(context, fact.table)
        own = [
            *(condition for condition in fact.conditions if condition.filter in fact.lead.own_filters),
            *fact.defining,
        ]
        is_apart = (
            not fact.lead.is_plain or document_of(context, fact.lead) or scope.entity.total_flag or crosses(scope, own)
        )
        kind = (fact.table, fact.dimensions, currencies.currency_of(context, fact), fact.time, spans if trend else None)
        alike.setdefault(place if is_apart else kind, []).append((fact, spans))
    return [TableScan(tuple(found)) for found in alike.values()]


def scanned(context: QueryContext, scan: TableScan, layout: SelectLayout) -> tuple[exp.Select, dict[str, Sql]]:
    """The scan's rows, and the aggregate of each measure over them."""
    fact, spans = scan.sides[0]
    if fact.lead.movement:
        return _movements(context, scan, layout)
    if fact.lead.moving:
        return _moving(context, scan, layout)
    if scan.twins:
        return _both_sides(context, scan, layout)
    kept, aggregates = _rows(context, scan, layout), {name: _aggregate(name, m) for name, m in scan.measures.items()}
    if fact.lead.timing in ("cumulative", "running") and layout.trend and spans:
        return _running(kept, scan, layout, running_totals.looking_back(context, fact, spans))
    if len({fact.lead.baseline for fact, _ in scan.sides}) > 1:  # A member that one side lacks has no count there.
        aggregates |= {
            n: exp.Nullif(this=aggregates[n], expression=sql.literal(0)) for n, m in scan.measures.items() if m.counts
        }
    return kept, aggregates


def _both_sides(context: QueryContext, scan: TableScan, layout: SelectLayout) -> tuple[exp.Select, dict[str, Sql]]:
    before = next(spans or () for fact, spans in scan.sides if fact.lead.baseline)
    both = tuple(sorted({span for _, spans in scan.sides for span in spans or ()}, key=lambda span: span.start))
    current = TableScan(tuple((fact, both) for fact, _ in scan.sides if not fact.lead.baseline))
    is_baseline, aggregates = sql.column(SIDE), {}
    for name, measure in scan.measures.items():
        side = is_baseline.copy() if measure.baseline else exp.Not(this=is_baseline.copy())
        aggregates[name] = sql.case([(side, _aggregate(scan.twins.get(name, name), measure))])
    return _rows(context, current, layout, before), aggregates


def _rows(context: QueryContext, scan: TableScan, layout: SelectLayout, baseline: Spans = ()) -> exp.Select:
    fact, spans = scan.sides[0]
    scope = FromClause(context, fact.table)
    where, bucket, own = _kept(scope, scan)
    columns = {PERIOD: bucket} if layout.trend and bucket else {}
    if baseline and fact.time:
        columns[SIDE] = row_expressions.clock(scope, fact.time).within(baseline)
    for split in layout.splits:
        columns |= split.columns(scope, fact.dimensions[split.position])
    rate = currencies.rate(scope, fact)
    for (side, _), tests in zip(scan.sides, own, strict=True):
        for name, measure in side.measures.items():
            value = _input(scope, measure, rate)
            columns[name] = sql.case([(sql.all_of(test.copy() for test in tests), value)]) if tests else value
    if fact.lead.is_carried:
        columns |= fact_rows.lifetime(scope, fact)
    kept = _once_each(scope, fact, layout, columns, where)
    if fact.lead.is_carried:
        kept = fact_rows.held_in(scope, fact, kept, spans)
    medians = [name for name, measure in scan.measures.items() if measure.function == "median"]
    ranks = {name: rank for median in medians for name, rank in _ranks(median, layout).items()}
    return sql.extended(kept, f"{fact.table} rows", ranks) if ranks else kept


def _kept(scope: FromClause, scan: TableScan) -> tuple[list[Sql], Sql | None, list[list[Sql]]]:
    """What all of the scan's rows meet, their period, and what else each fact's own rows meet."""
    fact, spans = scan.sides[0]
    if len(scan.sides) == 1:
        return *fact_rows.kept_rows(scope, fact, spans), [[]]
    each: list[list[Condition]] = [[*side.conditions, *side.defining, *side.excluded] for side, _ in scan.sides]
    shared = tuple(condition for condition in each[0] if all(condition in conditions for conditions in each))
    is_one_time = all(other == spans for _, other in scan.sides)
    common = replace(fact, conditions=shared, defining=(), excluded=())
    where, bucket = fact_rows.kept_rows(scope, common, spans if is_one_time else None)
    own = [restrict(scope, [condition for condition in conditions if condition not in shared]) for conditions in each]
    if fact.time and not is_one_time:
        clock, times = row_expressions.clock(scope, fact.time), [spans for _, spans in scan.sides]
        if None not in times:
            where.append(clock.within(sorted({span for spans in times for span in spans or ()}, key=lambda s: s.start)))
        timed = [
            tests + ([] if spans is None else [clock.within(spans)]) for tests, spans in zip(own, times, strict=True)
        ]
        is_implied = not any(own) and None not in times
        return where + ([] if is_implied else _any_side(timed)), bucket, timed
    return where + _any_side(own), bucket, own


def _any_side(own: Sequence[Sequence[Sql]]) -> list[Sql]:
    return [sql.any_of(sql.all_of(test.copy() for test in tests) for tests in own)] if all(own) else []


def _once_each(
    scope: FromClause, fact: Fact, layout: SelectLayout, columns: dict[str, Sql], where: Sequence[Sql]
) -> exp.Select:
    """A row for each document, where its lines repeat the amounts. A line with no document stands for itself."""
    key = document_of(scope.context, fact.lead)
    if key is None:
        return scope.select(columns, where)
    document = scope.column(ColumnTerm(key))
    loose = sql.case([(sql.is_null(document), sql.over(exp.RowNumber(), [], [sql.ordered(document.copy())]))])
    lines = scope.select(columns | {"its document": document.copy(), "loose line": loose}, where)
    one_each = {name: any_value(sql.column(name), layout.types.get(name, ColumnType.DECIMAL)) for name in columns}
    return sql.grouped(["its document", "loose line"], one_each, sql.subquery(lines, f"{fact.table} lines"))


def _running(
    kept: exp.Select, scan: TableScan, layout: SelectLayout, stretches: Sequence[DateSpan]
) -> tuple[exp.Select, dict[str, Sql]]:
    """Distinct values are kept apart within each segment, and anything else is combined there."""
    apart = [name for name, measure in scan.measures.items() if measure.function == "distinct"]
    combined = {name: _aggregate(name, measure) for name, measure in scan.measures.items() if name not in apart}
    gathered = sql.grouped([*layout.keys, *apart], layout.names() | combined, sql.subquery(kept, "rows"))
    again = {name: replace(m, function="sum") if m.function == "count" else m for name, m in scan.measures.items()}
    return running_totals.spread(gathered, stretches), {
        name: _aggregate(name, measure) for name, measure in again.items()
    }


def _moving(context: QueryContext, scan: TableScan, layout: SelectLayout) -> tuple[exp.Select, dict[str, Sql]]:
    """Each period's own figure, added into every window that holds it. The total has none."""
    fact, spans = scan.sides[0]
    windows = running_totals.moving_windows(context, fact, spans or (), layout.grain) if layout.grain else {}
    pieces = tuple(sorted({piece for window in windows.values() for piece in window}, key=lambda piece: piece.start))
    each = replace(layout, grain=layout.grain or "day")
    kept = sql.subquery(_rows(context, TableScan(((fact, pieces),)), each), "rows")
    gathered = sql.grouped(each.keys, each.names() | {n: _aggregate(n, m) for n, m in scan.measures.items()}, kept)
    stretches = [DateSpan(window[0].start, window[-1].end, key) for key, window in windows.items()]
    return running_totals.spread(gathered, stretches), {name: exp.Sum(this=sql.column(name)) for name in scan.measures}


def _movements(context: QueryContext, scan: TableScan, layout: SelectLayout) -> tuple[exp.Select, dict[str, Sql]]:
    fact, spans = scan.sides[0]
    kinds = {name: measure.movement for name, measure in fact.measures.items() if measure.movement}
    steps, member = movements.steps_of(context, fact, spans or ()), next(iter(kinds.values())).member
    unit = next((c.field.unit for c in columns_in(fact.lead.term)), fact.lead.unit)
    balance = replace(fact.lead, movement=None, unit=unit)
    who = replace(balance, function="distinct", term=member, unit=units.COUNT, tally=True)
    inputs = replace(fact, measures={movements.BALANCE: balance, movements.MEMBER: who})
    each = replace(layout, grain="month")
    kept = sql.subquery(_rows(context, TableScan(((inputs, movements.pieces_of(steps)),)), each), "rows")
    amount = {movements.BALANCE: _aggregate(movements.BALANCE, balance)}
    balances = sql.grouped([*each.keys, movements.MEMBER], each.names() | amount, kept)
    return movements.paired(balances, steps, layout), {name: MOVEMENTS[m.kind].total() for name, m in kinds.items()}


def _input(scope: FromClause, measure: Aggregate, rate: Sql | None) -> Sql:
    if measure.term is None:
        return sql.literal(1)
    if measure.function == "distinct":
        return row_expressions.identity(scope, measure.term)
    value = row_expressions.value(scope, measure.term)
    return sql.arithmetic("*", [value, rate.copy()]) if rate and currencies.is_money(measure) else value


def _ranks(name: str, layout: SelectLayout) -> dict[str, Sql]:
    """Not every database has an exact median, but all can number rows."""
    return {
        f"{name} rank": sql.over(exp.RowNumber(), list(map(sql.column, layout.keys)), [sql.ordered(sql.column(name))]),
        f"{name} size": sql.over(sql.count(sql.column(name)), list(map(sql.column, layout.keys))),
    }


def _aggregate(name: str, measure: Aggregate) -> Sql:
    if measure.counts:
        return sql.count(sql.column(name), distinct=measure.function == "distinct")
    if measure.function != "median":
        return AGGREGATES[measure.function](this=sql.column(name))
    # MySQL numbers rows with an unsigned type, so nothing may be taken from a rank.
    doubled, size = exp.Mul(this=sql.column(f"{name} rank"), expression=sql.literal(2)), sql.column(f"{name} size")
    is_middle = exp.Between(this=doubled, low=size, high=exp.Add(this=size.copy(), expression=sql.literal(2)))
    middle = sql.case([(is_middle, sql.column(name))])
    both = exp.Add(this=exp.Min(this=middle), expression=exp.Max(this=middle.copy()))
    return exp.Mul(this=exp.Paren(this=both), expression=sql.literal(Decimal("0.5")))
