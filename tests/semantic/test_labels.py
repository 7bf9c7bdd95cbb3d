import pytest

from tests.semantic.catalogs import infer


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("megastore", "region,sales\nN,1\nS,2", "megastore rows"),
        ("council_spend", "vendor,amount\nA,1\nB,2", "payments"),
        ("stg_transactions_2024", "kind,fee\nA,1\nB,2", "transactions"),
        ("loans_full_dump", "grade,fee\nA,1\nB,2", "loans"),
        ("customer_reviews", "stars,town\n1,Ayr\n2,Rye", "customer reviews"),
        ("ticket_summary", "team,tickets\nA,7\nB,9", "ticket summary rows"),
        ("healthcare", "name,age,diagnosis\nAda,40,Flu\nBen,50,Flu", "patients"),
        ("healthcare", "name,age,diagnosis\nAda,40,Flu\nAda,40,Gout", "healthcare rows"),
        ("dim_company", "company_id,city\n1,Ayr\n2,Rye", "companies"),
        ("payments_made", "vendor,amount\nA,1\nB,2", "payments made"),
    ],
)
def test_a_tables_rows_are_called_what_a_person_would_call_them(tmp_path, name, text, label):
    assert infer(tmp_path, **{name: text}).catalog.metrics[f"{name}_count"].label == f"Number of {label}"


def test_a_programs_headers_are_spelt_out(tmp_path):
    fields = infer(tmp_path, banks="bk_id,bk_acc_bal,bk_num_loans,bk_fee_usd\n1,5,2,3").catalog.fields_of("banks")
    assert [field.label for field in fields] == ["ID", "Account balance", "Number of loans", "Fee USD"]


def test_headers_that_run_their_words_together_are_read_as_those_words(tmp_path):
    text = "ORDERNUMBER,QUANTITYORDERED,PRICEEACH,mrr_amount,mileage,discount\n7,2,5,1,9,0\n7,1,4,1,9,0\n9,3,1,1,9,0"
    shop = infer(tmp_path, export=text)
    labels = ["Order number", "Quantity ordered", "Price each", "MRR amount", "Mileage", "Discount"]
    assert [field.label for field in shop.catalog.fields_of("export")] == labels
    assert (shop.value("revenue"), shop.value("orders")) == (2 * 5 + 4 + 3, 2)


def test_rows_that_their_file_does_not_name_are_called_after_their_key(tmp_path):
    assert infer(tmp_path, q3_dump="ticket_id,team\n1,A\n2,A").catalog.entities["q3_dump"].label == "tickets"


@pytest.mark.parametrize(
    ("prefix", "labels"), [("zorblat", "accounts, reviews"), ("order", "order accounts, order reviews")]
)
def test_a_name_that_starts_every_table_is_dropped_unless_it_says_what_they_hold(tmp_path, prefix, labels):
    catalog = infer(tmp_path, **{f"{prefix}_accounts": "a,b\nx,1", f"{prefix}_reviews": "c,d,e\ny,2,z"}).catalog
    assert ", ".join(entity.label for entity in catalog.entities.values()) == labels


@pytest.mark.parametrize(("extra", "cell", "revenue"), [("note", "x", 5 + 5 + 2), ("helpings", "3", None)])
def test_order_lines_with_no_quantity_are_one_sale_each_at_the_listed_price(tmp_path, extra, cell, revenue):
    shop = infer(
        tmp_path,
        dishes="dish_id,dish_name,price\n1,Pie,5\n2,Tea,2\n3,Bun,40",
        order_lines=f"order_id,dish_id,{extra}\n1,1,{cell}\n1,2,{cell}\n2,1,{cell}",
    )
    assert (shop.value("revenue") if "revenue" in shop.catalog.metrics else None) == revenue


def test_price_times_quantity_on_purchase_orders_is_spend_and_not_revenue(tmp_path):
    shop = infer(tmp_path, dump="po_id,supplier,quantity,unit_price\n1,A,2,5\n2,B,3,1")
    assert (shop.value("spend"), "revenue" in shop.catalog.metrics) == (13, False)
