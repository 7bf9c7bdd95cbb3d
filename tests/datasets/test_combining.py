"""Each amount is a different power of two, so a total shows exactly which rows were counted."""

import pytest

from milliner.notes import texts
from milliner.semantic.query import Filter, Query
from tests.datasets.folders import ASKS, REFUSES, figure, run, session_on, table

HEAD = "Invoice,Date,Customer,Revenue"
A, B, C = "I1,2025-01-03,Ash,1", "I2,2025-01-14,Elm,2", "I3,2025-01-31,Oak,4"
D, E, F = "I4,2025-02-03,Ash,8", "I5,2025-02-14,Elm,16", "I6,2025-02-28,Oak,32"
JAN, FEB = table(HEAD, A, B, C), table(HEAD, D, E, F)
JAN_REVISED = JAN.replace("Elm,2", "Elm,64")


def unnumbered(text):
    return "".join(line.partition(",")[2] for line in text.splitlines(keepends=True))


def by_region(north, south):
    return table("Region,Revenue", f"North,{north}", f"South,{south}")


def with_status(text, status):
    header, *rows = text.splitlines()
    return table(f"{header},Status", *(f"{row},{status}" for row in rows))


def by_month(*amounts):
    return table("Month,Revenue", *(f"2025-{month:02},{amount}" for month, amount in enumerate(amounts, 1)))


