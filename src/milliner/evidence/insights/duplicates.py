"""Entries that look like the same bill or invoice, booked twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid
from milliner.evidence.insights.screening import Screen
from milliner.evidence.insights.workpaper import amount_in
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Role
from milliner.semantic.query import Filter, Order
from milliner.semantic.results import Member

LOOK_BACK = 7
CLOSE_DAYS = 14
DETAILS = ("account", "party", "date", "document", "memo", "department", "entity")


class Entry(NamedTuple):
    amount: Decimal
    """Signed as it counts in the metric."""
    day: date
    party: Member
    account: Member = None
    document: Member = None
    memo: Member = None
    place: tuple[Member, ...] = ()
    """Its department and entity."""


def fields_of(screen: Screen) -> dict[str, str]:
    """Empty unless the data has single entries, with whom each was."""
    paper, catalog = screen.paper, screen.paper.catalog
    if screen.books:
        return (
            {name: field for name in DETAILS if (field := paper.ledger_field(name))}
            if screen.books.has_postings
            else {}
        )
    table = catalog.entities[screen.metric.tables[0]]
    suppliers = subjects.dimensions(screen.metric, ["suppliers"], paper.engine)
    if not suppliers or not table.time or catalog.fields[table.time].grain or screen.metric.polarity != "down":
        return {}
    texts = [field.name for field in catalog.fields_of(table.name) if field.role is Role.TEXT]
    return {"party": suppliers[0].name, "date": table.time} | ({"memo": texts[0]} if texts else {})


def duplicates(screen: Screen, period: Period, floor: float) -> list[tuple[Entry, Entry]]:
    """Each first booking and its repeat, which is in the period."""
    fields = fields_of(screen)
    alike: dict[tuple[Member, Member, Decimal], list[Entry]] = defaultdict(list)
    for entry in _entries(screen, fields, floor) if fields else ():
        alike[entry.account, entry.party, entry.amount].append(entry)
    habits = Counter(
        (account, party) for (account, party, _), same in alike.items() if _pairs(same, before=period.start)
    )
    found = []
    for (account, party, amount), same in alike.items():
        pairs = [pair for pair in _pairs(same) if period.start <= pair[1].day < period.end]
        is_usual = habits[account, party] > 1 or _is_a_standing_amount(same, period)
        if pairs and not is_usual and (account, party, -amount) not in alike:
            is_a_sale = screen.books and not screen.is_cost(screen.account(account))  # Customers do buy twice.
            found += [pair for pair in pairs if not is_a_sale or _is_the_same_document(*pair)][:1]
    return found


def _entries(screen: Screen, fields: dict[str, str], floor: float) -> Iterator[Entry]:
    """The largest, if there are too many. Rows that are alike in everything come as one, with their count."""
    metric, table = screen.metric.name, screen.metric.tables[0]
    large = Filter(
        field=metric, op="gte", values=(floor,), alternatives=(Filter(field=metric, op="lte", values=(-floor,)),)
    )
    grid = screen.paper.query(
        metrics=(metric, f"count({table})"),
        dimensions=tuple(fields.values()),
        period=screen.window(LOOK_BACK),
        having=(large,),
        order=(Order(by=metric, descending=not screen.metric.formula.startswith("-")),),
    )
    for row in range(len(grid.lines)) if grid else ():
        assert grid is not None
        yield from _on_line(grid, row, list(fields), floor)


def _on_line(grid: Grid, row: int, names: list[str], floor: float) -> list[Entry]:
    """A pair's amount is its average, so `repeats` checks that both rows have it."""
    cells, count = dict(zip(names, grid.lines[row].members, strict=False)), int(amount_in(grid, row, 1) or 1)
    amount = round((amount_in(grid, row) or Decimal()) / count, 2)
    if not cells["date"] or abs(amount) < floor or count > 2:
        return []
    own = {name: cells.get(name) for name in ("party", "account", "document", "memo")}
    place = (cells.get("department"), cells.get("entity"))
    return [Entry(amount, date.fromisoformat(str(cells["date"])[:10]), place=place, **own)] * count


def _pairs(same: Sequence[Entry], before: date = date.max) -> list[tuple[Entry, Entry]]:
    ordered = sorted((entry for entry in same if entry.day < before), key=lambda entry: entry.day)[-12:]
    return [pair for pair in combinations(ordered, 2) if _is_a_repeat(*pair)]


def _is_a_repeat(first: Entry, second: Entry) -> bool:
    """A cost that is shared equally among departments is not one. Nor are round amounts for different things."""
    if first.place != second.place or not (first.party or first.memo):
        return False
    if first.document and first.document == second.document and first.day == second.day:
        return first.memo == second.memo
    is_close, is_odd = (second.day - first.day).days <= CLOSE_DAYS, first.amount % 10 != 0
    is_one_month = (first.day.year, first.day.month) == (second.day.year, second.day.month)
    if _is_the_same_document(first, second):
        return bool(first.party) and (first.memo == second.memo or is_close)
    if first.memo == second.memo:
        return is_one_month or (is_close and is_odd)
    return bool(first.party) and is_odd and is_one_month


def _is_the_same_document(first: Entry, second: Entry) -> bool:
    return bool(first.document) and first.document == second.document


def _is_a_standing_amount(same: Sequence[Entry], period: Period) -> bool:
    """It comes as often in other months, as a weekly charge does; or is one month's bill, booked a little late."""
    months = Counter((entry.day.year, entry.day.month) for entry in same if entry.day < period.start)
    now = sum(period.start <= entry.day < period.end for entry in same)
    if any(count > 1 for count in months.values()):
        return True
    before = period.start.year * 12 + period.start.month - 2
    was_missed = len(months) > 1 and (before // 12, before % 12 + 1) not in months
    return len(months) > 1 and (now < 2 or was_missed)
