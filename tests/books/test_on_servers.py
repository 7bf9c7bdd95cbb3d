"""The views are SQL alone, so the same books give the same statements in place on a database."""

from datetime import timedelta
from decimal import Decimal

import pytest

from tests.books.companies import company
from tests.books.layouts import kind, with_opening_journal
from tests.books.opened import opened, subtotals
from tests.sources.databases.servers import SERVERS, scratch_server

TRUTH = company(4, months=13)
LAST = TRUTH.months[-1]


def money(pence):
    return Decimal(pence) / 100


def tables():
    postings, ids = with_opening_journal(TRUTH), {account: n for n, account in enumerate(TRUTH.accounts, 1)}
    debtors = -TRUTH.trial_balance(LAST)[next(a for a in TRUTH.accounts if a.line == "receivables")]
    return {
        "accounts (id integer, name varchar(60), type varchar(40))": [
            (n, a.name, kind(TRUTH, a)) for a, n in ids.items()
        ],
        "journals (id integer, posting_date date, memo varchar(40))": {
            p.journal: (p.journal, p.day, p.memo) for p in postings
        }.values(),
        "journal_lines (journal_id integer, account_id integer, party varchar(40), amount decimal(12, 2))": [
            (p.journal, ids[p.account], p.party or None, money(p.net)) for p in postings
        ],
        "trial_balance (period_end date, account varchar(60), balance decimal(12, 2))": [
            (end, a.name, money(net)) for end in TRUTH.months[-3:] for a, net in TRUTH.trial_balance(end).items()
        ],
        "budget (month date, account varchar(60), amount decimal(12, 2))": [
            (end.replace(day=1), a.name, 100) for end in TRUTH.months for a in TRUTH.accounts if a.line == "revenue"
        ],
        "open_items (customer varchar(40), due_date date, amount_due decimal(12, 2))": [
            ("O'Neill's", LAST - timedelta(40), 7), ("Birch Ltd", LAST, -money(debtors) - 7),
        ],
    }  # fmt: skip


@pytest.mark.parametrize("dialect", SERVERS)
def test_books_are_read_in_place(dialect):
    with scratch_server(dialect) as server:
        for table, rows in tables().items():
            values = ", ".join(f"({', '.join(map(server.literal, row))})" for row in rows)
            server.run(f"CREATE TABLE {table}", f"INSERT INTO {table.partition(' ')[0]} VALUES {values}")
        books = opened(server.url, today=LAST + timedelta(8))
        try:
            found = {}
            for statement in ("cash_flow", "balance_sheet", "profit_and_loss"):
                found |= {key: amount * 100 for key, amount in subtotals(books.statement(statement)).items()}
            assert {key: found[key] for key in TRUTH.statements(LAST)} == TRUTH.statements(LAST)
            assert books.against("revenue", "budget", f"{LAST:%Y-%m}")[1] == 100 * sum(
                a.line == "revenue" for a in TRUTH.accounts
            )
            assert (books.by("overdue_receivables", "ageing"), books.value("payments") > 0) == ({"31 - 60": 7}, True)
            assert (
                {"statement-ties", "cash-rolls-forward", "open-items-tie"} <= {c.code for c in books.books.checks},
                books.failed,
            ) == (True, [])
        finally:
            books.session.close()
