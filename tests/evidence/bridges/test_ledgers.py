"""A ledger's change is told by account, line, party and entry, and never by a blank or an entry's type."""

from datetime import date

import pytest

from milliner.evidence.bridges.explain import explain
from milliner.semantic.engine import Engine
from milliner.semantic.query import Query
from tests.semantic.catalogs import infer

USUAL = [
    ("Sales", "Acme", "Invoice", -9000),
    ("Rent", "Landlord", "Lease", 1000),
    ("Wages", "", "Payroll", 5000),
    ("Legal fees", "Pike", "Retainer", 200),
]
EXTRA = [("Legal fees", "Marsh", "Dispute", 1500), ("Wages", "", "Bonus", 900)]


def postings(month, entries):
    for number, (account, party, memo, amount) in enumerate(entries):
        debit, credit = (amount, "") if amount > 0 else ("", -amount)
        yield f"2025-{month}-28,{month}{number},Bill,{account},{party},{memo},{debit},{credit}"
        yield f"2025-{month}-28,{month}{number},Bill,Bank,{party},{memo},{credit},{debit}"


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    rows = [*postings("02", USUAL), *postings("03", USUAL), *postings("04", USUAL + EXTRA)]
    plan = [
        f"2025-{month}-01,{account},{abs(amount)}" for month in ("02", "03", "04") for account, _, _, amount in USUAL
    ]
    books = infer(
        tmp_path_factory.mktemp("books"),
        general_ledger="\n".join(["Date,Num,Type,Account,Name,Memo,Debit,Credit", *rows]),
        budget="\n".join(["Month,Account,Budget", *plan]),
    )
    return Engine(books.catalog, books.data, date(2025, 5, 10))


@pytest.mark.parametrize("compare", ["prior_period", "budget"])
def test_profit_is_explained_by_its_accounts_down_to_the_entry(engine, compare):
    _, *bridges = explain(engine, Query(metrics=["profit"], period="2025-04", compare=compare))
    leaders = {
        (grid.bridge.within, grid.dimensions[0].label): [line.members[0] for line in grid.lines[: grid.bridge.leaders]]
        for grid in bridges
    }
    assert leaders == {
        (None, "Account"): ["Legal fees", "Wages"],
        (None, "Line"): ["Operating expenses"],
        ("Legal fees", "Party"): ["Marsh"],
        ("Legal fees", "Memo"): ["Dispute"],
    }
    for grid in bridges:
        assert sum(line.amounts[2] for line in grid.lines) == (-1500 if grid.bridge.within else -2400)
        assert None not in [line.members[0] for line in grid.lines]