@pytest.mark.parametrize(
    ("files", "total"),
    [
        ({"Sales Jan 25.csv": JAN, "sales_february FINAL.xlsx": FEB}, 63),
        ({"2025/01/sales.csv": JAN, "export (3).parquet": FEB}, 63),
        ({"umsatz_januar.csv": JAN, "Umsatz Feb.csv": FEB.replace(HEAD, "Rechnung,Datum,Kunde,Umsatz")}, 63),
        ({"s_01.csv": JAN, "s_02.csv": FEB.replace(HEAD, "Invoice No,Invoice Date,Customer Name,Total Revenue")}, 63),
        ({"sales_1.csv": JAN, "sales_2.csv": FEB.partition("\n")[2]}, 63),
        ({"sales.xlsx": {"Jan": JAN, "Feb!": FEB}}, 63),
        ({"sales.xlsx": {"Jan": JAN, "Feb": FEB, "All": table(HEAD, A, B, C, D, E, F)}}, 63),
        ({"sales_jan.csv": JAN, "sales_feb.csv": FEB, "sales Q1.csv": unnumbered(table(HEAD, A, B, C, D, E, F))}, 63),
        ({"sales_jan.csv": unnumbered(JAN), "sales_feb.csv": unnumbered(table(HEAD, C, D, E, F))}, 63),
        ({"sales_a.csv": table(HEAD, A, C, D, F), "sales_b.csv": table(HEAD, B, C, E)}, 63),
        ({"sales_jan.csv": JAN, "sales_feb.csv": table(HEAD, C.replace("01-31", "02-01"), D)}, 15),
        ({"sales.csv": JAN, "sales (1).csv": JAN_REVISED}, 69),
        ({"sales_v10.csv": JAN_REVISED, "sales_v9.csv": JAN}, 69),
        ({"sales.csv": JAN_REVISED, "archive/sales.csv": JAN}, 69),
        ({"sales_old.csv": unnumbered(JAN), "sales.csv": unnumbered(JAN_REVISED)}, 69),
        ({"ventes brouillon.csv": JAN, "ventes corrigée.csv": table(HEAD, A, B)}, 3),
        ({"sales 01-02-2025.csv": JAN, "sales 14-02-2025.csv": table(HEAD, B, C, D)}, 15),
        ({"sales.csv": JAN + FEB.partition("\n")[2], "sales corrections.csv": table(HEAD, A[:-1] + "64", F)}, 126),
        ({"sales.csv": JAN, "purchases.csv": FEB, "sales returns.csv": FEB.replace("I", "R")}, None),
        ({"gpc_january.csv": JAN, "gpc_expenditure_Feb.csv": FEB}, 63),
        ({"sales_1.csv": table(HEAD, A + ".5"), "sales_2.parquet": table(HEAD, D + ".25", E)}, 25.75),
        ({"lines_07.csv": table(HEAD, A, C, "I3,2025-01-31,Oak,64"), "lines_08.csv": table(HEAD, C, D)}, 77),
        ({"ann.csv": unnumbered(JAN), "all.csv": unnumbered(table(HEAD, A, B, C, D))}, 15),
        ({"sales.csv": JAN + FEB.partition("\n")[2], "sales by month.csv": by_month(7, 56)}, 63),
        ({"sales.csv": with_status(JAN_REVISED, "Paid"), "Copy of sales.csv": with_status(JAN, "Open")}, 69),
        ({"sales jan.csv": table(HEAD, A, B), "sales feb.csv": table(HEAD, A, B).replace("-01-", "-02-")}, 6),
        ({"sales_ytd_wk9.csv": by_region(1, 2), "sales_ytd_wk10.csv": by_region(4, 8)}, 12),
        ({"sales Jan-Mar 2025.csv": by_region(9, 2), "sales Feb-Apr 2025.csv": by_region(4, 8)}, ASKS),
        ({"sales_priya.csv": by_month(4, 8), "sales_bursar.csv": by_month(5, 9)}, ASKS),
        ({"sales_sent.csv": unnumbered(JAN), "sales_agreed.csv": unnumbered(table(HEAD, B + ".5", C + ".5"))}, ASKS),
        ({"sales try 1.csv": by_month(64, 32), "sales try 2.csv": by_month(65, 30)}, ASKS),
        ({"sales_Ghent.csv": by_month(4, 8), "sales_Oakton.csv": by_month(5, 9)}, 26),
        ({"sales_Ritz.csv": by_month(1, 2), "sales_Rialto.csv": by_month(8, 32)}, 43),
        ({"sales 1Jan-31Jan.csv": unnumbered(JAN), "sales 15Jan-28Feb.csv": unnumbered(table(HEAD, C, D, E, F))}, 63),
        ({"sales.csv": table(HEAD, A, B, C, C).replace("Invoice", "Waybill").replace("\nI", "\nWB70")}, ASKS),
        ({"sales_jan.csv": JAN, "net sales feb.csv": FEB}, ASKS),
        ({"sales_jan.csv": JAN, "sales_feb.csv": table("Region,Revenue,Reps,Desks", "North,8,1,1")}, ASKS),
        ({"sales.csv": JAN, "sales by month.csv": by_month(9, 56)}, ASKS),
        ({"sales.csv": JAN, "sales template.csv": FEB}, ASKS),
        ({"sales.csv": JAN, "sales_Anna.csv": table(HEAD, A, C)}, ASKS),
        ({"sales.csv": JAN, "sales - Copy.csv": JAN_REVISED}, ASKS),
        ({"sales_v2.csv": JAN, "sales_v1 final.csv": JAN_REVISED}, ASKS),
        ({"sales.csv": JAN, "Wholesale.csv": JAN.replace("I", "W").replace("Ash", "Yew")[:-2] + "8\n"}, ASKS),
        ({"sales_2025-01.csv": JAN, "sales_2025-02.csv": FEB.replace("Revenue", "Net Revenue")}, ASKS),
        ({"sales_2025-01.csv": JAN, "sales_2025-02.csv": table(HEAD, "I4,2025-02-03,Ash,see note")}, REFUSES),
        (
            {"web sales.csv": JAN, "shop sales.csv": table("Day,Till,Sales", "2025-01-05,One,8", "2025-01-09,Two,16")},
            ASKS,
        ),
    ],
)
def test_each_row_counts_once_or_the_user_is_asked(files, total):
    with session_on(files) as session:
        if total is None:
            assert len(session.data.tables) == len(files)
        else:
            assert run(session, "revenue") == total


def test_a_like_table_that_is_kept_apart_is_named_in_the_answer():
    lists = {
        "expenses.csv": ("2025-01-03,Rail,1", "2025-01-20,Post,2"),
        "tips.csv": ("2025-01-09,Ash,4", "2025-01-30,Elm,8"),
    }
    with session_on({name: table("Date,Name,Amount", *rows) for name, rows in lists.items()}) as session:
        notes = session.engine.run(Query(metrics=("spend",))).notes
        assert (run(session, "spend"), ["tips.csv" in n.text for n in notes if n.code == "kept-apart"]) == (3, [True])


