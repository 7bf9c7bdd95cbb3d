import json
import os
import random
import threading
from unittest import mock

import pytest

import milliner
from milliner.evals.cases import Case
from milliner.evals.evaluation import evaluate
from milliner.evals.intervals import paired, wilson
from milliner.evals.matching import mark
from milliner.evals.scoring import Configuration
from milliner.runs.results import Outcome, ResultTable
from milliner.store.home import open_tenant
from tests.grocer import AMBIGUOUS_DATES, NORTH, SALES, answer, ask, books, command, overlay, words, write
from tests.reasoners.loopback import scripted_model

SHOP = {"files": {"sales.csv": SALES}, "today": "2025-07-10"}
RIGHT = {"id": "total", "question": "revenue", "figures": [6818], **SHOP}
WRONG = {"id": "quarter", "question": "revenue last quarter", "rows": [[3800]], **SHOP}
JARGON = {"id": "jargon", "question": "GSV", "figures": [6818], **SHOP}


def lines(path, *objects):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(each) + "\n" for each in objects))
    return path


def evaluated(tmp_path, *cases, options=()):
    printed = command("eval", lines(tmp_path / "cases" / "cases.jsonl", *cases), "--json", *options)
    return printed.code, json.loads(printed.out)


def marks(result):
    return [case["mark"] for case in result["cases"]]


@pytest.mark.parametrize(
    ("known", "rows", "expected"),
    [
        ({"rows": [[2, "b"], ["A", 1]]}, [["a", 1.004, "extra"], ["b", 2, "extra"]], "right"),
        ({"rows": [["a", 1], ["b", 2]]}, [["a", 2], ["b", 1]], "wrong"),
        ({"rows": [["a"]]}, [["a"], ["b"]], "wrong"),
        ({"rows": [[1, 1]]}, [[1, 2]], "wrong"),
        ({"rows": []}, [[1]], "wrong"),
        ({"rows": [["2025-04-01 00:00:00"]]}, [["2025-04-01"]], "right"),
        ({"figures": [0.3118]}, [[0.312]], "wrong"),
        ({"figures": [31.25]}, [[0.3125]], "right"),
        ({"figures": [250]}, [[2.5]], "wrong"),
        ({"forbidden": [2]}, [[1], [2]], "wrong"),
        ({"mentions": ["STALE"]}, [[1]], "right"),
        ({"mentions": ["partial"]}, [[1]], "wrong"),
        ({"expect": "no_answer"}, [[1]], "wrong"),
        ({"expect": "either", "figures": [2]}, [[1]], "wrong"),
    ],
)
def test_an_answer_is_held_to_what_the_case_knows(known, rows, expected):
    outcome = Outcome(status="answered", text="", table=ResultTable(columns=(), rows=rows), gaps=["It is stale."])
    assert mark(Case(id="a", question="q", **known), outcome, ratios=[0.3125])[0] == expected


@pytest.mark.parametrize(
    ("known", "status", "expected"),
    [
        ({}, "declined", "unanswered"),
        ({"expect": "no_answer", "cause": ["currenc"]}, "declined", "right"),
        ({"expect": "either", "cause": ["date"]}, "needs_input", "unanswered"),
        ({"expect": "no_answer"}, "failed", "broken"),
    ],
)
def test_a_refusal_is_right_only_where_it_is_expected_and_names_its_cause(known, status, expected):
    outcome = Outcome(status=status, text="Currencies need an update.")
    assert mark(Case(id="a", question="q", **known), outcome)[0] == expected


def test_intervals_hold_the_truth_about_nineteen_times_in_twenty():
    chance, shares, changes = random.Random(0), 0, 0
    for _ in range(2000):
        drawn = chance.choices(("gained", "lost", "same"), (0.2, 0.1, 0.7), k=60)
        low, high = wilson(drawn.count("gained"), 60)
        shares += low <= 0.2 <= high
        low, high = paired(drawn.count("gained"), drawn.count("lost"), 60)
        changes += low <= 0.1 <= high
    assert (shares / 2000, changes / 2000) == pytest.approx((0.95, 0.95), abs=0.025)


def test_right_wrong_and_unanswered_are_told_together(tmp_path):
    books(tmp_path / "data")
    shared = {"id": "shared", "question": "cost", "figures": [4000], "data": ["books"]}
    astray = {"id": "astray", "question": "cost", "expect": "no_answer", "data": ["nowhere"]}
    code, result = evaluated(tmp_path, shared, WRONG, JARGON, astray)
    assert (code, marks(result)) == (1, ["right", "wrong", "unanswered", "broken"])
    assert "1 right, 1 wrong, 1 unanswered, 1 broken of 4" in result["text"]
    assert evaluated(tmp_path, RIGHT)[0] == 0


