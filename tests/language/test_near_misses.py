"""Questions whose cheapest reading takes the wrong one of two like columns, dates or names."""

from tests.language.shop import shop_of

mailings = shop_of(
    {
        "campaigns.csv": """campaign_name,send_date,emails_sent,emails_opened,replies
Event Invite 1,2025-01-05,100,40,4
Event Invite 2,2025-02-05,100,10,0
Event Invite 3,2025-03-05,200,50,6
Spring Offer,2025-03-09,100,25,5
"""
    }
)
shop = shop_of(
    {
        "customers.csv": """customer_id,name,signup_date,channel,country
1,Ash,2023-01-05,Search,France
2,Elm,2023-02-05,Search,Spain
3,Oak,2023-03-05,Search,Italy
4,Yew,2023-03-06,Radio,Peru
5,Fir,2023-03-07,Radio,Peru
""",
        "orders.csv": """order_id,customer_id,order_date,revenue
1,1,2024-03-01,10
2,1,2025-03-01,10
3,2,2024-04-01,10
4,3,2025-04-01,10
""",
    }
)


def offered(data, question):
    return [data.run(reading.query) for reading in data.read(question).readings]


def test_a_plural_that_starts_two_headers_is_either(mailings):
    assert sorted(offered(mailings, "how many emails went out in 2025")) == [[(125,)], [(500,)]]


def test_the_share_of_one_count_that_got_another_is_first_their_quotient(mailings):
    doubt = mailings.read("what percent of emails sent got opened")

    assert doubt.options[0] == "Emails opened as a share of emails sent"


def test_one_count_can_be_a_share_of_another(mailings):
    assert mailings.read("what percent of emails sent are from replies").text == "Replies as a share of emails sent"


def test_a_part_that_several_names_share_is_first_offered_as_all_of_them(mailings):
    assert offered(mailings, "replies for the event invites")[0] == [(10,)]


def test_each_period_after_a_linking_verb_is_of_its_object(shop):
    assert shop.rows("how many customers placed an order in 2024 but none in 2025") == [(1,)]


def test_where_adds_no_place_to_a_column_that_is_asked_for(shop):
    [row] = shop.rows("where do we get most of our customers from, which channel")

    assert row == ("Search", 3)


payroll = shop_of(
    {
        "employees.csv": """employee_id,name,grade,hire_date,ctc
1,Ash,Junior,2023-01-05,100
2,Elm,Junior,2023-02-05,200
3,Oak,Senior,2024-03-05,600
"""
    }
)


def test_an_annual_figure_of_people_is_not_split_by_the_year_they_joined(payroll):
    question = "average annual CTC by grade"
    options = payroll.read(question).options

    assert "Average ctc by grade" in options


def test_the_numbers_of_things_are_not_taken_for_their_count(shop):
    assert shop.read("what are the numbers of the orders in 2025").code == "strained-reading"


school = shop_of(
    {
        "courses.csv": "course_id,title\n1,Maps\n2,Knots\n",
        "completions.csv": """course_id,completion_date,hours_worked
1,2025-01-05,1
1,2025-02-05,1
2,2025-03-05,1
2,2024-03-05,1
""",
    }
)


def test_of_two_nouns_together_the_last_is_counted(school):
    assert school.rows("how many course completions were logged in 2025") == [(3,)]


def test_hours_that_are_all_one_are_still_added_up(school):
    assert school.rows("how many hours were worked") == [(4,)]


museums = shop_of(
    {"museums.csv": "museum_id,name,num_of_staff,open_year\n1,A,30,2001\n2,B,5,2005\n3,C,10,2012\n4,D,20,2013\n"}
)


def test_a_condition_after_the_yardstick_is_not_silently_put_on_the_subject(museums):
    question = "names of museums which have more staff than the minimum staff number of all museums opened after 2010"

    assert museums.read(question).code == "strained-reading"
