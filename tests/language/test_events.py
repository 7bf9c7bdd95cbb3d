"""A status, the date on which it came about, and members that have had several."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

shop = shop_of(
    {
        "clients.csv": "client_id,client_name\n1,Alder\n2,Birch\n3,Cedar\n",
        "jobs.csv": """job_id,client_id,job_status,job_date,approved_date
11,1,Approved,2025-01-05,2025-03-20
12,1,Cancelled,2025-01-09,
13,2,Approved,2025-02-01,2025-02-02
14,3,Cancelled,2025-03-01,
""",
        "shipments.csv": """shipment_id,job_id,date_ordered,date_shipped,weight
71,11,2025-01-05,2025-03-21,4
72,13,2025-02-01,2025-02-03,6
""",
    }
)


def test_both_of_two_statuses_needs_a_row_for_each(shop):
    assert shop.rows('names of clients who have job status both "Approved" and "Cancelled"') == [("Alder",)]


def test_no_single_row_is_listed_as_having_both(shop):
    assert shop.rows("list the jobs that have both Approved and Cancelled") == []


@pytest.mark.parametrize(
    ("question", "job"),
    [
        ("id of the job which was approved most recently", 11),
        ("id of the job that was approved first", 13),
        ("id of the latest cancelled job", 14),
    ],
)
def test_an_event_goes_by_its_own_date(shop, question, job):
    assert [row[0] for row in shop.rows(question)] == [job]


def test_the_member_with_the_latest_row_is_not_the_one_with_the_most(shop):
    assert "Cedar" in shop.rows("the client with the most recent job")[0]
    assert "Alder" in shop.rows("which client has the earliest job date")[0]


def test_an_event_with_no_date_is_not_given_another(shop):
    assert isinstance(shop.read("which job was cancelled most recently"), Unresolved)


def test_a_date_that_is_named_in_part_is_not_taken_for_the_usual_one(shop):
    assert isinstance(shop.read("the client with the latest job shipment date"), Unresolved)


def test_a_table_that_is_named_for_an_event_is_dated_by_it(shop):
    assert shop.rows("total weight of shipments in March 2025") == [(4,)]
