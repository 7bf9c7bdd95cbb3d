"""Words that fit a column of more than one table."""

from tests.language.shop import LINKED, shop_of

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
    "payments_received.csv": "id,payment_date,payment_method,payment_amount\n1,2025-01-03,Cheque,9\n2,2025-01-04,Card,40\n",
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
