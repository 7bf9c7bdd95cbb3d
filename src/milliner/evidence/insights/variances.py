"""The books' result for a period, and the accounts that made it differ from budget or from the period before."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from milliner.books.model import Account, Books
from milliner.evidence.artifacts import Bridge, Grid, Line, Lineage, Measure, Role
from milliner.evidence.claims.items import proviso
from milliner.evidence.formats import during, inline
from milliner.evidence.insights.anomaly import Anomaly
from milliner.evidence.insights.entries import EXPLAINS, CauseClause, cause_of
from milliner.evidence.insights.wording import result_of, short_label, variance, was
from milliner.evidence.insights.workpaper import NoInsight, Parts, Workpaper, amount_in, cite, only
from milliner.evidence.statements import StatementRequest, statement
from milliner.semantic.calendars import Period
from milliner.semantic.results import Heading, Refusal

INCOME = re.compile(r"(?i)\b(revenues?|sales|income|turnover|fees)\b")
RESULT = "operating_profit"
OPERATING_LINES = ("revenue", "cogs", "other_operating_income", "operating_expenses")
MOST_ADVERSE, MOST_FAVOURABLE, MOST_STEPS = 4, 2, 6
OF_ACTIVITY, OF_THE_LARGEST = Decimal("0.01"), Decimal("0.08")
"""A variance is worth a sentence if it is this share of income or costs, and of the largest variance."""
LEAST_STREAK, STREAK_SHARE = 3, Decimal("0.4")


def profit_and_loss(paper: Workpaper, period: Period, baselines: Sequence[str], depth: str = "accounts") -> Grid:
    """Against the first of the baselines that the books have."""
    for compare in (*([each] for each in baselines), []):
        fields = {"period": period.dates, "compare": compare, "depth": depth, "filters": paper.filters}
        grid = statement(paper.engine, StatementRequest.model_validate({"statement": "profit_and_loss", **fields}))
        if isinstance(grid, Refusal):
            raise NoInsight(grid)
        if grid.baseline or not compare:
            return grid
    raise AssertionError("The last try has no baseline to lack.")


def row_of(grid: Grid, key: str) -> int | None:
    return grid.statement.row(key) if grid.statement else None


def tell_result(paper: Workpaper, grid: Grid, code: str, opening: str = "") -> None:
    """`opening` names the period, in place of the grid's own."""
    row, period = row_of(grid, RESULT), grid.period
    assert period is not None
    name, is_loss = result_of("Operating profit", amount_in(grid, row) or Decimal())
    subject = f"{opening}, {inline(name)} was " if opening else f"{name} {during(period)}{proviso(grid)} was "
    against = (", which is ", *variance(grid, row, "up")) if grid.baseline else ()
    paper.observe(grid, code, subject, cite(grid, row, size=is_loss), *against, ".")


def tell_revenue(paper: Workpaper, grid: Grid) -> None:
    if (row := row_of(grid, "revenue")) is not None:
        against = (", which is ", *variance(grid, row, "up")) if grid.baseline else ()
        paper.observe(grid, "revenue", "Revenue was ", cite(grid, row), *against, ".")


def effects_in(grid: Grid) -> dict[int, Decimal]:
    """Each account's effect on profit, by its row, the largest first."""
    rows = grid.statement.rows if grid.statement else ()
    changes = {n: amount_in(grid, n, "change") for n, row in enumerate(rows) if row.account}
    effects = {n: change if rows[n].polarity == "up" else -change for n, change in changes.items() if change}
    return dict(sorted(effects.items(), key=lambda pair: -abs(pair[1])))


def profit_bridge(grid: Grid, books: Books) -> Grid:
    """From the baseline's operating profit to the actual one, by account."""
    total, unit = row_of(grid, RESULT), grid.measures[0].unit
    lines = {account.name: account.line for account in books.accounts}
    effects = {str(grid.lines[n].members[0]): effect for n, effect in effects_in(grid).items()}
    steps = [(name, effect) for name, effect in effects.items() if lines[name] in OPERATING_LINES]
    named = [step for step in steps[:MOST_STEPS] if abs(step[1]) >= OF_THE_LARGEST * abs(steps[0][1])]
    named.sort(key=lambda step: (step[1] < 0, -abs(step[1])))
    rest = sum(effect for _, effect in steps) - sum(effect for _, effect in named)
    others = [Line(members=("All other accounts",), amounts=(None, None, Decimal(rest)), standing="rest")] * bool(rest)
    columns: tuple[tuple[Role, str], ...] = (
        ("value", "Actual"),
        ("baseline", "Baseline"),
        ("effect", "Effect on profit"),
    )
    return Grid(
        dimensions=(Heading(name="account", label="Account"),),
        measures=tuple(
            Measure(metric=RESULT, label="Operating profit", heading=h, role=r, unit=unit, polarity="up")
            for r, h in columns
        ),
        lines=(*(Line(members=(name,), amounts=(None, None, effect)) for name, effect in named), *others),
        total=Line(amounts=tuple(amount_in(grid, total, role) for role in ("value", "baseline", "change"))),
        groups=len(named) + len(others),
        bridge=Bridge(by="member", spread="concentrated" if named else "flat"),
        lineage=Lineage(
            formula="Each account's variance: more income adds to profit, and more cost takes from it",
            inputs=(grid.id,),
        ),
        **grid.model_dump(include={"period", "baseline", "is_against_plan", "conditions"}),
    )


