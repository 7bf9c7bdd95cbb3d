"""Questions that have a plausible wrong reading, each against the figure of the right one or a refusal to guess."""

import pytest

from milliner.language.reading import Unresolved
from tests.language.shop import shop_of

CLUB = {
    "members.csv": """member_id,member_name,country,age,senior_citizen,join_date,cancel_date,plan_id
1,Alder,France,22,0,2024-01-05,2024-06-10,1
2,Birch,Spain,22,0,2024-01-09,2024-06-20,1
3,Cedar,France,70,1,2024-01-12,,2
4,Damson,Italy,81,1,2024-03-02,2024-09-01,2
5,Elm,France,75,1,2024-04-02,,2
""",
    "plans.csv": "plan_id,plan_name,plan_type,price\n1,Basic,Monthly,10\n2,Gold,Yearly,90\n3,Silver,Yearly,50\n",
}
CALLS = {
    "calls.csv": """call_id,call_date,site,agent,call_abandoned,resolution_minutes,bonus
1,2025-03-03,Leeds,Ann,1,10,5
2,2025-03-03,Leeds,Ann,0,20,5
3,2025-03-04,York,Bob,0,60,8
4,2025-03-08,York,Ann,0,30,5
"""
}
club, calls = map(shop_of, (CLUB, CALLS))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many senior citizens are there", [(3,)]),
        ("what are the name and price of the plan of the member Damson", [("Gold", 90)]),
        ("what is the id of the member whose name contains 'Ced'", [(3,)]),
        ("which month had the most cancellations", [("2024-06-01", 2)]),
        ("which kind of plan has the highest average price", [("Yearly", 70)]),
        ("which country's members have the highest average age", [("Italy", 81)]),
        ("which countries have both members with age above 70 and members with age below 30", [("France",)]),
        ("how many members are in their seventies", [(2,)]),
    ],
)
def test_a_word_is_bound_to_what_the_sentence_says_it_is_of(club, question, rows):
    assert sorted(club.rows(question)) == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many calls were there", [(4,)]),
        ("how many calls were abandoned", [(1,)]),
        ("which site is slowest to resolve", [("York", 45)]),
        ("how many calls were resolved within 20 minutes", [(2,)]),
    ],
)
def test_a_column_is_not_taken_for_the_rows_that_it_describes(calls, question, rows):
    assert calls.rows(question) == rows


@pytest.mark.parametrize(
    "question",
    [
        "number of calls by group",  # a request only where one can begin
        "how many agents attended",  # a verb with no object restricts them
        "which agent got the biggest bonus",  # Bob's one, or Ann's three
        "how many calls were below 80%",  # no column is a rate
    ],
)
def test_what_could_change_the_figure_is_asked_about(calls, question):
    assert isinstance(calls.read(question), Unresolved)


def test_a_reading_that_takes_many_liberties_is_confirmed_first(club):
    question = "show all ages and the corresponding number of members"
    doubt = club.parser.read(question)

    assert doubt.code == "uncertain-reading"
    assert sorted(club.rows(question, doubt.options[0])) == [(22, 2), (70, 1), (75, 1), (81, 1)]
