"""Questions whose nearest column is the wrong one: what is owed, and figures with or without a tax."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import FLAT, Shop, shop_of

INVOICES = """Invoice No,Invoice Date,Due Date,Customer,Net,VAT,Gross,Amount Paid,Status
1,2025-01-02,2025-02-01,Ada,100,20,120,120,Paid
2,2025-01-05,2025-02-04,Ben,200,40,240,90,Part paid
3,2025-03-01,2025-03-31,Ada,50,10,60,,Open
4,2025-03-02,2025-04-01,Ben,500,100,600,,Void
5,2025-03-11,2025-04-10,Cyd,10,2,12,,Open
"""
BOOKS = {
    "sales_invoices.csv": INVOICES,
    "purchases.csv": "Date,Supplier,Net Amount,VAT\n2025-01-09,Elm,35,7\n2025-03-20,Oak,5,1\n",
}
OPEN_ITEMS = {
    "open_invoices.csv": "invoice,customer,due_date,amount_outstanding\nA,Ada,2025-03-01,7\nB,Ben,2025-05-01,4\n"
}
BILLS = {"bills.csv": "bill,supplier,due_date,amount_due\nA,Elm,2025-03-01,7\nB,Oak,2025-05-01,4\n"}
TILL = {"till.csv": "date,gross sales,tax,profit\n2025-03-01,100,8,30\n2025-03-02,50,4,10\n"}
PRICED = {"order_lines.csv": "product,unit_price,quantity,discount\nMug,10,2,0.1\nCap,20,1,0.25\n"}
NETTED = {"till.csv": "date,net sales,discounts,fees\n2025-03-01,90,10,2\n2025-03-02,180,20,3\n"}
CARTS = {"shop.csv": "date,sales,cart discount amount,fees\n2025-03-01,90,10,2\n2025-03-02,180,20,3\n"}

netted, carts = map(shop_of, (NETTED, CARTS))
books, open_items, bills, till, flat, priced = map(shop_of, (BOOKS, OPEN_ITEMS, BILLS, TILL, FLAT, PRICED))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how much is overdue", [(210,)]),
        ("overdue invoices by customer", [("Ada", 60), ("Ben", 150)]),
        ("how many invoices are past due", [(2,)]),
        ("which customers are more than 30 days overdue", [("Ben", 150)]),
        ("how much does each customer owe us", [("Ada", 60), ("Ben", 150), ("Cyd", 12)]),
        ("how much are we owed", [(222,)]),
    ],
)
def test_what_is_owed_has_tax_in_it_and_no_part_that_is_paid_or_void(books, question, rows):
    assert sorted(books.rows(question)) == rows


@pytest.mark.parametrize("question", ["how much was overdue in February", "how much do we owe"])
def test_a_debt_that_the_invoices_do_not_show_is_declined(books, question):
    assert isinstance(books.read(question), Unresolved)


def test_invoices_paid_in_part_by_unknown_amounts_are_not_counted_in_full(tmp_path):
    unsaid = "".join(",".join(cells[:7] + cells[8:]) + "\n" for cells in (r.split(",") for r in INVOICES.splitlines()))
    shop = Shop.open(tmp_path, {"sales_invoices.csv": unsaid})
    assert "how much of each invoice is unpaid" in shop.read("how much is overdue").message
    shop.session.close()


def test_what_we_owe_is_never_what_we_are_owed(open_items, bills):
    assert open_items.rows("how much are we owed") == bills.rows("how much do we owe") == [(11,)]
    assert open_items.rows("how much is overdue") == [(7,)]
    assert "that debt" in open_items.read("how much do we owe").message
    assert "that debt" in bills.read("how much are we owed").message


@pytest.mark.parametrize(
    ("question", "amount"),
    [
        ("sales net of VAT", 360),
        ("sales excluding VAT", 360),
        ("sales including VAT", 432),
        ("gross net of VAT", 360),
        ("gross sales", 432),
        ("how much VAT did we pay", 8),
        ("how much VAT did we charge", 72),
    ],
)
def test_tax_is_counted_once_and_on_the_right_side(books, question, amount):
    assert books.rows(question) == [(amount,)]


def test_a_header_that_does_not_speak_of_tax_gets_a_question(till):
    question = "gross sales net of tax"
    assert [till.rows(question, option) for option in till.read(question).options] == [[(150,)], [(138,)]]


def test_discounts_do_not_come_off_net_sales_again(netted):
    assert netted.rows("sales after discounts") == [(270,)]
    assert netted.rows("sales after fees and discounts") == [(265,)]


@pytest.mark.parametrize(("taken", "amounts"), [("discounts", {270, 240}), ("fees and discounts", {265, 235})])
def test_sales_that_may_be_net_of_discounts_get_a_question(carts, taken, amounts):
    question = f"sales after {taken}"
    assert {carts.rows(question, option)[0][0] for option in carts.read(question).options} == amounts


def test_an_amount_of_discount_is_never_its_rate(flat, priced):
    assert "as a rate" in flat.read("how much discount did we give").message
    assert priced.rows("how much discount did we give") == [(7,)]
    assert priced.rows("revenue net of discount amount") == [(33,)]


def test_a_small_word_is_not_offered_for_an_unknown_one(flat):
    assert flat.read("sales less VAT").options == ()


def test_gross_profit_is_not_the_gross_column_beside_a_profit(books):
    assert isinstance(books.read("gross profit"), Unresolved)
