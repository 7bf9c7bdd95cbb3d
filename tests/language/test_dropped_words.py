"""Questions that have a plain reading which drops or bends one word."""

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

till = shop_of(
    {
        "sales.csv": """transaction_no,date,item,daypart
1,2025-03-01,Bread,Morning
1,2025-03-01,Bread,Morning
1,2025-03-01,Cocoa,Morning
2,2025-03-02,Scone,Evening
2,2025-03-02,Tart,Evening
"""
    }
)
orders = shop_of(
    {
        "orders.csv": """order_id,order_date,status,category,supplier,revenue
1,2025-01-05,Placed,Tools,Ash,10
2,2025-01-06,Delivered,Tools,Elm,50
3,2025-02-07,Cancelled,Paint,Oak,20
4,2025-02-08,Delivered,Paint,Oak,20
"""
    }
)
courses = shop_of(
    {
        "courses.csv": """course_id,level,status,plan,price,certified,hours_taught
1,Basic,draft,paid,10,1,
2,Basic,live,free,0,0,4
3,Expert,live,paid,50,1,8
"""
    }
)
staff = shop_of(
    {"employees.csv": "employee_id,name,department,salary\n1,Ash,Finance,10\n2,Elm,Finance,30\n3,Oak,Sales,25\n"}
)
phones = shop_of(
    {
        "chips.csv": "chip_id,chip_name\n1,Fast\n2,Slow\n",
        "screens.csv": "screen_id,screen_name\n1,Wide\n2,Tall\n",
        "phones.csv": "phone_id,phone_name,chip_id,screen_id\n1,Ace,1,1\n2,Bud,2,1\n3,Cub,2,2\n",
    }
)


def answer(shop, question):
    found = shop.read(question)
    return None if isinstance(found, Unresolved) else shop.cells(found)


def test_different_things_are_not_the_rows_that_have_one(till):
    assert answer(till, "how many different items have been sold") == [(4,)]


def test_a_verb_that_is_also_a_status_is_asked_about_before_a_period(orders):
    doubt = orders.read("how many orders were placed in January 2025")

    assert sorted(orders.run(reading.query) for reading in doubt.readings) == [[(1,)], [(2,)]]


def test_a_share_that_is_cancelled_is_of_a_whole_that_holds_it(orders):
    assert answer(orders, "what share of revenue is cancelled") == [(20,), (100,)]


def test_the_highest_figure_per_thing_is_a_quotient(orders):
    assert orders.rows("which category has the highest revenue per supplier") == [("Tools", 30)]


def test_who_is_not_answered_by_a_figure(orders):
    assert answer(orders, "who's lowest for revenue") != [(10,)]


def test_two_kinds_that_are_included_are_no_filter(courses):
    assert sorted(courses.rows("average price by level, draft and free ones included")) == [
        ("Basic", 5),
        ("Expert", 50),
    ]


def test_a_blank_length_of_time_is_left_out_of_its_average(courses):
    assert courses.rows("average hours taught per course") == [(6,)]


def test_a_payroll_is_a_total_though_pay_is_compared_by_its_average(staff):
    assert staff.rows("how much bigger is Finance's payroll than Sales'") == [(15,)]


def test_what_one_row_looks_up_is_listed_as_that_rows_pair(phones):
    assert phones.rows("the chip and screen of the phone Ace") == [("Fast", "Wide")]


cafe = shop_of(
    {"extract.csv": "drink,price,branch,date\nA,2.5,Quay,2025-03-01\nA,3,Mill,2025-03-01\nB,4,Quay,2025-03-02\n"}
)
bills = shop_of({"bills.csv": "bill_no,item,amount,Discount (%)\n1,Pen,10,15\n2,Ink,,15\n3,Pad,30,5\n4,Pin,8,0\n"})


def test_a_percentage_equals_a_column_that_is_in_points(bills):
    assert bills.rows("how many bills have a 15% discount") == [(2,)]


def test_an_amount_can_be_blank(bills):
    assert bills.rows("how many bills have the amount left blank") == [(1,)]


def test_the_sum_of_a_lone_price_is_only_offered(cafe):
    question = "what did we take in total"
    doubt = cafe.read(question)

    assert isinstance(doubt, Unresolved)
    assert cafe.rows(question, doubt.options[0]) == [(9.5,)]
