"""Follows an account's movement down to the party, and to the entry, where one explains it."""

from dataclasses import dataclass
from decimal import Decimal
from statistics import median
from typing import Any

from milliner.books.model import Account
from milliner.evidence.artifacts import Grid
from milliner.evidence.insights.screening import is_private, series_in
from milliner.evidence.insights.wording import day_of, quoted
from milliner.evidence.insights.workpaper import Parts, Workpaper, amount_in, cite, only
from milliner.semantic.calendars import Period
from milliner.semantic.query import Filter
from milliner.semantic.results import Member

DETAILS = ("date", "party", "memo", "type", "document")
EXPLAINS = (0.6, 1.5)
"""Between these shares of a movement, one thing is its cause."""
RIVAL = 0.5
"""If another party moved by this share of the leader's movement, either way, the account is simply lumpy."""
STANDS_OUT = 2
LOOK_BACK = 6
NEARLY_ALL = 0.9
KINDS = ("bill", "invoice", "journal", "credit note", "payment", "refund")


@dataclass(frozen=True)
class CauseClause:
    """A clause that follows the movement, from its comma on."""

    parts: Parts = ()
    is_entry: bool = False
    absent: Member = None
    """The party from whom nothing came."""


def cause_of(paper: Workpaper, account: Account, period: Period, movement: Decimal) -> CauseClause:
    """`movement` is on the account's own side."""
    books, party = paper.catalog.books, paper.ledger_field("party")
    if books is None or not books.has_postings or is_private(account) or not movement:
        return CauseClause()
    own = [only(str(paper.ledger_field("account")), account.name)]
    parties, usual = _by_party(paper, own, period, party)
    if parties is None:
        return CauseClause()
    now = {
        line.members[0] if party else None: float(amount_in(parties, row) or 0)
        for row, line in enumerate(parties.lines)
    }
    moves = {name: (now.get(name, 0) - usual.get(name, 0)) / float(movement) for name in now | usual}
    leader = max(moves, key=lambda name: moves[name], default=None)
    if EXPLAINS[0] <= moves.get(leader, 0) <= EXPLAINS[1]:
        narrowed = [*own, *([only(party, None if leader is None else str(leader))] if party else [])]
        if entry := _one_entry(paper, narrowed, period, movement, is_new=not usual.get(leader)):
            return CauseClause(entry, is_entry=True)
        is_alone = all(abs(move) <= RIVAL * moves[leader] for name, move in moves.items() if name != leader)
        if leader is not None and is_alone:
            return CauseClause(
                _party(paper, parties, leader, now, is_up=movement > 0), absent=None if now.get(leader) else leader
            )
    sole = next(
        (name for name, amount in now.items() if name and amount >= NEARLY_ALL * sum(map(abs, now.values()))), None
    )
    return CauseClause(_party(paper, parties, sole, now, is_up=True) if sole and movement > 0 else ())


def _by_party(
    paper: Workpaper, own: list[Filter], period: Period, party: str | None
) -> tuple[Grid | None, dict[Member, float]]:
    """This period's amounts, and what each party usually has in a period of that length."""
    assert paper.catalog.books
    fields = {"metrics": (paper.catalog.books.metrics["amount"],), "dimensions": tuple(filter(None, [party]))}
    calendar = paper.calendar
    first = paper.catalog.fields[str(paper.ledger_field("date"))].first or period.start
    start = max(calendar.shift(calendar.period_of(period.start, "month"), -LOOK_BACK).start, first)
    months = [month for month in calendar.periods_between(start, period.start, "month") if month.end <= period.start]
    history = (
        paper.query(*own, **fields, grain="month", period=calendar.span(months[0].start, months[-1].end).dates)
        if months
        else None
    )
    length = len(calendar.periods_between(period.start, period.last, "month"))
    series = series_in(history, months) if history and history.lines else {}
    usual = {members[0] if party else None: median(amounts) * length for members, amounts in series.items()}
    return paper.query(*own, **fields, period=period.dates), usual


def _one_entry(paper: Workpaper, narrowed: list[Filter], period: Period, movement: Decimal, *, is_new: bool) -> Parts:
    """A party's only entry in a month is its regular one, unless the party is new. Among many, it must stand out."""
    assert paper.catalog.books
    fields = {name: field for name in DETAILS if (field := paper.ledger_field(name))}
    metric = paper.catalog.books.metrics["amount"]
    query: dict[str, Any] = {"metrics": (metric,), "dimensions": tuple(fields.values())}
    whole = paper.query(*narrowed, **query, period=period.dates)
    months = len(paper.calendar.periods_between(period.start, period.last, "month"))
    if whole is None or not whole.lines or not (is_new or whole.groups > months):
        return ()
    shares = [float((amount_in(whole, row) or 0) / movement) for row in range(len(whole.lines))]
    share, line = min(zip(shares, whole.lines, strict=True), key=lambda pair: abs(pair[0] - 1))
    grid = (
        paper.query(*narrowed, **query, period=str(line.members[0])[:10])
        if EXPLAINS[0] <= share <= EXPLAINS[1]
        else None
    )
    if grid is None or line not in grid.lines:
        return ()
    row = grid.lines.index(line)
    entry = dict(zip(fields, line.members, strict=False))
    others = sorted(shares)[:-1] if share == max(shares) else shares
    is_one_extra = entry.get("party") and whole.groups <= months + 1
    if not is_one_extra and share < STANDS_OUT * max(others, default=0):
        return ()
    kind = next((kind for kind in KINDS if kind in str(entry.get("type")).casefold()), "entry")
    kind = "credit" if movement < 0 and kind != "credit note" else kind
    where = ", ".join(str(each) for each in (entry.get("party"), day_of(entry["date"])) if each)
    about = f": {quoted(entry['memo'])}" if entry.get("memo") else ""
    extent = "mostly " * (share < NEARLY_ALL)
    return f", {extent}from one {kind} of ", cite(paper.keep(grid), row, size=True), f"{about} ({where})"


def _party(paper: Workpaper, parties: Grid, name: Member, now: dict[Member, float], *, is_up: bool) -> Parts:
    if not now.get(name):
        return (f", with nothing from {name}",)
    if len([amount for amount in now.values() if amount]) == 1:
        return (f", all of it with {name}",) if is_up else ()
    if is_up:
        return (f", mainly with {name}",)
    row = next(row for row, line in enumerate(parties.lines) if line.members[0] == name)
    return f", mainly with {name}, down to ", cite(paper.keep(parties), row)
