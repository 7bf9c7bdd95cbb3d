"""Ledgers."""

from milliner.semantic.inference.books import Book
from milliner.semantic.inference.draft import Draft


def post_ledger(book: Book, draft: Draft) -> None:
    if book.table not in draft.ledgers:
        return
