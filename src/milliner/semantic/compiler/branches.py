"""One fact as one aggregating SELECT."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from milliner.semantic.compiler import currencies, rows, running, sql
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import Fact
from milliner.semantic.compiler.from_clause import FromClause, any_value
from milliner.semantic.compiler.order_amounts import document_of
from milliner.semantic.compiler.restrictions import restrict, without_totals
from milliner.semantic.compiler.spans import PERIOD, Span
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import Aggregate, Attribute, ColumnTerm
from milliner.semantic.compiler.timeline import Spans
from milliner.sources.tables import ColumnType

AGGREGATES = {"sum": exp.Sum, "min": exp.Min, "max": exp.Max}


@dataclass(frozen=True)
class Grouping:
    """How one dimension is grouped, which is the same for every fact."""

    position: int
    attribute: Attribute
    keyed: bool
    """It is grouped by something other than what is shown: a table's key, or folded text."""
    fold: bool

    @property
    def shown(self) -> str:
        return f"d{self.position}"

    @property
    def key(self) -> str:
        return f"k{self.position}" if self.keyed else self.shown


@dataclass(frozen=True)
class SelectLayout:
    splits: tuple[Grouping, ...] = ()
    trend: bool = False

    @property
    def keys(self) -> list[str]:
        return [PERIOD] * self.trend + [split.key for split in self.splits]

    @property
    def shown(self) -> list[str]:
        return [PERIOD] * self.trend + [split.shown for split in self.splits]

    def names(self) -> dict[str, Sql]:
        """One name for each group that is keyed by something else."""
        return {s.shown: any_value(sql.column(s.shown), s.attribute.type) for s in self.splits if s.keyed}


def layout_of(context: QueryContext, facts: Sequence[Fact], trend: bool) -> SelectLayout:
    splits = []
    for position, attributes in enumerate(zip(*(fact.dimensions for fact in facts), strict=True)):
        first = attributes[0]
        differ = any(attribute.term != first.term for attribute in attributes)
        is_text = first.type is ColumnType.TEXT
        fold = differ or (first.key is None and rows.has_variants(first.field))
        keyed = (is_text and (fold or context.dialect == "mysql")) or (first.key is not None and not differ)
        splits.append(Grouping(position, first, keyed, fold))
    return SelectLayout(tuple(splits), trend)


def branch(context: QueryContext, fact: Fact, layout: SelectLayout, spans: Spans | None) -> tuple[Sql, dict[str, Sql]]:
    """The fact's rows as a subquery, and the aggregate of each measure over them."""
    scope = FromClause(context, fact.table)
    where, bucket = kept_rows(scope, fact, spans)
    columns = {PERIOD: bucket} if layout.trend and bucket else {}
    for split in layout.splits:
        columns |= _dimension(scope, split, fact.dimensions[split.position])
    partition, rate = [columns[key] for key in layout.keys], currencies.rate(scope, fact)
    for name, measure in fact.measures.items():
        columns[name] = _input(scope, measure, rate)
        if measure.function == "median":
            columns |= _ranks(name, columns[name], partition)
    kept = sql.subquery(_once_each(scope, fact, layout, columns, where), "kept")
    if fact.lead.timing == "cumulative" and layout.trend and spans:
        return _running(kept, fact, layout, running.looking_back(context, fact, spans))
    return kept, {name: _aggregate(name, measure) for name, measure in fact.measures.items()}


def _once_each(
    scope: FromClause, fact: Fact, layout: SelectLayout, columns: dict[str, Sql], where: Sequence[Sql]
) -> exp.Select:
    """A row for each document, where its lines repeat the amounts. A line with no document stands for itself."""
    key = document_of(scope.context, fact.lead)
    if key is None:
        return scope.select(columns, where)
    document = scope.column(ColumnTerm(key))
    loose = sql.case([(sql.is_null(document), sql.over(exp.RowNumber(), [], document.copy()))])
    lines = sql.subquery(scope.select(columns | {"document": document.copy(), "loose": loose}, where), "each_line")
    types = {name: split.attribute.type for split in layout.splits for name in (split.shown, split.key)}
    one_each = {name: any_value(sql.column(name), types.get(name, ColumnType.DECIMAL)) for name in columns}
    return sql.grouped(["document", "loose"], one_each, lines)


