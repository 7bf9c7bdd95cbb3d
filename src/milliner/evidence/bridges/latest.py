"""A period as a query takes it."""

from milliner.semantic.calendars import Period


def written(period: Period) -> str:
    return period.dates
