import pytest

from milliner.notes import texts
from milliner.semantic.query import Filter, Query
from tests.datasets.folders import ASKS, REFUSES, figure, run, session_on, table
from tests.grocer import ask, write

DAYS = ("2025-03-03", "2025-03-14", "2025-03-25")


def dated(header, *rows, separator=","):
    return table(header, *(f"{day}{separator}{row}" for day, row in zip(DAYS, rows, strict=True)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", dated("Date,Text,Amount", "Fuel,-1", "Ash,4", "Rent,-2")),
        ("a.parquet", dated("Date,Text,Amount,Balance", "Fuel,-1,9", "Ash,4,13", "Rent,-2,11")),
        ("a.csv", dated("Date,Details,Withdrawal (-),Deposit (+)", "Fuel,-1,", "Ash,,4", "Rent,-2,")),
        ("a.csv", dated("Date;Libellé;Débit;Crédit", "Essence;1,00;", "Ash;;4,00", "Loyer;2,00;", separator=";")),
        (
            "a.csv",
            dated("Buchungstag;Text;Umsatz;Soll/Haben", "Bahn;1,00;S", "Ash;4,00;H", "Miete;2,00;S", separator=";"),
        ),
        ("a.csv", dated("Fecha,Concepto,Cargo,Abono", "Luz,1,0", "Ash,0,4", "Alquiler,2,0")),
        ("a.csv", dated("Date,Description,Amount,Transaction Type", "Fuel,1,debit", "Ash,4,credit", "Rent,2,debit")),
        ("a.csv", dated("Date,Description,Amount", "Fuel,1.00 DR", "Ash,4.00", "Rent,2.00 DR")),
        ("a.csv", dated("Date,Description,Amount", "Fuel,1.00", "Refund,4.00 CR", "Rent,2.00")),
        ("visa.csv", dated("Date,Description,Amount", "Fuel,1", "Refund,-4", "Rent,2")),
        ("a.csv", dated("", "Fuel,1.00,,9.00", "Ash,,4.00,13.00", "Rent,2.00,,11.00").lstrip()),
    ],
)
def test_spend_is_money_out_and_never_the_net(name, content):
    with session_on({name: content}) as session:
        assert (run(session, "spend"), run(session, "receipts")) == (3, 4)


def test_a_sign_that_could_mean_either_is_asked_about():
    files = {"a.csv": table("Date,Text,Amount", *(f"2025-03-1{n},Ash,{n}" for n in (1, 2, 4, 8)), "2025-03-20,Elm,-16")}
    assert [figure(files, "spend"), figure(files, "spend", ("direction", "a.Amount", "positive"))] == [ASKS, 15]


def test_refunds_among_sales_and_purchases_are_netted():
    assert figure({"sales.csv": dated("Date,Customer,Amount", "Ash,8", "Ash,-2", "Elm,-1")}) == 5
    assert figure({"spend.csv": dated("Date,Supplier,Amount", "Ash,8", "Ash,-2", "Elm,1")}, "spend") == 7


@pytest.mark.parametrize("amount", ["Amount", "Invoice line amount net GBP", "8 Amount", "Inc VAT"])
def test_the_one_sum_of_money_beside_suppliers_is_spend(amount):
    rows = "Ash,20016688,8.50", "Elm,20016559,1.25", "Oak,20016593,-2.00"
    assert figure({"a.csv": dated(f"Date,Supplier (T),Transaction,{amount}", *rows)}, "spend") == 7.75


def test_a_transfer_is_spend_unless_it_reaches_another_own_account():
    rows = ["2025-03-03,Current,Transfer,-8", "2025-03-04,Savings,Transfer,8", "2025-03-09,Current,Transfer,-2"]
    with session_on({"a.csv": table("Date,Account,Type,Amount", *rows, "2025-03-10,Current,Card,-1")}) as session:
        assert run(session, "spend") == 3
        assert "8.00 out and 8.00 in" in " ".join(texts(session.engine.run(Query(metrics=("spend",))).notes))


