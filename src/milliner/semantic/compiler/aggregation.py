"""The plan of a query with metrics, from its names to its statements."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from milliner.naming import in_sentence
from milliner.notes import basis
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.needed_figures import TIME_WORDS, QueryFigures, Sort, bind_request
from milliner.semantic.compiler.binding.qualifiers import group_qualifier, row_qualifiers
from milliner.semantic.compiler.binding.terms import Across, Dating, Operation
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import audits
from milliner.semantic.compiler.facts.balance_lines import with_balances
from milliner.semantic.compiler.facts.book_checks import audit_books
from milliner.semantic.compiler.facts.counted_rows import with_counted_rows
from milliner.semantic.compiler.facts.grouping import Fact, dated, plan_facts, time_of
from milliner.semantic.compiler.facts.separation import keep_apart
from milliner.semantic.compiler.movements import step_grain
from milliner.semantic.compiler.refusals import ASK, JOINS, QueryRefused
from milliner.semantic.compiler.select.group_by import TOTAL, Level, SelectLayout, layout_of
from milliner.semantic.compiler.select.merging import Merge
from milliner.semantic.compiler.select.ranking import Ranker
from milliner.semantic.compiler.time.fact_timelines import fact_coverage, timelines_of
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.compiler.time.timeline import Timeline
from milliner.semantic.formulas import GRAINS, FunctionCall, parse_formula
from milliner.semantic.qualifiers import Qualifier
from milliner.semantic.query import Query


@dataclass(frozen=True)
class AggregatePlan:
    context: QueryContext
    query: Query
    ranker: Ranker
    statement: exp.Select
    overall: Merge
    """The facts that the total is of."""
    total_statement: exp.Select | None
    """Set if the total is not among the rows of `statement`."""
    is_apart: bool
    """Its rows must not be added together, so its total is not shown."""
    period_name: str
    currencies: frozenset[str]
    qualifiers: tuple[Qualifier, ...]

    @property
    def merge(self) -> Merge:
        return self.ranker.merge

    @property
    def request(self) -> QueryFigures:
        return self.ranker.request

    @property
    def is_bridged(self) -> bool:
        return _is_bridged(self.merge.facts, self.request)

    @property
    def timeline(self) -> Timeline:
        """That of the query's own period, if any measure is taken in it."""
        timelines = self.merge.timelines
        shared = (timeline for dating, timeline in timelines.items() if not dating.period)
        only = next(iter(timelines.values())) if len(timelines) == 1 and self.query.compare else Timeline()
        return timelines.get(Dating()) or next(shared, only)


def plan_aggregate(context: QueryContext, query: Query) -> AggregatePlan:
    query = _period_as_grain(context, query)
    request = with_counted_rows(context, query, with_balances(context, query, bind_request(context, query)))
    query = _trend_of_balances(context, query, request)
    query, period_name = _without_time_dimension(context, query, request.measures[0].table)
    facts = plan_facts(context, query, request.slots)
    for fact in facts:
        context.use_table(fact.table)
    query = _with_a_period_to_move_in(context, query, facts)
    overall = Merge(context, facts, timelines_of(context, query, facts, request.scenario), SelectLayout())
    codes = _audit(overall, trend=query.grain is not None)
    facts, is_apart = keep_apart(overall, codes)
    _check_shared_dimensions(facts)
    is_shared = _total_shares_rows(facts, request)
    whole = facts if is_shared else plan_facts(context, query.model_copy(update={"dimensions": ()}), request.slots)
    overall = replace(overall, facts=list(map(audits.with_tallies, whole)))
    zeros = query.zeros or any(test.admits_zero_count for alternatives in request.tests for test in alternatives)
    layout = layout_of(context, facts, query.grain)
    merge = Merge(context, overall.facts if is_shared else facts, overall.timelines, layout, zeros)
    ranker = Ranker(
        merge,
        request,
        _sorts(merge, query, request, period_name),
        _partitions(merge, query, request, period_name),
        query.limit,
    )
    _disclose_unranked(context, ranker)
    statement, total_statement = _statements(ranker, overall, is_shared)
    qualifiers = _qualifiers(context, query, request, facts[0])
    return AggregatePlan(
        context, query, ranker, statement, overall, total_statement, is_apart, period_name, frozenset(codes), qualifiers
    )


