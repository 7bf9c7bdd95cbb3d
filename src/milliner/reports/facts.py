"""What sections build from. It runs nothing: it looks up the run's results, and notes those that are still wanted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from milliner.books.model import Books, StatementKind
from milliner.evidence import subjects
from milliner.evidence.artifacts import Artifact, Grid
from milliner.evidence.claims.changes import judgement
from milliner.evidence.claims.items import CellRef
from milliner.evidence.packs import ReportSpec
from milliner.notes import texts
from milliner.reports.template import Against, Audience, Materiality, ReportTemplate, SectionSpec
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Catalog, Metric
from milliner.semantic.engine import Engine
from milliner.semantic.query import Filter
from milliner.semantic.results import Heading

STANDING_TOOLS = ("query", "statement")
"""Those that fetch figures, rather than analyse them."""
SCHEDULED = ("kpis", "statement", "scorecard")


class DataRequest(NamedTuple):
    tool: str
    arguments: Mapping[str, Any]


Lookup = Callable[[DataRequest], tuple[Artifact, ...] | str | None]
"""A call's artifacts, or why it was refused, or None if it has yet to be made."""


@dataclass
class Facts:
    template: ReportTemplate
    spec: ReportSpec
    engine: Engine
    lookup: Lookup
    wanted: list[DataRequest] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    shown: set[object] = field(default_factory=set)

    @property
    def catalog(self) -> Catalog:
        return self.engine.catalog

    @property
    def audience(self) -> Audience:
        return self.template.audiences[self.spec.audience]

    @property
    def year_to_date(self) -> Period | None:
        """None if the period is itself all of the year so far, is shorter than a month, or is not about money."""
        period, lead = self.spec.period, self.catalog.metrics[self.spec.metrics[0]]
        if period.grain in ("day", "week") or not (lead.unit.kind == "money" or self.template.is_issued):
            return None
        so_far = self.catalog.calendar.span(self.catalog.calendar.period_of(period.last, "year").start, period.end)
        return so_far if so_far.start < period.start else None

    @property
    def books(self) -> Books | None:
        return subjects.profit_books(self.engine, self.spec.filters) if not self.spec.has else None

    def applies(self, section: SectionSpec) -> bool:
        if section.when is None:
            return True
        if self.books is None:
            return section.when != "books"
        is_beyond = not self.is_of_the_books(self.catalog.metrics[self.spec.metrics[0]])
        return section.when == "books" or (section.when == "beyond-books" and is_beyond)

    @property
    def has_overview(self) -> bool:
        """If so, that leads the report, and explains the books' figures."""
        kinds = (self.template.sections[name].kind for name in self.audience.sections)
        return self.books is not None and "overview" in kinds

    def is_of_the_books(self, metric: Metric) -> bool:
        return (books := self.books) is not None and books.role_of(metric.tables[0]) is not None

    def statement(self, kind: StatementKind, period: Period | None, **arguments: object) -> Grid | None:
        if self.catalog.books is None or kind not in self.catalog.books.statements:
            return None
        return next(iter(self.grids("statement", period, (), statement=kind, **arguments)), None)

    def is_new(self, *what: object) -> bool:
        """True once, so that no two sections show one thing."""
        is_new = what not in self.shown
        self.shown.add(what)
        return is_new

    def metrics(self, names: Iterable[str]) -> list[Metric]:
        found = (next(filter(None, map(self._metrics, name.split("|"))), []) for name in names)
        return list({metric.name: metric for metrics in found for metric in metrics}.values())

    def lines(self, section: SectionSpec) -> list[Metric]:
        """A statement's lines must add up, so all come from the one table that has most of them."""
        if section.kind != "statement":
            return self.metrics(section.metrics)[: section.most if section.kind == "kpis" else None]
        options = [subjects.named(name, self.catalog) for name in section.metrics]
        tables = [metric.tables for metrics in options for metric in metrics]
        source = max(tables, key=tables.count, default=None)
        return [line for metrics in options for line in [m for m in metrics if m.tables == source][:1]]

    def _metrics(self, name: str) -> list[Metric]:
        topic = [self.catalog.metrics[metric] for metric in self.spec.metrics]
        if name == "topic":
            return [*topic, *(part for metric in topic for part in subjects.parts_of(metric, self.catalog))]
        return (topic if name == "lead" else subjects.named(name, self.catalog))[:1]

    def dimensions(self, metric: Metric, wanted: Sequence[str]) -> list[Heading]:
        """Those that the request named come first, and one that it narrows to a single member is left out."""
        found = subjects.dimensions(metric, [*self.spec.dimensions, *wanted], self.engine)
        fixed = {each.field for each in self.spec.filters if each.op == "is" and len(each.values) == 1}
        return [heading for heading in found if heading.name not in fixed]

    def call(self, tool: str, **arguments: object) -> tuple[Artifact, ...]:
        request = DataRequest(tool, to_jsonable_python({name: value for name, value in arguments.items() if value}))
        found = self.lookup(request)
        if found is None:
            self.wanted.append(request)
        elif isinstance(found, str):
            self.refusals.append(found)
        else:
            self.used += [artifact.id for artifact in found]
            return found
        return ()

    def grids(
        self, tool: str, period: Period | None, filters: Sequence[Filter] = (), **arguments: object
    ) -> list[Grid]:
        """A call within the report's own filters."""
        restrictions = {"filters": (*self.spec.filters, *filters), "has": self.spec.has}
        dumped = {key: [each.model_dump(exclude_defaults=True) for each in part] for key, part in restrictions.items()}
        found = self.call(tool, period=period and period.dates, **dumped, **arguments)
        return [artifact for artifact in found if isinstance(artifact, Grid)]

    def query(self, period: Period | None, filters: Sequence[Filter] = (), **arguments: object) -> Grid | None:
        return next(iter(self.grids("query", period, filters, **arguments)), None)

    def baseline(self, metric: Metric, against: Against) -> str | None:
        """What a query is to `compare` with, if the data has it for the report's period."""
        plan = subjects.plan_for(metric, self.catalog)
        options = {"plan": [plan] if plan else [], "history": ["prior_year", "prior_period"]}.get(against, [against])
        totals = ((option, self.total(metric, option)) for option in options)
        return next((option for option, total in totals if total and total.has("change")), None)

    def baselines(self, metric: Metric, against: Iterable[Against], most: int = 2) -> list[str]:
        found: list[str] = []
        for each in against:
            if len(found) < most and (baseline := self.baseline(metric, each)) and baseline not in found:
                found.append(baseline)
        return found

    def totals(self, metric: Metric, baselines: Sequence[str], period: Period | None = None) -> list[CellRef]:
        """The metric against each, or else alone."""
        compared = [total for baseline in baselines if (total := self.total(metric, baseline, period))]
        return compared or [total for total in [self.total(metric, None, period)] if total]

    def total(self, metric: Metric, compare: str | None, period: Period | None = None) -> CellRef | None:
        """One query serves every scheduled metric of a table. If that is refused, the metric is tried alone.

        A baseline that starts late would cut the period to match, so it counts as missing.
        """
        period = period or self.spec.period
        for names in dict.fromkeys([self._fellows(metric, compare), (metric.name,)]):
            if grid := self.query(period, metrics=names, compare=compare):
                if grid.total is None:
                    self.refusals.append(f"{metric.label} has no single total. {' '.join(texts(grid.notes))}".strip())
                ref, starts_late = CellRef(grid, None, metric.name), grid.period and grid.period.start > period.start
                return ref if ref.has("value") and not starts_late else None
        return None

    @cached_property
    def _scheduled(self) -> list[Metric]:
        sections = (self.template.sections[name] for name in self.audience.sections)
        kinds = [kind for kind in SCHEDULED if kind != "statement" or not self.books]
        return [
            metric
            for section in sections
            if section.kind in kinds and self.applies(section)
            for metric in self.lines(section)
        ]

    def _fellows(self, metric: Metric, compare: str | None) -> tuple[str, ...]:
        is_plan = compare not in (None, "prior_year", "prior_period")
        alike = (m for m in (*self._scheduled, metric) if m.tables == metric.tables)
        return tuple({m.name: m for m in alike if not is_plan or subjects.plan_for(m, self.catalog) == compare})


def covers(grid: Grid, period: Period) -> bool:
    return grid.period is not None and (grid.period.start, grid.period.end) == (period.start, period.end)


def movement(ref: CellRef) -> Decimal:
    amount = ref.figure("effect" if ref.grid.bridge else "change").amount if ref.grid.baseline else None
    return amount if isinstance(amount, Decimal) else Decimal()


def is_adverse(ref: CellRef) -> bool:
    return judgement(movement(ref), ref.grid.measures[ref.column()].polarity) == "worse"


def is_material(ref: CellRef, materiality: Materiality) -> bool:
    """A whole metric is judged against its own baseline, and a member against the whole."""
    size, whole = abs(movement(ref)), CellRef(ref.grid, None, ref.metric)
    if not size:
        return False
    if ref.grid.measures[ref.column()].unit.kind == "ratio":
        return size >= materiality.points
    base = whole.figure("baseline").amount
    least = materiality.growth if ref.row is None else materiality.share
    return isinstance(base, Decimal) and size >= least * abs(base)
