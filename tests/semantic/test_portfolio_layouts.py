"""Workbooks and folders in which the first column or table that fits a name is the wrong one."""

import pytest

from tests.datasets.folders import ASKS, figure, table
from tests.semantic.catalogs import infer


def test_a_column_that_times_the_quantity_gives_another_is_of_one_unit(tmp_path):
    rows = ["1,10,6,2,20,12", "2,5,3,4,20,12", "3,8,4,3,24,12", "4,7,1,1,7,1"]
    shop = infer(tmp_path, orders=table("order_id,Sales,Cost,Quantity,Total Sales,Total Cost", *rows))

    assert [shop.value(name) for name in ("revenue", "gross_profit")] == [71, 34]


def test_a_total_that_is_no_multiple_leaves_the_sales_as_they_are(tmp_path):
    rows = ["1,10,2,11", "2,20,4,22", "3,30,3,33"]

    assert infer(tmp_path, orders=table("order_id,Sales,Quantity,Total Sales", *rows)).value("revenue") == 60


def test_the_order_of_a_stage_is_no_revenue(tmp_path):
    stages = infer(tmp_path, sales_stage_history=table("lead_id,stage,stage_order", "A,New,1", "A,Met,2", "B,New,1"))

    assert stages.catalog.concept("revenue") is None


def test_an_amount_in_one_currency_is_added_up_before_that_in_each_rows_own(tmp_path):
    rows = ["Ash,100,EUR,110", "Elm,1000,INR,12", "Oak,50,USD,50"]

    assert infer(tmp_path, expenses=table("vendor,amount,currency,amount_usd", *rows)).value("spend") == 172


def test_an_ageing_that_lists_paid_invoices_is_not_all_owed(tmp_path):
    rows = ["I1,Ash,100,Paid", "I2,Elm,40,Open"]
    listed = infer(tmp_path, ar_aging=table("invoice_number,customer,amount,status", *rows))

    assert listed.catalog.concept("receivables") is None


@pytest.mark.parametrize(("orders", "lines"), [("order_header", "order_items"), ("orders (1)", "order_items (1)")])
def test_a_tables_name_is_read_without_what_decorates_it(tmp_path, orders, lines):
    files = {
        orders: table("id,channel", "1,Web", "2,Shop"),
        lines: table("order_id,quantity", "1,2", "1,3", "2,4"),
    }

    assert infer(tmp_path, **files).by("quantity", "channel") == {"Web": 5, "Shop": 4}


@pytest.mark.parametrize(("name", "is_secondary"), [("revenue_by_country", True), ("rent_by_country", False)])
def test_a_breakdown_of_the_main_rows_is_secondary(tmp_path, name, is_secondary):
    rows = (f"{n},{('Peru', 'Chad')[n % 2]},{n}" for n in range(1, 9))
    summary = table(f"country,{name.partition('_')[0]}", "Peru,20", "Chad,15")
    book = infer(tmp_path, orders=table("order_id,country,total sales", *rows), **{name: summary})

    assert book.catalog.entities[name].is_secondary is is_secondary


def test_cleaned_rows_replace_the_raw_ones():
    rows = [f"A{n},2025-03-0{n},{n}" for n in range(1, 6)]
    header = "Order ID,Date,Revenue"
    files = {"sales_raw.csv": table(header, *rows, "A9,2025-03-03,999"), "sales_clean.csv": table(header, *rows)}

    assert figure(files) == 15


def test_repeated_rows_are_asked_about_where_orders_seldom_have_several_lines():
    rows = [f"A{n},Mug,{n}" for n in range(1, 100)]
    repeats = table("Order ID,Product,Revenue", *rows, *rows[:3], "A50,Cup,1")

    assert figure({"sales.csv": repeats}) == ASKS


def test_repeated_rows_in_an_undated_list_of_people_are_asked_about():
    rows = ["7,Ash,100", "8,Elm,200", "9,Oak,300", "9,Oak,300"]

    assert figure({"staff.csv": table("Employee ID,Name,Salary", *rows)}, "salary") == ASKS


def test_orders_that_are_known_by_a_bare_id_are_counted_once(tmp_path):
    shop = infer(tmp_path, order=table("ID,product,price", "101,Mug,3", "101,Cup,4", "102,Mug,3"))

    assert shop.value("orders") == 2


def test_a_budget_is_the_data_where_only_a_lookup_has_other_numbers(tmp_path):
    plan = infer(
        tmp_path,
        budget=table("region_id,budget_amount", "1,5", "1,6", "2,7"),
        regions=table("region_id,region_name,weight", "1,North,0.4", "2,South,0.6"),
    )

    assert plan.catalog.entities["budget"].scenario is None


def test_an_id_is_joined_to_its_abbreviation(tmp_path):
    insurer = infer(
        tmp_path,
        demographics=table("CUST_ID,segment", "11,Gold", "12,Silver"),
        claims=table("claim_id,customer_id,claim_amount", "1,11,5", "2,11,6", "3,12,7"),
    )

    assert insurer.by("claim_amount", "segment") == {"Gold": 11, "Silver": 7}


def test_purchases_with_a_discount_have_a_spend(tmp_path):
    rows = ["1,Ash,2,10,0.5", "2,Elm,1,4,0"]

    assert (
        infer(tmp_path, purchase_orders=table("po_id,supplier,PO quantity,unit price,discount", *rows)).value("spend")
        == 14
    )