def test_copies_that_differ_only_in_a_name_hold_up_only_questions_that_use_it():
    with session_on({"sales.csv": JAN, "Copy of sales.csv": JAN.replace("Elm", "Elm Ltd")}) as session:
        assert [run(session, "revenue"), run(session, "revenue", dimensions=("customer",))] == [7, ASKS]


def test_a_renamed_column_is_known_by_its_members():
    files = {"sales_jan.csv": JAN, "sales_feb.csv": FEB.replace("Customer", "Sold To")}
    assert figure(files, dimensions=("customer",)) == {"Ash": 9, "Elm": 18, "Oak": 36}


def test_statements_overlap_by_their_balances_whatever_their_names_and_wording():
    head = "Date,Description,Amount,Balance"
    files = {
        "main.csv": table(head, "2025-03-01,Fuel,-1,99", "2025-03-05,Rent,-2,97", "2025-03-09,Post,-4,93"),
        "online.csv": table(head, "2025-03-05,SO RENT,-2,97", "2025-03-09,POS POST,-4,93", "2025-03-20,Tax,-8,85"),
    }
    assert figure(files, "spend") == 15


def test_a_doubt_holds_up_only_the_dates_that_it_could_change():
    files = {"sales_2025-01.csv": JAN, "Copy of sales_2025-01.csv": JAN_REVISED, "sales_2025-02.csv": FEB}
    with session_on(files) as session:
        assert [run(session, "revenue", period=period) for period in ("2025-02", "2025-01", None)] == [56, ASKS, ASKS]


@pytest.mark.parametrize(("value", "total"), [("replaces", 69), ("ignore", 7), ("adds", 76)])
def test_a_decision_says_how_a_file_relates(value, total):
    files = {"sales.csv": JAN, "Copy of sales.csv": JAN_REVISED}
    assert figure(files, "revenue", ("file", "Copy of sales.csv", value)) == total


def test_an_answer_names_its_files_and_those_that_gave_way():
    with session_on({"sales_v1.csv": JAN, "sales_v2.csv": JAN_REVISED}) as session:
        notes = session.engine.run(Query(metrics=("revenue",))).notes
    assert "Left out sales_v1.csv: revised in sales_v2.csv." in texts(notes, "basis")


def test_a_second_download_of_a_workbook_renames_nothing():
    book = {"Sales 2025": JAN, "Staff": table("Name,Team", "Jo,Ops", "Al,Ops")}
    with session_on({"Book.xlsx": book, "Book (1).xlsx": book}) as session:
        assert [dataset.name for dataset in session.data.tables] == list(book)


def test_what_a_name_adds_becomes_a_column():
    with session_on(
        {"sales_Leeds.csv": unnumbered(JAN), "sales_New York.csv": unnumbered(JAN_REVISED)[:-2] + "8\n"}
    ) as session:
        assert run(session, "revenue", dimensions=("branch",)) == {"Leeds": 7, "New York": 73}


def test_entities_in_different_currencies_and_scales_are_not_added_as_they_stand():
    pounds, euros = (table(f"Month,Revenue ({code})", f"2025-01,{n}") for code, n in (("GBP", 1), ("EUR", 2)))
    assert figure({"sales_UK.csv": pounds, "sales_DE.csv": euros}, "revenue_eur") == {"GBP": 1, "EUR": 2}
    assert figure({"sales_UK.csv": by_month(3), "sales_DE.csv": "In thousands\n\n" + by_month(2)}) == 2003


@pytest.mark.parametrize(("group", "total"), [((5, 10), 15), ((5, 9), ASKS)])
def test_a_group_beside_its_companies_counts_once(group, total):
    files = {"North Ltd.csv": by_month(1, 2), "South Ltd.csv": by_month(4, 8), "Consolidated.csv": by_month(*group)}
    assert figure(files) == total


def test_a_reforecast_replaces_only_the_months_that_it_has():
    later = table("Month,Revenue", "2025-02,8", "2025-03,16")
    files = {"sales.csv": JAN, "forecast 2025-01.csv": by_month(1, 2, 4), "forecast 2025-02.csv": later}
    assert figure(files, "forecast_revenue") == 25


