"""A query's result as an artifact. A comparison gains its change and its growth here."""

from collections.abc import Collection, Iterator
from decimal import Decimal

from milliner.evidence.artifacts import Grid, Line, Lineage, Measure, Ranking, Role
from milliner.evidence.collection import short_name
from milliner.evidence.formats import format_amount, inline
from milliner.semantic.catalog import Unit
from milliner.semantic.query import Query
from milliner.semantic.results import Amount, Heading, Result, Row

RATIO, POINTS = Unit(kind="ratio"), Unit(kind="points")


def grid_of(query: Query, result: Result) -> Grid:
    baseline = baseline_label(query, result)
    measures = tuple(measure for metric in result.metrics for measure in _measures(metric, result, baseline))
    # The engine's total ignores `having`, so it would be worded under a condition that it does not meet.
    is_misleading = query.having and not query.summary
    total = None if result.total is None or is_misleading else _line(result.total, result, measures)
    from_nothing = _from_nothing(result)
    return Grid(
        dimensions=result.dimensions,
        measures=measures,
        lines=tuple(_line(row, result, measures, from_nothing) for row in result.rows),
        total=total,
        groups=result.groups,
        truncated=result.truncated,
        ranking=_ranking(query, result, measures),
        period=result.period,
        baseline=baseline,
        is_against_plan=result.scenario is not None,
        conditions=result.conditions,
        qualifiers=result.qualifiers,
        lineage=Lineage(query=query, sql=result.sql, origins=result.origins),
        notes=result.notes,
    )


def working(grid: Grid, row: int | None, column: int) -> str | None:
    """How a ratio was reached: "Profit $30 ÷ revenue $120". None for any other figure."""
    amounts = grid.line(row).parts.get(column)
    if not amounts:
        return None
    (top, bottom), (above, below) = grid.measures[column].parts, amounts
    return f"{top.label} {format_amount(above, top.unit)} ÷ {inline(bottom.label)} {format_amount(below, bottom.unit)}"


def difference(value: Amount, baseline: Amount) -> Decimal | None:
    return value - baseline if isinstance(value, Decimal) and isinstance(baseline, Decimal) else None


def growth(value: Amount, baseline: Amount) -> Decimal | None:
    """On a zero or negative base, growth is not meaningful."""
    change = difference(value, baseline)
    return change / baseline if change is not None and isinstance(baseline, Decimal) and baseline > 0 else None


def change_unit(unit: Unit) -> Unit:
    return POINTS if unit.kind == "ratio" else unit


def baseline_label(query: Query, result: Result) -> str | None:
    if result.scenario or not query.compare or query.summary:
        return result.scenario
    if result.baseline_period and not (query.grain and query.period is None):
        return result.baseline_period.label
    return "a year before" if query.compare == "prior_year" else f"the {query.grain or 'period'} before"


def _measures(metric: Heading, result: Result, baseline: str | None) -> Iterator[Measure]:
    def measure(role: Role, heading: str, unit: Unit = metric.unit) -> Measure:
        parts = metric.parts if role in ("value", "baseline") else ()
        return Measure(
            metric=metric.name,
            label=metric.label,
            heading=heading,
            role=role,
            unit=unit,
            polarity=metric.polarity,
            what_if=metric.what_if,
            parts=parts,
        )

    if baseline is None:
        yield measure("value", metric.label)
        return
    is_dated = result.period and not result.scenario
    yield measure("value", f"{metric.label}, {result.period.label}" if result.period and is_dated else metric.label)
    yield measure("baseline", f"{metric.label}, {baseline}")
    word = "Variance" if result.scenario else "Change"
    heading = word if len(result.metrics) == 1 else f"{word} in {inline(metric.label)}"
    if metric.unit.kind != "date":
        yield measure("change", heading, change_unit(metric.unit))
    if metric.unit.kind not in ("date", "ratio", "points"):
        yield measure("growth", f"{heading} %", RATIO)


def _from_nothing(result: Result) -> list[str]:
    """The metrics in which a new member rose from nothing, and a lost one fell to it.

    Rule: missing-is-not-zero. That is not so of a period without data, nor of a member that a plan does not cover.
    """
    if result.scenario or any(heading.captions or heading.unit.kind == "date" for heading in result.dimensions):
        return []
    rows = [row for row in (*result.rows, result.total) if row and row.baseline]
    return [
        metric.name
        for place, metric in enumerate(result.metrics)
        if metric.name in result.additive
        and any(row.values[place] is not None for row in rows)
        and any(row.baseline[place] is not None for row in rows)
    ]


def _line(row: Row, result: Result, measures: tuple[Measure, ...], from_nothing: Collection[str] = ()) -> Line:
    places = {metric.name: place for place, metric in enumerate(result.metrics)}
    amounts = tuple(_amount(row, places[m.metric], m.role, m.metric in from_nothing) for m in measures)
    ratios = {n: places[m.metric] + len(places) * (m.role == "baseline") for n, m in enumerate(measures) if m.parts}
    parts = {column: row.parts[place] for column, place in ratios.items() if place < len(row.parts)}
    return Line(members=row.members, amounts=amounts, parts=parts)


def _amount(row: Row, place: int, role: Role, is_from_nothing: bool) -> Amount:
    value, baseline = row.values[place], row.baseline[place] if row.baseline else None
    if role == "change" and is_from_nothing and (value is None) != (baseline is None):
        return difference(value or Decimal(0), baseline or Decimal(0))
    if role == "change":
        return difference(value, baseline)
    if role == "growth":
        return growth(value, baseline)
    return baseline if role == "baseline" else value


def _ranking(query: Query, result: Result, measures: tuple[Measure, ...]) -> Ranking | None:
    """The column that the lines are sorted by, if it is one that they show."""
    if not query.order:
        return Ranking(column=0, descending=True) if measures and result.is_largest_first else None
    first = query.order[0]
    asked = dict(zip(query.metrics, dict.fromkeys(measure.metric for measure in measures), strict=False))
    for column, measure in enumerate(measures):
        is_named = measure.role == "value" and asked.get(first.by, short_name(first.by)) == measure.metric
        if is_named or (first.by == measure.role and measure.metric == measures[0].metric):
            return Ranking(column=column, descending=first.descending)
    return None
