"""A result reduced to how many groups it has, or to the average of its periods."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from milliner.notes import basis
from milliner.semantic.compiler import units
from milliner.semantic.compiler.aggregation import aggregate
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.figures import Binder
from milliner.semantic.compiler.merging import is_ratio
from milliner.semantic.compiler.refusals import ASK, RATIOS, QueryRefused, listed
from milliner.semantic.query import Query
from milliner.semantic.results import Heading, Member, Result, Row

COUNT = "count"


def summarise(context: QueryContext, query: Query, result: Result) -> Result:
    if query.limit or not result.dimensions:
        raise QueryRefused(ASK, "A summary needs dimensions or a grain, and no limit.")
    if len(result.dimensions) != len(query.dimensions) + bool(query.grain) and result.total is None:
        raise QueryRefused(
            ASK, f"These figures must be kept apart by {result.dimensions[-1].label}. Filter on one first."
        )
    return _counted(result) if query.summary == COUNT else _averaged(context, query, result)


def _counted(result: Result) -> Result:
    counted = listed([units.inline(heading.label) for heading in result.dimensions])
    heading = Heading(name=COUNT, label=f"{units.sentence(counted)} count", unit=units.COUNT)
    row = Row(values=(Decimal(result.groups),))
    changes = {"dimensions": (), "metrics": (heading,), "rows": (row,), "total": row, "groups": 1, "truncated": False}
    return result.model_copy(update=changes | {"baseline_period": None, "scenario": None})


def _averaged(context: QueryContext, query: Query, result: Result) -> Result:
    if not query.grain or not query.metrics or query.having or query.compare or result.truncated:
        raise QueryRefused(ASK, "An average over periods needs a metric and a grain, and no `having` or `compare`.")
    for figure in map(Binder(context).figure, query.metrics):
        if is_ratio(figure.term) or figure.unit == units.DATE:
            raise QueryRefused(RATIOS, f"{figure.label} cannot be averaged over {query.grain}s. Ask for it as a whole.")
    periods = _periods_with_rows(context, query, result)
    context.disclose(
        basis("average-method", f"The average is over the {query.grain}s for which the data has rows: {periods:,}.")
    )
    groups: dict[tuple[Member, ...], list[Row]] = defaultdict(list)
    for row in result.rows:
        groups[row.members[1:]].append(row)
    rows = [Row(members=members, values=_means(own, periods)) for members, own in groups.items()]
    rows.sort(key=lambda row: row.values[0] or 0, reverse=True)
    changes = {"dimensions": result.dimensions[1:], "rows": tuple(rows), "groups": len(rows)}
    total = rows[0] if rows and not rows[0].members else None
    metrics = tuple(_as_average(heading, str(query.grain)) for heading in result.metrics)
    return result.model_copy(update=changes | {"metrics": metrics, "total": total})


def _periods_with_rows(context: QueryContext, query: Query, result: Result) -> int:
    """Rule: missing-is-not-zero. A month in which one region sold nothing counts, and a month with no data does not."""
    table = Binder(context).figure(query.metrics[0]).measures[0].table
    on_dates = tuple(f for f in query.filters if context.names.attribute(f.field, table).unit == units.DATE)
    trend = Query(
        metrics=(f"count({table})",), filters=on_dates, period=query.period, time=query.time, grain=query.grain
    )
    held = {row.members[0] for row in aggregate(context, trend).rows if row.values[0]}
    return len(held | {row.members[0] for row in result.rows})


def _means(rows: Sequence[Row], periods: int) -> tuple[Decimal | None, ...]:
    columns = zip(*(row.values for row in rows), strict=True)
    amounts = ([value for value in column if isinstance(value, Decimal)] for column in columns)
    return tuple(sum(column, Decimal()) / periods if column else None for column in amounts)


def _as_average(heading: Heading, grain: str) -> Heading:
    unit = units.NUMBER if heading.unit == units.COUNT else heading.unit
    return heading.model_copy(update={"label": f"Average {units.inline(heading.label)} per {grain}", "unit": unit})