def test_scenarios_of_a_plan_are_never_added():
    assert figure({"budget base.csv": by_month(1, 2), "budget stretch.csv": by_month(4, 8)}, "sum(revenue)") == ASKS


@pytest.mark.parametrize(
    ("names", "total"), [(("rev A", "rev B"), 12), (("Ash", "Elm"), 22), (("board", "internal"), ASKS)]
)
def test_plans_are_added_only_if_their_names_are_of_known_entities(names, total):
    plans = {f"budget {name}.csv": by_month(first, 8) for name, first in zip(names, (2, 4), strict=True)}
    assert figure({"sales.csv": JAN, **plans}, "budget_revenue") == total


def test_undated_figures_that_only_drift_are_not_added_unasked():
    files = {f"loans_2025-0{n}.csv": table("Borrower,Principal", f"Ash,{100 - n}", f"Elm,{50 - n}") for n in (1, 2)}
    assert figure(files, "principal") == ASKS


def test_undated_rows_take_the_period_of_their_file_and_the_quarter_beside_them_is_left_out():
    sheets = {"Jan": by_region(8, 2), "Feb": by_region(1, 4), "Mar": by_region(8, 2), "Q1": by_region(17, 8)}
    with session_on({"Sales 2025.xlsx": sheets}) as session:
        assert (run(session, "revenue"), run(session, "revenue", period="2025-02")) == (25, 5)


def test_year_to_date_files_give_each_month_its_own_figure_unless_one_is_missing():
    names = [f"Sales YTD {month}.csv" for month in ("Feb 2025", "Mar 2025")]
    with session_on(dict(zip(names, (by_region(2, 4), by_region(3, 12)), strict=True))) as session:
        assert [run(session, "revenue", period=p) for p in ("2025-03", "2025-Q1", "2025-02")] == [9, 15, REFUSES]


def test_a_column_that_says_it_is_the_year_to_date_keeps_its_figures():
    files = {f"sales_ytd_2025-0{n}.csv": by_region(n, 4 * n).replace("Revenue", "YTD Revenue") for n in (1, 2, 3)}
    assert figure(files, "ytd_revenue") == 15


def test_files_that_grow_like_a_year_to_date_are_asked_about():
    files = {f"sales_2025-0{n}.csv": by_region(10 * n, 21 * n) for n in (1, 2, 3)}
    assert [figure(files), figure(files, "revenue", ("figures", "sales", "cumulative"))] == [ASKS, 93]


def test_snapshots_are_never_added():
    files = {
        "stock 31 Jan 2025.csv": table("SKU,Quantity", "A,1", "B,2"),
        "stock 28 Feb 2025.csv": table("SKU,Quantity", "A,4"),
    }
    with session_on(files) as session:
        assert [run(session, "quantity"), run(session, "quantity", period="2025-01"), run(session, "count(stock)")] == [
            4,
            3,
            1,
        ]


@pytest.mark.parametrize("months", [("Nov", "Dec", "Jan"), ("Jul 31", "Aug 31", "Sep 30")])
def test_of_snapshots_named_by_month_alone_the_last_counts(months):
    stock = {f"stock {month}.csv": table("SKU,Quantity", f"A,{2**n}", "B,8") for n, month in enumerate(months)}
    assert figure(stock, "quantity") == 12


def test_invoices_that_a_later_list_lacks_are_not_taken_to_be_unpaid_still():
    head = "Invoice,Date,Total,Balance Due"
    files = {
        "billing_2025-01.csv": table(head, "I1,2025-01-03,64,1", "I2,2025-01-20,64,2"),
        "billing_2025-02.csv": table(head, "I2,2025-01-20,64,4", "I3,2025-02-09,64,8"),
    }
    owed, decision = "sum(billing.balance_due)", ("figures", "billing", "snapshot")
    assert [figure(files, owed), figure(files, owed, decision, period="2025-02")] == [ASKS, 12]


