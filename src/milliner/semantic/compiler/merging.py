"""The whole statement: facts aggregated apart, merged on their dimensions, then tested, ordered and cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from milliner.semantic.compiler import predicates, sql, units
from milliner.semantic.compiler.branches import SelectLayout, branch
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts import Fact, slot
from milliner.semantic.compiler.request import GroupTest, QueryFigures
from milliner.semantic.compiler.spans import Clock
from milliner.semantic.compiler.sql import Sql
from milliner.semantic.compiler.terms import Aggregate, MetricExpression, Operation, Term, columns_in, leaves
from milliner.semantic.compiler.timeline import Spans, Timeline
from milliner.semantic.formulas import NumberLiteral

ACROSS = {"avg": exp.Avg, "min": exp.Min, "max": exp.Max}


@dataclass(frozen=True)
class Merge:
    """Rule: joins-never-multiply. Facts meet in a UNION ALL of their groups, never in a join of their rows."""

    context: QueryContext
    request: QueryFigures
    facts: Sequence[Fact]
    timeline: Timeline
    layout: SelectLayout

    def groups(self) -> exp.Select:
        """A row for each group: its keys and names, then every measure of the request."""
        parts = [self._part(fact) for fact in self.facts]
        parts += [self._zeros(fact) for fact in self.facts if self._needs_zeros(fact)]
        if len(parts) == 1:
            return parts[0]
        merged = {slot(position): self._merged(position, m) for position, m in enumerate(self.request.measures)}
        return sql.grouped(self.layout.keys, self.layout.names() | merged, sql.subquery(sql.union_all(parts), "facts"))

    def ranked(self, sorts: Sequence[tuple[MetricExpression | str, bool]], limit: int) -> exp.Select:
        """Each row is its members, its measures, what it was sorted by, and the number of groups."""
        kept = [*self.layout.shown, *map(slot, range(len(self.request.measures)))]
        ranks = {
            f"o{n}": sql.column(by) if isinstance(by, str) else self._figure(by) for n, (by, _) in enumerate(sorts)
        }
        columns = {name: sql.column(name) for name in kept} | ranks
        tests = {f"h{n}": self._passes(test) for n, test in enumerate(self.request.tests)}
        keys = {name: sql.column(name) for name in self.layout.keys}
        scored = sql.select(columns | keys | tests, sql.subquery(self.groups(), "merged"))
        outputs = {name: sql.column(name) for name in columns} | {"groups": sql.over(sql.count())}
        order = [sql.ordered(sql.column(name), descending) for name, (_, descending) in zip(ranks, sorts, strict=True)]
        order += [sql.ordered(sql.column(name)) for name in dict.fromkeys([*self.layout.shown, *self.layout.keys])]
        statement = sql.select(outputs, sql.subquery(scored, "scored"), [sql.column(name) for name in tests])
        return statement.order_by(*order, copy=False).limit(limit, copy=False)

    def spans(self, fact: Fact) -> Spans | None:
        window = self.timeline.baseline if fact.lead.baseline else self.timeline.current
        return window.trend if self.layout.trend else window.overall

    def _part(self, fact: Fact) -> exp.Select:
        source, aggregates = branch(self.context, fact, self.layout, self.spans(fact))
        return self._grouped(source, aggregates)

    def _needs_zeros(self, fact: Fact) -> bool:
        is_filtered = bool(fact.conditions or fact.defining or fact.related)
        only_counts = all(measure.counts and not measure.timing for measure in fact.measures.values())
        return self.layout.trend and not self.layout.splits and is_filtered and only_counts

    def _zeros(self, fact: Fact) -> exp.Select:
        """A count of nothing is 0 in each period for which the table has rows."""
        unfiltered = replace(fact, conditions=(), defining=(), related=())
        source, aggregates = branch(self.context, unfiltered, self.layout, self.spans(fact))
        return self._grouped(source, {name: sql.literal(0) for name in aggregates})

    def _grouped(self, source: Sql, aggregates: dict[str, Sql]) -> exp.Select:
        # PostgreSQL takes an untyped NULL in a union for text.
        blanks = {
            slot(position): sql.cast(sql.literal(None), "DATE" if measure.unit == units.DATE else "INT")
            for position, measure in enumerate(self.request.measures)
        }
        return sql.grouped(self.layout.keys, self.layout.names() | blanks | aggregates, source)

    def _merged(self, position: int, measure: Aggregate) -> Sql:
        value = exp.Max(this=sql.column(slot(position)))
        is_zero_if_absent = measure.counts and not self.layout.trend and not self.request.baselines
        return sql.or_else(value, sql.literal(0)) if is_zero_if_absent else value

    def _figure(self, figure: MetricExpression) -> Sql:
        value = self._term(figure.term)
        if isinstance(figure.term, Aggregate):
            return value
        return sql.unless_all_blank(
            value, [self._term(leaf) for leaf in leaves(figure.term) if isinstance(leaf, Aggregate)]
        )

    def _term(self, term: Term) -> Sql:
        if isinstance(term, NumberLiteral):
            return sql.literal(term.value)
        if isinstance(term, Aggregate):
            return sql.column(slot(self.request.measures.index(term)))
        assert isinstance(term, Operation)
        value = sql.arithmetic(term.operator, [self._term(operand) for operand in term.operands])
        ratios = [self._term(part) for part in term.operands if term.operator in ("+", "-") and is_ratio(part)]
        return sql.case([(sql.all_of(sql.negated(sql.is_null(r)) for r in ratios), value)]) if ratios else value

    def _passes(self, test: GroupTest) -> Sql:
        wanted, value = test.filter, self._figure(test.figure)
        if wanted.op in ("blank", "not_blank"):
            return exp.Paren(this=predicates.blank(wanted, value))
        if test.across:
            spread = sql.cast(value.copy(), "DOUBLE") if test.across == "avg" else value.copy()
            others = [sql.over(ACROSS[test.across](this=spread))]
        elif wanted.than:
            others = [sql.literal(self.context.than(wanted, is_date=test.figure.unit == units.DATE))]
        elif test.figure.unit == units.DATE:
            return exp.Paren(this=predicates.on_dates(wanted, self._clock(test.figure, value), self.context))
        else:
            others = predicates.numbers(wanted)
        return exp.Paren(this=predicates.compared(wanted, value, others))

    def _clock(self, figure: MetricExpression, value: Sql) -> Clock:
        [column] = columns_in(figure.measures[0].term)
        return Clock(value, column.field, self.context.catalog.calendar.time_zone)


def is_ratio(term: Term) -> bool:
    """Rule: ratios-are-recomputed. A ratio without a value is unknown, so it never counts as nothing."""
    return isinstance(term, Operation) and any(
        (term.operator == "/" and not isinstance(term.operands[1], NumberLiteral), *map(is_ratio, term.operands))
    )
