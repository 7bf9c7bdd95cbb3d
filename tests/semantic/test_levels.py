import pytest

from tests.semantic.catalogs import infer


def test_each_metric_of_a_long_table_is_its_own_figure(tmp_path):
    rows = "2025-01,Revenue,100\n2025-01,Headcount,12\n2025-02,Revenue,120\n2025-02,Headcount,13"
    books = infer(tmp_path, figures=f"month,metric,value\n{rows}")
    assert (books.value("revenue"), books.value("headcount"), books.run("value").total) == (220, 13, None)


@pytest.mark.parametrize(
    ("header", "quarter"), [("debt", 30), ("active subscribers", 30), ("YTD sales", 30), ("new subscribers", 60)]
)
def test_a_level_is_taken_at_its_last_month(tmp_path, header, quarter):
    books = infer(tmp_path, figures=f"month,{header}\n2025-01,10\n2025-02,20\n2025-03,30")
    assert books.value(header, period="2025-Q1") == quarter


def test_what_is_still_due_on_an_invoice_is_not_revenue(tmp_path):
    assert infer(tmp_path, invoices="invoice_no,net,amount_due\nA,100,0\nB,50,60").value("revenue") == 150
