"""The source rows that one figure of a result was made from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from sqlglot import exp

from milliner.semantic.catalog import Field
from milliner.semantic.compiler import movements
from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.binding import row_expressions
from milliner.semantic.compiler.binding.terms import Across, Aggregate, ColumnTerm, attribute_of, leaves, measures_in
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.execution import cells
from milliner.semantic.compiler.execution.result_rows import Record, members_of
from milliner.semantic.compiler.execution.run_plan import fetch
from milliner.semantic.compiler.facts import fact_rows
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.listing import ListingPlan
from milliner.semantic.compiler.planning import QueryPlan
from milliner.semantic.compiler.refusals import ASK, QueryRefused
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.select.group_by import Grouping
from milliner.semantic.compiler.select.merging import ROLLED_UP
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time import running_totals
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.compiler.time.timeline import Spans
from milliner.semantic.results import Heading, Member, SourceTable
from milliner.sources.tables import ROW_COLUMN, SOURCE_COLUMN

PLACE = (Heading(name="source", label="Source"), Heading(name="row", label="Row"))
COUNT = "row count"


@dataclass(frozen=True)
class FigureRef:
    """Which figure of a result."""

    metric: str | None = None
    """With none, all of them."""
    members: tuple[Member, ...] = ()
    """With none, the total."""
    namesake: int = 0
    """How many earlier rows have the same members."""
    besides: Sequence[tuple[Member, ...]] = ()
    """For a total: the members to leave out of it."""
    sides: tuple[bool, ...] = (False,)
    """Whether it is of the baseline. A change is of both."""


@dataclass(frozen=True)
class _Trail:
    """A fact's rows in some periods, less those outside a group."""

    fact: Fact
    spans: Spans | None
    group: Sequence[tuple[Grouping, Any]]
    besides: Sequence[Sequence[tuple[Grouping, Any]]] = ()

    def where(self, scope: FromClause) -> list[Sql]:
        def is_in(group: Sequence[tuple[Grouping, Any]]) -> list[Sql]:
            return [_equals(s.columns(scope, self.fact.dimensions[s.position])[s.key], key) for s, key in group]

        outside = [sql.case([(sql.all_of(is_in(group)), exp.false())], exp.true()) for group in self.besides]
        return fact_rows.kept_rows(scope, self.fact, self.spans)[0] + is_in(self.group) + outside


def source_tables(plan: QueryPlan, figure: FigureRef, limit: int) -> list[SourceTable]:
    """One for each set of rows that it aggregates. Behind a stage are the rows that the stage was made from."""
    last = plan.last
    if isinstance(last, ListingPlan):
        raise QueryRefused(ASK, "A listing shows its rows already.")
    found = (
        _table(plan.context, trails, limit)
        for trail in _trails(last, figure)
        for trails in _through([trail], plan.earlier)
    )
    return list({(table.label, table.count, table.rows): table for table in found}.values())


def _trails(plan: AggregatePlan, figure: FigureRef) -> Iterator[_Trail]:
    request, splits = plan.request, plan.merge.layout.splits
    records = fetch(plan.context, plan.statement, []) if figure.members or figure.besides else []
    records = [record for record in records if not record.get(ROLLED_UP)]
    named = list(zip(members_of(plan, records), records, strict=True))
    own = [record for members, record in named if members == figure.members][figure.namesake :]
    if figure.members and not own:
        raise QueryRefused(ASK, "The data no longer has that row.")
    others = [[(s, record[s.key]) for s in splits] for members, record in named if members in figure.besides]
    places = [n for n, shown in enumerate(request.shown) if shown.name == figure.metric] or range(len(request.shown))
    sides = [(request.baselines if is_baseline else request.shown) for is_baseline in figure.sides]
    terms = [found.term for side in sides for n in places if side and (found := side[n])]
    for leaf in dict.fromkeys(leaf for term in terms for leaf in leaves(term) if isinstance(leaf, Aggregate | Across)):
        is_total = isinstance(leaf, Across) and leaf.function == "total"
        keys = plan.ranker.partitions[leaf] if isinstance(leaf, Across) and is_total else plan.merge.layout.keys
        group = {key: own[0][key] for key in keys} if figure.members else {}
        merge = plan.merge if group or others else plan.overall
        for name in (request.slots[measure] for measure in measures_in(leaf)):
            fact = next(fact for fact in merge.facts if name in fact.measures)
            kept = [(split, group[split.key]) for split in splits if split.key in group]
            yield _Trail(fact, _spans(plan, fact, group), kept, others)


