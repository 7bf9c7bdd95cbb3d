"""Exports whose plain sum is not the figure that a person means."""

from datetime import date

import pytest

import milliner

ORDER_LINES = """order_id,order_date,customer,product,qty,order_total,shipping
1,2025-03-01,Ada,Hat,1,30,4
1,2025-03-01,Ada,Scarf,2,30,4
2,2025-03-05,Ben,Hat,3,30,6
3,2025-04-02,Ada,Hat,1,75,5
3,2025-04-02,Ada,Glove,4,75,5
3,2025-04-02,Ada,Scarf,1,75,5
"""
FIRST_LINE_ONLY = "order_id,product,qty,order_total\n1,Hat,1,30\n1,Scarf,2,\n2,Hat,3,45\n"
INSTALMENTS = "invoice_no,date,invoice_amount\nA1,2025-01-15,50\nA1,2025-02-15,50\nA2,2025-02-20,70\n"
SIGNED = "Date,Payee,Amount\n2025-03-01,Landlord,-80\n2025-03-09,Ada,200\n2025-03-20,Grid,-15\n"
STATEMENT = "Date,Money In,Money Out,Balance\n2025-03-01,100,,600\n2025-03-31,,40,560\n2025-03-31,25,,585\n"
KPIS = "Metric,Jan 2025,Feb 2025,Mar 2025\nRevenue,10,20,30\nCOGS,5,6,7\nHeadcount,3,4,6\nSubscribers,70,80,95\n"
INVOICES = """Invoice No,Invoice Date,Customer,Status,Amount,Paid Date
1,2025-01-20,Ada,Paid,100,2025-02-14
2,2025-02-03,Ben,Paid,40,2025-03-02
3,2025-02-17,Ada,Open,25,
4,2025-02-25,Ben,Void,7,
"""
OPEX = "Month,Team,Actual,Budget,Variance\n2025-03,Ops,900,890,10\n2025-03,Legal,60,10,50\n"
CONVERTED = "entity,currency,amount_local,amount_usd\nLeeds,GBP,100,125\nOhio,USD,40,40\n"
PAYROLL = "Pay Date,Employee,Annual Salary,Gross Pay\n2025-01-31,Ada,1200,100\n2025-02-28,Ada,1200,100\n"
LEDGER = """Date,Account,Debit,Credit
2025-03-01,Bank,10,
2025-03-01,Share Capital,,10
2025-03-03,Accounts Receivable,90,
2025-03-03,Sales,,90
2025-04-04,Bank,60,
2025-04-04,Accounts Receivable,,60
"""
STOCK = "SKU,Qty on Hand,Unit Cost\nA1,10,2.50\nB2,4,3.00\n"


