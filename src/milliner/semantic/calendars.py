"""Fiscal calendars, and the periods that they divide time into."""

from datetime import date
from typing import Literal

from milliner.frozen import Frozen
from milliner.sources.tables import Grain


class Period(Frozen):
    start: date
    end: date
    """The first day after it."""
    label: str
    grain: Grain | None = None
    """Set when it is one whole day, week, month, quarter or year, or the start of one."""
    to_date: bool = False
    """It stops before its month, quarter or year does."""
    relative: bool = False
    """It was counted from today."""


class Calendar(Frozen):
    year_starts: int = 1
    """The month in which the fiscal year starts."""
    weeks: Literal["4-4-5", "4-5-4", "5-4-4"] | None = None
    time_zone: str = "UTC"
