"""Words that fit a column of more than one table."""

import sqlite3
from contextlib import closing

from tests.language.shop import LINKED, Shop, shop_of

INSURER = {
    "policies.csv": "policy_id,policy_number\n1,P-70\n2,P-80\n",
    "claims.csv": """claim_id,policy_id,company_claim_number,date_claim_made,reserve
11,1,C-1,2025-01-01,100
12,1,C-2,2025-01-02,30
13,2,C-3,2025-01-03,5
""",
    "settlements.csv": """settlement_id,claim_id,date_settled,date_claim_made
21,11,2025-03-01,2025-02-01
22,12,2025-03-02,2025-02-02
""",
}

PAYMENTS = {
    "payments_made.csv": "id,payment_date,payment_method,payment_amount\n1,2025-01-01,Cheque,70\n2,2025-01-02,Card,5\n",
    "payments_received.csv": (
        "id,payment_date,payment_method,payment_amount\n1,2025-01-03,Cash,9\n2,2025-01-04,Card,40\n"
    ),
}

insurer, payments, linked = map(shop_of, (INSURER, PAYMENTS, LINKED))


def test_a_number_belongs_to_the_table_that_is_named_before_it(insurer):
    assert sorted(insurer.rows("total reserve by claim number")) == [("C-1", 100), ("C-2", 30), ("C-3", 5)]
    assert sorted(insurer.rows("total reserve by policy number")) == [("P-70", 130), ("P-80", 5)]


def test_a_table_that_is_spoken_of_gives_its_own_copy_of_a_column(insurer):
    assert sorted(insurer.rows("claim dates of the settlements")) == [("2025-02-01",), ("2025-02-02",)]


def test_a_participle_tells_two_tables_apart(payments):
    assert payments.rows("top 1 payment methods by total payment amount received") == [("Card", 40)]
    assert payments.rows("top 1 payment methods by total payment amount made") == [("Cheque", 70)]


def test_the_average_selling_price_of_products_may_be_of_their_own_prices_or_of_their_sales(linked):
    doubt = linked.read("average selling price of the products")
    assert sorted(linked.run(reading.query) for reading in doubt.readings) == [[(round(204 / 21, 4),)], [(40,)]]
    assert linked.rows("average selling price") == [(round(204 / 21, 4),)]


def test_one_kind_of_row_is_no_breakdown_of_another(tmp_path):
    with closing(sqlite3.connect(tmp_path / "book.sqlite")) as database:
        database.executescript("""
            create table entry (entry_id integer primary key, branch text, amount real);
            create table levy (entry_id integer primary key references entry);
            create table rebate (entry_id integer primary key references entry);
            insert into entry values (1, 'North', 10), (2, 'North', 3), (3, 'South', 20), (4, 'South', 7);
            insert into levy values (1), (3);
            insert into rebate values (2), (4);
        """)
    book = Shop.open(tmp_path, {})
    with closing(book.session):
        assert sorted(book.rows("rebate amount by branch")) == [("North", 3), ("South", 7)]
        assert "one kind at a time" in book.read("what are the levy, rebate amount by branch").message
