import pytest

from milliner.notes import texts
from milliner.tools import query
from tests.grocer import BALANCES, BY_REGION, NORTH, SALES, answer, ask, books, converse, load, words, write

WHY = "Why did revenue fall last quarter?"


def test_an_answer_of_commentary_alone_is_turned_back(tmp_path):
    exchange = converse(books(tmp_path), BY_REGION, answer(words("All is well.")), answer(NORTH))
    assert exchange.refusals == ["answers-rest-on-evidence"]
    assert "All is well" not in exchange.shown


def test_an_explanation_without_its_driver_is_turned_back(tmp_path):
    change, driver = {"kind": "change", "artifact": "a1"}, {"kind": "driver", "artifact": "a2"}
    exchange = converse(books(tmp_path), answer(change), answer(change, driver), question=WHY)
    assert exchange.refusals == ["explanations-name-the-driver"]
    assert "South" in exchange.outcome.text.splitlines()[1]


@pytest.mark.parametrize(("question", "kinds"), [("revenue", ["consistency"]), (WHY, ["consistency", "output"])])
def test_each_coded_check_is_journalled_before_delivery_under_no_hat(tmp_path, question, kinds):
    steps = load(ask(question, books(tmp_path)).run_id).steps
    assert [step.action.arguments["kind"] for step in steps if step.action.tool == "check"] == kinds
    assert {step.decided.hat for step in steps} == {None}


def test_lines_that_do_not_add_up_are_never_delivered(tmp_path, monkeypatch):
    sound = query.grid_of

    def with_a_line_repeated(*arguments):
        grid = sound(*arguments)
        return grid.model_copy(update={"lines": (*grid.lines, grid.lines[-1])})

    monkeypatch.setattr(query, "grid_of", with_a_line_repeated)
    outcome = ask("revenue by region", books(tmp_path))
    assert (outcome.status, outcome.figures, outcome.table) == ("declined", (), None)


def test_a_source_that_changes_during_a_pause_is_disclosed(tmp_path):
    data = books(tmp_path)
    paused = converse(data, BY_REGION, ("ask_user", {"question": "Go on?"})).outcome
    (data / "sales.csv").write_text(SALES + "2025-06-30,West,Medlars,7,1\n")
    exchange = converse(data, BY_REGION, answer(NORTH, {**NORTH, "artifact": "a2"}), reply_to=paused.run_id)
    assert any("sales.csv changed during the run" in gap for gap in texts(exchange.outcome.notes))


def test_a_model_cannot_slip_a_figure_into_a_filter(tmp_path):
    def over(amount):
        return "query", {"metrics": ["cost"], "filters": [{"field": "revenue", "op": "gt", "values": [amount]}]}

    level = {"kind": "level", "artifact": "a1"}
    exchange = converse(
        books(tmp_path),
        over(987),
        over(1100),
        answer(level),
        question="Is the shop faring as my aunt hoped, past 1,100?",
    )
    assert exchange.refusals == ["thresholds-come-from-the-user"]
    assert exchange.outcome.figures[0].value == 900 + 900
    assert "987" not in exchange.shown


def test_a_balance_need_not_add_up_across_periods(tmp_path):
    outcome = ask("cash balance by month", write(tmp_path, {"cash.csv": BALANCES}))
    assert [balance for _, balance in outcome.table.rows] == [30, 70]
