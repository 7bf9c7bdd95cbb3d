"""The questions that are put where the books cannot settle something."""

from milliner.books.model import SCHEMA, Account, Books
from milliner.decisions import Doubt, Option
from milliner.sources.files.dates import month_name

FINANCIAL_YEAR = "year"
_LIKELIEST_FIRST = (4, 1, 7, 10, 2, 3, 5, 6, 8, 9, 11, 12)


def year_doubt(origin: str, folder: str) -> Doubt:
    return Doubt(
        kind=FINANCIAL_YEAR,
        subject=SCHEMA,
        folder=folder,
        question=f"{origin} only numbers its periods. In which month does the financial year start?",
        options=tuple(Option(label=month_name(n), value=month_name(n).lower()) for n in _LIKELIEST_FIRST),
    )


def account_doubt(account: Account, books: Books) -> Doubt:
    lines = (account.line, *account.rivals)
    return Doubt(
        kind="account",
        subject=account.name,
        folder=books.folder,
        question=f'The figure depends on what kind of account "{account.name}" is. Which line is it on?',
        options=tuple(Option(label=books.lines[line].label, value=line) for line in lines),
    )
