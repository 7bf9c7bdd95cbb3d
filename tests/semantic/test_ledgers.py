import pytest

from milliner.errors import InvalidInput
from milliner.notes import texts
from milliner.semantic.authoring.writing import catalog_yaml
from tests.semantic.catalogs import infer

POSTINGS = [
    ("2025-01-01", 1000, "Bank", "Asset", 500),
    ("2025-01-01", 3000, "Share capital", "Equity", -500),
    ("2025-02-10", 4000, "Bike sales", "Income", -300),
    ("2025-02-10", 1000, "Bank", "Asset", 300),
    ("2025-02-11", 5000, "Cost of sales", "Expense", 120),
    ("2025-02-12", 6000, "Rent", "Expense", 50),
    ("2025-02-12", 1400, "Prepaid rent", "Asset", 10),
    ("2025-02-28", 1000, "Bank", "Asset", -180),
]
HEADER = "date,account_code,account_name,account_type"


def two_columns(postings=POSTINGS):
    rows = (f"{d},{c},{n},{t},{max(x, 0) or ''},{max(-x, 0) or ''}" for d, c, n, t, x in postings)
    return "\n".join([f"{HEADER},debit,credit", *rows])


def signed(sign):
    return "\n".join([f"{HEADER},amount", *(f"{d},{c},{n},{t},{sign * x}" for d, c, n, t, x in POSTINGS)])


def charted():
    return {
        "gl": "\n".join(["date,account,amount", *(f"{d},{c},{x}" for d, c, _, _, x in POSTINGS)]),
        "accounts": "\n".join(["account,name,type", *sorted({f"{c},{n},{t}" for _, c, n, t, _ in POSTINGS})]),
    }


def names_only():
    return "\n".join(["date,account,amount", *(f"{d},{n},{x}" for d, _, n, _, x in POSTINGS)])


@pytest.mark.parametrize(
    "files", [{"gl": two_columns()}, {"gl": signed(1)}, {"gl": signed(-1)}, charted(), {"gl": names_only()}]
)
def test_every_layout_gives_the_same_signed_statements(tmp_path, files):
    ledger = infer(tmp_path, **files)
    metrics = ("revenue", "cogs", "operating_expenses", "operating_profit", "cash")
    assert [ledger.value(metric, period="2025-02") for metric in metrics] == [300, 120, 50, 130, 620]
    assert texts(ledger.catalog.entities["gl"].notes) == ()
    assert ledger.rewritten(catalog_yaml(ledger.catalog)).catalog == ledger.catalog


def test_unmapped_accounts_and_untied_debits_are_gaps(tmp_path):
    ledger = infer(tmp_path, gl=two_columns([*POSTINGS, ("2025-02-28", 9999, "Suspense", "", 7)]))
    gaps = " ".join(texts(ledger.run("revenue").notes))
    assert "9999 Suspense" in gaps
    assert "differ by 7.00" in gaps
    assert ledger.by("count(gl)", "line")["Unmapped"] == 1


def test_a_trial_balance_in_thousands_is_not_added_up_over_time(tmp_path):
    text = """
        Trial balance,,,
        Figures in thousands,,,
        ,,,
        date,account,debit,credit
        2025-01-31,Sales,0,10
        2025-01-31,Cash,10,0
        2025-02-28,Sales,0,25
        2025-02-28,Cash,25,0
    """
    assert infer(tmp_path, trial_balance=text).value("revenue") == 25_000


def test_a_bank_statement_is_no_ledger(tmp_path):
    assert infer(tmp_path, bank="account,debit,credit\nChecking,5,\nSavings,,9").catalog.ledgers == {}


def test_a_written_mapping_outranks_the_inferred_one(tmp_path):
    ledger = infer(tmp_path, gl=two_columns())
    written = "{version: 1, ledgers: {gl: {lines: {revenue: [4000], cogs: [Rent], operating_expenses: [5000..6999]}}}}"
    assert [ledger.rewritten(written).value(metric) for metric in ("cogs", "operating_expenses")] == [50, 120]
    with pytest.raises(InvalidInput, match='"6000 Rent" is in both'):
        ledger.rewritten(written.replace("[Rent]", "[6000..6001]"))