def _statements(ranker: Ranker, overall: Merge, is_shared: bool) -> tuple[exp.Select, exp.Select | None]:
    has_keys, request = bool(ranker.merge.layout.keys), ranker.request
    if not has_keys and not request.tests and not request.windows:
        return overall.groups([TOTAL]), None
    is_shared = is_shared and has_keys
    statement = ranker.shown(with_total=is_shared)
    return statement, None if is_shared else overall.groups([TOTAL])


def _disclose_unranked(context: QueryContext, ranker: Ranker) -> None:
    for split in ranker.ranked:
        if any(column.field.blanks for column in split.attribute.columns):
            context.disclose(
                basis("blank-not-ranked", f"Rows with no {units.inline(split.attribute.label)} are not ranked.")
            )


def _total_shares_rows(facts: Sequence[Fact], request: QueryFigures) -> bool:
    """Rule: joins-never-multiply. Groups that rest on a join are checked against a total that does not."""
    is_own = all(c.field.table == fact.table for fact in facts for d in fact.dimensions for c in d.columns)
    return is_own and not _is_bridged(facts, request)


def _is_bridged(facts: Sequence[Fact], request: QueryFigures) -> bool:
    """Whether a measure is taken through a table of many rows, in order to be split by it."""
    tables = {name: fact.table for fact in facts for name in fact.measures}
    return any(tables[name] != measure.table for measure, name in request.slots.items())


def _qualifiers(context: QueryContext, query: Query, request: QueryFigures, fact: Fact) -> tuple[Qualifier, ...]:
    tables = {measure.table for measure in request.measures}
    stage = context.routes.stages.get(fact.table) if len(tables) == 1 else None
    tests = [group_qualifier(context, any_of) for any_of in request.tests]
    own = row_qualifiers(context, fact.table, fact.conditions[: len(query.filters)], query.has)
    earlier = (each.model_copy(update={"picks_lines": False}) for each in (stage.qualifiers if stage else ()))
    return (*earlier, *own, *_unusual_date(context, query, fact), *tests)


def _unusual_date(context: QueryContext, query: Query, fact: Fact) -> list[Qualifier]:
    """Revenue that falls due in July must not read as July's revenue."""
    field = fact.time.field if fact.time and query.time and (query.period or query.grain) else None
    is_unusual = field and context.catalog.entities[fact.table].time not in (None, field.name)
    if field and is_unusual:
        return [Qualifier(condition=f"{field.label} sets the period", lead="by", text=in_sentence(field.label))]
    return []


def _period_as_grain(context: QueryContext, query: Query) -> Query:
    """What is taken over time needs a trend, so there `month(date)` among the dimensions is one."""
    formulas = [(name, parse_formula(name)) for name in query.dimensions if context.names.is_formula(name)]
    periods = [(name, f) for name, f in formulas if isinstance(f, FunctionCall) and f.function in GRAINS]
    if query.grain or not periods:
        return query
    name, formula = periods[-1]
    trend = query.model_copy(update={"grain": formula.function})
    timed = [m for m in bind_request(context, trend).measures if not m.is_plain or m.dating.against]
    term = context.names.attribute(name, timed[0].table).term if timed else None
    if not isinstance(term, Operation) or term.operands != (
        time_of(context, dated(query, timed[0].dating), timed[0].table),
    ):
        return query
    return trend


def _with_a_period_to_move_in(context: QueryContext, query: Query, facts: Sequence[Fact]) -> Query:
    """Over all time, everything is new. So a movement with no period is that of the latest complete one."""
    fact = next((fact for fact in facts if fact.lead.movement and not fact.lead.dating.period), None)
    if fact is None or query.period or query.grain:
        return query
    calendar, grain = context.catalog.calendar, step_grain(fact)
    period = calendar.period_of(min(fact_coverage(context, fact, None).last, context.today), grain)
    period = calendar.shift(period, -1) if period.end > context.today and fact.lead.until else period
    context.disclose(
        basis("default-period", f"No period was named, so this is {period.label}, the latest in the data.")
    )
    return query.model_copy(update={"period": period.dates})


def _trend_of_balances(context: QueryContext, query: Query, request: QueryFigures) -> Query:
    """A balance or a running total by its own date is a trend, at the grain that the dates have."""
    timed = next((measure for measure in request.measures if measure.timing and not measure.until), None)
    time = time_of(context, dated(query, timed.dating), timed.table) if timed else None
    if query.grain or timed is None or time is None:
        return query
    is_by_date = any(context.names.attribute(name, timed.table).term == time for name in query.dimensions)
    return query.model_copy(update={"grain": time.field.grain or "day"}) if is_by_date else query


