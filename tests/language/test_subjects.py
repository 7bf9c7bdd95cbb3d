"""Which rows, column or date a word is of, where the data has several that are called much the same."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

SCHOOL = {
    "students.csv": """student_name,roll_no,department,join_date
Alder,R1,Art,2023-09-01
Birch,R2,Art,2023-09-01
Cedar,R3,Law,2024-09-01
""",
    "repayments.csv": """payment_id,roll_no,due_date,paid_date,amount_billed,amount_paid
1,R1,2025-01-31,2025-02-03,100,100
2,R1,2025-02-28,2025-02-20,100,60
3,R2,2025-02-28,2025-03-04,100,30
4,R3,2025-03-31,2025-03-10,100,10
""",
}
STAFF = {
    "employees.csv": """employee_id,employee_name,department,hire_date,salary,attrition
1,Alder,Art,2022-03-01,100,No
2,Birch,Art,2024-05-01,300,Yes
3,Cedar,Law,2024-07-01,200,No
"""
}
CLAIMS = {
    "claims.csv": """claim_id,policy_state,incident_state,unit_type,delay_reason,add_ons,hours,torque
1,Ohio,Iowa,Flat,Flood,"Towing, Glass",3,9
2,Ohio,Utah,House,Flood,Glass,4,2
3,Iowa,Utah,Flat,Strike,"Glass, Towing",5,4
4,Iowa,Utah,Flat,Flood,Towing,1,5
"""
}
ROUTES = {"trips.csv": "trip_id,route,on_time\n1,North,Yes\n2,North,Yes\n3,South,Yes\n4,South,No\n"}
PIPELINE = {
    "agents.csv": "agent_id,agent_name,office\n1,Ann,East\n2,Bob,West\n",
    "pipeline.csv": "id,agent_id,deal_stage,deal_value\n1,1,Won,50\n2,1,Lost,70\n3,2,Won,90\n",
}
school, staff, claims, routes, pipeline = map(shop_of, (SCHOOL, STAFF, CLAIMS, ROUTES, PIPELINE))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how much have we collected", [(200,)]),
        ("amount paid by department", [("Art", 190), ("Law", 10)]),
        ("how many repayments came in after their due date", [(2,)]),
    ],
)
def test_what_was_paid_is_not_what_was_billed(school, question, rows):
    assert sorted(school.rows(question)) == rows


def test_cash_is_not_dated_by_when_it_was_due_without_asking(school):
    question = "amount paid in February 2025"

    assert [school.rows(question, option) for option in school.read(question).options] == [[(160,)], [(90,)]]


def test_a_period_is_of_the_total_and_not_of_when_its_members_joined(school):
    assert school.rows("how many students have amount billed over 150 in 2025") == [(1,)]


def test_the_worst_at_being_on_time_is_the_least_so(routes):
    assert routes.rows("which route has the worst on time rate") == [("South", 0.5)]


def test_things_are_counted_though_an_amount_is_named_after_them(pipeline):
    assert pipeline.rows("which agents have more than 1 deals") == [("Ann", 2)]


def test_a_different_one_is_no_breakdown(pipeline):
    assert isinstance(pipeline.read("how many deals went to an agent in a different office"), Unresolved)


def test_still_leaves_out_those_who_have_gone(staff):
    assert staff.rows("how many people still work here") == [(2,)]


def test_a_list_of_people_has_no_salary_in_a_year(staff):
    assert isinstance(staff.read("average salary in 2024"), Unresolved)
    assert staff.rows("average salary of employees hired in 2024") == [(250,)]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("number of claims by the state where the incident happened", [("Iowa", 1), ("Utah", 3)]),
        ("what is the most common reason for delays", [("Flood", 3)]),
        ("how many claims include Towing", [(3,)]),
    ],
)
def test_a_column_is_found_by_words_that_stand_apart(claims, question, rows):
    assert sorted(claims.rows(question)) == rows


@pytest.mark.parametrize(
    "question",
    [
        "how many units",  # not the number of unit types
        "the dollar value of the hours",
        "which policy state has the worst average torque",  # nothing says which way is better
    ],
)
def test_what_the_data_does_not_settle_is_not_answered(claims, question):
    assert isinstance(claims.read(question), Unresolved)
