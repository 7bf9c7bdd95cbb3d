"""Ways of saying a condition that name neither its column nor its value as the data does."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

LOANS = {
    "loans.csv": """loan_id,customer,start_date,term_months,amount,channel,sick_days,on_contract,shift,rating
1,Alder,2025-01-06,36,100000,Web,0,Y,1,5
2,Alder,2025-01-07,12,200000,Phone,2,N,2,4
3,Alder,2025-03-03,36,400000,Branch,0,Y,3,3
4,Birch,2025-01-09,24,800000,Web,1,N,3,2
5,Cedar,2025-03-10,36,1600000,Web,0,Y,1,4
"""
}
STOPS = {
    "stoppages.csv": """stoppage_id,date,priority,duration_minutes,overtime
1,2025-01-06,P1-Critical,90,5
2,2025-02-07,P1-Critical,30,6
3,2025-01-08,P2-High,61,7
4,2025-01-09,P3-Low,60,8
"""
}
JOBS = {
    "jobs.csv": "job_id,job_date,closed_date,revenue\n1,2025-01-06,2025-01-08,10\n2,2025-02-03,2025-02-04,20\n"
    "3,2025-03-03,2025-03-05,\n",
    "services.csv": "job_id,service\n1,Windows\n1,Gutters\n2,Windows\n3,Gutters\n",
}
ROUNDS = {
    "deliveries.csv": """delivery_id,expected_date,delivery_date,outcome
1,2025-01-06,2025-01-07,Late Delivery
2,2025-01-06,2025-01-06,Late Delivery
3,2025-01-06,2025-01-05,On-Time Delivery
"""
}
EVENTS = {
    "events.csv": """event_id,event_name,event_date,budget_allocated,actual_spend
1,Fair,2025-01-06,100,120
2,Gala,2025-02-06,200,150
3,Talk,2025-03-06,50,60
"""
}
STAFF = {
    "employees.csv": """employee_id,employee_name,salary,hire_date,termination_date
