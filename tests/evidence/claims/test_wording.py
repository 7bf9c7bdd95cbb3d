"""Each expected sentence is worked out from the table in tests/grocer.py."""

import pytest

from tests.grocer import BY_REGION, COMPARED, SALES, UNREADABLE, answer, ask, books, converse

SOUTH = {"region": "South"}
TOP_TWO = ("query", {**BY_REGION[1], "limit": 2})
BUDGET = {"budget.csv": "month,revenue,cost\n2025-04-01,900,500\n2025-05-01,1000,1000\n"}


def limited(**limits):
    return "query", {"metrics": ["revenue"], **limits}


def against_budget(metric):
    return "query", {"metrics": [metric], "period": "April 2025", "compare": "budget"}


@pytest.mark.parametrize(
    ("call", "item", "sentence"),
    [
        (BY_REGION, {"kind": "level"}, "Revenue was 6,818 overall."),
        (TOP_TWO, {"kind": "level"}, "Revenue was 6,818 overall."),
        (BY_REGION, {"kind": "rank", "where": {"region": "north"}}, "North had the second highest revenue, at 2,010."),
        (BY_REGION, {"kind": "table"}, "Revenue by region:"),
        (TOP_TWO, {"kind": "table"}, "Revenue by region, the top 2 of 4:"),
        (
            COMPARED,
            {"kind": "variance", "where": SOUTH},
            "Revenue for South in Q2 2025 was 1,200, down 800 (40.0%) from 2,000 in Q1 2025.",
        ),
        (
            against_budget("revenue"),
            {"kind": "change"},
            "Revenue in April 2025 was 1,010, 110 (12.2%) better than the budget of 900.",
        ),
        (
            against_budget("cost"),
            {"kind": "variance"},
            "Cost in April 2025 was 600, 100 (20.0%) worse than the budget of 500.",
        ),
        (
            ("query", {"metrics": ["revenue"], "filters": [{"field": "region", "values": ["East"]}]}),
            {"kind": "level"},
            "Revenue for East was 1,005.",
        ),
        (
            limited(filters=[{"field": "region", "op": "is_not", "values": ["East", "North"]}]),
            {"kind": "level"},
            "Revenue excluding East and North was 3,803.",
        ),
        (
            limited(dimensions=["region"], filters=[{"field": "region", "values": ["East", "North"]}]),
            {"kind": "breakdown"},
            "Revenue was 2,010 for North and 1,005 for East.",
        ),
        (
            limited(
                stages=[{"name": "best", **BY_REGION[1], "limit": 1}],
                filters=[{"field": "region", "among": "best.region"}],
            ),
            {"kind": "level"},
            "Revenue for the top region by revenue was 3,200.",
        ),
        (
            limited(
                stages=[
                    {"name": "big", **BY_REGION[1], "having": [{"field": "revenue", "op": "gt", "values": [2000]}]}
                ],
                filters=[{"field": "region", "among": "big.region"}],
            ),
            {"kind": "level"},
            "Revenue for regions with revenue above 2,000 was 5,210.",
        ),
    ],
)
def test_the_platform_words_the_whole_clause(tmp_path, call, item, sentence):
    exchange = converse(
        books(tmp_path, BUDGET), call, answer({**item, "artifact": "a1"}), question=f"{UNREADABLE} 2,000"
    )
    assert exchange.outcome.text.splitlines()[0] == f"{sentence} [a1]"


def test_a_claim_needs_evidence_of_its_own_kind(tmp_path):
    claims = [
        answer({"kind": kind, "artifact": "a1", "where": SOUTH}) for kind in ("change", "share", "driver", "status")
    ]
    exchange = converse(books(tmp_path), BY_REGION, *claims, answer({"kind": "table", "artifact": "a1"}))
    assert exchange.refusals == ["claims-cite-evidence"] * 4


def test_a_false_premise_is_corrected_and_slight_effects_get_no_figure(tmp_path):
    lines = ask("Why did revenue rise last quarter?", books(tmp_path)).text.splitlines()
    assert lines[0] == "Revenue did not rise: it fell. [a1]"
    assert lines[2].endswith("−800, from 2,000 to 1,200. [a2]")
    assert lines[3] == "There was little effect from North, East and West. [a2]"


def test_an_effect_that_matters_keeps_its_figure(tmp_path):
    data = books(tmp_path, {"sales.csv": SALES.replace("1010", "1050")})
    text = ask("Why did revenue fall last quarter?", data).text
    assert "The other effect was North +50, with little from East and West, making −742 in all." in text


def test_growth_from_a_tiny_base_gives_no_percentage(tmp_path):
    data = books(tmp_path, {"sales.csv": SALES.replace("Quinces,2000", "Quinces,2")})
    exchange = converse(data, COMPARED, answer({"kind": "change", "artifact": "a1", "where": SOUTH}))
    assert "was 1,200, up 1,198 from 2 in Q1 2025." in exchange.outcome.text
