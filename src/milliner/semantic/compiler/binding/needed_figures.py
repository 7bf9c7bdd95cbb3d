"""Every figure that a query needs: those it shows, their baselines, and those it tests or orders by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from milliner.naming import capitalised
from milliner.notes import warning
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.metric_expressions import Binder, NoPlan
from milliner.semantic.compiler.binding.names import FORMULA_SIGNS
from milliner.semantic.compiler.binding.terms import Across, Aggregate, MetricExpression, Operation, windows_in
from milliner.semantic.compiler.binding.windows import PRIOR_PERIOD, PRIOR_YEAR
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.refusals import ASK, MISSING, QueryRefused, listed
from milliner.semantic.compiler.select import predicates, sql
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.formulas import FunctionCall, Identifier, parse_formula
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Order, Query

MOVEMENTS = ("change", "growth")
ACROSS_GROUPS = ("avg", "min", "max")
TIME_WORDS = ("period", "time", "date")


@dataclass(frozen=True)
class GroupTest:
    filter: Filter
    figure: MetricExpression
    across: str | None = None
    """Set when each group is compared with the average, lowest or highest of all the groups."""

    @property
    def other(self) -> Across | None:
        return Across(self.across, self.figure.term) if self.across else None

    @property
    def admits_zero_count(self) -> bool:
        is_count = isinstance(self.figure.term, Aggregate) and self.figure.term.counts
        return is_count and (self.filter.op in ("lt", "lte") or (self.filter.op == "is" and 0 in self.filter.values))


@dataclass(frozen=True)
class Sort:
    by: MetricExpression | str
    """A figure, or the name of a dimension."""
    descending: bool


@dataclass(frozen=True)
class QueryFigures:
    shown: tuple[MetricExpression, ...]
    baselines: tuple[MetricExpression | None, ...]
    scenario: str | None
    tests: tuple[tuple[GroupTest, ...], ...] = ()
    """A group must pass one of each."""
    sorts: tuple[Sort, ...] = ()

    @property
    def figures(self) -> list[MetricExpression]:
        tested = (test.figure for alternatives in self.tests for test in alternatives)
        figures = [*self.shown, *self.baselines, *tested, *(sort.by for sort in self.sorts)]
        return [figure for figure in figures if isinstance(figure, MetricExpression)]

    @cached_property
    def slots(self) -> dict[Aggregate, str]:
        """Each measure once, with its name in SQL."""
        names: dict[Aggregate, str] = {}
        for measure in (measure for figure in self.figures for measure in figure.measures):
            if measure not in names:
                names[measure] = sql.unique_name(measure.name, [PERIOD, *names.values()])
        return names

    @property
    def measures(self) -> list[Aggregate]:
        return list(self.slots)

    @cached_property
    def windows(self) -> list[Across]:
        others = [test.other for alternatives in self.tests for test in alternatives if test.other]
        return list(dict.fromkeys([*(w for figure in self.figures for w in windows_in(figure.term)), *others]))

    def with_figures(self, change: Callable[[MetricExpression], MetricExpression]) -> "QueryFigures":
        return replace(
            self,
            shown=tuple(map(change, self.shown)),
            baselines=tuple(figure and change(figure) for figure in self.baselines),
            tests=tuple(tuple(replace(test, figure=change(test.figure)) for test in any_of) for any_of in self.tests),
            sorts=tuple(s if isinstance(s.by, str) else replace(s, by=change(s.by)) for s in self.sorts),
        )

    def with_measures(self, change: Callable[[Aggregate], Aggregate]) -> "QueryFigures":
        return self.with_figures(lambda figure: figure.with_measures(change))


def bind_request(context: QueryContext, query: Query) -> QueryFigures:
    nearby = [*query.dimensions, *(wanted.field for wanted in query.filters), *([query.time] if query.time else [])]
    binder, scenario = Binder(context, nearby, grain=query.grain, is_dated=bool(query.time)), _scenario(context, query)
    shown = tuple(map(binder.figure, query.metrics))
    if query.compare and any(measure.dating.against for figure in shown for measure in figure.measures):
        raise QueryRefused(ASK, "A metric that is already compared with an earlier period takes no `compare`.")
    baselines = _plans(replace(binder, scenario=scenario), shown) if scenario else shown if query.compare else ()
    request = QueryFigures(shown, tuple(figure and _as_baseline(figure) for figure in baselines), scenario)
    tests = tuple(tuple(_group_test(binder, request, side) for side in _sides(wanted)) for wanted in query.having)
    return replace(request, tests=tests, sorts=tuple(_sort(binder, request, query, order) for order in query.order))


def _sides(wanted: Filter) -> list[Filter]:
    return [wanted, *(side for other in wanted.alternatives for side in _sides(other))]


def _scenario(context: QueryContext, query: Query) -> str | None:
    if not query.compare:
        return None
    known = sorted({metric.scenario for metric in context.catalog.metrics.values() if metric.scenario})
    wanted = "_".join(query.compare.casefold().split())
    if scenario := next((name for name in known if name.casefold() == query.compare.casefold()), None):
        return scenario
    if wanted in (PRIOR_PERIOD, PRIOR_YEAR) or parse_period(query.compare, context.today, context.catalog.calendar):
        return None
    if (metric := context.names.metric(query.compare)) and metric.scenario:
        return metric.scenario
    options = listed([PRIOR_PERIOD, PRIOR_YEAR, *known, "a period"], "or")
    raise QueryRefused(MISSING, f'The data has no "{query.compare}" to compare with. Compare with {options}.')


def _plans(binder: Binder, shown: Sequence[MetricExpression]) -> tuple[MetricExpression | None, ...]:
    plans: list[MetricExpression | None] = []
    lacking = []
    for figure in shown:
        try:
            plans.append(binder.figure(figure.name))
        except NoPlan:
            plans.append(None)
            lacking.append(units.inline(figure.label))
    if lacking:
        message = f"There is no {binder.scenario} for {listed(lacking)}."
        if not any(plans):
            raise QueryRefused(MISSING, message)
        binder.context.disclose(warning("no-plan", message))
    return tuple(plans)


def _as_baseline(figure: MetricExpression) -> MetricExpression:
    return figure.with_measures(lambda measure: replace(measure, baseline=True, name=f"{measure.name}_baseline"))


def _figure(binder: Binder, request: QueryFigures, name: str) -> MetricExpression:
    if name not in MOVEMENTS or name in binder.context.catalog.metrics or name in binder.context.names.computed:
        return binder.figure(name)
    if not request.baselines or (baseline := request.baselines[0]) is None:
        raise QueryRefused(ASK, f'"{name}" needs something to compare the first metric with. Set `compare`.')
    first = request.shown[0]
    if first.unit == units.DATE:
        raise QueryRefused(ASK, f'{first.label} is a date, so it has no "{name}". Put an amount first.')
    change = Operation("-", (first.term, baseline.term))
    term = change if name == "change" else Operation("of", (change, baseline.term))
    what = f"the variance to {request.scenario}" if request.scenario and name == "change" else ""
    return MetricExpression(name, what or capitalised(f"{name} in {units.inline(first.label)}"), term, units.NUMBER)


def _group_test(binder: Binder, request: QueryFigures, wanted: Filter) -> GroupTest:
    predicates.check_values(wanted)
    if wanted.among:
        raise QueryRefused(ASK, "`among` is for rows. Use it in filters, not in having.")
    if wanted.op in predicates.PATTERNS:
        raise QueryRefused(ASK, f'"{wanted.op}" is for text. Use it in filters, not in having.')
    if wanted.than != wanted.field and not wanted.than_filters and wanted.than in [each.name for each in request.shown]:
        return _within_group(binder, wanted)
    return GroupTest(wanted, _figure(binder, request, wanted.field), _across(wanted))


def _within_group(binder: Binder, wanted: Filter) -> GroupTest:
    """One of the query's own metrics is taken for the same group, as its column would be read."""
    assert wanted.than
    sides = [f"({name})" for name in (wanted.field, wanted.than)]
    if binder.figure(wanted.than).unit == units.DATE:
        raise QueryRefused(ASK, "Two dates of one group are compared in a later stage's `filters`.")
    return GroupTest(wanted.model_copy(update={"than": None, "values": (0,)}), binder.figure(" - ".join(sides)))


def _across(wanted: Filter) -> str | None:
    """`revenue` against `avg(revenue)` means the average of the groups' revenue."""
    if not wanted.than or wanted.than_filters or not FORMULA_SIGNS.search(wanted.than):
        return None
    than = parse_formula(wanted.than)
    own = parse_formula(wanted.field) if FORMULA_SIGNS.search(wanted.field) else Identifier(wanted.field)
    is_across = isinstance(than, FunctionCall) and than.function in ACROSS_GROUPS and than.arguments == (own,)
    return than.function if isinstance(than, FunctionCall) and is_across else None


def _sort(binder: Binder, request: QueryFigures, query: Query, order: Order) -> Sort:
    names, by = binder.context.names, order.by
    is_dimension = by in query.dimensions or (query.grain is not None and by in (query.grain, *TIME_WORDS))
    if by not in query.metrics and (is_dimension or (names.meanings(by) and not names.metric(by))):
        return Sort(by, order.descending)
    return Sort(_figure(binder, request, by), order.descending)
