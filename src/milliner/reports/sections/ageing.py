"""Open items by how long they are overdue, and who owes the oldest."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise

from milliner.evidence import subjects
from milliner.evidence.claims import Item
from milliner.evidence.formats import format_amount, inline
from milliner.notes import basis
from milliner.reports.contents import Content, section
from milliner.reports.facts import Facts
from milliner.reports.sections.statements import aged
from milliner.reports.specs import RowSpec, TableSpec, VisualSpec
from milliner.reports.template import SectionSpec
from milliner.semantic.catalog import Field, Metric, Role, Unit
from milliner.semantic.query import Filter


@section("metrics")
def ageing(section: SectionSpec, facts: Facts, content: Content) -> None:
    """A list of open items is true only of the day that it was drawn up, so it must end in the report's period."""
    period = facts.spec.period
    for metric, due in () if aged(facts, content) else _open_items(section, facts):
        raised = facts.catalog.fields[facts.catalog.entities[due.table].time or ""]
        if raised is due or not (raised.last and period.start <= raised.last < period.end):
            content.notes.append(
                basis("not-aged", f"{metric.label} is not aged: the list of open items is not as at {period.label}.")
            )
        else:
            _age(metric, due, section, facts, content)


def _open_items(section: SectionSpec, facts: Facts) -> Iterator[tuple[Metric, Field]]:
    for metric in (metric for name in section.metrics for metric in subjects.named(name, facts.catalog)):
        dates = [field for field in facts.catalog.fields_of(metric.tables[0]) if field.role is Role.TIME]
        if metric.formula.startswith("sum("):
            yield from [(metric, date) for date in dates if "due" in date.short.split("_")][:1]


def _age(metric: Metric, due: Field, section: SectionSpec, facts: Facts, content: Content) -> None:
    day = facts.spec.period.last
    grids = {label: facts.query(None, band, metrics=[metric.name]) for label, band in _bands(due, day, section.bands)}
    rows = [
        RowSpec(artifacts=[grid.id], label=label, emphasis="total" if label == "Total" else "line")
        for label, grid in grids.items()
        if grid and grid.total and grid.total.amounts[0] is not None
    ]
    if len(rows) > 1:
        title = f"{metric.label} by age at {format_amount(day, Unit(kind='date'))}"
        content.add(TableSpec, title=title, rows=rows)
    overdue = [Filter(field=due.name, op="lt", values=(day.isoformat(),))]
    for by in facts.dimensions(metric, section.by)[:1]:
        grid = facts.query(None, overdue, metrics=[metric.name], dimensions=[by.name])
        if grid and grid.lines:
            title, most = f"Overdue by {inline(by.label)}", facts.audience.depth
            content.add(VisualSpec, kind="bars", artifact=grid.id, title=title, most=most)
            content.watch.append(Item(kind="level", artifact=grid.id))


def _bands(due: Field, day: date, limits: Sequence[int]) -> Iterator[tuple[str, list[Filter]]]:
    def at_least(days: int) -> Filter:
        return Filter(field=due.name, op="lte", values=((day - timedelta(days)).isoformat(),))

    def at_most(days: int) -> Filter:
        return Filter(field=due.name, op="gte", values=((day - timedelta(days)).isoformat(),))

    edges = [0, *limits]
    yield "Not yet overdue", [at_most(0)]
    for low, high in pairwise(edges):
        yield f"{low + 1} to {high} days overdue", [at_least(low + 1), at_most(high)]
    yield f"Over {edges[-1]} days overdue", [at_least(edges[-1] + 1)]
    yield from [("No due date", [Filter(field=due.name, op="blank")])] * bool(due.blanks)
    yield "Total", []