def _without_time_dimension(context: QueryContext, query: Query, table: str) -> tuple[Query, str]:
    """With a grain, a date among the dimensions is the period column itself."""
    if query.grain is None:
        return query, PERIOD
    usual = context.catalog.entities[table].time
    for name in query.dimensions:
        others = tuple(other for other in query.dimensions if other != name)
        if name in (query.grain, query.time, *TIME_WORDS) and not context.names.meanings(name):
            return query.model_copy(update={"dimensions": others}), name
        attribute = context.names.attribute(name, table)
        if attribute.grain == query.grain and attribute.columns == [time_of(context, query, table)]:
            return query.model_copy(update={"dimensions": others}), name
        is_date = (
            attribute.unit == units.DATE and attribute.field and attribute.field.table not in context.routes.stages
        )
        if is_date and (not query.time or context.names.attribute(query.time, table).term == attribute.term):
            time = query.time if attribute.field and attribute.field.name == usual else name
            return query.model_copy(update={"dimensions": others, "time": time}), name
    return query, query.grain


def _audit(overall: Merge, *, trend: bool) -> set[str]:
    codes: set[str] = set()
    for fact in overall.facts:
        spans = overall.spans(fact)
        audit_books(overall.context, fact, spans, overall.spans(fact, trend=True) if trend else None)
        looks_back = fact.lead.moving or fact.lead.movement or (fact.lead.dating.against and trend)
        codes |= audits.currencies_in(overall.context, fact, None if looks_back else spans)
        audits.disclose_balance_date(overall.context, fact, overall.spans(fact, trend=trend))
    return codes


def _check_shared_dimensions(facts: Sequence[Fact]) -> None:
    for first, *others in zip(*(fact.dimensions for fact in facts), strict=True):
        if any(other.type != first.type for other in others):
            raise QueryRefused(
                JOINS, f'"{first.name}" is held in different ways by these tables, so they cannot be merged.'
            )


def _sorts(merge: Merge, query: Query, request: QueryFigures, period_name: str) -> list[Sort]:
    """With no order: by date, then largest first. A limit with no order asks for the largest."""
    if request.sorts:
        return [
            replace(s, by=_column_of(merge, s.by, period_name)) if isinstance(s.by, str) else s for s in request.sorts
        ]
    layout = merge.layout
    first = [PERIOD] * layout.trend + [split.shown for split in layout.splits if split.attribute.is_ordered]
    ranks = [window for window in request.windows if window.function == "rank"]
    first = [
        *(_column_of(merge, name, period_name) for window in ranks[:1] for name in window.within),
        *first * (not ranks),
    ]
    figure = next((f for f in request.figures if ranks and f.term == ranks[0]), request.shown[0])
    return [
        *(Sort(name, False) for name in first if not query.limit),
        Sort(figure, not isinstance(figure.term, Across)),
    ]


def _partitions(merge: Merge, query: Query, request: QueryFigures, period_name: str) -> dict[Across, Level]:
    """Rows that are kept apart, as currencies may be, are never in one window."""
    keys = {PERIOD: PERIOD} | {split.shown: split.key for split in merge.layout.splits}
    apart = [split.key for split in merge.layout.splits[len(query.dimensions) :]] + _asked_apart(merge)
    return {
        w: frozenset([*(keys[_column_of(merge, n, period_name)] for n in w.within), *apart]) for w in request.windows
    }


def _asked_apart(merge: Merge) -> list[str]:
    entities = [merge.context.catalog.entities[fact.table] for fact in merge.facts]
    names = {entity.scenario_field for entity in entities} | {
        e.currency for e in entities if not merge.context.catalog.rates
    }
    has_money = any(measure.unit.kind == "money" for measure in merge.measures.values())
    return [s.key for s in merge.layout.splits if has_money and s.attribute.field and s.attribute.field.name in names]


def _column_of(merge: Merge, name: str, period_name: str) -> str:
    """What SQL calls one of the query's dimensions."""
    fact, layout = merge.facts[0], merge.layout
    if named := [split for split in layout.splits if split.attribute.name == name]:
        return named[0].shown
    if layout.trend and name in (period_name, layout.grain, *TIME_WORDS):
        return PERIOD
    term = merge.context.names.attribute(name, fact.table).term
    if layout.trend and term == fact.time:
        return PERIOD
    if same := [split for split in layout.splits if split.attribute.term == term]:
        return same[0].shown
    raise QueryRefused(ASK, f'"{name}" is not a dimension of the query. Add it, or use a metric such as max({name}).')
