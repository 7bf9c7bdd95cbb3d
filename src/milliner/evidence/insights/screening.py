"""What is screened for anomalies: a set of books by account, or else a table's main metric by its categories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import median

from milliner.books.model import Account, Books
from milliner.evidence import subjects
from milliner.evidence.artifacts import Grid
from milliner.evidence.insights.history import Series
from milliner.evidence.insights.workpaper import Workpaper, amount_in, only
from milliner.semantic.calendars import Period
from milliner.semantic.catalog import Metric
from milliner.semantic.query import Filter
from milliner.semantic.results import Member
from milliner.sources.tables import Grain

PERIODS_IN_A_YEAR: Mapping[Grain, int] = {"week": 52, "month": 12, "quarter": 4, "year": 1}
LOOK_BACK: Mapping[Grain, int] = {"week": 56, "month": 25, "quarter": 12, "year": 10}
MOST_SPLITS = 3
MOST_PARTIES = 300
Members = tuple[Member, ...]


@dataclass(frozen=True)
class Screen:
    paper: Workpaper
    metric: Metric
    """For books, this is profit or one of its parts, so that it holds only the accounts of interest."""
    last: Period
    """The latest whole period to examine."""
    books: Books | None

    @property
    def grain(self) -> Grain:
        return self.last.grain or "month"

    @property
    def year(self) -> int:
        return PERIODS_IN_A_YEAR[self.grain]

    @cached_property
    def periods(self) -> list[Period]:
        """Those that the data covers whole, up to the last."""
        calendar, first = self.paper.calendar, subjects.first_monthly_day(self.metric, self.paper.catalog)
        start = max(calendar.shift(self.last, -LOOK_BACK[self.grain]).start, min(first, self.last.start))
        periods = calendar.periods_between(start, self.last.last, self.grain)
        opening = periods[0]
        is_partial = (first - opening.start) > (opening.end - opening.start) / 4 and first < opening.last
        return periods[1:] if is_partial and not self.books and len(periods) > 1 else periods

    @cached_property
    def whole(self) -> Series:
        return self.series().get((), [0.0] * len(self.periods))

    @cached_property
    def splits(self) -> list[str]:
        if self.books:
            return [str(self.paper.ledger_field("account"))]
        return [heading.name for heading in subjects.dimensions(self.metric, ["few"], self.paper.engine)[:MOST_SPLITS]]

    @cached_property
    def size(self) -> float:
        """A usual period's activity, of which any anomaly must be a fair share. For books: income or costs."""
        if not self.books:
            return median(map(abs, self.whole[-12:]))
        accounts = self.series(self.splits[0]).values()
        sides = (
            median(sum(max(sign * each[at], 0) for each in accounts) for at in range(len(self.periods))[-12:])
            for sign in (1, -1)
        )
        return max(sides)

    def window(self, periods: int | None = None) -> str:
        return self.paper.calendar.span(self.periods[-(periods or 0) :][0].start, self.last.end).dates

    def series(
        self, *dimensions: str, filters: Sequence[Filter] = (), metric: str | None = None
    ) -> dict[Members, Series]:
        """Empty if the data cannot be split that way, or only into too many parts."""
        fields = {"metrics": (metric or self.metric.name,), "dimensions": dimensions, "grain": self.grain}
        grid = self.paper.query(*filters, **fields, period=self.window())
        if grid is None or not grid.is_complete or len(grid.dimensions) != len(dimensions) + 1:
            return {}
        return series_in(grid, self.periods)

    def largest(self, dimension: str, metric: str) -> list[Filter]:
        """Narrows a long list of parties to those that could matter."""
        grid = self.paper.query(metrics=(metric,), dimensions=(dimension,), period=self.window(), limit=MOST_PARTIES)
        names = [line.members[0] for line in grid.lines if line.members[0] is not None] if grid else []
        return [] if grid is None or grid.is_complete or not names else [only(dimension, names)]

    def account(self, name: object) -> Account | None:
        return next((one for one in self.books.accounts if one.name == name), None) if self.books else None

    def is_cost(self, account: Account | None) -> bool:
        return bool(account and self.books and self.books.lines[account.line].normal == "debit")

    def sign_of(self, account: Account | None) -> int:
        """What turns an account's part in the metric, such as a cost's in profit, into its own amount."""
        is_of_credits = self.metric.formula.startswith("-")
        return -1 if account and self.is_cost(account) == is_of_credits else 1

    def shown_metric(self) -> str:
        """The one in which an account's amounts are positive on its own side."""
        return self.books.metrics["amount"] if self.books else self.metric.name


def series_in(grid: Grid, periods: Sequence[Period]) -> dict[Members, Series]:
    places = {period.start.isoformat(): place for place, period in enumerate(periods)}
    dated = next(
        place for place, heading in enumerate(grid.dimensions) if heading.captions or heading.name in PERIODS_IN_A_YEAR
    )
    found: dict[Members, list[float]] = {}
    for row, line in enumerate(grid.lines):
        members = (*line.members[:dated], *line.members[dated + 1 :])
        if (place := places.get(str(line.members[dated]))) is not None:
            found.setdefault(members, [0.0] * len(periods))[place] += round(float(amount_in(grid, row) or Decimal()), 2)
    return dict(found)


def is_private(account: Account | None) -> bool:
    """Its entries name people and what they are paid."""
    return account is not None and "payroll" in account.tags
