"""Accounts and members whose amounts have left their own history."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from milliner.evidence import subjects
from milliner.evidence.artifacts import Citation, Role
from milliner.evidence.formats import during, inline
from milliner.evidence.insights import history
from milliner.evidence.insights.anomaly import FLOORS, Anomaly, usual_amount
from milliner.evidence.insights.entries import cause_of
from milliner.evidence.insights.history import Departure, Series
from milliner.evidence.insights.screening import Screen
from milliner.evidence.insights.wording import has, it, short_label, was
from milliner.evidence.insights.workpaper import amount_in, cite, only
from milliner.semantic.calendars import Period
from milliner.semantic.query import Filter

OVER_PLAN = 3
ROLES: tuple[Role, ...] = ("value", "baseline")
FORESEEN = 0.35
"""A budget this close to the amount, as a share of its distance from the usual, expected it."""


def departures(screen: Screen, known: int) -> Iterator[Anomaly]:
    """An account's, or else the whole's and then the members' of the first category that has any."""
    floor = screen.size * FLOORS["one_off" if screen.books else "member"]
    for split in screen.splits if screen.books else (None, *screen.splits):
        found = False
        for members, series in screen.series(*filter(None, [split])).items():
            missing = history.absence(series[:known], screen.year) if screen.books else None
            is_material = missing and abs(missing.usual) >= screen.size * FLOORS["missing"]
            departure = missing if is_material else history.departure(series[:known], screen.year, floor)
            narrowing = [only(split, [members[0]])] if split and members[0] is not None else []
            if (
                departure
                and (narrowing or not split)
                and not _was_foreseen(screen, narrowing, series[:known], departure)
            ):
                found = bool(split)
                yield _departed(screen, narrowing, series[:known], departure)
        if found:
            return


def far_over_plan(screen: Screen, period: Period) -> Iterator[Anomaly]:
    """With too little history to go by, a cost that is several times its budget is taken for a one-off."""
    if not screen.books or not screen.splits:
        return
    paper, field = screen.paper, screen.splits[0]
    plan = subjects.plan_for(screen.metric, paper.catalog)
    grid = (
        paper.query(metrics=(screen.metric.name,), dimensions=(field,), period=period.dates, compare=plan)
        if plan
        else None
    )
    for row, line in enumerate(grid.lines) if grid else ():
        account = screen.account(line.members[0])
        actual, planned = (screen.sign_of(account) * (amount_in(grid, row, role) or Decimal()) for role in ROLES)
        is_far = actual >= OVER_PLAN * planned >= 0 and actual - planned >= screen.size * FLOORS["one_off"]
        if grid and account and screen.is_cost(account) and is_far:
            kept, name = paper.keep(grid), account.name
            against = (
                (f", against a {plan} of ", cite(kept, row, "baseline", size=True))
                if planned
                else (f", with no {plan}",)
            )
            cause = cause_of(paper, account, period, actual - planned).parts
            sentence = (f"{name} {was(name)} ", cite(kept, row, size=True), f" {during(period)}", *against, *cause, ".")
            yield Anomaly("one_off", name, period, float(actual - planned), sentence, account=name)


def _was_foreseen(screen: Screen, narrowing: list[Filter], series: Series, departure: Departure) -> bool:
    plan, period = subjects.plan_for(screen.metric, screen.paper.catalog), screen.periods[len(series) - 1]
    grid = plan and screen.paper.query(*narrowing, metrics=(screen.metric.name,), period=period.dates, compare=plan)
    planned = amount_in(grid or None, None, "baseline")
    if departure.kind == "missing":  # A budget is often spread evenly, so only none at all foresees nothing.
        return planned == 0
    return planned is not None and abs(series[-1] - float(planned)) < FORESEEN * abs(series[-1] - departure.usual)


def _departed(screen: Screen, narrowing: list[Filter], series: Series, departure: Departure) -> Anomaly:
    member = str(narrowing[0].values[0]) if narrowing else ""
    account, period = screen.account(member), screen.periods[len(series) - 1]
    name = member if account else " for ".join(filter(None, (screen.metric.label, member)))
    sign = screen.sign_of(account)
    usual = usual_amount(screen, narrowing, period, sign * departure.usual)
    first, gap = screen.periods[len(series) - departure.periods], sign * (series[-1] - departure.usual)
    found = Anomaly(departure.kind, name, first, abs(gap), (), account=account.name if account else None)
    if departure.kind == "missing":
        return _missing(screen, found, period, usual, is_cost=screen.is_cost(account))
    now = cite(
        screen.paper.keep(screen.paper.require(*narrowing, metrics=(screen.shown_metric(),), period=period.dates))
    )
    side = "high" if gap > 0 else "low"
    if departure.kind == "step":
        since = (f"been {side} since {short_label(first, screen.last)}, against about ", usual, " before.")
        opening = (f"{name} {was(name)} ", now, f" {during(period)}, and {has(name)} ")
        return replace(found, sentence=(*opening, *since), remark=(f" {it(name)} {has(name)} ", *since))
    cause = cause_of(screen.paper, account, period, Decimal(str(round(gap, 2)))).parts if account else ()
    if not departure.usual:
        sentence = (f"{name}, which {'are' if was(name) == 'were' else 'is'} usually nil, {was(name)} ", now)
        return replace(found, sentence=(*sentence, f" {during(period)}", *cause, "."), remark=(" It is usually nil.",))
    return replace(
        found,
        sentence=(
            f"{name} {was(name)} unusually {side} {during(period)}, at ",
            now,
            " against a usual ",
            usual,
            *cause,
            ".",
        ),
        remark=(f" {it(name)} came to ", now, ", against a usual ", usual, "."),
    )


def _missing(screen: Screen, found: Anomaly, period: Period, usual: Citation, *, is_cost: bool) -> Anomaly:
    is_recent = found.period == period
    last_seen = screen.paper.calendar.shift(found.period, -1)
    when = during(period) if is_recent else f"since {short_label(last_seen, screen.last)}"
    nothing = f"Nothing was booked to {found.subject}" if found.account else f"There was no {inline(found.subject)}"
    ending = "." + " An accrual may be missing." * (is_cost and is_recent)
    sentence = (f"{nothing} {when}, against a usual ", usual, ending)
    return replace(found, sentence=sentence, remark=(" It is usually about ", usual, ending))
