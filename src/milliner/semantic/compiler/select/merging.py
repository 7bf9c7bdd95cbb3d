"""Facts aggregated apart and then merged on their dimensions, at one level of detail or several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.terms import Aggregate
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.facts.grouping import Fact
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.empty_groups import empty_groups
from milliner.semantic.compiler.select.group_by import Level, SelectLayout
from milliner.semantic.compiler.select.scans import SIDE, TableScan, scanned, scans_of
from milliner.semantic.compiler.select.sql import Sql
from milliner.semantic.compiler.time.fact_timelines import Timelines
from milliner.semantic.compiler.time.spans import PERIOD
from milliner.semantic.compiler.time.timeline import Spans
from milliner.sources.tables import ColumnType

ROLLED_UP = "rolled up"
"""The column that says, by `SelectLayout.mask`, which level a row is of."""
MOST_GROUPING_KEYS = 30


@dataclass(frozen=True)
class Merge:
    """Rule: joins-never-multiply. Facts meet in a UNION ALL of their groups, never in a join of their rows."""

    context: QueryContext
    facts: Sequence[Fact]
    timelines: Timelines
    layout: SelectLayout
    zeros: bool = False
    """Members with no rows are groups too."""

    @cached_property
    def measures(self) -> dict[str, Aggregate]:
        return {name: measure for fact in self.facts for name, measure in fact.measures.items()}

    def groups(self, levels: Sequence[Level]) -> exp.Select:
        """A row for each group of each level: its keys and names, then every measure."""
        scans = list(self._scans(levels))
        parts = [*(self._grouped(*pair, is_marked=len(levels) > 1) for pair in scans), *self._zeros(levels)]
        if len(parts) == 1 and not scans[0][0].twins:
            return parts[0]
        merged = {name: self._merged(name, measure) for name, measure in self.measures.items()}
        keys = self.layout.keys + [ROLLED_UP] * (len(levels) > 1)
        return sql.grouped(keys, self.layout.names() | merged, sql.subquery(sql.union_all(parts), "facts"))

    def spans(self, fact: Fact, *, trend: bool = False) -> Spans | None:
        timeline = self.timelines[fact.lead.dating]
        window = timeline.baseline if fact.lead.baseline else timeline.current
        return window.trend if trend else window.overall

    def _scans(self, levels: Sequence[Level]) -> Iterator[tuple[TableScan, list[Level]]]:
        """Levels share a scan, unless the rows of a whole period are not just those of its parts."""
        is_additive = all(fact.lead.is_plain and not fact.lead.baseline for fact in self.facts)
        for trend in (True, False):
            own = [level for level in levels if (self.layout.trend and (is_additive or PERIOD in level)) == trend]
            sides = [(fact, self.spans(fact, trend=trend)) for fact in self.facts]
            for scan in scans_of(self.context, sides, trend=trend) if own else ():
                has_sets = self.context.dialect != "mysql" and len(self.layout.keys) <= MOST_GROUPING_KEYS
                for together in [own] if has_sets and scan.can_roll_up else [[level] for level in own]:
                    yield scan, together

    def _grouped(self, scan: TableScan, levels: Sequence[Level], *, is_marked: bool) -> exp.Select:
        layout = self.layout.only(frozenset().union(*levels))
        rows, aggregates = scanned(self.context, scan, layout)
        columns = {key: sql.column(key) for key in layout.keys} | layout.names() | aggregates
        mark = {ROLLED_UP: self._mark(layout, levels)} if is_marked else {}
        statement = sql.select(self._padded(columns) | mark, sql.subquery(rows, f"{scan.sides[0][0].table} rows"))
        keys = [[SIDE] * bool(scan.twins) + [key for key in layout.keys if key in level] for level in levels]
        if len(levels) == 1:
            return statement.group_by(*map(sql.column, keys[0]), copy=False)
        sets = [exp.Tuple(expressions=list(map(sql.column, own))) for own in keys]
        statement.set("group", exp.Group(grouping_sets=[exp.GroupingSets(expressions=sets)]))
        return statement

    def _mark(self, used: SelectLayout, levels: Sequence[Level]) -> Sql:
        if len(levels) == 1:
            return sql.literal(self.layout.mask(levels[0]))
        grouping = exp.Grouping(expressions=list(map(sql.column, used.keys)))
        if used == self.layout:
            return grouping
        masks = [exp.If(this=sql.literal(used.mask(one)), true=sql.literal(self.layout.mask(one))) for one in levels]
        return exp.Case(this=grouping, ifs=masks)

    def _padded(self, columns: dict[str, Sql]) -> dict[str, Sql]:
        """Every part of a union has every column, in one order."""
        kinds = {n: ColumnType.DATE if m.unit == units.DATE else ColumnType.DECIMAL for n, m in self.measures.items()}
        is_typed = self.context.dialect == "postgres"
        blanks = {
            name: sql.typed(None, kind if is_typed else None) for name, kind in (self.layout.types | kinds).items()
        }
        return blanks | columns

    def _zeros(self, levels: Sequence[Level]) -> Iterator[exp.Select]:
        for fact in self.facts:
            if groups := empty_groups(self.context, fact, self.layout, self.spans(fact, trend=True), every=self.zeros):
                counts = {name: sql.literal(0) for name, measure in fact.measures.items() if measure.counts}
                columns = self._padded({name: sql.column(name) for name in self.layout.types} | counts)
                mark = {ROLLED_UP: sql.literal(0)} if len(levels) > 1 else {}
                yield sql.select(columns | mark, sql.subquery(groups, "empty groups"))

    def _merged(self, name: str, measure: Aggregate) -> Sql:
        value = exp.Max(this=sql.column(name))
        is_compared = any(fact.lead.baseline for fact in self.facts)
        is_zero_if_absent = measure.counts and not self.layout.trend and not is_compared
        return sql.or_else(value, sql.literal(0)) if is_zero_if_absent else value
