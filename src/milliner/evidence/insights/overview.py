"""How a period went: its result, what caused it, cash, and anything unusual. This is page one of a pack."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from decimal import Decimal

from milliner.books.model import Books
from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid
from milliner.evidence.bridges.explain import explain
from milliner.evidence.claims.items import proviso
from milliner.evidence.collection import row_name
from milliner.evidence.formats import during, inline
from milliner.evidence.insights import variances
from milliner.evidence.insights.anomalies import anomalies, screen_of, tell_anomalies, tell_silence
from milliner.evidence.insights.cash import tell_cash, tell_overdue
from milliner.evidence.insights.season import tell_season
from milliner.evidence.insights.wording import joined, result_of, variance, was
from milliner.evidence.insights.workpaper import NoInsight, Workpaper, amount_in, cite
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Metric

BESIDE_THE_LEAD = (
    ("gross_margin", "profit_margin"),
    ("operating_profit", "profit", "gross_profit"),
    ("cash", "balance"),
)
"""For data that is not a set of books: the first of each that it has."""


def overview(paper: Workpaper, period_text: str | None) -> None:
    books = paper.books
    metric = paper.catalog.metrics[books.metrics["profit"]] if books else paper.lead()
    period = paper.period(period_text, metric.name)
    screen, unusual = None, []
    if books:
        grid, bridge = _result(paper, books, period)
    else:
        _headlines(paper, metric, period)
    table = paper.keep(Grid())
    with suppress(NoInsight):
        screen = screen_of(paper, metric, period)
        unusual = anomalies(screen, period)
    if books and bridge:
        unusual = variances.tell_causes(paper, grid, bridge, books, unusual)
    if screen:
        tell_anomalies(screen, period, table, unusual)
    if books:
        tell_cash(paper, period)
        tell_overdue(paper, books, period)


def find_anomalies(paper: Workpaper, period_text: str | None, metric_name: str | None, kinds: Collection[str]) -> None:
    books = paper.books
    whole = paper.catalog.metrics[books.metrics["profit"]] if books else paper.lead()
    metric = paper.metric(metric_name) if metric_name else whole
    if not (subjects.is_dated(metric, paper.catalog) and metric.tables):
        raise NoInsight(f"{metric.label} has no dates, so it has no history to be out of line with.")
    period, table = paper.period(period_text, metric.name), paper.keep(Grid())
    screen = screen_of(paper, metric, period)
    found = anomalies(screen, period, kinds)
    tell_anomalies(screen, period, table, found)
    if not found:
        tell_silence(screen, period, table, kinds)


def _result(paper: Workpaper, books: Books, period: Period) -> tuple[Grid, Grid | None]:
    """The profit and loss by account, and its bridge. A budget is what a board holds management to, so it is first."""
    plans = sorted(books.scenarios, key=lambda scenario: scenario != "budget")
    earlier = ("prior_period", "prior_year") if period.grain else ("prior_year", "prior_period")
    summary = paper.keep(variances.profit_and_loss(paper, period, (*plans, *earlier), "summary"))
    variances.tell_result(paper, summary, "result")
    variances.tell_revenue(paper, summary)
    year = paper.calendar.span(paper.calendar.period_of(period.last, "year").start, period.end)
    with suppress(NoInsight):
        so_far = (
            variances.profit_and_loss(paper, year, (*plans, "prior_year"), "summary")
            if year.start < period.start
            else None
        )
        if so_far and not any(note.code == "partial-period" for note in so_far.notes):
            variances.tell_result(paper, paper.keep(so_far), "year-to-date", "For the year to date")
    grid = paper.keep(variances.profit_and_loss(paper, period, (*plans, *earlier)))
    return grid, paper.keep(variances.profit_bridge(grid, books)) if grid.baseline else None


def _headlines(paper: Workpaper, lead: Metric, period: Period) -> None:
    """The lead against its plan, last year and the period before; then other figures; then the lead's cause."""
    plan = subjects.plan_for(lead, paper.catalog)
    compared = _comparisons(paper, lead, period, (plan, "prior_period", "prior_year"))
    _tell_figure(paper, lead, period, compared)
    for grid in compared[:1]:
        tell_season(paper, paper.keep(grid))
    for names in BESIDE_THE_LEAD:
        metric = next((metric for name in names for metric in subjects.named(name, paper.catalog)), None)
        if metric and metric != lead:
            with suppress(NoInsight):
                own = _comparisons(paper, metric, period, (subjects.plan_for(metric, paper.catalog), "prior_period"))
                _tell_figure(paper, metric, period, own[:1], is_first=False)
    if compared and compared[0].lineage.query:
        _tell_driver(paper, compared[0])


def _comparisons(paper: Workpaper, metric: Metric, period: Period, baselines: Sequence[str | None]) -> list[Grid]:
    grids = (paper.query(metrics=(metric.name,), period=period.dates, compare=each) for each in baselines if each)
    found = {grid.baseline: grid for grid in grids if grid and amount_in(grid, None, "change") is not None}
    return list(found.values())


def _tell_figure(
    paper: Workpaper, metric: Metric, period: Period, compared: Sequence[Grid], *, is_first: bool = True
) -> None:
    kept = [paper.keep(grid) for grid in compared or [paper.require(metrics=(metric.name,), period=period.dates)]]
    if (amount := amount_in(kept[0])) is None:
        raise NoInsight(f"{metric.label} has no single figure for {period.label}.")
    name, is_loss = result_of(metric.label, amount)
    where = f" {during(kept[0].period or period)}{proviso(kept[0])}" * is_first
    against = joined([variance(grid, None, metric.polarity) for grid in kept if grid.baseline])
    paper.observe(
        kept[0],
        "result",
        f"{name}{where} {was(name)} ",
        cite(kept[0], size=is_loss),
        ", " * bool(against),
        *against,
        ".",
    )


def _tell_driver(paper: Workpaper, overall: Grid) -> None:
    assert overall.lineage.query is not None
    grids = explain(paper.engine, overall.lineage.query)
    bridges = (
        [g for g in grids if g.bridge and g.bridge.by == "member" and not g.bridge.within]
        if isinstance(grids, tuple)
        else []
    )
    if bridges and bridges[0].bridge and bridges[0].bridge.spread == "concentrated":
        leaders, grid = bridges[0].bridge.leaders, paper.keep(bridges[0])
        sides = ["up" if (amount_in(grid, row, "effect") or Decimal()) > 0 else "down" for row in range(leaders)]
        steps = [
            (f"{row_name(grid, n)} ({side} ", cite(grid, n, "effect", size=True), ")") for n, side in enumerate(sides)
        ]
        moves = f"the largest move{'s' * (leaders > 1)} in {inline(overall.measures[0].label)}"
        opening = f"Against {overall.baseline}, {moves} by {inline(grid.dimensions[0].label)}"
        paper.observe(grid, "variance", f"{opening} {'were' if leaders > 1 else 'was'} ", *joined(steps), ".")
