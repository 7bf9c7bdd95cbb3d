import pytest

from milliner.notes import texts
from tests.grocer import NORTH, answer, ask, books, command, converse, load

EARLIER = "date,region,product,revenue,cost\n2024-02-10,North,Quinces,70,1\n2024-03-10,North,Quinces,90,1\n"


def chat(data, *questions, **settings):
    return [ask(question, data, thread="t", **settings) for question in questions][-1]


@pytest.mark.parametrize(
    ("questions", "rows"),
    [
        (["revenue for South in May 2025", "And February?"], [[2000]]),
        (["revenue for South in Q2 2025", "North"], [[1010]]),
        (["revenue for South in Q2 2025", "and North too"], [[2210]]),
        (["revenue for South in Q2 2025", "what about cost?"], [[900]]),
        (["cost in Q1 2025", "by product"], [["Quinces", 1500], ["Medlars", 500]]),
        (["cost in Q1 2025", "by product", "excluding South"], [["Quinces", 600], ["Medlars", 500]]),
        (["cost for East in Q1 2025", "top 1 region"], [["South", 900]]),
        (["revenue for South in Q2 2025", "nonsense words", "and Q1?"], [[2000]]),
        (["revenue for South in Q2 2025", "cost in Q1 2025"], [[2000]]),
        (["revenue for South in Q2 2025", "list products"], [["Medlars"], ["Quinces"]]),
        (["revenue in March 2025", "and the previous month?"], [[2000]]),
        (["revenue for South in May 2025", "for all regions"], [[1200]]),
        (["revenue for South in Q2 2025", "overall"], [[3018]]),
        (["cost by region in Q1 2025", "top 1", "as a percentage"], [["South", 900, 0.45]]),
    ],
)
def test_a_follow_up_changes_what_it_names_and_keeps_the_rest(tmp_path, questions, rows):
    assert list(map(list, chat(books(tmp_path), *questions).table.rows)) == rows


def test_a_bare_month_stays_in_the_year_that_was_asked_about(tmp_path):
    data = books(tmp_path)
    (data / "sales.csv").write_text(EARLIER + (data / "sales.csv").read_text().partition("\n")[2])

    outcome = chat(data, "revenue for North in March 2024", "And February?")

    assert outcome.text.startswith("Revenue for North in February 2024 was 70")
    assert any("follows on from the last answer" in gap for gap in texts(outcome.notes))


def test_why_explains_the_last_answer(tmp_path):
    outcome = chat(books(tmp_path), "revenue in Q2 2025", "why?")

    assert [figure.value for figure in outcome.figures[:2]] == [3018, -782] and "South" in outcome.text


def test_a_follow_up_that_cannot_be_applied_is_declined_rather_than_read_alone(tmp_path):
    assert chat(books(tmp_path), "list products", "why?").status == "declined"


def test_a_thread_belongs_to_one_user_and_one_set_of_sources(tmp_path):
    data = books(tmp_path)
    chat(data, "cost for South in Q2 2025", user="a")

    assert chat(data, "Q1 2025", user="b").figures[0].value == 3800
    assert chat(books(tmp_path / "other"), "Q1 2025", user="a").figures[0].value == 3800


def test_a_model_is_told_the_thread_without_its_figures_or_identifiers(tmp_path, monkeypatch):
    data = books(tmp_path)
    chat(data, "revenue for South in May 2025", "mail it to kit@example.org, password: hunter2, +44 20 7946 0000")
    monkeypatch.setattr("tests.grocer.ask", lambda *given, **settings: ask(*given, thread="t", **settings))

    exchange = converse(data, ("query", {"metrics": ["revenue"], "dimensions": ["region"]}), answer(NORTH))

    assert "revenue for South in May 2025" in exchange.told(0) and exchange.told(0).count("[redacted]") == 3
    assert not any(secret in exchange.told(0) for secret in ("1,200", "1200", "kit@", "hunter2", "7946"))
    turns = load(exchange.outcome.run_id).admitted.recall.turns
    assert len(turns) == 2 and turns[0] in command("runs", "show", exchange.outcome.run_id).out


def test_a_question_that_stands_alone_says_that_the_last_period_no_longer_holds(tmp_path):
    outcome = chat(books(tmp_path), "revenue in Q2 2025", "what is our total cost")

    assert outcome.figures[0].value == 4000 and "not limited to Q2 2025" in texts(outcome.notes)[0]