1,Alder,100,2019-03-04,
2,Birch,200,2019-06-03,2024-05-06
3,Cedar,400,2023-02-06,
"""
}
loans, stops, jobs, rounds, events, staff = map(shop_of, (LOANS, STOPS, JOBS, ROUNDS, EVENTS, STAFF))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many 36-month loans are there", [(3,)]),
        ("how many two-year loans are there", [(1,)]),
        ("how many loans were off contract", [(2,)]),
        ("how many loans on the third shift", [(2,)]),
        ("how many loans have an amount over RM750k", [(2,)]),
        ("how many loans have a rating of 4 or 5", [(3,)]),
        ("how many loans took no sick days", [(3,)]),
        ("how many customers have used all three channels", [(1,)]),
    ],
)
def test_a_condition_in_other_words(loans, question, rows):
    assert sorted(loans.rows(question)) == rows


def test_neither_side_of_a_comparison_is_lost(loans):
    question = "amount on contract vs not on contract"

    assert sorted(loans.rows(question, "Amount by on contract")) == [("N", 1000000), ("Y", 2100000)]


def test_a_length_of_time_is_turned_into_its_columns_unit(stops):
    assert stops.rows("how many stoppages lasted more than an hour") == [(2,)]


def test_a_code_of_the_data_is_not_answered_as_a_fiscal_period(stops):
    question = "how many P1 stoppages"
    doubt = stops.read(question)

    assert stops.rows(question, doubt.options[0]) == [(2,)]


def test_a_column_that_names_no_unit_is_not_taken_to_be_in_hours(stops):
    assert isinstance(stops.read("total overtime hours"), Unresolved)


def test_a_real_word_is_not_mended_into_one_that_says_nothing(stops):
    assert isinstance(stops.read("how many stoppages failed"), Unresolved)


def test_only_after_a_value_rules_out_the_others(jobs):
    assert jobs.rows("how many jobs were Windows only") == [(1,)]


def test_rows_with_no_amount_are_those_where_it_is_blank(jobs):
    assert jobs.rows("how many jobs have no revenue") == [(1,)]


def test_a_date_that_every_row_has_does_not_say_which_are_open(jobs):
    assert isinstance(jobs.read("what percent of jobs are not closed"), Unresolved)


def test_a_column_that_says_what_was_late_is_a_rival_to_the_dates(rounds):
    question = "how many deliveries were late"
    options = rounds.read(question).options

    assert sorted(rounds.rows(question, option) for option in options) == [[(1,)], [(2,)]]


def test_rows_are_counted_against_their_own_budgets(events):
    assert events.rows("how many events went over budget") == [(2,)]


def test_leavers_can_be_left_out(staff):
    question = "total salary, not counting leavers"

    assert staff.rows(question) == [(500,)]


TASKS = {
    "plan.csv": "site,task_id,task_name,state,is_delayed,spend\n"
    + "".join(
        f"S{n % 2},T{n // 2},{'Roof' if n % 3 else 'Wire'},{'Blocked' if n < 9 else 'Done'},{n % 4 == 0:d},5\n"
        for n in range(60)
    )
}
STORES = {
    "stock_levels.csv": "part_id,part_name,quantity_available\n1,Axle,5\n2,Belt,7\n",
    "stock_movements.csv": "date,part_id,type,quantity\n2025-01-06,1,inbound,100\n2025-01-07,1,outbound,95\n",
    "orders.csv": "order_id,order_date,supplier_id,status,quantity_ordered\n1,2025-01-06,SupA,delivered,10\n"
    "2,2025-02-06,SupA,ordered,20\n",
}
BILLS = {
    "invoices.csv": "invoice_id,invoice_date,payment_date,amount\n1,2025-01-06,2025-01-16,5\n"
    "2,2025-02-03,2025-02-23,6\n"
}
tasks, stores, bills = map(shop_of, (TASKS, STORES, BILLS))


def test_rows_are_counted_and_not_the_few_names_that_they_go_by(tasks):
    assert tasks.rows("how many tasks are blocked") == [(9,)]


def test_a_flag_says_which_rows_were_late_and_which_on_time(tasks):
    assert tasks.rows("how many tasks were late") == [(15,)]
    assert tasks.rows("how many tasks were on time") == [(45,)]


def test_what_is_in_stock_is_not_what_moved(stores):
    question = "how many units do we have in stock"

    assert [(12,)] in [stores.rows(question, option) for option in stores.read(question).options]


def test_still_is_not_answered_by_all_that_there_ever_was(stores):
    assert isinstance(stores.read("how many units are still on order from SupA"), Unresolved)


def test_the_days_after_one_date_on_which_something_is_done(bills):
    assert bills.rows("on average, how many days after the invoice date do they pay") == [(15,)]


TILL = {"shop_sales.csv": "date,city,total_cost\n2025-01-06,Leeds,10\n2025-01-07,Leeds,20\n2025-01-08,York,40\n"}
STAYS = {
    "bookings.csv": "booking_id,booking_date,city\n"
    "1,2025-01-06,Leeds\n2,2025-01-07,Leeds\n3,2025-01-08,York\n4,2025-01-09,Hull\n"
}
PLAN = {"budget_vs_actual.csv": "date,team,budget_amount,actual_amount\n2025-01-06,HR,10,12\n2025-01-07,IT,20,18\n"}
till, stays, plan = map(shop_of, (TILL, STAYS, PLAN))


def test_sales_are_not_counted_where_they_have_a_value(till):
    question = "sales by city"

    assert [("Leeds", 30), ("York", 40)] in [sorted(till.rows(question, each)) for each in till.read(question).options]
    assert sorted(till.rows("number of sales by city")) == [("Leeds", 2), ("York", 1)]


def test_two_places_are_compared_and_not_listed_together(stays):
    assert sorted(stays.rows("Leeds vs York: bookings made in 2025")) == [("Leeds", 2), ("York", 1)]


def test_a_comparison_is_not_taken_for_the_name_of_its_file(plan):
    assert plan.rows("budget vs actual for HR") == [(12, 10)]


budgeted = shop_of(
    {
        "sales.csv": "Date,Customer,Revenue\n2025-01-03,Ash,50\n2025-02-14,Elm,70\n2025-03-31,Ash,30\n",
        "budget_v1.csv": "Month,Revenue\n2025-01,10\n2025-02,20\n2025-03,30\n",
        "budget_v2.csv": "Month,Revenue\n2025-01,40\n2025-02,50\n2025-03,70\n",
    }
)


def test_a_figure_called_by_its_own_label_is_in_no_doubt(budgeted):
    assert budgeted.rows("how did revenue compare with budget in Q1 2025") == [(150, 160)]
