from datetime import date

from milliner.demo.company import write_company
from tests.books.opened import opened, subtotals

TODAY = date(2025, 8, 14)


def test_the_demo_companys_exports_are_books_that_tie_out(tmp_path):
    books = opened(write_company(tmp_path, TODAY).folder, today=TODAY)
    assert {"balances-tie", "open-items-tie", "profit-ties-to-equity"} <= {check.code for check in books.books.checks}
    assert books.failed == []
    assert [account.name for account in books.books.accounts if account.rivals] == []
    assert subtotals(books.statement("profit_and_loss", compare=("budget",)))["revenue"] > 0
