"""Where a year would end, on a stated method. Nothing here is a forecast of Milliner's own, or worded as a fact."""

from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from milliner.evidence import subjects
from milliner.evidence.artifacts import Citation, Grid, Line, Measure
from milliner.evidence.claims.changes import judgement
from milliner.evidence.claims.items import proviso
from milliner.evidence.formats import inline, listed
from milliner.evidence.insights.wording import result_of, short_label
from milliner.evidence.insights.workpaper import NoInsight, Parts, Workpaper, amount_in, cite
from milliner.notes import basis
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Metric, Unit
from milliner.semantic.query import Filter

Method = Literal["budget", "forecast", "run_rate", "runway"]
RECENT = 3
"""How many months a run rate is the average of."""
OF_ACTUALS = ("period-in-progress", "partial-period", "stale-source")
"""Notes that mean nothing for a plan, whose months are meant to be in the future."""
COUNTS = {1: "month", 2: "two months", 3: "three months"}
PLAN_METHOD = "The outlook is the actual figures to date plus the {} for the remaining months. It is not a prediction."
RATE_METHOD = (
    "A run rate is the average of the last three complete months, one-offs included. It ignores season and growth."
)


@dataclass(frozen=True)
class Horizon:
    whole: Period
    closed: Period
    """The latest complete month."""
    remaining: list[Period]

    @property
    def has_begun(self) -> bool:
        return self.whole.start < self.closed.end


def outlook(
    paper: Workpaper, metric_name: str | None, method: Method | None, period: str | None, as_at: str | None
) -> None:
    metrics = [paper.metric(metric_name)] if metric_name else _usual_metrics(paper)
    closed = paper.named_period(as_at) if as_at else paper.latest(metrics[0].name)
    if closed.grain != "month":
        raise NoInsight("An outlook needs complete months of figures.")
    if method == "runway" or metrics[0].concept in ("cash", "balance", "runway", "burn"):
        return tell_runway(paper, closed)
    whole = paper.named_period(period) if period else paper.calendar.period_of(closed.end, "year")
    whole = paper.calendar.period_of(whole.start, whole.grain) if whole.to_date and whole.grain else whole
    remaining = paper.calendar.periods_between(max(closed.end, whole.start), whole.last, "month")
    if not remaining and method != "run_rate":
        raise NoInsight(f"{whole.label} is complete, so it has actual figures and no outlook.")
    for metric in metrics:
        _tell(
            paper,
            _named_for_its_account(metric, paper),
            Horizon(whole, closed, remaining),
            method,
            is_first=metric is metrics[0],
        )
    if metric_name is None and method is None:
        with suppress(NoInsight):
            tell_runway(paper, closed)
    return None


def _named_for_its_account(metric: Metric, paper: Workpaper) -> Metric:
    """The books' general amount is called by the account that it is narrowed to."""
    names = [str(value) for each in paper.filters if each.op == "is" for value in each.values]
    return metric.model_copy(update={"label": listed(names)}) if metric.concept == "amount" and names else metric


def _usual_metrics(paper: Workpaper) -> list[Metric]:
    books = paper.books
    names = [books.metrics[name] for name in ("operating_profit", "revenue") if name in books.metrics] if books else []
    return [paper.catalog.metrics[name] for name in names] or [paper.lead()]


def _tell(paper: Workpaper, metric: Metric, horizon: Horizon, method: Method | None, *, is_first: bool) -> None:
    recent = recent_months(paper, metric, horizon.closed)
    actual = _to_date(paper, metric, horizon)
    so_far, rate = amount_in(actual) or Decimal(), (amount_in(recent) or Decimal()) / len(recent.lines or [0])
    scenario, planned = _plan(paper, metric, horizon, method)
    cells = {"actual": ("Actual to date", so_far)}
    if planned:
        rest = amount_in(planned) or Decimal()
        cells |= {"remaining": (f"Remaining {scenario}", rest), "outlook": ("Outlook", so_far + rest)}
    at_rate = so_far + rate * len(horizon.remaining)
    budget = _planned(
        paper, metric, "budget", paper.calendar.periods_between(horizon.whole.start, horizon.whole.last, "month")
    )
    if budget and horizon.has_begun:
        target = amount_in(budget) or Decimal()
        cells |= {
            "budget": ("Budget", target),
            "variance": ("Variance", cells.get("outlook", ("", at_rate))[1] - target),
        }
    cells |= {"rate": ("Monthly run rate", rate), "at_rate": ("At run rate", at_rate)}
    cells |= {"annual": ("Annual run rate", rate * 12)} if method == "run_rate" else {}
    formula = "The outlook is actual plus remaining plan. At run rate, each remaining month is the last three's average"
    inputs = [grid for grid in (actual, planned, budget, recent) if grid]
    unit = recent.measures[0].unit
    grid = paper.worked(
        formula,
        inputs,
        horizon.whole,
        *((_measure(metric, key, heading, unit), amount) for key, (heading, amount) in cells.items()),
    )
    paper.notes += [
        basis("outlook-method", words) for words in (*[PLAN_METHOD.format(scenario)] * bool(planned), RATE_METHOD)
    ]
    words = _Outlook(grid, metric, horizon, list(cells), COUNTS[len(recent.lines)])
    parts = (
        words.on_plan(str(scenario), is_first=is_first)
        if planned
        else words.at_run_rate(is_annual=method == "run_rate")
    )
    paper.observe(grid, "outlook", *parts, subject=metric.label)


