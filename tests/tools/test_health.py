from datetime import date

import milliner
from tests.datasets.folders import save
from tests.grocer import AMBIGUOUS_DATES, SALES, ask, books, write

CHECK = "Check the sources"


def statuses(outcome):
    return {source.rpartition("/")[2]: status for source, status, *_ in outcome.table.rows}


def test_sound_sources_are_said_to_be(tmp_path):
    outcome = ask(CHECK, books(tmp_path))
    assert outcome.text.startswith("Every source responds")
    [(source, status, detail, rows, latest)] = outcome.table.rows
    assert (source, status, rows, latest) == ("sales.csv", "ok", 8, "2025-06-30")
    assert "its age is not judged" in detail


def test_a_source_that_is_down_is_a_finding(tmp_path):
    outcome = ask(CHECK, [books(tmp_path, {"empty.csv": ""}), tmp_path / "missing.csv"])
    assert outcome.status == "answered"
    assert statuses(outcome) == {"missing.csv": "down", "empty.csv": "down", "sales.csv": "ok"}


def test_a_source_that_ended_long_ago_is_stale(tmp_path):
    daily = "date,revenue\n" + "".join(f"2025-06-{day:02},1\n" for day in range(1, 31))
    outcome = milliner.ask(CHECK, write(tmp_path, {"sales.csv": daily}), today=date(2026, 7, 1))
    assert outcome.text.startswith("sales.csv is stale: it ends on 30 Jun 2025")


def test_dates_that_could_be_read_two_ways_give_no_age(tmp_path):
    outcome = ask(CHECK, write(tmp_path, {"sales.csv": AMBIGUOUS_DATES}))
    [(_, status, _, _, latest)] = outcome.table.rows
    assert (status, latest) == ("of unknown age", None)


def test_no_table_is_gone_when_a_workbook_is_uploaded_again(tmp_path):
    data, book = tmp_path / "data", {"Sales 2025": SALES, "Staff": "Name,Team\nJo,Ops\nAl,Ops\n"}
    save(data / "Book.xlsx", book)
    ask(CHECK, data)
    save(data / "Book (1).xlsx", book)
    assert list(statuses(ask(CHECK, data)).values()) == ["ok", "ok"]


def test_a_change_of_shape_since_a_question_is_reported_once(tmp_path):
    data = books(tmp_path, {"staff.csv": "name,wage\nann,1\n"})
    ask("revenue", data)
    (data / "staff.csv").unlink()
    write(data, {"sales.csv": SALES.replace("cost", "outlay")})
    outcome = ask(CHECK, data)
    assert statuses(outcome) == {"sales.csv": "changed in shape", "staff": "gone"}
    assert "it has lost cost and it has gained outlay" in outcome.text
    assert statuses(ask(CHECK, data)) == {"sales.csv": "ok"}