@pytest.mark.parametrize(
    ("header", "live", "void"),
    [
        ("Status", "Paid", "Failed"),
        ("Zahlungsstatus", "bezahlt", "Storniert"),
        ("Statut", "Payée", "Annulée"),
        ("is_void", "false", "true"),
        ("Deleted", "0", "1"),
        ("Cancelled on", "", "2025-03-26"),
    ],
)
def test_void_rows_are_not_money_and_their_amount_is_stated(header, live, void):
    with session_on({"sales.csv": dated(f"Date,Revenue,{header}", f"1,{live}", f"2,{live}", f"64,{void}")}) as session:
        assert run(session, "revenue") == 3
        assert "64" in " ".join(texts(session.engine.run(Query(metrics=("revenue",))).notes))


def test_an_expired_row_is_void_only_among_charges():
    rows = "1,Paid,0", "2,Paid,0", "64,Expired,0"
    found = [figure({"sales.csv": dated(f"Date,Revenue,Status,{last}", *rows)}) for last in ("Amount refunded", "Tax")]
    assert found == [3, 67]


def test_void_rows_can_be_asked_for_or_counted_by_a_decision():
    files = {"sales.csv": dated("Date,Revenue,Status", "1,Paid", "2,Paid", "64,Void")}
    assert figure(files, filters=(Filter(field="status", values=("Void",)),)) == 64
    assert figure(files, "revenue", ("void", "sales", "count")) == 67


def test_the_status_on_an_orders_first_line_holds_for_its_other_lines():
    rows = [
        "#1,paid,2025-03-03,1,Mug,1",
        "#2,voided,2025-03-04,1,Mug,2",
        "#2,,2025-03-04,1,Pot,4",
        "#3,paid,2025-03-05,1,Pot,8",
    ]
    header = "Name,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem price"
    assert figure({"orders.csv": table(header, *rows)}) == 9


@pytest.mark.parametrize("credit", ["Credit Memo,2", "Gutschrift,2", "Refund,-2"])
def test_a_credit_note_is_subtracted_once(credit):
    assert figure({"sales.csv": dated("Date,Type,Revenue", "Invoice,8", "Invoice,1", credit)}) == 7


@pytest.mark.parametrize(
    "content",
    [
        table(
            "Region,City,Revenue",
            "North,,3",
            "North,Leeds,1",
            "North,York,2",
            "South,,12",
            "South,Bath,4",
            "South,Hove,8",
        ),
        table("Company,Revenue", "Ash,3", "Elm,12", "Holdings consolidated,15"),
        table("Code,Revenue", "4000,15", "4100,3", "4110,1", "4120,2", "4200,12"),
        table("Product,Parent,Revenue", "Tools,,3", "Anvil,Tools,1", "Bolt,Tools,2", "Hire,,12"),
        table("Line,Level,Revenue", "Tools,1,3", "Anvil,2,1", "Bolt,2,2", "Hire,1,12"),
        table("Product,Revenue", "Tools,3", "Anvil,1", "Bolt,2", "Hire,12", "Vans,4", "Cars,8"),
        table(
            "Month,Company,Revenue",
            "2025-01-01,North,1",
            "2025-01-01,Group,3",
            "2025-01-01,South,2",
            "2025-02-01,Group,12",
            "2025-02-01,North,12",
        ),
    ],
)
def test_a_parent_is_not_added_to_its_parts(content):
    assert figure({"sales.parquet": content}) == 15


def test_a_row_that_only_happens_to_equal_two_others_counts():
    assert figure({"sales.csv": table("Product,Revenue", "Tools,3", "Anvil,1", "Bolt,2", "Hire,12")}) == 18


def test_a_repeated_invoice_counts_once_but_repeated_lines_are_asked_about():
    rows = ["I1,Mug,1", "I2,Mug,2", "I2,Mug,2"]
    assert figure({"sales.csv": table("Invoice,Customer,Revenue", *rows)}) == 3
    lines = {"sales.csv": table("Invoice,Product,Revenue", *rows)}
    assert [figure(lines), figure(lines, "revenue", ("duplicates", "sales", "all"))] == [ASKS, 5]