def _measure(metric: Metric, key: str, heading: str, unit: Unit) -> Measure:
    role: Literal["change", "value"] = "change" if key == "variance" else "value"
    is_supposed = key not in ("actual", "budget", "remaining")
    return Measure(
        metric=key,
        label=metric.label.removesuffix(" (ledger)"),
        heading=heading,
        role=role,
        unit=unit,
        polarity=metric.polarity,
        what_if=is_supposed,
    )


@dataclass(frozen=True)
class _Outlook:
    grid: Grid
    metric: Metric
    horizon: Horizon
    keys: list[str]
    months: str

    def on_plan(self, scenario: str, *, is_first: bool) -> Parts:
        horizon = self.horizon
        rest = (
            short_label(horizon.remaining[0], horizon.closed)
            if len(horizon.remaining) == 1
            else f"the rest of {horizon.whole.label}"
        )
        opening = (
            f"If {rest if horizon.has_begun else horizon.whole.label} comes in on {scenario}, "
            if is_first
            else f"With the remaining months on {scenario}, "
        )
        name, figure = self._named("outlook")
        when = f" for {horizon.whole.label}{self._where}" * is_first
        other_name, other = self._named("at_rate")
        rate: Parts = (f" At the run rate of the last {self.months}, {other_name} would be ", other, ".")
        rate = rate if is_first and self.months == COUNTS[RECENT] else ()
        return f"{opening}{name}{when} would be ", figure, *self._against_budget(), ".", *rate

    def at_run_rate(self, *, is_annual: bool) -> Parts:
        opening, (name, figure) = f"At the run rate of the last {self.months}, ", self._named("at_rate")
        ending = (
            f"{name} for {self.horizon.whole.label}{self._where} would be ",
            figure,
            *self._against_budget(),
            ".",
        )
        if not is_annual:
            return opening, *ending
        name, monthly = self._named("rate")
        annual = (
            f"{opening}{name}{self._where} would be ",
            monthly,
            " a month, or ",
            self._named("annual")[1],
            " a year.",
        )
        return (*annual, " On that basis, ", *ending) if self.horizon.remaining else annual

    @property
    def _where(self) -> str:
        return "" if self.metric.concept == "amount" and len(self.grid.conditions) == 1 else proviso(self.grid)

    def _named(self, key: str) -> tuple[str, Citation]:
        column = self.keys.index(key)
        name, is_loss = result_of(
            self.metric.label.removesuffix(" (ledger)"), amount_in(self.grid, None, column) or Decimal()
        )
        return name if self.metric.concept == "amount" else inline(name), cite(self.grid, None, column, size=is_loss)

    def _against_budget(self) -> Parts:
        change = amount_in(self.grid, None, self.keys.index("variance")) if "variance" in self.keys else None
        if not change:
            return ()
        verdict = judgement(change, self.metric.polarity)
        side = f"{verdict} than" if verdict else "above" if change > 0 else "below"
        return (
            ", ",
            cite(self.grid, None, self.keys.index("variance"), size=True),
            f" {side} the {self.horizon.whole.grain or 'period'}'s budget",
        )


def recent_months(paper: Workpaper, metric: Metric, closed: Period, *, may_be_empty: bool = False) -> Grid:
    """The last three months that the data has, with a line for each. They must add up, or nothing can be projected."""
    first = paper.calendar.period_of(
        max(subjects.first_monthly_day(metric, paper.catalog), paper.calendar.shift(closed, 1 - RECENT).start), "month"
    )
    grid = paper.require(
        metrics=(metric.name,), grain="month", period=paper.calendar.span(first.start, closed.end).dates
    )
    total = Decimal() if may_be_empty and not grid.lines else amount_in(grid)
    parts = sum(amount_in(grid, row) or 0 for row in range(len(grid.lines)))
    if (
        total is None
        or abs(total - parts) > Decimal("0.01")
        or len(grid.dimensions) > 1
        or not paper.engine.is_additive(metric.name)
    ):
        raise NoInsight(f"{metric.label} does not add up from month to month, so it cannot be projected.")
    months = paper.calendar.periods_between(first.start, closed.last, "month")
    held = {str(line.members[0]): line for line in grid.lines}
    lines = tuple(
        held.get(str(month.start)) or Line(members=(str(month.start),), amounts=(Decimal(),)) for month in months
    )
    captions = {str(month.start): month.label for month in months}
    return grid.model_copy(
        update={
            "lines": lines,
            "groups": len(lines),
            "dimensions": (grid.dimensions[0].model_copy(update={"captions": captions}),),
        }
    )


