import io

import pytest

from tests.grocer import ask, books, command, write

BOOKS = {
    "finance": (
        "month,revenue,operating_expenses\n2025-05-01,200,50\n2025-06-01,400,80\n",
        "overhead ratio in June 2025",
        0.2,
    ),
    "retail": ("date,order_id,store,quantity\n2025-06-01,A,X,2\n2025-06-01,A,X,3\n2025-06-02,B,Y,1\n", "UPT", 3),
    "subscriptions": (
        "month,customer,mrr\n2025-05-01,A,10\n2025-05-01,B,20\n2025-06-01,A,15\n2025-06-01,B,20\n",
        "run rate in Q2 2025",
        420,
    ),
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("starter", BOOKS)
def test_the_interview_suggests_a_starter_pack_whose_metrics_and_lessons_then_work(tmp_path, monkeypatch, starter):
    rows, question, value = BOOKS[starter]
    data = write(tmp_path / "data", {"figures.csv": rows})
    assert ask(question, data).status != "answered"
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 7))

    printed = command("init", data, "--interview")

    assert f"Starter packs: {starter}" in printed.out and "It is in force" in printed.out
    assert ask(question, data).figures[0].value == pytest.approx(value)


def test_a_draft_that_is_turned_down_writes_no_page(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("GSV = revenue\n" + "\n" * 6 + "n\n"))

    assert "GSV: revenue" in command("init", books(tmp_path), "--interview").out
    assert not (tmp_path / "milliner-overlay").exists()


def test_answers_from_a_file_set_terms_and_the_fiscal_year(tmp_path):
    write(tmp_path, {"answers.yaml": "terms: {GSV: revenue}\ncalendar: {year_starts: 4}\n"})

    assert command("init", books(tmp_path), "--answers", "answers.yaml").code == 0

    assert ask("GSV this year", books(tmp_path), catalog="milliner.yaml").figures[0].value == 3018


@pytest.mark.parametrize("answers", ["starters: [mining]", "sensitive: [salary]", "colour: red", "terms: ["])
def test_bad_answers_are_one_line_and_write_nothing(tmp_path, answers):
    write(tmp_path, {"answers.yaml": answers})

    printed = command("init", books(tmp_path), "--answers", "answers.yaml")

    assert (printed.code, printed.err.count("\n")) == (2, 1) and not (tmp_path / "milliner.yaml").exists()
