"""A controller's own wordings, asked of a small set of books."""

from datetime import date

import pytest

import milliner

ENTRIES = [
    ("2025-08-01", "Bank", "Share capital", 1000, "", "Opening balance"),
    ("2025-09-15", "Trade debtors", "Sales", 50, "Ash", "Invoice"),
    ("2026-03-15", "Trade debtors", "Sales", 70, "Ash", "Invoice"),
    ("2026-09-15", "Trade debtors", "Sales", 200, "Ash", "Invoice"),
    ("2026-11-13", "Trade debtors", "Sales", 400, "Birch", "Invoice"),
    ("2026-11-13", "Trade debtors", "VAT", 80, "Birch", "Invoice"),
    ("2026-11-14", "Purchases", "Trade creditors", 100, "Fenn", "Timber"),
    ("2026-11-15", "Rent", "Trade creditors", 330, "Gorse", "Quarter's rent"),
    ("2026-11-16", "Rent", "Trade creditors", 25, "Gorse", "Late fee"),
    ("2026-11-30", "Bank", "Interest received", 5, "", "Interest"),
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("books"), tmp_path_factory.mktemp("home")
    rows = (f"{day},{dr},{n},,{who},{memo}\n{day},{cr},,{n},{who},{memo}\n" for day, dr, cr, n, who, memo in ENTRIES)
    (folder / "ledger.csv").write_text("Date,Account,Debit,Credit,Name,Memo\n" + "".join(rows))
    (folder / "aged debtors.csv").write_text(
        "Aged debtors as at 30 November 2026,,,\nCustomer,Current,1 - 30,Over 30\nAsh,0,200,120\nBirch,480,0,0\n"
    )

    def asked(question):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("MILLINER_HOME", str(home))
            return milliner.ask(question, folder, today=date(2026, 12, 8))

    return asked


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("Sales to Birch in November, net of VAT", 400),
        ("What was total income in November?", 405),
        ("What was the GP% in November?", 0.75),
        ("What was the loss in November?", -50),
        ("How much was in the bank at 30 November?", 1005),
        ("What did customers owe us at 30 September?", 320),
        ("How much of our debtors is over 30 days?", 120),
        ("How much do we owe HMRC for VAT?", 80),
        ("Who are our largest creditors?", 355),
        ("What was rent in November?", 355),
        ("Why did cash rise in November?", 1005),
        ("Who are our biggest customers?", 400),
        ("What makes up rent in November?", 330),
    ],
)
def test_a_controllers_wording_gives_its_figure(ask, question, figure):
    outcome = ask(question)
    assert figure in [float(one.value) for one in outcome.figures], outcome.text


def test_turnover_with_its_vat_is_not_given_as_the_turnover(ask):
    assert "no part of that figure" in ask("Turnover including VAT for November").text


def test_a_year_that_the_books_only_hint_at_is_asked_about(ask):
    outcome = ask("What is turnover year to date?")
    assert (outcome.status, len(outcome.clarification.options)) == ("needs_input", 2)
