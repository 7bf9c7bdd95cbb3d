"""The results that one analysis gathers. It runs many queries, and keeps as evidence those that it cites."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from milliner.books.model import LEDGER, Books
from milliner.evidence import subjects
from milliner.evidence.artifacts import Citation, Grid, Line, Lineage, Measure, Observation, Role
from milliner.evidence.grids import grid_of
from milliner.notes import Note, basis
from milliner.semantic.calendars import Calendar, Period
from milliner.semantic.catalog import Catalog, Metric
from milliner.semantic.engine import Engine
from milliner.semantic.latest import latest_period
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal

Parts = tuple[str | Citation, ...]
MISSING = "missing-is-not-zero"


class NoInsight(Exception):
    """The data cannot support the analysis."""

    def __init__(self, refusal: Refusal | str) -> None:
        self.refusal = Refusal(rule=MISSING, message=refusal) if isinstance(refusal, str) else refusal


@dataclass
class Workpaper:
    engine: Engine
    id_at: Callable[[int], str]
    """The id that the executor will give to the artifact in each place."""
    filters: tuple[Filter, ...] = ()
    grids: list[Grid] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """Of the analysis as a whole."""

    @property
    def catalog(self) -> Catalog:
        return self.engine.catalog

    @property
    def calendar(self) -> Calendar:
        return self.catalog.calendar

    @property
    def books(self) -> Books | None:
        return subjects.profit_books(self.engine, self.filters)

    def ledger_field(self, name: str) -> str | None:
        qualified = f"{self.catalog.books.tables.get(LEDGER)}.{name}" if self.catalog.books else ""
        return qualified if qualified in self.catalog.fields else None

    def lead(self) -> Metric:
        if metric := subjects.lead_metric(subjects.USUAL_LEADS, self.catalog):
            return metric
        raise NoInsight("That needs figures with dates, and no table here has both.")

    def metric(self, name: str) -> Metric:
        """By the catalog's name or label, as in a query."""
        found = self.catalog.metrics.get(name) or self.catalog.concept(name)
        found = found or next((m for m in self.catalog.metrics.values() if m.label.casefold() == name.casefold()), None)
        if found is None:
            raise NoInsight(self.engine.check(Query(metrics=(name,))) or f'"{name}" is not a metric of the catalog.')
        return found

    def period(self, text: str | None, metric: str) -> Period:
        """The one named, as far as the data goes; or else the latest complete one."""
        if text is None:
            latest = self.latest(metric)
            what = f"the latest complete {latest.grain or 'period'} in the data"
            words = f"No period was named, so this is {latest.label}, {what}."
            self.notes.append(basis("default-period", words))
            return latest
        covered = self.require(metrics=(metric,), period=text).period
        if covered is None or not covered.bounded:
            raise NoInsight("That needs a period with two ends, such as 2025-06.")
        return covered

    def latest(self, metric: str) -> Period:
        period = latest_period(self.engine, Query(metrics=(metric,)))
        if isinstance(period, Refusal):
            raise NoInsight(_without_query_choices(period))
        return period

    def named_period(self, text: str) -> Period:
        """All of it, though it may reach past the data."""
        period = parse_period(text, self.engine.today, self.calendar)
        if period is None or not period.bounded:
            raise NoInsight(f'"{text}" is not a period with two ends, such as 2025 or 2025-Q4.')
        return period

    def require(self, *narrowing: Filter, **fields: Any) -> Grid:
        query = Query(filters=(*self.filters, *narrowing), **fields)
        result = self.engine.run(query)
        if isinstance(result, Refusal):
            raise NoInsight(_without_query_choices(result))
        return grid_of(query, result)

    def query(self, *narrowing: Filter, **fields: Any) -> Grid | None:
        try:
            return self.require(*narrowing, **fields)
        except NoInsight:
            return None

    def keep(self, grid: Grid) -> Grid:
        """With its id, so that it can be cited."""
        same = (
            kept
            for kept in self.grids
            if grid.lineage.query and kept.lineage == grid.lineage and kept.bridge == grid.bridge
        )
        if grid.id or (grid := next(same, grid)).id:
            return grid
        self.grids.append(grid.model_copy(update={"id": self.id_at(len(self.grids))}))
        return self.grids[-1]

    def worked(
        self, formula: str, inputs: Iterable[Grid], period: Period | None, *cells: tuple[Measure, Decimal]
    ) -> Grid:
        """Figures that code worked out from other results."""
        kept = [self.keep(grid) for grid in inputs]
        line = Line(amounts=tuple(amount for _, amount in cells))
        lineage = Lineage(formula=formula, inputs=tuple(dict.fromkeys(grid.id for grid in kept)))
        conditions = tuple(c for c in kept[0].conditions if all(c in grid.conditions for grid in kept))
        measures = tuple(measure for measure, _ in cells)
        fields = {"groups": 1, "period": period, "conditions": conditions, "lineage": lineage}
        return self.keep(Grid(measures=measures, lines=(line,), total=line, qualifiers=kept[0].qualifiers, **fields))

    def revise(self, grid: Grid, **changes: object) -> None:
        place = next(place for place, kept in enumerate(self.grids) if kept.id == grid.id)
        self.grids[place] = self.grids[place].model_copy(update=changes)

    def observe(self, grid: Grid, code: str, *parts: str | Citation, subject: str = "") -> None:
        held = next(kept for kept in self.grids if kept.id == grid.id)
        observation = Observation(code=code, parts=tuple(part for part in parts if part != ""), subject=subject)
        self.revise(grid, observations=(*held.observations, observation))

    def finished(self) -> tuple[Grid, ...]:
        """Whichever of its observations is cited brings the notes on the whole."""
        return tuple(
            grid.model_copy(update={"notes": (*self.notes, *grid.notes)}) if grid.observations else grid
            for grid in self.grids
        )


def _without_query_choices(refusal: Refusal) -> Refusal:
    """An analysis is not a query, so of a query's fields only its period can be chosen again."""
    return refusal.model_copy(update={"choices": tuple(c for c in refusal.choices if set(c.query) <= {"period"})})


def column_of(grid: Grid, role: Role) -> int | None:
    return next((place for place, measure in enumerate(grid.measures) if measure.role == role), None)


def amount_in(grid: Grid | None, row: int | None = None, role: Role | int = "value") -> Decimal | None:
    """`role` is the first column with that role, or a column's place."""
    column = role if grid is None or isinstance(role, int) else column_of(grid, role)
    amount = grid.line(row).amounts[column] if grid and isinstance(column, int) else None
    return amount if isinstance(amount, Decimal) else None


def cite(grid: Grid, row: int | None = None, role: Role | int = "value", *, size: bool = False) -> Citation:
    column = role if isinstance(role, int) else column_of(grid, role)
    assert grid.id and column is not None, "Only a cell of a grid that was kept can be cited."
    return Citation(artifact=grid.id, row=row, column=column, is_size=size)


def only(field: str, members: Sequence[object] | str | None) -> Filter:
    if members is None:
        return Filter(field=field, op="blank")
    return Filter.model_validate({"field": field, "values": [members] if isinstance(members, str) else members})