def test_equal_lines_of_one_payment_count_where_its_other_lines_are_not_repeated():
    rows = "7,Ash,1", "7,Ash,1", "7,Ash,2", "8,Elm,4"
    assert figure({"spend.csv": table("Transaction number,Supplier,Amount incl. VAT", *rows)}, "spend") == 8


def test_a_separator_within_a_cell_is_asked_about():
    assert figure({"sales.csv": dated("Date,Customer,Revenue", "Ash,1.50", "Elm, Ltd,2.50", "Oak,4.50")}) == ASKS


def test_a_wrapped_line_joins_the_text_above_it():
    rows = ["2025-03-03,CARD,-1", ",NOODLE BAR,", "2025-03-04,CASH,-2"]
    assert figure({"a.csv": table("Date,Text,Amount", *rows)}, "spend", dimensions=("text",)) == {
        "CARD NOODLE BAR": 1,
        "CASH": 2,
    }


ENTRIES = ["2025-03-01,Main,100,600", "2025-03-02,Spare,7,507", "2025-03-31,Main,-40,560", "2025-03-31,Main,25,585"]


@pytest.mark.parametrize("name", ["bank.csv", "bank.parquet"])
@pytest.mark.parametrize("entries", [ENTRIES, ENTRIES[::-1]])
def test_a_running_balance_is_each_accounts_last_in_either_order(name, entries):
    assert figure({name: table("Date,Account,Amount,Balance", *entries)}, "balance") == 585 + 507


def test_balances_that_do_not_follow_from_one_another_are_added():
    rows = ["I1,2025-03-31,100,40", "I2,2025-03-31,70,70", "I3,2025-03-31,90,15"]
    assert figure({"invoices.csv": table("Invoice,Date,Amount,Balance", *rows)}, "sum(balance)") == 125


def test_a_column_that_resets_each_year_is_the_year_so_far():
    rows = [
        f"{year}-{month:02},{10 * month}" for year, months in ((2024, 12), (2025, 3)) for month in range(1, months + 1)
    ]
    with session_on({"sales.csv": table("Month,Revenue", *rows)}) as session:
        assert [run(session, "revenue", period=period) for period in ("2024", "2024-06", "2025-Q1")] == [120, 10, 30]


def test_a_row_with_no_amount_needs_no_currency():
    assert figure({"sales.csv": dated("Date,Revenue,Currency", "1,EUR", ",", "2,EUR")}) == 3


def test_each_amount_has_its_own_currency():
    header = "Date,Amount,Currency,Local Amount,Local Currency"
    with session_on({"payments.csv": dated(header, "1,GBP,2,EUR", "4,GBP,8,USD", "16,GBP,32,EUR")}) as session:
        assert (run(session, "sum(amount)"), run(session, "sum(local_amount)")) == (21, {"EUR": 34, "USD": 8})


@pytest.mark.parametrize(
    ("names", "total"),
    [(("FY24", "FY25", "FY25"), 6), (("2023", "2024", "2024"), None), (("2023/24", "2024/25", "2024/25"), 6)],
)
def test_a_files_own_fiscal_year_sets_the_calendar(names, total):
    rows = [
        f"{day},{name},{n}"
        for day, name, n in zip(("2024-03-31", "2024-04-01", "2025-03-31"), names, (1, 2, 4), strict=True)
    ]
    assert figure({"sales.csv": table("Date,Fiscal Year,Revenue", *rows)}, period="FY2025" if total else "FY2024") == 6


def test_years_across_columns_are_refused_where_years_are_named_by_their_start():
    authored = "version: 1\ncalendar: {year_starts: 4, named_by: start}"
    with session_on({"sales.csv": table("Region,FY2024,FY2025", "North,1,2")}, authored=authored) as session:
        assert run(session, "revenue", period="FY2024") == REFUSES


