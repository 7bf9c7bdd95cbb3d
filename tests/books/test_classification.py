import pytest

from milliner.datasets.decision_kinds import decision_kinds
from milliner.decisions import Decision, Decisions
from milliner.errors import InvalidInput
from milliner.semantic.authoring.writing import catalog_yaml
from milliner.semantic.vocabulary import shipped_vocabulary
from tests.books.opened import books_in, opened

# No codes, no types, and in alphabetical order: each has only its name and its side.
BY_NAME = {
    "revenue": "-Sales - Kitchens|-Turnover|-Consultancy Fees|Discounts Given|Sales Returns|"
    "-Sale of Goods|-Commissions",
    "cogs": "Purchases|Carriage Inwards|-Closing Stock (P&L)|Direct Labour|Raw Materials Purchased",
    "operating_expenses": "Wages and Salaries|Employers National Insurance|Rent Payable|Light, Heat and Power|"
    "Bank Charges|"
    "Motor Vehicle Expenses|Sales Commission|Audit & Accountancy Fees|Depreciation|Bad Debts Written Off|"
    "Directors' Remuneration|Pension Costs|Repairs & Renewals|Computer Software|Business Rates|Telephone & Internet",
    "other_income": "-Bank Interest Received|-Interest Receivable|-Profit on Sale of Assets",
    "other_expenses": "Loan Interest|Interest Payable|HP Interest",
    "tax": "Corporation Tax Charge",
    "cash": "Barclays Current Account|Business Reserve Account|Petty Cash|Cash in Hand",
    "receivables": "Trade Debtors|-Provision for Doubtful Debts",
    "inventory": "Stock|Work in Progress",
    "other_assets": "Prepayments|Accrued Income|Other Debtors|Prepaid Insurance",
    "fixed_assets": "Motor Vehicles|-Motor Vehicles Depreciation|Office Equipment|"
    "-Less Accumulated Depreciation on Plant",
    "payables": "-Trade Creditors",
    "other_liabilities": "-VAT Control|-PAYE & NI Payable|-Accruals|-Deferred Income|-Directors' Loan Account|"
    "-Corporation Tax Payable|-Wages Control|-Company Credit Card|-Provision for Corporation Tax",
    "long_term_liabilities": "-Bank Loan|-Bounce Back Loan",
    "equity": "-Called Up Share Capital|-Retained Earnings|Dividends Paid|-Profit and Loss Reserve",
}
LEDGER = """
    date,account_code,account_name,debit,credit
    2025-01-01,1000,Bank,500,
    2025-01-01,3000,Share capital,,500
    2025-02-10,4000,Bike sales,,300
    2025-02-10,1000,Bank,300,
    2025-02-11,5000,Cost of sales,120,
    2025-02-12,6000,Rent,50,
    2025-02-12,9990,Zenith,7,
    2025-02-27,1000,Bank,,177
"""


def test_british_names_and_their_sides_place_accounts_with_no_types(tmp_path):
    expected = {name: line for line, names in BY_NAME.items() for name in names.split("|")}
    rows = [
        f'"{name.lstrip("-")}",{",10" if name[0] == "-" else "10,"}'
        for name in sorted(expected, key=lambda name: name.lstrip("-"))
    ]
    books = books_in(tmp_path, trial_balance="\n".join(["Account,Debit,Credit", *rows]))
    found = {account.name: (account.line, *account.rivals) for account in books.books.accounts}
    assert {
        name: found[name.lstrip("-")] for name, line in expected.items() if found[name.lstrip("-")] != (line,)
    } == {}


def test_an_account_takes_the_line_of_its_numbered_neighbours(tmp_path):
    rows = "4000,Sales,,90\n4100,Advertising,,10\n4200,Weddings,,5\n5000,Purchases,9,\n"
    rows += "5100,Wages,8,\n5200,Direct costs,7,\n7000,Rent,6,\n7100,Vans,5,\n7200,Insurance,4,"
    lines = books_in(tmp_path, trial_balance=f"Code,Account,Debit,Credit\n{rows}").lines
    assert [lines[name] for name in ("Advertising", "Weddings", "Wages", "Vans")] == [
        "revenue",
        "revenue",
        "cogs",
        "operating_expenses",
    ]


def test_an_account_that_cannot_be_placed_holds_up_only_what_it_could_change(tmp_path):
    books = books_in(tmp_path, gl=LEDGER)
    assert (books.value("revenue"), books.value("profit", "2025-02-10"), books.value("amount", account="Zenith")) == (
        300,
        300,
        7,
    )
    choices = books.refusal("profit").choices
    reply = Decision(kind="account", subject="Zenith", value="operating_expenses", folder=books.books.folder)
    assert choices[0].decision == reply
    assert opened(tmp_path, decisions=Decisions((reply,))).value("profit") == 123
    elsewhere = reply.model_copy(update={"folder": "another company"})
    assert opened(tmp_path, decisions=Decisions((elsewhere,))).refusal("profit")


def test_a_budget_shares_the_ledgers_accounts_whatever_it_calls_them(tmp_path):
    ledger = """
        Date,Code,Account,Type,Debit,Credit
        2025-02-10,400,Consulting,Income,,300
        2025-02-11,500,Hosting,Direct Costs,80,
        2025-02-12,100,Bank,Bank,220,
    """
    books = books_in(
        tmp_path,
        ledger=ledger,
        budget="Code,Account,Jan 2025,Feb 2025\n400,Advice,250,280\n500,Servers,60,70\n610,Rent,5,5",
    )
    assert [books.against(metric, "budget", "2025-02") for metric in ("revenue", "cogs", "profit")] == [
        (300, 280),
        (80, 70),
        (220, 205),
    ]