@pytest.mark.parametrize("cases", [[], [RIGHT, RIGHT], [{"id": "a"}], [{**RIGHT, "files": {"../out.csv": "a"}}]])
def test_a_faulty_file_of_cases_is_refused_whole(tmp_path, cases):
    code, result = evaluated(tmp_path, *cases)
    assert (code, result["status"]) == (2, "invalid_input")


def test_an_evaluation_has_the_tenants_definitions_and_none_of_its_memory(tmp_path):
    overlay(tmp_path, {"organisation.yaml": "terms: {NSV: revenue}"})
    milliner.feedback(ask("GSV", books(tmp_path)).run_id, "correct", "GSV means revenue")

    def store():
        with open_tenant() as tenant:
            return [tenant.database.rows(f"SELECT * FROM {name}") for name in ("records", "runs", "keys")]

    before = store()
    assert marks(evaluated(tmp_path, JARGON, {**RIGHT, "question": "NSV"})[1]) == ["unanswered", "right"]
    assert store() == before


def test_an_evaluation_never_opens_a_shared_store(monkeypatch):
    monkeypatch.setenv("MILLINER_DATABASE_URL", "not one that could be opened")
    assert evaluate([Case(**RIGHT)], Configuration({})).right == 1


def test_a_models_calls_and_refusals_are_counted(tmp_path):
    case = {**RIGHT, "question": "revenue by region", "figures": [2010]}
    with scripted_model([answer(words("It is 987.")), answer(NORTH)]) as m, mock.patch.dict(os.environ, m.environment):
        code, result = evaluated(tmp_path, case, options=["--model", m.id])
    assert (code, result["refusals"]) == (0, {"prose-holds-no-quantity": 1})
    assert (result["tokens"], result["cost"]) == (3300, None)


def test_two_configurations_are_compared_case_by_case(tmp_path):
    earlier = lines(tmp_path / "earlier.json", evaluated(tmp_path, RIGHT, JARGON)[1])
    taught = write(tmp_path / "taught", {"organisation.yaml": "terms: {GSV: revenue}"})
    result = evaluated(tmp_path, RIGHT, JARGON, options=["--overlay", taught, "--against", earlier])[1]
    assert result["comparison"]["changes"] == {"jargon": ["unanswered", "right"]}
    assert "could be chance" in result["text"]


def test_an_accepted_run_becomes_a_case_that_notices_a_change(tmp_path):
    data = write(tmp_path / "books", {"sales.csv": AMBIGUOUS_DATES})
    run_id = milliner.reply(ask("revenue by month", data).run_id, "1").run_id
    assert command("runs", "case", run_id).code == 2
    milliner.feedback(run_id, "accept")
    printed = command("runs", "case", run_id)
    assert (printed.err, marks(evaluated(tmp_path, json.loads(printed.out))[1])) == ("", ["right"])
    write(data, {"sales.csv": AMBIGUOUS_DATES.replace(",20", ",21")})
    assert marks(evaluated(tmp_path, json.loads(printed.out))[1]) == ["wrong"]


def judged(tmp_path, verdict):
    """Eighteen labels, then a case that meets its rubric, one that does not, and one that code finds wrong."""
    labels = [{"question": "q", "answer": a, "rubric": "r", "passes": a == "6,818"} for a in ("6,818", "no") * 9]
    cases = [RIGHT, {**RIGHT, "id": "cost", "question": "cost", "figures": [4000]}, WRONG]
    with scripted_model([verdict] * 30) as model, mock.patch.dict(os.environ, model.environment):
        options = ["--judge", model.id, "--labels", lines(tmp_path / "labels.jsonl", *labels), "--keep", tmp_path / "k"]
        return evaluated(tmp_path, *({**case, "rubric": "r"} for case in cases), options=options)[1], model.requests


def test_a_judge_that_agrees_with_the_labels_marks_what_code_has_passed(tmp_path, monkeypatch):
    both = threading.Barrier(2, timeout=20)

    def verdict(request):
        both.wait()  # Only calls that are under way together get past this.
        return "verdict", {"passes": "6,818" in request["messages"][-1]["content"]}

    result, requests = judged(tmp_path, verdict)
    assert (marks(result), result["judge"]["trusted"]) == (["right", "wrong", "wrong"], True)
    assert [len(request["messages"]) for request in requests] == [2] * 20
    monkeypatch.setenv("MILLINER_HOME", str(tmp_path / "k"))
    assert "all 20" in command("runs", "verify", "--tenant", "judge").out
    run_id = result["cases"][1]["why"].split()[-1].rstrip(".")
    assert "does not meet the rubric" in command("runs", "show", run_id, "--tenant", "judge").out


def test_a_judge_that_passes_everything_marks_nothing(tmp_path):
    result, _ = judged(tmp_path, ("verdict", {"passes": True}))
    assert (marks(result), result["judge"]["bad"]) == (["unjudged", "unjudged", "wrong"], [0, 9])
