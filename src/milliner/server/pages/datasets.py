"""Datasets and the books, as the Data page shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from milliner.books.doubts import account_doubt
from milliner.books.model import Books
from milliner.datasets.decision_kinds import decision_kinds, options_of
from milliner.decisions import Decision, Doubt, Option
from milliner.semantic.calendars import Calendar

MOST_YEARS = 6
KINDS = {
    "events": "Transactions",
    "snapshots": "Positions on a date",
    "cumulative": "Figures for the year so far",
    "statement": "A printed statement",
    "ledger": "A ledger",
    "plan": "A plan",
    "open items": "Open items",
    "lookup": "A list to look things up in",
}


@dataclass(frozen=True)
class BooksSettings:
    books: Books
    year: Doubt
    lines: tuple[Option, ...]
    doubts: list[Doubt]


def books_settings(books: Books, calendar: Calendar) -> BooksSettings:
    months = options_of("year")
    question, current = "In which month does the financial year start?", months[calendar.year_starts - 1].value
    year = Doubt(kind="year", subject="books", question=question, options=months, folder=books.folder, current=current)
    lines = tuple(Option(label=line.label, value=name) for name, line in books.lines.items())
    doubts = [account_doubt(each, books) for each in books.accounts if each.rivals]
    return BooksSettings(books, year, lines, doubts)


def month_strip(months: Sequence[str]) -> list[tuple[int, list[str]]]:
    """For each of the latest years, whether each month is "covered", a "gap" between months that are, or neither."""

    def state(month: str) -> str:
        return "covered" if month in months else "gap" if months[0] < month < months[-1] else ""

    years = sorted({int(month[:4]) for month in months})[-MOST_YEARS:]
    return [(year, [state(f"{year:04}-{number:02}") for number in range(1, 13)]) for year in years]


def value_label(decision: Decision) -> str:
    kind = decision_kinds().get(decision.kind)
    return (kind and kind.values.get(decision.value)) or decision.value.replace("_", " ").capitalize()