def test_dated_lists_of_creditors_are_snapshots_whatever_their_amount_is_called():
    head = "Bill Ref,Bill Date,Residual"
    files = {
        "Creditors 31.08.2025.csv": table(head, "B1,2025-07-20,1", "B2,2025-08-22,2"),
        "Creditors 30.09.2025.csv": table(head, "B2,2025-08-22,4", "B3,2025-09-18,8"),
    }
    assert figure(files, "residual") == 12


def test_a_later_list_of_customers_brings_the_earlier_up_to_date():
    lists = {
        f"customers_2025-0{n}.csv": table("Customer,Segment", "Ash,Retail", f"Elm,{s}", "Oak,Retail")
        for n, s in ((1, "Retail"), (2, "Trade"))
    }
    assert figure({"sales.csv": JAN, **lists}, dimensions=("segment",)) == {"Retail": 5, "Trade": 2}


@pytest.mark.parametrize("other", ["sales_2025-01.csv", "other.csv"])
def test_a_sibling_or_the_month_in_its_name_settles_the_order_of_a_files_dates(other):
    files = {
        "sales_2025-02.csv" if other == "other.csv" else "sales.csv": table(
            "Date,Revenue", "02/03/2025,2", "02/04/2025,4"
        )
    }
    files[other] = table("Date,Revenue", "01/13/2025,1") if other != "other.csv" else table("Name", "Ash")
    assert figure(files, period="2025-02") == 6


def test_a_pivot_table_is_checked_against_its_data_and_left_out():
    pivot = table("Row Labels,Sum of Revenue", "Ash,1", "Elm,2", "Grand Total,3")
    with session_on({"sales.xlsx": {"Pivot": pivot, "Data": JAN}}) as session:
        [dataset] = session.data.tables
        assert (run(session, "revenue"), [check.passed for check in dataset.checks]) == (7, [False])


def test_a_hidden_sheet_that_is_like_no_other_is_mentioned():
    with session_on({"sales.xlsx": {"Data": JAN, "Costs!": table("Item,Cost", "Rent,5", "Fees,6")}}) as session:
        assert 'sheet "Costs"' in " ".join(texts(session.engine.run(Query(metrics=("revenue",))).notes))


def test_each_row_can_be_traced_to_its_file_and_row():
    with session_on(
        {"sales_jan.csv": "Sales\n\n" + JAN, "sales.xlsx": {"Feb": FEB, "Mar": table(HEAD, "I9,2025-03-01,Ash,64")}}
    ) as session:
        traced = (
            'SELECT milliner_source, milliner_row FROM datasets.sales WHERE "Revenue" IN (2, 32) ORDER BY "Revenue"'
        )
        assert session.data.connections["files"].select(traced) == [
            ("sales_jan.csv", 5),
            ('sales.xlsx, sheet "Feb"', 4),
        ]


def test_spend_is_what_left_any_account_and_paying_off_the_card_is_not_spend_again():
    bank = table(
        "Posting Date,Details,Amount,Balance", "2025-03-02,Rent,-8,92", "2025-03-09,Amex,-3,89", "2025-03-20,Ash,32,121"
    )
    card = table(
        "Date,Card Member,Description,Amount",
        "2025-03-01,Jo,Cafe,1",
        "2025-03-04,Jo,Rail,2",
        "2025-03-10,Jo,AUTOPAY THANK YOU,-3",
    )
    with session_on({"checking.csv": bank, "activity.csv": card}) as session:
        rent = (Filter(field="all_transactions.description", values=("Rent",)),)
        assert [run(session, "spend"), run(session, "receipts"), run(session, "spend", filters=rent)] == [11, 32, 8]


@pytest.mark.parametrize(
    ("names", "name"),
    [
        (("Sales by Month.csv", "Sales by Month (1).csv"), "Sales by Month"),
        (("Copy of sales.csv", "sales FINAL.xlsx"), "sales"),
        (("sales_export_2025-01.csv", "sales_export_2025-02.csv"), "sales_export"),
        (("1/sales.csv", "2/sales.csv"), "sales"),
        (("sales/Leeds.csv", "sales/York.csv"), "sales"),
    ],
)
def test_a_dataset_is_named_by_what_its_files_have_in_common(names, name):
    with session_on(dict(zip(names, (JAN, FEB), strict=True))) as session:
        assert [dataset.name for dataset in session.data.tables] == [name]