def test_fiscal_years_across_columns_keep_their_names_and_beside_dated_rows_their_start_is_asked():
    files = {"sales.csv": table("Region,FY2024,FY2025", "North,1,2")}
    with session_on(files) as session:
        [years] = session.engine.run(Query(metrics=("revenue",), grain="year")).dimensions
        assert list(years.captions.values()) == ["FY2024", "FY2025"]
    files["wages.csv"] = table("Date,Wages", "2025-03-14,4")
    assert figure(files, period="FY2025") == ASKS
    assert figure(files, "revenue", ("year", "books", "july"), period="FY2025") == 2


def test_a_total_that_is_named_for_its_key_counts_once():
    rows = ("BK1,2025-03-01,Loft,1", "BK1,2025-03-01,Attic,1", "BK2,2025-03-04,Loft,2")
    assert figure({"stays.csv": table("Booking Ref,Date,Room,Booking Total", *rows)}, "booking_total") == 3


def test_a_local_time_stays_in_its_day_unless_the_team_names_a_zone():
    files = {"sales.csv": table("Date,Revenue", "2025-03-31T21:30:00-04:00,1", "2025-03-05T10:00:00-05:00,2")}
    assert figure(files, period="2025-03") == 3
    with session_on(files, authored="version: 1\ncalendar: {time_zone: Europe/London}") as session:
        assert run(session, "revenue", period="2025-03") == 2


def test_a_decision_gives_a_column_its_meaning():
    assert (
        figure(
            {"a.csv": dated("Date,Takings,Revenue", "1,8", "2,8", "4,8")},
            "revenue",
            ("meaning", "a.Takings", "revenue"),
        )
        == 7
    )


def test_opening_and_closing_balances_among_transactions_are_not_receipts():
    rows = [
        "2025-03-01,Opening balance,64",
        "2025-03-03,   Fuel,-1",
        "2025-03-04,Ash,4",
        "2025-03-31,Closing Balance,67",
    ]
    assert figure({"statement.csv": table("Date,Details,Amount", *rows)}, "receipts") == 4
    assert figure({"statement.csv": table("Date,Customer reference,Amount", *rows)}, "receipts") == 4


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("umsatz.csv", dated("Buchungstag;Verwendungszweck;Betrag", "A;-1,00", "B;4,00", "C;-2,00", separator=";")),
        ("card.csv", dated("Date,Description,Amount", "Fuel,-3", "Payment received,3", "Refund,1")),
        ("a.xls", dated("Date,Text,Amount", "Fuel,-1", "Ash,4", "Rent,-2")),
        ("a.csv", table("20250303,Fuel,101,-1.00,", "20250304,Ash,,,4.00", "20250305,Rent,102,-2.00,")),
        ("a.csv", dated("Date,Text,Paid out,Paid in", "Fuel,1,\n,  at the station", "Ash,,4\n,  for hire", "Rent,2,")),
        (
            "a.csv",
            dated("Date,Text,Withdrawal,Deposit,Balance\nPending\nPosted", "Fuel,1,,9", "Ash,,4,13", "Rent,2,,11"),
        ),
    ],
)
def test_a_banks_odd_layout_still_gives_spend(name, content):
    with session_on({name: content}) as session:
        assert (run(session, "spend"), run(session, "receipts")) == (3, 4)


def test_a_figure_that_cannot_be_read_is_asked_about_and_a_stand_in_for_none_is_not():
    files = {"sales.csv": dated("Date,Revenue", "1", "2", "about 40")}
    assert [figure(files), figure(files, "revenue", ("unread", "sales.Revenue", "accept"))] == [ASKS, 3]
    assert figure({"sales.csv": dated("Date,Revenue", "1", "2", "n/a")}) == 3


def test_two_customers_of_one_name_stay_apart():
    with session_on(
        {"sales.csv": dated("Date,Customer No,Customer,Revenue", "7,Jo Ash,1", "8,Jo Ash,2", "7,Jo Ash,4")}
    ) as session:
        rows = session.engine.run(Query(metrics=("revenue",), dimensions=("customer",))).rows
    assert sorted(row.values[0] for row in rows) == [2, 5]


