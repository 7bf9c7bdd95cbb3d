import pytest

from milliner.notes import texts
from tests.grocer import BY_REGION, NORTH, answer, books, converse, load, overlay, words
from tests.reasoners.loopback import Http, OpenAI
from tests.sandbox.shop import offered

TOO_LONG = Http(400, {"error": {"message": "Too many tokens.", "code": "context_length_exceeded"}})


def obliging(request):
    """Queries for as long as it may."""
    return BY_REGION if "query" in offered(request) else answer(NORTH)


@pytest.mark.parametrize(
    ("budget", "calls", "named"),
    [
        ("steps: 4", 3, "steps"),
        ("tool_calls: 3", 2, "steps"),
        ("tokens: 9000", None, "tokens"),
        ("cost: 0.008", 2, "cost"),
    ],
)
def test_each_budget_is_hard(tmp_path, budget, calls, named):
    """A call uses 1,000 tokens in and 100 out, which at gpt-4o's list price is $0.0035. The seed takes a step."""
    overlay(tmp_path, {"agents/analyst.yaml": f"budget: {{{budget}}}"})
    exchange = converse(books(tmp_path), *[BY_REGION] * 12, model="openai-chat:gpt-4o")
    assert len(exchange.requests) == calls if calls else 0 < len(exchange.requests) * 1100 <= 9000
    assert exchange.outcome.status == "declined"
    assert named in exchange.outcome.text


@pytest.mark.parametrize("budget", ["steps: 4", "tokens: 18000", "cost: 0.011"])
def test_the_last_call_is_kept_for_the_answer_and_the_count_is_true(tmp_path, budget):
    overlay(tmp_path, {"agents/analyst.yaml": f"budget: {{{budget}}}"})
    exchange = converse(books(tmp_path), *[obliging] * 12, model="openai-chat:gpt-4o")
    assert [figure.value for figure in exchange.outcome.figures] == [2010]
    assert "# Now: wind up" in exchange.told() and exchange.told().endswith("Calls left: 1.")
    assert [step.decided.hat for step in load(exchange.outcome.run_id).model_steps if not step.is_review][
        -1
    ] == "reflector"


def test_replies_that_are_cut_off_are_reported_as_that(tmp_path):
    overlay(tmp_path, {"agents/analyst.yaml": "tiers: {frontier: {output_tokens: 30000}}"})
    exchange = converse(books(tmp_path), *[lambda request: OpenAI().reply(request, "Hm", [], cut_off=True)] * 12)
    assert "cut off" in exchange.outcome.text and "refused" not in exchange.outcome.text
    assert [request["max_completion_tokens"] for request in exchange.requests[:2]] == [16_000, 30_000]


def test_retries_are_capped_and_only_verified_claims_survive(tmp_path):
    draft = answer(NORTH, {**NORTH, "where": {"region": "Atlantis"}}, words("Sales hit 987."))
    exchange = converse(books(tmp_path), BY_REGION, *[draft] * 12)
    assert len(exchange.requests) == 1 + 5
    assert [figure.value for figure in exchange.outcome.figures] == [2010]
    assert any("only the part that was verified" in gap for gap in texts(exchange.outcome.notes))
    assert "987" not in exchange.shown
    assert "Atlantis" not in exchange.shown


def test_a_model_that_only_talks_falls_back_to_the_planner(tmp_path):
    exchange = converse(books(tmp_path), *["Revenue was 987."] * 12, question="revenue last quarter")
    assert [figure.value for figure in exchange.outcome.figures] == [3018]
    assert any("built-in planner's reading" in gap for gap in texts(exchange.outcome.notes))
    assert "987" not in exchange.shown


def test_an_overfull_window_gets_a_shorter_brief(tmp_path):
    exchange = converse(books(tmp_path), *[BY_REGION] * 3, TOO_LONG, answer(NORTH))
    assert exchange.outcome.status == "answered"
    assert (exchange.told(-2).count("North | 2,010"), exchange.told(-1).count("North | 2,010")) == (3, 1)
    assert "a1: Revenue by region" in exchange.told(-1)


def test_a_window_that_nothing_fits_fails_plainly(tmp_path):
    exchange = converse(books(tmp_path), *[TOO_LONG] * 12)
    assert exchange.outcome.status == "failed"
    assert "window" in exchange.outcome.text
    assert len(exchange.requests) <= 3
