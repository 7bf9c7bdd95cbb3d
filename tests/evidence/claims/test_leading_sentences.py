"""The first sentence of the built-in planner's answer to a query. Each is worked out from the table below."""

import pytest

from milliner.evidence.claims.items import ClaimRenderer
from milliner.evidence.collection import Evidence
from milliner.evidence.grids import grid_of
from milliner.reasoners.planner.narration import show
from milliner.semantic.query import Query
from tests.semantic.books import books, where

STAFF = [
    (1, "Ada", "Lee", "Paris", "Ops", True, 12000, "2025-01-01"),
    (2, "Bo", "Ray", "Paris", "Ops", False, 9000, "2025-02-01"),
    (3, "Cy", "Fox", "Turin", "web_2", True, 30000, "2025-03-01"),
    (4, "Di", "Fox", "Leeds", None, False, 500, "2025-04-01"),
]
IN_PARIS = [where("city", "is", "Paris")]


@pytest.fixture(scope="module")
def said():
    engine = books(
        {
            "staff": (
                "id:key first_name:name last_name:name city:text team:text remote:flag pay:count hired:month",
                STAFF,
            ),
            "loans": ("id:key pay:count", [(1, 70), (2, 40), (3, 60), (4, 50)]),
        },
        joins=[("loans.id", "staff.id")],
        entities={"staff": {"display": ("staff.first_name", "staff.last_name"), "time": "staff.hired"}},
        fields={"staff.pay": {"label": "Basic Pay"}},
    )

    def sentences(**query):
        grid = grid_of(Query(**query), engine.run(Query(**query))).model_copy(update={"id": "a1"})
        return [sentence.text for item in show(grid) for sentence in ClaimRenderer(Evidence([grid])).word(item)]

    return sentences


def top(metric, dimension, **order):
    return {"metrics": [metric], "dimensions": [dimension], "order": [{"by": metric, **order}], "limit": 1}


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ({"metrics": ["sum(staff.pay)"]}, "Basic pay was 51,500."),
        ({"metrics": ["max(staff.pay)"]}, "The highest basic pay was 30,000."),
        ({"metrics": ["distinct(city)"]}, "There were 3 distinct cities."),
        ({"metrics": ["count(staff)"], "filters": IN_PARIS}, "There were 2 staff in Paris."),
        (
            {"metrics": ["count(staff)"], "filters": [where("remote", "is", True)]},
            "There were 2 staff where remote is yes.",
        ),
        (top("max(staff.pay)", "city"), "Turin had the highest basic pay, at 30,000."),
        (top("min(staff.pay)", "city"), "Turin had the highest minimum basic pay, at 30,000."),
        (top("sum(staff.pay)", "team"), "web_2 had the highest basic pay, at 30,000."),
        (
            {"metrics": ["sum(staff.pay)"], "grain": "month"},
            "Basic pay went from 12,000 in January 2025 to 500 in April 2025.",
        ),
        (
            {"metrics": ["sum(staff.pay)"], "dimensions": ["city"], "having": [where("sum(staff.pay)", "gt", 1000)]},
            "The cities with basic pay above 1,000 are Turin and Paris.",
        ),
        (
            {"dimensions": ["city"], "having": [where("sum(staff.pay)", "gt", 1000)], "summary": "count"},
            "There were 2 cities with basic pay above 1,000.",
        ),
        (
            {"dimensions": ["staff"], "filters": [where("first_name", "is", "Ada")]},
            "The staff with first name Ada is Ada Lee.",
        ),
        (
            {"dimensions": ["city"], "filters": [where("staff.pay", "lt", 9)]},
            "There are no cities with basic pay below 9.",
        ),
        ({"dimensions": ["last_name", "city"]}, "These are the last names and cities:"),
        (
            {"dimensions": ["staff", "staff.pay", "loans.pay"], "order": [{"by": "loans.pay"}], "limit": 1},
            "Ada Lee had the highest pay, at 70, with basic pay 12,000.",
        ),
    ],
)
def test_an_answer_leads_with_what_was_asked(said, query, sentence):
    assert said(**query)[0] == sentence


def test_a_total_under_conditions_says_overall_first(said):
    sentences = said(metrics=["sum(staff.pay)"], dimensions=["first_name"], filters=IN_PARIS)
    assert sentences[1] == "Overall, basic pay for Paris was 21,000."


def test_a_blank_that_leads_a_breakdown_is_not_named_as_a_member(said):
    query = {
        "metrics": ["sum(staff.pay)"],
        "dimensions": ["team"],
        "order": [{"by": "sum(staff.pay)", "descending": False}],
    }
    assert said(**query)[0] == "Rows with no team had the lowest basic pay, at 500."
