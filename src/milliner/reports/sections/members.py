"""Who makes up a metric, who moved it most, and who is out of line by more than the materiality threshold."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid
from milliner.evidence.claims import Item
from milliner.evidence.claims.items import CellRef
from milliner.evidence.collection import row_name
from milliner.evidence.formats import inline
from milliner.reports.contents import Content, change_of, section, where_of
from milliner.reports.facts import Facts, is_adverse, is_material, movement
from milliner.reports.specs import RowSpec, TableSpec, VisualSpec
from milliner.reports.template import SectionSpec
from milliner.semantic.catalog import Field, Metric
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Result

MOST_WATCHED = 2


@section("metrics", "by")
def breakdown(section: SectionSpec, facts: Facts, content: Content) -> None:
    most = facts.audience.depth
    for metric in facts.metrics(section.metrics):
        for by, grid in _splits(metric, section, facts):
            title = f"{metric.label} by {inline(by)}"
            if facts.is_new("breakdown", title):
                rows = [_row(ref) for ref in _lines(grid, metric)[:most]]
                largest = change_of(CellRef(grid, 0, metric.name))
                content.add(VisualSpec, kind="bars", artifact=grid.id, title=title, most=most, takeaway=largest)
                content.add(TableSpec, title=title, rows=[*rows, _total(grid, rows)])


@section("metrics", "by")
def parties(section: SectionSpec, facts: Facts, content: Content) -> None:
    """The books' largest customers or suppliers. Payroll, and entries with no party, are in no ranking."""
    books = facts.books
    names = [books.metrics[name] for name in section.metrics if name in books.metrics] if books else []
    for metric in (facts.catalog.metrics[name] for name in names):
        field = facts.catalog.fields.get(f"{metric.tables[0]}.{section.by[0]}")
        for period in filter(None, (facts.spec.period, facts.year_to_date)) if field else ():
            assert field is not None
            private = _payroll_filters(metric, field, facts)
            most = facts.audience.depth
            grid = facts.query(period, private, metrics=[metric.name], dimensions=[field.name], limit=most)
            if grid and len(grid.lines) > 1:
                when, largest = ", year to date" * (period != facts.spec.period), Item(kind="rank", artifact=grid.id)
                title = f"{metric.label.removesuffix(' (ledger)')} by {inline(field.label)}{when}"
                content.add(VisualSpec, kind="bars", artifact=grid.id, title=title, most=most, takeaway=largest)


def _payroll_filters(metric: Metric, party: Field, facts: Facts) -> list[Filter]:
    """None are needed if payroll is booked with no names."""
    filters = subjects.without_payroll(facts.books, party.table) if facts.books and metric.polarity == "down" else []
    named = (*(each.model_copy(update={"op": "is"}) for each in filters), Filter(field=party.name, op="not_blank"))
    found = facts.engine.run(Query(metrics=(metric.name,), filters=named)) if filters else None
    return [] if isinstance(found, Result) and not any(value for row in found.rows for value in row.values) else filters


@section("metrics", "by")
def movers(section: SectionSpec, facts: Facts, content: Content) -> None:
    """From a bridge, so that a member who is new or lost is a mover too."""
    for metric in facts.metrics(section.metrics):
        for baseline in facts.baselines(metric, section.against, 1):
            for by in facts.dimensions(metric, section.by)[: section.most]:
                period = facts.spec.period
                grids = facts.grids(
                    "explain_change", period, metric=metric.name, compare=baseline, dimensions=[by.name]
                )
                for grid in [grid for grid in grids if grid.bridge and grid.bridge.by == "member"][:1]:
                    title = f"Change in {inline(metric.label)} against {grid.baseline}, by {inline(by.label)}"
                    cause = Item(kind="driver", artifact=grid.id)
                    content.add(VisualSpec, kind="diverging", artifact=grid.id, title=title, takeaway=cause)


@section("metrics", "by")
def exceptions(section: SectionSpec, facts: Facts, content: Content) -> None:
    """Members that are materially worse: a table for each metric and baseline, the worst first."""
    for metric in facts.metrics(section.metrics):
        splits = list(_splits(metric, section, facts))
        lines, kinds = (ref for _, grid in splits for ref in _lines(grid, metric)), {g.id: by for by, g in splits}
        found = [ref for ref in lines if is_adverse(ref) and is_material(ref, facts.template.materiality)]
        found.sort(key=lambda ref: -abs(movement(ref)))
        worst = (ref for ref in found if 2 * abs(movement(ref)) >= abs(movement(found[0])))
        untold = (ref for ref in worst if facts.is_new("cause", ref.grid.line(ref.row).members))
        content.watch += map(change_of, islice(untold, MOST_WATCHED))
        for baseline in dict.fromkeys(ref.grid.baseline for ref in found):
            own = [ref for ref in found if ref.grid.baseline == baseline]
            rows = [_row(ref, kinds[ref.grid.id]) for ref in own[: facts.audience.depth]]
            which = "The largest exceptions" if len(own) > len(rows) else "Exceptions"
            title = f"{which}: {inline(metric.label)} worse than {baseline} by {_threshold(metric, facts)} or more"
            content.add(TableSpec, title=title, rows=rows, takeaway=change_of(own[0]))


def _splits(metric: Metric, section: SectionSpec, facts: Facts) -> Iterator[tuple[str, Grid]]:
    """Against the first baseline that can be split that way: a budget is seldom set by every dimension."""
    for by in facts.dimensions(metric, section.by)[: section.most]:
        baselines = (*facts.baselines(metric, section.against), None)
        period = facts.spec.period
        grids = (facts.query(period, metrics=[metric.name], dimensions=[by.name], compare=each) for each in baselines)
        grid = next(filter(None, grids), None)
        if grid and grid.total and len(grid.lines) > 1 and len(grid.dimensions) == 1:
            yield by.label, grid


def _lines(grid: Grid, metric: Metric) -> list[CellRef]:
    return [CellRef(grid, row, metric.name) for row in range(len(grid.lines))]


def _row(ref: CellRef, kind: str = "") -> RowSpec:
    """Among members of several dimensions, each is said to be of its own."""
    label = f"{kind}: {row_name(ref.grid, ref.row or 0)}" if kind else ""
    return RowSpec(artifacts=[ref.grid.id], metric=ref.metric, where=where_of(ref), label=label)


def _total(grid: Grid, rows: list[RowSpec]) -> RowSpec:
    return RowSpec(artifacts=[grid.id], emphasis="total", label="Total, with the rest" * (len(rows) < grid.groups))


def _threshold(metric: Metric, facts: Facts) -> str:
    least = facts.template.materiality
    if metric.unit.kind == "ratio":
        return f"{_hundredths(least.points)} point{'s' * (_hundredths(least.points) != '1')}"
    return f"{_hundredths(least.share)}% of the total"


def _hundredths(fraction: Decimal) -> str:
    return f"{(fraction * 100).normalize():f}"
