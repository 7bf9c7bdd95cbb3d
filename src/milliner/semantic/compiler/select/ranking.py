"""What is done to groups once they are merged: windows, tests, order and the limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from milliner.semantic.compiler.binding import row_expressions, units
from milliner.semantic.compiler.binding.needed_figures import GroupTest, QueryFigures, Sort
from milliner.semantic.compiler.binding.terms import (
    Across,
    Aggregate,
    MetricExpression,
    Operation,
    Term,
    columns_in,
    is_ratio,
    is_unknown_if_blank,
    leaves,
    measures_in,
    windows_in,
)
from milliner.semantic.compiler.execution import cells
from milliner.semantic.compiler.select import predicates, sql
from milliner.semantic.compiler.select.group_by import TOTAL, Grouping, Level
from milliner.semantic.compiler.select.merging import ROLLED_UP, Merge
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time import running_totals
from milliner.semantic.compiler.time.spans import PERIOD, Clock
from milliner.semantic.formulas import NumberLiteral
from milliner.semantic.query import column_name

GROUP_COUNT = "group count"
OF_ALL_GROUPS = {"avg": exp.Avg, "min": exp.Min, "max": exp.Max}
FIRST_LAYER = ("total", "known")
"""Windows that others may be worked out from."""


@dataclass(frozen=True)
class Ranker:
    merge: Merge
    request: QueryFigures
    sorts: Sequence[Sort]
    """A dimension is named as it is in SQL."""
    partitions: Mapping[Across, Level]
    """The keys that each window is within."""
    limit: int | None

    @cached_property
    def ranked(self) -> list[Grouping]:
        """The dimensions whose members compete for a place. A blank is not a member, so it takes none."""
        splits = self.merge.layout.splits
        if self.limit and isinstance(self.sorts[0].by, MetricExpression):
            return list(splits)
        ranks = [level for window, level in self.partitions.items() if window.function == "rank"]
        return [split for split in splits if any(split.key not in level for level in ranks)]

    @cached_property
    def window_names(self) -> dict[Across, str]:
        names: dict[Across, str] = {}
        for window in self.request.windows:
            about = self.request.slots[measures_in(window.term)[0]]
            names[window] = sql.unique_name(f"{window.function} {about}", list(names.values()))
        return names

    def shown(self, *, with_total: bool) -> exp.Select:
        """The total first, if it is asked for. Each row is its members, measures, windows and the number of groups."""
        layout = self.merge.layout
        levels = self._levels(with_total)
        columns = {
            name: sql.column(name)
            for name in (*layout.shown, *layout.keys, *self.merge.measures, *self.window_names.values())
        }
        worked = {}
        for figure in (figure for figure in self.request.shown if not isinstance(figure.term, Aggregate | Across)):
            worked[figure] = name = sql.unique_name(column_name(figure.name), columns)
            columns[name] = self.figure(figure)
        where, level = self._tests(levels), [sql.column(ROLLED_UP)] * (len(levels) > 1)
        if with_total:
            is_total = self._is_of(TOTAL)
            where = [sql.any_of([is_total, sql.all_of(where)])] if len(where) > 1 or len(levels) > 2 else []
            columns[ROLLED_UP] = sql.column(ROLLED_UP)
        columns[GROUP_COUNT] = sql.over(sql.count(), level)
        statement = sql.select(columns, sql.subquery(self._windowed(levels), "groups"), where)
        first = [sql.ordered(sql.column(ROLLED_UP), descending=True)] * with_total
        return statement.order_by(*first, *self._order(worked), copy=False).limit(
            cells.rows_to_fetch(self.limit) + with_total, copy=False
        )

    def table(self, columns: dict[str, Sql], named: Sequence[Grouping] = ()) -> exp.Select:
        """The groups that pass, and have a member of each of `named`, for a later stage to read."""
        levels = self._levels(False)
        filled = [sql.negated(sql.is_null(sql.column(split.key))) for split in named if split not in self.ranked]
        kept = sql.select({}, sql.subquery(self._windowed(levels), "groups"), self._tests(levels) + filled)
        if not self.limit:
            kept.set("expressions", sql.select(columns).expressions)
            return kept
        kept.set("expressions", [exp.Star()])
        return sql.select(
            columns, sql.subquery(kept.order_by(*self._order({}), copy=False).limit(self.limit, copy=False), "first")
        )

    def figure(self, figure: MetricExpression) -> Sql:
        return self._value(figure.term)

    def _levels(self, with_total: bool) -> list[Level]:
        totals = [level for window, level in self.partitions.items() if window.function == "total"]
        return list(dict.fromkeys([frozenset(self.merge.layout.keys), *totals, *[TOTAL] * with_total]))

    def _is_of(self, level: Level) -> Sql:
        return sql.compare("is", sql.column(ROLLED_UP), sql.literal(self.merge.layout.mask(level)))

    def _tests(self, levels: Sequence[Level]) -> list[Sql]:
        tests = [sql.any_of(map(self._passes, alternatives)) for alternatives in self.request.tests]
        return [self._is_of(levels[0])] * (len(levels) > 1) + tests + self._named()

    def _named(self) -> list[Sql]:
        return [sql.negated(sql.is_null(sql.column(split.key))) for split in self.ranked]

    def _order(self, worked: Mapping[MetricExpression, str]) -> list[Sql]:
        layout = self.merge.layout
        order = [sql.ordered(self._sort_value(sort.by, worked), sort.descending) for sort in self.sorts]
        settled = [sort.by for sort in self.sorts if isinstance(sort.by, str)]
        return order + [
            sql.ordered(sql.column(n)) for n in dict.fromkeys([*layout.shown, *layout.keys]) if n not in settled
        ]

    def _sort_value(self, by: MetricExpression | str, worked: Mapping[MetricExpression, str]) -> Sql:
        if isinstance(by, MetricExpression):
            return sql.column(worked[by]) if by in worked else self.figure(by)
        members = next((split.attribute.members for split in self.merge.layout.splits if split.shown == by), ())
        return sql.place_among(sql.column(by), members) if members else sql.column(by)

    def _windowed(self, levels: Sequence[Level]) -> exp.Select:
        groups = self.merge.groups(levels)
        for is_first in (True, False):
            layer = {
                n: self._window(w, levels)
                for w, n in self.window_names.items()
                if (w.function in FIRST_LAYER) == is_first
            }
            groups = sql.extended(groups, "groups", layer) if layer else groups
        return groups

    def _window(self, window: Across, levels: Sequence[Level]) -> Sql:
        if window.function == "known":
            return self._known(measures_in(window.term)[0])
        layout, level, value = self.merge.layout, self.partitions[window], self._value(window.term)
        within = [sql.column(key) for key in layout.keys if key in level]
        if window.function == "total":
            own = sql.case([(self._is_of(level), value)]) if len(levels) > 1 else value
            return sql.over(exp.Max(this=own), within)
        within += [sql.column(ROLLED_UP)] * (len(levels) > 1)
        if window.function == "rank":
            place = sql.over(exp.Rank(), within + self._eligible(), [sql.ordered(value, descending=True)])
            return sql.case([(sql.negated(sql.is_null(value)), place)])
        if window.function == "above":
            ties = [sql.ordered(sql.column(key), blanks_first=True) for key in layout.keys]  # As MySQL's frames need.
            order = [sql.ordered(value.copy(), descending=True), *ties]
            return sql.or_else(sql.over(exp.Sum(this=value), within, order, before=True), sql.literal(0))
        if window.function == "avg":
            return sql.rounded(sql.over(exp.Avg(this=sql.cast(value, "DOUBLE")), within))
        return sql.over(OF_ALL_GROUPS[window.function](this=value), within)

    def _eligible(self) -> list[Sql]:
        """A group is ranked among those that pass the tests that need no window, as SQL's HAVING comes first."""
        plain = [t for t in self.request.tests if not any(test.across or windows_in(test.figure.term) for test in t)]
        tests = [sql.any_of(map(self._passes, alternatives)) for alternatives in plain] + self._named()
        return [sql.case([(sql.all_of(tests), sql.literal(1))], sql.literal(0))] if tests else []

    def _known(self, measure: Aggregate) -> Sql:
        merge, name = self.merge, self.request.slots[measure]
        if merge.layout.grain is None:
            return sql.literal(1)
        fact = next(fact for fact in merge.facts if name in fact.measures)
        spans = merge.spans(fact, trend=True) or ()
        keys = (
            running_totals.moving_windows(merge.context, fact, spans, merge.layout.grain)
            if measure.moving
            else [s.key for s in spans]
        )
        is_known = sql.one_of(sql.column(PERIOD), map(sql.literal, keys)) if keys else exp.false()
        return sql.case([(is_known, sql.literal(1))])

    def _value(self, term: Term) -> Sql:
        value = self._term(term)
        if isinstance(term, Operation) and _adds(term):
            parts = dict.fromkeys(leaf for leaf in leaves(term) if isinstance(leaf, Aggregate | Across))
            value = sql.unless_all_blank(value, list(map(self._term, parts)))
        return sql.rounded(value) if _divides(term) else value

    def _term(self, term: Term) -> Sql:
        if isinstance(term, NumberLiteral):
            return sql.literal(term.value)
        if isinstance(term, Aggregate):
            return sql.column(self.request.slots[term])
        if isinstance(term, Across):
            return sql.column(self.window_names[term])
        assert isinstance(term, Operation)
        operand = self._value if term.operator in ("/", "of") and any(map(_adds, term.operands)) else self._term
        value = sql.arithmetic(term.operator, [operand(part) for part in term.operands])
        needed = [
            self._term(part) for part in term.operands if term.operator in ("+", "-") and is_unknown_if_blank(part)
        ]
        return sql.case([(sql.all_of(sql.negated(sql.is_null(part)) for part in needed), value)]) if needed else value

    def _passes(self, test: GroupTest) -> Sql:
        wanted, value, context = test.filter, self.figure(test.figure), self.merge.context
        is_date = test.figure.unit == units.DATE
        if wanted.op in ("blank", "not_blank"):
            return predicates.blank(wanted, value)
        if test.other:
            return predicates.compared(wanted, value, [self._term(test.other)])
        if wanted.than:
            return predicates.compared(
                wanted, sql.cast(value, "DATE") if is_date else value, [context.than(wanted, is_date=is_date)]
            )
        if is_date:
            term = test.figure.measures[0].term
            field = columns_in(term)[0].field if not isinstance(term, Operation) else row_expressions.DAY_FIELD
            return predicates.on_dates(wanted, Clock(value, field, context.catalog.calendar.time_zone), context)
        if _is_nothing_if_blank(test.figure):
            value = sql.or_else(value, sql.literal(0))
        return predicates.compared(wanted, value, predicates.numbers(wanted))


def _is_nothing_if_blank(figure: MetricExpression) -> bool:
    """Rule: missing-is-not-zero. A group whose rows have no amount totals nothing. A baseline is unknown."""
    is_total = all(measure.is_amount and not measure.baseline for measure in figure.measures)
    return is_total and not is_unknown_if_blank(figure.term)


def _adds(term: Term) -> bool:
    return isinstance(term, Operation) and (term.operator in ("+", "-") or any(map(_adds, term.operands)))


def _divides(term: Term) -> bool:
    return is_ratio(term) or (
        isinstance(term, Operation) and (term.operator == "/" or any(map(_divides, term.operands)))
    )