def kept_rows(scope: FromClause, fact: Fact, spans: Spans | None) -> tuple[list[Sql], Sql | None]:
    """The conditions for a row to count, and the period that it then counts in."""
    where, timing = restrict(scope, (*fact.conditions, *fact.defining), fact.related), fact.lead.timing
    if fact.time is None:
        return where, None
    if timing == "cumulative" and spans:
        spans = tuple(running.segments(running.looking_back(scope.context, fact, spans)))
    elif timing in ("closing", "opening"):
        where.append(exp.In(this=scope.column(fact.time), query=exp.Subquery(this=_balance_dates(scope, fact, spans))))
    if spans is None:
        return where, None
    clock = rows.clock(scope, fact.time)
    return [*where, clock.within(spans)], clock.bucket(spans)


def balance_rows(scope: FromClause, fact: Fact, spans: Spans | None, also: dict[str, Sql]) -> exp.Select:
    """The date of each row that holds a balance, whatever the query's filters: all members close together."""
    assert fact.time is not None
    clock = rows.clock(scope, fact.time)
    held = [rows.value(scope, measure.term) for measure in fact.measures.values() if measure.term]
    where = [sql.any_of(sql.negated(sql.is_null(value)) for value in held)]
    where += restrict(scope, fact.defining) if fact.defining else without_totals(scope, fact.conditions)
    if spans is None:
        return scope.select({"moment": clock.value} | also, where)
    return scope.select({"moment": clock.value, PERIOD: clock.bucket(spans)} | also, [*where, clock.within(spans)])


def _balance_dates(scope: FromClause, fact: Fact, spans: Spans | None) -> exp.Select:
    """A balance is summed across members on one date, never over time."""
    extreme = exp.Max if fact.lead.timing == "closing" else exp.Min
    dated = sql.subquery(balance_rows(scope.nested(fact.table), fact, spans, {}), "dated")
    statement = sql.select({"moment": extreme(this=sql.column("moment"))}, dated)
    return statement if spans is None else statement.group_by(sql.column(PERIOD), copy=False)


def _running(kept: Sql, fact: Fact, layout: SelectLayout, stretches: Sequence[Span]) -> tuple[Sql, dict[str, Sql]]:
    """Distinct values are kept apart within each segment, and anything else is combined there."""
    apart = [name for name, measure in fact.measures.items() if measure.function == "distinct"]
    combined = {name: _aggregate(name, measure) for name, measure in fact.measures.items() if name not in apart}
    gathered = sql.grouped([*layout.keys, *apart], layout.names() | combined, kept)
    again = {name: replace(m, function="sum") if m.function == "count" else m for name, m in fact.measures.items()}
    source = sql.subquery(running.spread(gathered, stretches), "running")
    return source, {name: _aggregate(name, measure) for name, measure in again.items()}


def _dimension(scope: FromClause, split: Grouping, attribute: Attribute) -> dict[str, Sql]:
    shown = rows.value(scope, attribute.term)
    if not split.keyed:
        return {split.shown: shown}
    if split.fold:
        return {split.key: rows.identity(scope, attribute.term, fold=True), split.shown: sql.trimmed(shown)}
    return {split.key: rows.identity(scope, attribute.key or attribute.term), split.shown: shown}


def _input(scope: FromClause, measure: Aggregate, rate: Sql | None) -> Sql:
    if measure.term is None:
        return sql.literal(1)
    if measure.function == "distinct":
        return rows.identity(scope, measure.term)
    value = rows.value(scope, measure.term)
    return sql.arithmetic("*", [value, rate.copy()]) if rate and currencies.is_money(measure) else value


def _ranks(name: str, value: Sql, partition: Sequence[Sql]) -> dict[str, Sql]:
    """Not every database has an exact median, but all can number rows."""
    return {
        f"{name}_rank": sql.over(exp.RowNumber(), [key.copy() for key in partition], value.copy()),
        f"{name}_size": sql.over(sql.count(value.copy()), [key.copy() for key in partition]),
    }


def _aggregate(name: str, measure: Aggregate) -> Sql:
    if measure.counts:
        return sql.count(sql.column(name), distinct=measure.function == "distinct")
    if measure.function != "median":
        return AGGREGATES[measure.function](this=sql.column(name))
    doubled = exp.Mul(this=sql.column(f"{name}_rank"), expression=sql.literal(2))
    offset = exp.Sub(this=doubled, expression=sql.column(f"{name}_size"))
    middle = sql.case([(exp.Between(this=offset, low=sql.literal(0), high=sql.literal(2)), sql.column(name))])
    both = exp.Add(this=exp.Min(this=middle), expression=exp.Max(this=middle.copy()))
    return sql.arithmetic("/", [exp.Paren(this=both), sql.literal(2)])