@pytest.fixture
def ask(tmp_path):
    def ask(text, question, name="export.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return milliner.ask(question, tmp_path / name, today=date(2025, 5, 1)).model_dump(mode="json")

    return ask


def rows(outcome):
    assert outcome["status"] == "answered", outcome["text"]
    return outcome["table"]["rows"]


@pytest.mark.parametrize(
    ("text", "name", "question", "expected"),
    [
        (ORDER_LINES, "export.csv", "revenue and quantity by customer", [["Ada", 105, 9], ["Ben", 30, 3]]),
        (ORDER_LINES, "export.csv", "monthly shipping", [["2025-03-01", 10], ["2025-04-01", 5]]),
        (ORDER_LINES, "export.csv", "average shipping", [[5]]),
        (ORDER_LINES, "export.csv", "value of orders in March", [[60]]),
        (ORDER_LINES, "export.csv", "how many customers had revenue over 50", [[1]]),
        (CONVERTED, "sales.csv", "total sales", [[165]]),
        (PAYROLL, "payroll.csv", "total annual salary", [[1200]]),
        (LEDGER, "ledger.csv", "receivables at 31 March 2025", [[90]]),
        (INSTALMENTS, "export.csv", "total invoice amount", [[170]]),
        (SIGNED, "transactions.csv", "how much did we spend in March", [[95]]),
        (SIGNED, "transactions.csv", "net cash flow", [[105]]),
        (STATEMENT, "statement.csv", "balance at the end of March", [[585]]),
        (STATEMENT, "statement.csv", "how much did we spend", [[40]]),
        (KPIS, "kpis.csv", "revenue, headcount and subscribers in Q1", [[60, 6, 95]]),
        (INVOICES, "invoices.csv", "total value of open invoices", [[25]]),
    ],
)
def test_each_amount_counts_as_a_person_would_count_it(ask, text, name, question, expected):
    assert rows(ask(text, question, name)) == expected


@pytest.mark.parametrize(
    ("text", "name", "question", "expected"),
    [
        (ORDER_LINES, "export.csv", "average orders per customer", [[1.5]]),
        (ORDER_LINES, "export.csv", "how many items did we sell", [[12]]),
        (INVOICES, "invoices.csv", "how much was paid in February", [[100]]),
    ],
)
def test_of_two_ways_to_count_the_usual_one_is_offered_first(ask, text, name, question, expected):
    asked = ask(text, question, name)
    replied = milliner.reply(asked["run_id"], asked["clarification"]["options"][0])
    assert rows(replied.model_dump(mode="json")) == expected


@pytest.mark.parametrize("text", [ORDER_LINES, FIRST_LINE_ONLY])
@pytest.mark.parametrize("question", ["revenue by product", "revenue from hats"])
def test_an_orders_total_is_not_given_to_one_of_its_products(ask, text, question):
    outcome = ask(text, question)
    assert outcome["status"] == "declined"
    assert "whole" in outcome["text"]


def test_void_rows_that_are_left_out_are_stated_only_for_their_period(ask):
    def gaps(question):
        return " ".join(ask(INVOICES, question, "invoices.csv")["gaps"])

    assert "1 row whose status is Void, worth 7.00" in gaps("revenue in February")
    assert "Void" not in gaps("revenue in January") + gaps("revenue excluding void")


def test_a_date_that_was_a_guess_is_named(ask):
    deals = "Deal,Amount,Created Date,Close Date\nA,5,2025-01-20,2025-02-14\nB,7,2025-02-03,2025-03-02\n"
    assert "Rows are dated by Created Date, not by Close Date." in ask(deals, "amount in February")["gaps"]


def test_the_total_of_a_table_named_in_the_singular_is_not_a_count_of_its_rows(ask):
    assert ask(PAYROLL, "total payroll", "payroll.csv")["clarification"]["options"][0] == "Gross pay"


def test_a_ranking_by_variance_is_not_by_the_actual(ask):
    assert [row[0] for row in rows(ask(OPEX, "top 2 teams by variance", "opex.csv"))] == ["Legal", "Ops"]


def test_stock_is_not_valued_by_its_rows_or_its_unit_costs(ask):
    assert ask(STOCK, "total cost", "inventory.csv")["status"] == "declined"
    assert rows(ask(STOCK, "total inventory value", "inventory.csv")) == [[37]]


def test_sales_that_count_deals_are_not_priced_by_the_volume_that_they_came_to(ask):
    deals = "city,sales,volume\nLeeds,4,900000\nYork,1,100000\n"
    assert ask(deals, "total sales")["figures"][0]["value"] == 5
    assert ask(deals, "average selling price")["figures"] == []
    assert ask(deals.replace("00000", ""), "average selling price")["figures"][0]["value"] == 0.5


def test_a_month_is_not_silently_added_to_its_namesake_of_another_year(ask):
    split = "Year,Month,Region,Revenue\n2024,Jan,N,5\n2024,Dec,N,9\n2025,Jan,N,1\n"
    assert ask(split, "revenue by month")["table"]["rows"] == [["2024-01-01", 5], ["2024-12-01", 9], ["2025-01-01", 1]]
    assert len(ask(split, "revenue by region and month")["table"]["rows"]) == 3
    for question in ("which month had the highest revenue", "best month by revenue", "top 2 months by revenue"):
        assert "December 2024" in ask(split, question)["text"]
    assert [row[-1] for row in ask(split, "revenue by year and month")["table"]["rows"]] == [5, 9, 1]

    posted = "Date,Month,Revenue\n2024-01-09,Jan,5\n2025-01-02,Dec,9\n2025-01-20,Jan,1\n"
    by_date = ask(posted, "revenue by month")
    assert by_date["table"]["rows"] == [["2024-01-01", 5], ["2025-01-01", 10]]
    assert "Each row's month is taken from its date." in by_date["gaps"]


def test_a_column_of_years_comes_in_order_of_time(ask):
    text = "Year,Revenue\n2022,30\n2021,5\n2023,10\n"
    assert rows(ask(text, "revenue by year")) == [["2021-01-01", 5], ["2022-01-01", 30], ["2023-01-01", 10]]
    assert ask(text, "top 2 years by revenue")["table"]["rows"] == [[2022, 30], [2023, 10]]


@pytest.mark.parametrize("account", ["", "DE89370400440532013000"])
def test_a_payees_account_number_does_not_make_a_ledger(ask, account):
    paid = f"Date,Payee,Account number,Amount\n2025-01-01,Ada,{account},-3\n2025-01-02,Ben,,-180\n2025-01-03,Cy,,1\n"
    assert rows(ask(paid, "how much did we spend", "transactions.csv")) == [[183]]


def test_a_german_bank_transfer_is_a_payment_to_anyone(ask):
    paid = "Datum;Vorgang;Betrag\n13.01.2025;Übertrag / Überweisung;-30,00\n14.01.2025;Lastschrift;-5,00\n"
    assert rows(ask(paid, "how much did we spend", "umsaetze.csv")) == [[35]]


@pytest.mark.parametrize("dated", ["Hire Date", "Start Date"])
def test_a_list_of_staff_with_no_ids_is_no_series_of_snapshots(ask, dated):
    staff = f"First Name,{dated},Annual Salary\nAnn,2020-01-05,100\nAnn,2021-03-01,200\nCy,2022-04-07,300\n"
    assert rows(ask(staff, "total annual salary", "staff.csv")) == [[600]]
