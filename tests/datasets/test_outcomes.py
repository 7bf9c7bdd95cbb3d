"""Which cancelled, failed and rejected rows are left out of amounts, and which are only pointed out."""

import sqlite3
from contextlib import closing

import pytest

from milliner.semantic.query import Query
from tests.datasets.folders import figure, run, session_on, table
from tests.semantic.catalogs import infer


def rows(header, live, void):
    return table(header, f"1,2025-03-03,1,{live}", f"2,2025-03-04,2,{live}", f"3,2025-03-05,64,{void}")


def warnings(session, metric):
    return [note.text for note in session.engine.run(Query(metrics=(metric,))).notes if note.level == "warning"]


@pytest.mark.parametrize(
    ("name", "header", "void", "metric", "total"),
    [
        ("projects", "id,start,cost,status", "Cancelled", "cost", 67),
        ("claims", "claim_id,date,amount,status", "Rejected", "amount", 67),
        ("courses", "id,date,fee,outcome", "Failed", "fee", 67),
        ("orders", "order_id,date,revenue,delivery status", "Failed", "revenue", 67),
        ("orders", "order_id,date,revenue,order status", "Cancelled", "revenue", 3),
        ("invoices", "invoice_id,date,revenue,payment status", "Failed", "revenue", 67),
        ("invoices", "invoice_id,date,revenue,payment status", "Void", "revenue", 3),
        ("export", "payment_id,date,amount,status", "Cancelled", "amount", 3),
        ("claims", "claim_id,date,amount,status", "Deleted", "amount", 3),
    ],
)
def test_only_a_sales_or_payments_own_status_leaves_it_out(name, header, void, metric, total):
    assert figure({f"{name}.csv": rows(header, "Open", void)}, metric) == total


def test_cancelled_projects_are_pointed_out_and_a_decision_leaves_them_out():
    files = {"projects.csv": rows("id,start,cost,status", "Open", "Cancelled")}
    with session_on(files) as session:
        assert "This includes 1 row whose status is Cancelled, worth 64.00." in warnings(session, "cost")
    assert figure(files, "cost", ("void", "projects", "leave-out")) == 3


def test_a_claims_status_says_nothing_of_the_premium():
    text = rows("policy_id,start,premium,claim_amount,claim_status", "5,Settled", "7,Rejected")
    with session_on({"policies.csv": text}) as session:
        assert run(session, "premium") == 67
        said = [any("Rejected" in text for text in warnings(session, name)) for name in ("premium", "claim_amount")]
    assert said == [False, True]


def test_a_cancelled_order_had_a_price_and_may_have_a_refund():
    files = {
        "orders.csv": rows("order_id,date,unit_price,quantity,status", "1,Paid", "1,Cancelled"),
        "refunds.csv": table("refund_id,order_id,refund_date,amount", "1,3,2025-03-09,60", "2,1,2025-03-09,1"),
    }
    with session_on(files) as session:
        assert [run(session, name) for name in ("revenue", "refunds", "max(unit_price)")] == [3, 61, 64]
        assert run(session, "unit_price") == pytest.approx(67 / 3)


def test_a_databases_amounts_are_given_as_stored(tmp_path):
    with closing(sqlite3.connect(tmp_path / "sales.db")) as database:
        database.executescript(
            "CREATE TABLE transactions (day DATE, type TEXT, status TEXT, amount REAL);"
            "INSERT INTO transactions VALUES ('2025-03-03', 'Sale', 'ok', 8), ('2025-03-04', 'Sale', 'failed', 2),"
            "('2025-03-05', 'Return', 'ok', 1)"
        )
    assert infer(tmp_path).by("sum(amount)", "type") == {"Sale": 10, "Return": 1}
