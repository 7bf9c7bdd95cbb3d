import json
import shlex

import pytest

import milliner
from milliner.datasets.decision_log import DecisionLog
from milliner.decisions import Decision
from milliner.errors import InvalidInput
from milliner.runs.requests import prepare
from milliner.runs.runner import Runner
from milliner.store.home import open_tenant
from tests.grocer import AMBIGUOUS_DATES, TODAY, ask, command, load, write

FEBRUARY = "revenue in February 2025"
SALES = "Invoice,Date,Revenue\nI1,2025-02-03,1\nI2,2025-02-28,2\n"


@pytest.fixture
def ambiguous(tmp_path):
    return write(tmp_path / "uk", {"sales.csv": AMBIGUOUS_DATES})


@pytest.fixture
def rivals(tmp_path):
    return write(tmp_path / "data", {"sales.csv": SALES, "Copy of sales.csv": SALES.replace(",2\n", ",8\n")})


def value(outcome):
    return outcome.figures[0].value if outcome.status == "answered" else outcome.status


def test_a_reply_holds_for_later_runs_and_colleagues_but_not_for_a_namesake_elsewhere(ambiguous, tmp_path):
    assert value(milliner.reply(ask(FEBRUARY, ambiguous).run_id, "day-first")) == 10
    assert value(ask(FEBRUARY, ambiguous / "sales.csv", user="ben")) == 10
    assert ask(FEBRUARY, write(tmp_path / "us", {"sales.csv": AMBIGUOUS_DATES})).clarification


def test_the_reply_of_someone_who_may_not_decide_holds_for_their_own_runs(ambiguous):
    with open_tenant() as tenant:
        request = prepare(tenant, FEBRUARY, ambiguous, user="ann", today=TODAY).model_copy(update={"decides": False})
        Runner(tenant).reply(Runner(tenant).start(request).id, "day-first")
    assert value(ask(FEBRUARY, ambiguous, user="ann")) == 10
    assert ask(FEBRUARY, ambiguous, user="ben").clarification


def test_a_doubt_about_a_file_is_open_again_when_that_file_changes(rivals):
    asked = ask("total revenue", rivals)
    assert value(milliner.reply(asked.run_id, "Use sales.csv")) == 3
    write(rivals, {"sales.csv": SALES + "I3,2025-02-10,4\n"})
    assert value(ask("total revenue", rivals)) == 7
    write(rivals, {"Copy of sales.csv": SALES.replace(",2\n", ",16\n")})
    assert ask("total revenue", rivals).clarification


def test_a_run_keeps_the_decisions_that_it_started_with(rivals):
    first = milliner.decide("file", "Copy of sales.csv", "ignore")
    run_id = ask("total revenue", rivals).run_id
    milliner.undo_decision(first.number)
    assert load(run_id).decisions.all == (first,)
    assert command("runs", "replay", run_id).code == 0


def test_decisions_are_previewed_set_listed_and_undone_from_the_command_line(rivals):
    assert "milliner decisions set file 'Copy of sales.csv' ignore" in command("data", rivals).out
    command("decisions", "set", "file", "Copy of sales.csv", "ignore")
    previewed = command("decisions", "set", "file", "Copy of sales.csv", "replaces", "--preview", "--data", rivals)
    assert [line.split()[-2:] for line in previewed.out.splitlines() if "Revenue" in line] == [["3", "9"]]
    command("decisions", "set", "file", "Copy of sales.csv", "replaces", "--user", "ann")
    [listed] = json.loads(command("decisions", "list", "--json").out)["decisions"]
    assert (listed["number"], listed["by"], value(ask("total revenue", rivals))) == (2, "ann", 9)
    command("decisions", "undo", 2)
    assert value(ask("total revenue", rivals)) == 3


def test_the_command_that_data_prints_holds_as_a_reply_does(rivals, tmp_path):
    [line] = [line for line in command("data", rivals).out.splitlines() if "Use sales.csv:" in line]
    command(*shlex.split(line.partition(": milliner ")[2]))
    elsewhere = write(tmp_path / "other", {"Copy of sales.csv": SALES.replace(",2\n", ",8\n")})
    assert [value(ask("total revenue", folder)) for folder in (rivals, elsewhere)] == [3, 9]
    assert ask("total revenue", write(rivals, {"Copy of sales.csv": SALES.replace(",2\n", ",16\n")})).clarification


def test_init_writes_decisions_out_and_the_file_outranks_the_store(rivals, tmp_path):
    milliner.decide("file", "Copy of sales.csv", "ignore")
    assert command("init", rivals, "--out", tmp_path / "milliner.yaml", "--no-interview").code == 0
    milliner.decide("file", "Copy of sales.csv", "replaces")
    assert value(ask("total revenue", rivals, catalog=tmp_path / "milliner.yaml")) == 3


def test_a_decision_sets_a_files_encoding_and_data_shows_it(tmp_path):
    (tmp_path / "sales.csv").write_bytes("town,revenue\nKöln,1\n".encode("cp850"))
    milliner.decide("encoding", "sales.csv", "cp850")
    shown = command("data", tmp_path / "sales.csv").out
    assert ("Köln" in shown, "Encoding: cp850" in shown) == (True, True)


@pytest.mark.parametrize(
    "bad", [("colour", "a", "b"), ("dates", "a.b", "sideways"), ("encoding", "a", "rot13"), ("file", " ", "adds")]
)
def test_a_decision_that_means_nothing_is_refused(bad):
    with pytest.raises(InvalidInput):
        milliner.decide(*bad)
    assert milliner.list_decisions() == []


def test_one_users_decision_cannot_be_undone_by_another_and_gives_way_to_the_tenants():
    with open_tenant() as tenant:
        log = DecisionLog(tenant)
        log.set(Decision(kind="dates", subject="a.b", value="day-first"), by="admin")
        own = log.set(Decision(kind="dates", subject="a.b", value="month-first"), by="ann", user="ann")
        assert log.current("ann").value("dates", "a.b") == "day-first"
        with pytest.raises(InvalidInput):
            log.undo(own.number, by="ben", only_own=True)


def test_a_workbook_that_milliner_wrote_is_not_read_as_data(tmp_path):
    pytest.importorskip("xlsxwriter")
    folder = write(tmp_path / "data", {"sales.csv": SALES})
    ask("revenue by invoice", folder, out=tmp_path / "revenue.xlsx")
    (tmp_path / "revenue.xlsx").rename(folder / "revenue.xlsx")
    understood = json.loads(command("data", folder, "--json").out)
    assert ([table["name"] for table in understood["tables"]], "Milliner wrote it" in understood["left_out"][0]) == (
        ["sales"],
        True,
    )


def test_a_csv_file_that_milliner_wrote_is_not_read_as_data(tmp_path):
    from milliner.server.pages.tables import csv_response

    download = csv_response("Revenue by month", ["Date", "Revenue"], [["2025-03-01", 64]])
    name = download.headers["Content-Disposition"].split('"')[1]
    folder = write(tmp_path / "data", {"sales.csv": SALES, name: download.body.decode("utf-8-sig")})
    assert value(ask("total revenue", folder)) == 3


def test_a_reply_still_holds_when_the_next_export_is_added(tmp_path):
    folder = write(tmp_path / "data", {"sales_1.csv": AMBIGUOUS_DATES})
    milliner.reply(ask(FEBRUARY, folder).run_id, "day-first")
    assert value(ask(FEBRUARY, write(folder, {"sales_2.csv": "date,revenue\n05/02/2025,1\n"}))) == 11