def test_a_catalog_file_outranks_the_books_and_can_be_written_out_again(tmp_path):
    written = "{version: 1, ledgers: {gl: {lines: {revenue: [4000], cogs: [Rent], operating_expenses: [5000..9999]}}}}"
    books = books_in(tmp_path, written, gl=LEDGER)
    assert [books.value(metric) for metric in ("cogs", "operating_expenses", "cash")] == [50, 127, 623]
    assert (
        opened(tmp_path, catalog_yaml(books.session.catalog)).session.catalog.metrics == books.session.catalog.metrics
    )
    with pytest.raises(InvalidInput, match='"6000 Rent" is in both'):
        opened(tmp_path, written.replace("[Rent]", "[6000..6001]")).value("cogs")
    assert opened(tmp_path, "{version: 1, ledgers: {gl: null}}").books is None


def test_a_teams_own_metric_may_name_the_ledgers_own_columns_and_lines(tmp_path):
    written = (
        "{version: 1, metrics: {billed: {formula: sum(gl.credit), filters: [{field: gl.line, values: [Revenue]}]}}}"
    )
    books = books_in(tmp_path, written, gl=LEDGER)
    assert (books.value("billed"), books.value("revenue")) == (300, 300)


def test_the_shipped_words_name_only_lines_and_tags_that_exist():
    vocabulary = shipped_vocabulary()
    recipes = vocabulary.finance.values()
    assert {line for recipe in recipes for line in (*recipe.lines, *recipe.needs)} <= vocabulary.ledger.keys()
    assert {tag for recipe in recipes for tag in (*recipe.only, *recipe.without)} <= vocabulary.books.tags.keys()
    assert decision_kinds()["account"].values == {name: line.label for name, line in vocabulary.ledger.items()}


def lines_in(folder, rows, header="Code,Account,Debit,Credit"):
    accounts = books_in(folder, trial_balance=f"{header}\n{rows}").books.accounts
    return {account.name: {account.line, *account.rivals} for account in accounts if account.name in rows}


def test_a_last_word_that_says_little_leaves_the_choice_to_the_side_or_to_a_person(tmp_path):
    rows = "Grants Receivable,,9\nGrants Payable,4,\nRent Receivable,3,\nPackaging Costs,2,\nDairy Wages,1,\nSales,,1"
    assert lines_in(tmp_path, f"{rows}\nHP Creditor > 1 year,,5\nPension Creditor,,2", "Account,Debit,Credit") == {
        "Sales": {"revenue"},
        "Grants Receivable": {"revenue", "other_income"},
        "Grants Payable": {"operating_expenses"},
        "Rent Receivable": {"other_assets"},
        "Packaging Costs": {"cogs", "operating_expenses"},
        "Dairy Wages": {"cogs", "operating_expenses"},
        "HP Creditor > 1 year": {"long_term_liabilities"},
        "Pension Creditor": {"other_liabilities"},
    }


def test_an_asset_with_an_unknown_name_is_cash_only_among_the_banks(tmp_path):
    rows = "1100,Trade Debtors,5,\n1110,Zenith,1,\n1200,Bank,5,\n1210,Premier Plus,2,"
    found = lines_in(tmp_path, f"{rows}\n1300,Stock,5,\n1900,Nadir,1,\n4000,Sales,,19")
    assert [found[name] for name in ("Zenith", "Premier Plus", "Nadir")] == [
        {"other_assets"},
        {"cash"},
        {"other_assets", "cash"},
    ]


def test_an_opening_balance_and_a_customers_name_place_accounts_that_nothing_else_does(tmp_path):
    months = "".join(
        f"2025-0{n}-20,Zenith,,,1,\n2025-0{n}-20,Interest received,,,,1\n"
        f"2025-0{n}-21,Trade debtors,Ash,,30,\n2025-0{n}-21,Cask,Ash,,,30\n"
        for n in range(2, 8)
    )
    opening = "2025-01-01,Zenith,,Opening balance,500,\n2025-01-01,Share capital,,Opening balance,,500\n"
    books = books_in(tmp_path, ledger=f"Date,Account,Name,Memo,Debit,Credit\n{opening}{months}")
    assert (books.value("revenue"), books.value("total_assets")) == (180, 686)


def test_a_chart_of_ranges_types_accounts_and_interest_stays_out_of_operating_profit(tmp_path):
    books = books_in(
        tmp_path,
        trial_balance="N/C,Name,Debit,Credit\n1200,Bank,50,\n4000,Cask,,90\n6000,Wages,25,\n"
        "7000,Rent,10,\n7900,Loan interest,5,",
        chart="Category,Low,High\nBank,1200,1299\nSales,4000,4999\nDirect Expenses,6000,6999\nOverheads,7000,7999",
    )
    assert [books.value(name) for name in ("gross_profit", "operating_profit", "profit")] == [65, 55, 50]


def test_a_deduction_that_a_budget_shows_as_positive_is_taken_off(tmp_path):
    ledger = "Date,Account,Type,Debit,Credit\n2025-02-10,Sales,Income,,300\n2025-02-11,Discounts given,Income,20,"
    budget = "Account,Jan 2025,Feb 2025\nSales,250,280\nDiscounts given,10,15"
    books = books_in(tmp_path, ledger=f"{ledger}\n2025-02-12,Bank,Bank,280,", budget=budget)
    assert books.against("revenue", "budget", "2025-02") == (280, 265)


def test_a_plain_type_outranks_a_sheet_that_holds_both_statements(tmp_path):
    books = books_in(
        tmp_path,
        trial_balance="Type,Account,Debit,Credit\nAsset,Cash,70,\nExpense,Rent,30,\nRevenue,Sales,,100",
        income_statement="Line,Amount\nSales,100\nRent,30\nNet Income,70\nCash,70",
    )
    assert books.lines["Cash"] == "cash"