def _to_date(paper: Workpaper, metric: Metric, horizon: Horizon) -> Grid | None:
    if not horizon.has_begun:
        return None
    so_far = paper.calendar.span(horizon.whole.start, min(horizon.closed.end, horizon.whole.end))
    return paper.require(metrics=(metric.name,), period=so_far.dates)


def _plan(paper: Workpaper, metric: Metric, horizon: Horizon, method: Method | None) -> tuple[str | None, Grid | None]:
    """The latest view comes first: a forecast, if one covers every remaining month."""
    held = [plan.scenario for plan in paper.catalog.metrics.values() if plan.plans == metric.name and plan.scenario]
    wanted = [each for each in sorted(held, key=lambda each: each == "budget") if method is None or method in each]
    for scenario in wanted:
        if grid := _planned(paper, metric, scenario, horizon.remaining):
            return scenario, grid
    if method in ("budget", "forecast"):
        raise NoInsight(
            f"The data has no {method} for {inline(metric.label)} that covers the rest of {horizon.whole.label}. "
            "Ask for its run rate."
        )
    return None, None


def _planned(paper: Workpaper, metric: Metric, scenario: str, months: list[Period]) -> Grid | None:
    """None unless the plan reaches every one of the months."""
    plan = next((m for m in paper.catalog.metrics.values() if (m.plans, m.scenario) == (metric.name, scenario)), None)
    if plan is None or not months:
        return None
    filters = tuple(_on_table(each, plan.tables[0], paper) for each in paper.filters)
    query = replace(paper, filters=filters).query
    period = paper.calendar.span(months[0].start, months[-1].end).dates
    reach = replace(paper, filters=()).query(metrics=(plan.name,), grain="month", period=period)
    is_covered = reach and set(months) <= _months_in(reach, months)
    grid = query(metrics=(plan.name,), period=period) if is_covered else None
    if grid is None or amount_in(grid) is None:
        return None
    return grid.model_copy(update={"notes": tuple(note for note in grid.notes if note.code not in OF_ACTUALS)})


def _months_in(grid: Grid, months: list[Period]) -> set[Period]:
    held = {
        member for row, line in enumerate(grid.lines) if amount_in(grid, row) is not None for member in line.members
    }
    return {month for month in months if str(month.start) in held}


def _on_table(wanted: Filter, table: str, paper: Workpaper) -> Filter:
    """A plan has its own column of the same name as the actuals'."""
    own = f"{table}.{wanted.field.rpartition('.')[2]}"
    return wanted.model_copy(update={"field": own}) if own in paper.catalog.fields else wanted


def tell_runway(paper: Workpaper, closed: Period) -> None:
    cash = next((metric for name in ("cash", "balance") for metric in subjects.named(name, paper.catalog)), None)
    if cash is None or cash.unavailable:
        raise NoInsight((cash and cash.unavailable) or "The data has no cash balance, so it has no runway.")
    window = paper.calendar.span(paper.calendar.shift(closed, -RECENT).start, closed.end)
    grid = paper.require(metrics=(cash.name,), grain="month", period=window.dates)
    balances = [amount_in(grid, row) for row in range(len(grid.lines))]
    if len(balances) != RECENT + 1 or balances[0] is None or balances[-1] is None:
        raise NoInsight("A runway needs the cash balance at the end of each of the last four months.")
    grid, burn = paper.keep(grid), (balances[0] - balances[-1]) / RECENT
    cells = [(_measure(cash, "burn", "Monthly burn", grid.measures[0].unit), burn)]
    cells += (
        [(_measure(cash, "runway", "Runway in months", Unit()), balances[-1] / burn)] if burn > 0 < balances[-1] else []
    )
    worked = paper.worked(
        "Burn is the fall in cash over three months, divided by three. Runway is cash divided by burn",
        [grid],
        closed,
        *cells,
    )
    paper.notes.append(
        basis("runway-method", "Runway is cash divided by its average monthly fall over the last three months.")
    )
    rate, held = cite(worked, size=True), cite(grid, RECENT)
    if len(cells) > 1:
        months = cite(worked, None, 1).model_copy(update={"places": 1})
        fall = ("Cash has fallen by an average of ", rate, " a month over the last three months.")
        paper.observe(
            worked, "runway", *fall, " At that rate, the ", held, " held would last about ", months, " months."
        )
    elif balances[-1] <= 0:
        paper.observe(worked, "runway", "There is no runway to measure, since cash is ", held, ".")
    else:
        paper.observe(
            worked,
            "runway",
            "Cash has risen by an average of ",
            rate,
            " a month over the last three months, to ",
            held,
            ", so at that rate it would not run out.",
        )