def tell_causes(paper: Workpaper, grid: Grid, bridge: Grid, books: Books, unusual: Sequence[Anomaly]) -> list[Anomaly]:
    """Gives the anomalies that it has not told. A month's is told apart from a quarter's variance."""
    accounts, left = {account.name: account for account in books.accounts}, list(unusual)
    grain = grid.period.grain if grid.period else None
    for row in _telling(grid):
        account = accounts[str(grid.lines[row].members[0])]
        parts, told = _told(paper, grid, row, account, [each for each in left if each.period.grain == grain])
        left = [each for each in left if each not in told]
        paper.observe(bridge, "variance", *parts, subject=account.name)
    if not list(_telling(grid)):
        paper.observe(bridge, "no-variance", f"No account was materially different from {grid.baseline}.")
    return left


def _telling(grid: Grid) -> Iterator[int]:
    effects = effects_in(grid)
    sizes = (
        amount_in(grid, row_of(grid, key)) if row_of(grid, key) is not None else None
        for key in ("revenue", "operating_expenses")
    )
    least = max(
        OF_ACTIVITY * max(abs(size or Decimal()) for size in sizes),
        OF_THE_LARGEST * max(map(abs, effects.values()), default=0),
    )
    room = {True: MOST_ADVERSE, False: MOST_FAVOURABLE}
    for row, effect in effects.items():
        room[effect < 0] -= 1
        if abs(effect) >= least and room[effect < 0] >= 0:
            yield row


def _told(
    paper: Workpaper, grid: Grid, row: int, account: Account, unusual: Sequence[Anomaly]
) -> tuple[Parts, list[Anomaly]]:
    """The variance, what is behind it, and what its history adds; with the anomalies that this has covered."""
    assert grid.period is not None
    change, opening = amount_in(grid, row, "change") or Decimal(), _variance(grid, row, account)
    own = [each for each in unusual if each.account == account.name][:1]
    if own and own[0].kind in ("duplicate", "missing"):
        return (*opening, ".", *own[0].remark), own
    cause = cause_of(paper, account, grid.period, change) if amount_in(grid, row) else CauseClause()
    told = [each for each in unusual if each.kind == "quiet" and each.subject == cause.absent] + own
    remark = () if cause.is_entry else told[0].remark if told else _streak(paper, grid, account, change)
    return (*opening, *(cause.parts or _department(paper, grid, account, change)), ".", *remark), told


def _variance(grid: Grid, row: int, account: Account) -> Parts:
    assert grid.statement is not None
    name, plan, change = account.name, grid.baseline, amount_in(grid, row, "change") or Decimal()
    is_cost = grid.statement.rows[row].polarity == "down"
    if not amount_in(grid, row):
        against = (
            (f"a {plan} of ", cite(grid, row, "baseline"))
            if grid.is_against_plan
            else (cite(grid, row, "baseline"), f" in {plan}")
        )
        return f"Nothing was booked to {name}, against ", *against
    if not amount_in(grid, row, "baseline"):
        return (
            f"{name} {was(name)} ",
            cite(grid, row),
            f", with no {plan}" if grid.is_against_plan else f", against nothing in {plan}",
        )
    is_plain_income = not is_cost and account.line == "revenue" and not INCOME.search(name)
    name = f"Revenue from {name}" if is_plain_income and (amount_in(grid, row) or 0) > 0 else name
    is_contra = all((amount_in(grid, row, role) or 0) < 0 for role in ("value", "baseline"))
    is_more = (change > 0) != is_contra
    if grid.is_against_plan:
        side = ("over" if is_more else "under") if is_cost or is_contra else ("ahead of" if is_more else "short of")
    else:
        side = "higher than in" if is_more else "lower than in"
    return f"{name} {was(name)} ", cite(grid, row, "change", size=True), f" {side} {plan}"


def _department(paper: Workpaper, grid: Grid, account: Account, change: Decimal) -> Parts:
    """Where the account is spread over several, and one has the variance."""
    department, books = paper.ledger_field("department"), paper.catalog.books
    if not (department and books and grid.period):
        return ()
    compare = grid.baseline if grid.is_against_plan else "prior_period"
    fields = {
        "metrics": (books.metrics["amount"],),
        "dimensions": (department,),
        "period": grid.period.dates,
        "compare": compare,
    }
    split = paper.query(only(str(paper.ledger_field("account")), account.name), **fields)
    for row, line in enumerate(split.lines) if split and len(split.lines) > 1 else ():
        share = float((amount_in(split, row, "change") or 0) / change)
        if line.members[0] and EXPLAINS[0] <= share <= EXPLAINS[1]:
            return (f", mainly in {line.members[0]}",)
    return ()


def _streak(paper: Workpaper, grid: Grid, account: Account, change: Decimal) -> Parts:
    """A variance that has run for months is not this month's news."""
    period, books = grid.period, paper.catalog.books
    if not (books and period and grid.is_against_plan and period.grain == "month"):
        return ()
    year = paper.calendar.span(paper.calendar.period_of(period.last, "year").start, period.end)
    fields = {"metrics": (books.metrics["amount"],), "grain": "month", "period": year.dates, "compare": grid.baseline}
    months = paper.query(only(str(paper.ledger_field("account")), account.name), **fields)
    shares = [(amount_in(months, row, "change") or 0) / change for row in range(len(months.lines))] if months else []
    length = next((n for n, share in enumerate(reversed(shares)) if share < STREAK_SHARE), len(shares))
    if length < LEAST_STREAK:
        return ()
    return (f" It has been so every month since {short_label(paper.calendar.shift(period, 1 - length), period)}.",)
