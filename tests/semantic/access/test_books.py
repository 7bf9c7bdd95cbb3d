"""Access holds through the views that books builds over a ledger."""

import pytest

from tests.grocer import write
from tests.semantic.access.firm import held, leaks, rows_of
from tests.semantic.access.test_hiding import cells

LEDGER = """\
date,account_code,account_name,department,name,memo,debit,credit
2025-05-14,4000,Sales,Shop,Alder,Invoice,0,900
2025-05-14,1100,Accounts Receivable,Shop,Alder,Invoice,900,0
2025-05-20,6100,Rent,Shop,Birch,May,300,0
2025-05-20,1000,Bank,Shop,Birch,May,0,300
2025-06-15,4000,Sales,Zanzibar,Quokka Ltd,Vortex,0,77777
2025-06-15,1100,Accounts Receivable,Zanzibar,Quokka Ltd,Vortex,77777,0
2025-06-25,6200,Yeti wages,Zanzibar,Xylophone,Vortex,66666,0
2025-06-25,1000,Bank,Zanzibar,Xylophone,Vortex,0,66666
"""


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"gl.csv": LEDGER})


def seen(session):
    catalog = session.catalog.model_dump_json(exclude={"entities": {"__all__": {"fingerprint"}}})
    return set(leaks(f"{cells(session)} {catalog}"))


@pytest.mark.parametrize("table", ["gl", "ledger"])
def test_a_filter_binds_by_the_files_name_or_the_catalogs(folder, table):
    with held(folder, rows={f"{table}.department": ("Shop",)}) as session:
        assert rows_of(session, "profit") == [(600,)] and seen(session) == set()


@pytest.mark.parametrize("hidden", [("gl.name", "gl.memo"), ("ledger.party", "ledger.memo")])
def test_a_column_is_hidden_by_the_files_name_for_it_or_the_catalogs(folder, hidden):
    with held(folder, hidden=hidden) as session:
        assert rows_of(session, "revenue") == [(78677,)]
        assert seen(session) & {"quokka", "xylophone", "vortex"} == set()


@pytest.mark.parametrize("hidden", ["gl.debit", "gl.credit", "ledger.amount"])
def test_a_ledger_without_one_side_gives_no_profit_and_no_amount(folder, hidden):
    with held(folder, hidden=(hidden,)) as session:
        assert rows_of(session, "profit") is None and seen(session) & {"77777", "66666"} == set()
