"""`summary` is short for a stage and a figure over its rows."""

from collections.abc import Callable

from milliner.notes import basis
from milliner.semantic.catalog import Metric
from milliner.semantic.compiler.aggregation import AggregatePlan
from milliner.semantic.compiler.binding import units
from milliner.semantic.compiler.binding.terms import is_ratio
from milliner.semantic.compiler.context import QueryContext
from milliner.semantic.compiler.execution.result_rows import metric_heading
from milliner.semantic.compiler.refusals import ASK, RATIOS, QueryRefused, listed
from milliner.semantic.compiler.select import sql
from milliner.semantic.compiler.select.from_clause import FromClause
from milliner.semantic.compiler.stages import Plan
from milliner.semantic.query import Filter, Query, column_name

COUNT = "count"
AddStage = Callable[[str, Query], Plan]


def as_stages(context: QueryContext, query: Query, add_stage: AddStage) -> Query:
    """What is left to ask, once the query itself has become a stage."""
    if query.limit or not (query.dimensions or query.grain or query.union):
        raise QueryRefused(ASK, "A summary needs dimensions or a grain, and no limit.")
    if query.summary != COUNT and (not query.grain or not query.metrics or query.having or query.compare):
        raise QueryRefused(ASK, "An average over periods needs a metric and a grain, and no `having` or `compare`.")
    name = free_name(context, "groups")
    plan = add_stage(name, query.model_copy(update={"order": ()}))
    if isinstance(plan, AggregatePlan) and query.summary != COUNT:
        return _averaged(context, name, plan, add_stage)
    counted = [units.inline(column.attribute.label) for column in context.routes.stages[name].dimensions]
    things = [units.plural_of(units.member_named_by(label) or label) for label in counted]
    label = f"Number of {'combinations of ' * (len(things) > 1)}{listed(things)}"
    count = Metric(name=free_name(context, "number"), label=label, formula=f"count({name})", tables=(name,))
    context.extend(metrics=[count])
    return Query(metrics=(count.name,))


def names_of(query: Query) -> tuple[str, ...]:
    """What the metrics of a summary are called."""
    return (COUNT,) if query.summary == COUNT else query.metrics


def free_name(context: QueryContext, wanted: str) -> str:
    return sql.unique_name(wanted, [*context.catalog.entities, *context.catalog.metrics, *context.names.computed])


def _averaged(context: QueryContext, stage: str, plan: AggregatePlan, add_stage: AddStage) -> Query:
    grain, names = plan.query.grain, []
    if unfit := [figure for figure in plan.request.shown if is_ratio(figure.term) or figure.unit == units.DATE]:
        raise QueryRefused(RATIOS, f"{unfit[0].label} cannot be averaged over {grain}s. Ask for it as a whole.")
    periods = _periods_with_rows(context, plan, add_stage)
    context.disclose(
        basis("average-method", f"The average is over the {grain}s for which the data has rows: {periods:,}.")
    )
    for figure in plan.request.shown:
        unit = metric_heading(figure, plan.currencies).unit
        average = Metric(
            name=free_name(context, f"average_{column_name(figure.name)}"),
            label=f"Average {units.inline(figure.label)} per {grain}",
            formula=f"sum({stage}.{column_name(figure.name)}) / {periods}",
            tables=(stage,),
            unit=unit,
            polarity=figure.polarity,
        )
        context.extend(metrics=[average])
        names.append(average.name)
    return Query(metrics=tuple(names), dimensions=plan.query.dimensions)


def _periods_with_rows(context: QueryContext, plan: AggregatePlan, add_stage: AddStage) -> int:
    """Rule: missing-is-not-zero. A month in which one region sold nothing counts, and a month with no data does not."""
    query, measure = plan.query, plan.request.measures[0]
    on_dates = tuple(f for f in query.filters if context.names.attribute(f.field, measure.table).unit == units.DATE)
    counted = query.metrics[0] if measure.timing else f"count({measure.table})"
    trend = Query(metrics=(counted,), filters=on_dates, period=query.period, time=query.time, grain=query.grain)
    having = () if measure.timing else (Filter(field=counted, op="gte", values=(1,)),)
    add_stage(name := free_name(context, "periods"), trend.model_copy(update={"having": having}))
    return int(context.probe(FromClause(context, name).select({"size": sql.count()}))[0][0])
