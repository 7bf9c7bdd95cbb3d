"""Forms of sentence, each against a figure added up by hand from the shop's seven lines."""

from datetime import date

import pytest

import milliner
from milliner.language.reading import Reading, Unresolved
from tests.language.shop import FLAT, LINKED, PLANNED, shop_of

CALLS = {
    "calls.csv": """call_id,started_at,agent,age,resolved
1,2025-03-03 08:30,Ann,22,Yes
2,2025-03-03 12:10,Ann,35,No
3,2025-03-04 21:00,Bob,49,Yes
4,2025-03-08 22:45,Bob,50,Yes
5,2025-03-08 13:59,Bob,71,No
"""
}
flat, linked, planned, calls = map(shop_of, (FLAT, LINKED, PLANNED, CALLS))


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("North and West sales combined", [(1860,)]),
        ("total sales, Bikes included", [(2660,)]),
        ("sales, West excluded", [(1370,)]),
        ("sales counting Locks only", [(140,)]),
        ("West sales minus North sales", [(720,)]),
        ("what percent of Bikes sales is North", [(500,)]),
        ("how much more did West sell than North", [(720,)]),
        ("North vs the rest", [(570, 2090)]),
        ("which sold more, North or South", [("South", 800), ("North", 570)]),
        ("is West bigger than North", [("West", 1290), ("North", 570)]),
        ("second biggest customer by sales", [("Ben", 800)]),
        ("top 2 regions by sales sorted by profit", [("West", 1290, 330), ("South", 800, -30)]),
        ("2025 sales of our top 2 customers of 2024", [("Ben", 100, 700), ("Ada", 30, 540)]),
        ("customers who spent more in Q1 2025 than in Q4 2024", [("Cyd", 1200, 90), ("Ada", 30, None)]),
        ("how many customers have bought every category", [(1,)]),
        ("how many customers last bought in 2025", [(3,)]),
        ("how much does the average customer spend", [(886.6667,)]),
        ("average number of distinct categories per customer", [(2.3333,)]),
        ("when did Ben first buy", [(date(2024, 11, 20),)]),
        ("how many orders were there in 2024 and what were they worth", [(3, 1330)]),
        ("which regions have profit below 10% of sales", [("South", -0.0375)]),
        ("which customers had Q1 2025 sales below Q4 2024", [("Ben", 100, 700)]),
        ("which categories make up more than 20% of sales", [("Bikes", 0.9023)]),
        ("sales and profit combined", [(3082,)]),
        ("in which month were sales highest", [("2025-03-01", 1200)]),
        ("how much of our sales, in percent, came from North", [(570,)]),
        ("sales in 2025 or later", [(1330,)]),
        ("sales from 1 to 20 February 2025", [(100,)]),
        ("which customer buys the most by quantity", [("Ben", 7)]),
        ("how many customers had an order in Q1 2024 but none in Q4 2024", [(1,)]),
        ("new customers per quarter", [("2024-01-01", 1), ("2024-10-01", 2)]),
        ("The board wants a number. What were sales in 2025?", [(1330,)]),
    ],
)
def test_a_form_gives_the_figure_that_it_asks_for(flat, question, rows):
    assert flat.rows(question) == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many calls after 9pm", [(2,)]),
        ("how many calls between noon and 2pm", [(2,)]),
        ("number of calls, weekend vs weekday", [(2, 3)]),
        ("calls by age bands of under 30, 30-49 and 50+", [("30 to 49", 2), ("50 and over", 2), ("Under 30", 1)]),
        ("which agent resolved the smallest share of their calls", [("Ann", 0.5)]),
    ],
)
def test_hours_bands_and_rates(calls, question, rows):
    assert sorted(calls.rows(question)) == rows


def test_a_duration_runs_from_an_event_to_a_date(linked):
    assert linked.rows("average days from order to shipping") == [(2,)]


@pytest.mark.parametrize(
    "question",
    [
        "top 2 and bottom 2 customers",
        "top 10% of customers",
        "top 2 customers by sales and by quantity",
        "sales for the same month last year",
        "how is North doing",
        "I am thinking about Locks. What were sales in 2025?",
        "The board is asking about wholesalers. What were their sales?",
        "Tell the auditors how much is kept",
    ],
)
def test_what_would_lose_a_word_or_rest_on_a_guess_is_not_answered(flat, question):
    assert isinstance(flat.read(question), Unresolved)


def test_how_a_member_is_doing_is_against_its_budget(planned):
    assert planned.rows("how is North doing", "last month") == [(120, 100)]


def test_a_bound_that_keeps_two_members_names_both(tmp_path):
    (tmp_path / "export.csv").write_text(FLAT["export.csv"])
    outcome = milliner.ask("regions with sales above 600", tmp_path)

    assert "with sales above 600 are West and South." in outcome.text


def test_events_with_no_word_of_asking_are_counted_if_they_are_many(tmp_path):
    lines = (f"{n},2025-03-01,{'High' if n % 4 else 'Low'}" for n in range(80))
    (tmp_path / "tickets.csv").write_text("\n".join(["ticket_id,created,priority", *lines]))

    assert milliner.ask("high priority tickets", tmp_path).table.rows == ((60,),)
    assert len(milliner.ask("low priority tickets", tmp_path).table.rows) == 20


def test_two_baselines_are_two_queries(planned):
    reading = planned.read("revenue in March vs budget and last year")

    assert (reading.query.compare, reading.versus.compare) == ("budget", "prior_year")


def test_an_unknown_noun_is_offered_as_the_rows_and_never_assumed(flat):
    question = "how many consignments were there in 2024"
    doubt = flat.read(question)

    assert "consignments" in doubt.message
    assert isinstance(flat.read(question, doubt.options[0]), Reading)