def _spans(plan: AggregatePlan, fact: Fact, group: Record) -> Spans | None:
    """The periods whose rows reach the figure, which for a running or moving one lie before its own."""
    context, grain = plan.context, plan.merge.layout.grain
    every = plan.merge.spans(fact, trend=PERIOD in group)
    spans = tuple(span for span in every or () if span.key == group[PERIOD]) if PERIOD in group else every
    if fact.lead.movement:
        return movements.pieces_of(movements.steps_of(context, fact, spans or ()))
    if fact.lead.moving and grain:
        return tuple(
            piece
            for window in running_totals.moving_windows(context, fact, spans or (), grain).values()
            for piece in window
        )
    if fact.lead.timing == "running" and spans and every:
        return (replace(spans[0], start=every[0].start),)
    return spans


def _through(trails: list[_Trail], stages: Mapping[str, object]) -> Iterator[list[_Trail]]:
    """The last trail is of a real table, whose rows look up the stages of the others."""
    stage = stages.get(trails[-1].fact.table)
    if not isinstance(stage, AggregatePlan):
        yield trails
        return
    for fact in stage.merge.facts:
        spans = stage.merge.spans(fact, trend=stage.merge.layout.trend)
        yield from _through([*trails, _Trail(fact, spans, ())], stages)


def _table(context: QueryContext, trails: Sequence[_Trail], limit: int) -> SourceTable:
    fact, spans = trails[-1].fact, trails[-1].spans
    scope = FromClause(context, fact.table)
    entity, where = scope.entity, [test for trail in trails for test in trail.where(scope)]
    for stage in (context.routes.stages[trail.fact.table] for trail in trails[:-1]):
        where += [
            sql.negated(sql.is_null(row_expressions.value(scope, column.attribute.term)))
            for column in stage.dimensions[:1]
        ]
    fields = [field for field in context.catalog.fields_of(entity.name) if _can_be_shown(field)]
    place = (
        [sql.column(name, scope.alias) for name in (SOURCE_COLUMN, ROW_COLUMN)]
        if entity.traced
        else [sql.literal(entity.origin)]
    )
    values = [*place, *(row_expressions.value(scope, ColumnTerm(field)) for field in fields)]
    columns = {f"column {n}": value for n, value in enumerate(values)}
    if fact.lead.is_carried:
        kept = fact_rows.held_in(scope, fact, scope.select(columns | fact_rows.lifetime(scope, fact), where), spans)
    else:
        kept = scope.select(columns, where)
    statement = sql.select(
        {name: sql.column(name) for name in columns} | {COUNT: sql.over(sql.count())}, sql.subquery(kept, "rows")
    )
    order = [sql.ordered(sql.column(name)) for name in list(columns)[: 2 if entity.traced else None]]
    records = context.probe(statement.order_by(*order, copy=False).limit(limit, copy=False))
    attributes = [attribute_of(ColumnTerm(field)) for field in fields]
    headings = (*PLACE[: len(place)], *(Heading(name=a.name, label=a.label, unit=a.unit) for a in attributes))
    found = (
        (
            *record[: len(place)],
            *(cells.member(context, *pair) for pair in zip(attributes, record[len(place) :], strict=False)),
        )
        for record in records
    )
    return SourceTable(label=entity.label, columns=headings, rows=tuple(found), count=records[0][-1] if records else 0)


def _can_be_shown(field: Field) -> bool:
    return not (field.secret or field.groups or field.ambiguity) and not field.name.endswith(" key")


def _equals(value: Sql, key: Any) -> Sql:
    if key is None:
        return sql.is_null(value)
    key = key.decode() if isinstance(key, bytes) else Decimal(str(key)) if isinstance(key, float) else key
    return sql.compare("is", value, sql.literal(key))
