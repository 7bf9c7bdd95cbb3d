"""The phrases that observations share."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from milliner.evidence.artifacts import Grid
from milliner.evidence.claims.changes import judgement
from milliner.evidence.insights.workpaper import Parts, amount_in, cite
from milliner.semantic.calendars import MONTHS, Period

LONGEST_MEMO = 70
PROFIT = re.compile(r"\b(?:profit|income)\b", re.IGNORECASE)


def was(name: str) -> str:
    """ "Legal fees were", but "Cost of sales was"."""
    head = re.split(r" (?:of|per|on|for|from|to|-|–) |[(:,]", name, flags=re.IGNORECASE)[0].strip().casefold()
    return "were" if head.endswith("s") and not head.endswith(("ss", "us", "gas")) else "was"


def result_of(label: str, amount: Decimal) -> tuple[str, bool]:
    """A negative profit is called a loss, and then goes without its sign. Gives the name, and whether it does."""
    name = PROFIT.sub("loss", label) if amount < 0 else label
    return name[:1].upper() + name[1:], name != label


def variance(grid: Grid, row: int | None, polarity: str, against: str | None = None) -> Parts:
    """Such as "85.3k worse than budget"."""
    change, against = amount_in(grid, row, "change") or Decimal(), against or _baseline(grid)
    if not change:
        return (f"the same as {against}",)
    verdict = judgement(change, polarity)
    side = f"{verdict} than" if verdict else "higher than" if change > 0 else "lower than"
    return cite(grid, row, "change", size=True), f" {side} {against}"


def _baseline(grid: Grid) -> str:
    return f"{'' if grid.is_against_plan else 'in '}{grid.baseline}"


def day_of(member: object) -> str:
    day = date.fromisoformat(str(member)[:10])
    return f"{day.day} {MONTHS[day.month - 1][:3]}"


def short_label(period: Period, now: Period) -> str:
    """A month of the same year goes without it."""
    return period.label.removesuffix(f" {now.last.year}") if period.grain == "month" else period.label


def quoted(memo: object) -> str:
    words = " ".join(str(memo).split())
    return f"“{words if len(words) <= LONGEST_MEMO else words[:LONGEST_MEMO].rpartition(' ')[0] + '…'}”"


def joined(phrases: Sequence[Parts]) -> Parts:
    parts: Parts = ()
    for place, phrase in enumerate(phrases):
        parts += ("" if place == 0 else " and " if place == len(phrases) - 1 else ", ", *phrase)
    return parts


def has(name: str) -> str:
    return "have" if was(name) == "were" else "has"


def it(name: str) -> str:
    return "They" if was(name) == "were" else "It"