def test_a_second_table_far_down_a_long_file_is_read_apart():
    sales = table("Date,Customer,Revenue", *["2025-03-03,Ash and Sons,1"] * 12_000)
    assert figure({"sales.csv": sales + "\n" + dated("Date,Supplier,Purchases", "Elm,8", "Oak,8", "Yew,8")}) == 12_000


FRAMED = table(
    "ID,Date,Counterparty Name,Amount,Beginning Balance,Ending Balance",
    ",,,,10,",
    "1,2025-03-03,Ash,-1,,",
    "2,2025-03-04,Elm,8,,",
    "3,2025-03-05,Oak,-2,,",
    ",,,,,15",
)
RUNNING = dated("Datum,Naam,Bedrag,Boeksaldo", "Ash,-1,9", "Elm,8,17", "Oak,-2,15")
ORDERS = table(
    "Name,Created at,Lineitem quantity,Lineitem price", "#1,2025-03-03,1,4", "#1,2025-03-03,1,2", "#2,2025-03-04,1,8"
)


@pytest.mark.parametrize(
    ("content", "question", "value"),
    [
        (FRAMED, "How many transactions are there?", 3),
        (FRAMED, "What is the ending balance?", 15),
        (RUNNING.replace("Oak", "Ash"), "Who did we pay the most?", 3),
        (RUNNING, "Who are our top 2 payees?", 2),
        (RUNNING, "How much money came in?", 8),
        (RUNNING, "How much went out in March 2025?", 3),
        (RUNNING, "What is the closing balance?", 15),
        (RUNNING, "What was the net movement?", 5),
        (ORDERS, "How many orders are there?", 2),
    ],
)
def test_the_usual_questions_of_an_export(tmp_path, content, question, value):
    outcome = ask(question, write(tmp_path, {"export.csv": content}))
    assert [figure.value for figure in outcome.figures[:1]] == [value], outcome.text


def test_a_processors_payout_to_the_bank_is_not_spend():
    rows = "Website Payment,8,-1,7", "General Withdrawal,-4,0,-4", "Checkout Payment,-2,0,-2"
    assert figure({"activity.csv": dated("Date,Type,Gross,Fee,Net", *rows)}, "spend") == 2


def test_a_credit_note_is_known_by_its_number_only_beside_invoices():
    assert figure({"sales.csv": dated("Date,Number,Revenue", "INV-1,8", "INV-2,4", "CN-1,1")}) == 11
    assert figure({"sales.csv": dated("Date,Number,Revenue", "US-1,8", "DE-2,4", "CN-1,1")}) == 13
    assert figure({"sales.csv": dated("Date,Number,Revenue", "x7Re2k,8", "p4Cn9q,4", "zz81,1")}) == 13


def test_only_the_latest_state_of_an_order_counts():
    rows = (
        "1,1,Open,2025-03-03",
        "2,2,Open,2025-03-04",
        "2,2,Cancelled,2025-03-09",
        "3,4,Open,2025-03-05",
        "3,4,Paid,2025-03-09",
    )
    assert figure({"sales.csv": table("Order,Revenue,Status,Updated", *rows)}) == 5


@pytest.mark.parametrize(
    "top", ["date,amount_cents", "Date,Revenue (in cents)", "Date,salesPence", "Amounts in cents\n\nDate,Amount"]
)
def test_cents_are_given_in_whole_units(top):
    assert figure({"sales.csv": table(top, "2025-03-14,1250", "2025-03-15,2099")}) == 33.49


def test_yen_are_not_divided_and_the_stored_cents_remain():
    files = {"sales.csv": table("date,currency,amount_cents", "2025-03-14,USD,1250", "2025-03-15,JPY,900")}
    assert figure(files, dimensions=("currency",)) == {"USD": 12.5, "JPY": 900}
    assert figure(files, "amount_cents", dimensions=("currency",)) == {"USD": 1250, "JPY": 900}
