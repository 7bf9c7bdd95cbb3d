"""The question that is put about an account that could be on more than one line."""

from milliner.books.model import Account, Books
from milliner.decisions import Doubt, Option


def account_doubt(account: Account, books: Books) -> Doubt:
    lines = (account.line, *account.rivals)
    return Doubt(
        kind="account",
        subject=account.name,
        folder=books.folder,
        question=f'The figure depends on what kind of account "{account.name}" is. Which line is it on?',
        options=tuple(Option(label=books.lines[line].label, value=line) for line in lines),
    )
