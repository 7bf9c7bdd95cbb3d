"""Requests that are made again and again."""

from datetime import UTC, datetime, timedelta

import pytest

from milliner.runs.results import outcome_of
from milliner.server.workers.schedules import Schedule, Schedules
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import books, command, load, process
from tests.server.processes import deliveries, settled, until

THIRD = {"name": "monthly", "cron": "0 7 3 * *", "text": "total revenue last month", "user": "controller"}


def at(month, day, hour=0):
    return datetime(2025, month, day, hour, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _set_up(tmp_path):
    assert command("admin", "add-source", books(tmp_path)).code == 0
    assert command("admin", "user", "--user", "controller").code == 0


@pytest.fixture
def schedules():
    with open_tenant() as tenant:
        yield Schedules(tenant)


def test_it_fires_once_at_the_local_hour_and_moves_on(schedules):
    schedules.put(Schedule(**THIRD, zone="Europe/London"), now=at(9, 20))
    assert schedules.admit_due(at(10, 3, 5)) == []
    [run_id] = schedules.admit_due(at(10, 3, 6))
    assert schedules.admit_due(at(10, 3, 6)) == []
    assert (load(run_id).admitted.request.user, str(load(run_id).admitted.request.today)) == (
        "controller",
        "2025-10-03",
    )
    assert schedules.all()[0].due == at(11, 3, 7)  # The clocks have gone back.


@pytest.mark.parametrize(("night", "hours"), [((10, 26), [0]), ((3, 30), [1])])
def test_a_set_hour_comes_once_on_a_night_when_the_clocks_change(schedules, night, hours):
    """In Berlin, 02:30 came twice on 26 October 2025, first at 00:30 UTC. On 30 March it never came."""
    midnight = at(*night)
    schedules.put(Schedule(**THIRD | {"cron": "30 2 * * *"}, zone="Europe/Berlin"), now=midnight - timedelta(hours=2))
    times = [midnight + timedelta(minutes=15 * quarter, seconds=4) for quarter in range(-4, 24)]
    assert [time.hour for time in times if schedules.admit_due(time)] == hours


def test_an_hourly_schedule_keeps_both_of_a_repeated_hour():
    hourly = Schedule(**THIRD | {"cron": "0 * * * *"}, zone="Europe/Berlin")
    assert [hourly.next_after(at(10, 26, hour)) for hour in (0, 1)] == [at(10, 26, 1), at(10, 26, 2)]


def test_the_list_says_that_the_last_run_was_declined(schedules):
    schedules.put(Schedule(**THIRD | {"text": "wibble by wobble"}), now=at(6, 20))
    [run_id] = schedules.admit_due(at(7, 3, 7))
    command("runs", "resume", run_id)
    assert "declined" in command("schedules", "list").out


def test_missed_times_come_to_one_run(schedules):
    schedules.put(Schedule(**THIRD), now=at(1, 1))
    assert [len(schedules.admit_due(at(7, 10))) for _ in range(2)] == [1, 0]


def test_a_user_who_may_no_longer_ask_gets_no_run(schedules):
    schedules.put(Schedule(**THIRD), now=at(6, 20))
    command("admin", "user", "--user", "controller", "--role", "viewer")
    assert schedules.admit_due(at(7, 3, 7)) == []
    assert "does not let controller" in " ".join(command("schedules", "list").out.split())


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--cron", "monthly"], "names no time"),
        (["--cron", "0 7 30 2 *"], "names no time"),
        (["--zone", "Europe/Atlantis"], "not a time zone"),
        (["--user", "nobody"], "not a user"),
        (["--out", "no/such/folder/pack.pdf"], "folder that exists"),
    ],
)
def test_what_would_stop_its_first_run_is_refused_at_once(options, problem):
    added = command("schedules", "add", "monthly", "the pack", "--cron", "0 7 3 * *", "--user", "controller", *options)
    assert added.code != 0
    assert problem in added.err
    assert "no schedules" in command("schedules", "list").out


def test_a_schedule_is_added_and_removed_by_name():
    added = command("schedules", "add", "monthly", "the pack", "--cron", "0 7 3 * *", "--user", "controller")
    assert "-03 at 07:00 UTC" in added.out
    assert [command("schedules", "remove", "monthly").code for _ in range(2)] == [0, 2]


def test_a_worker_runs_what_is_due_writes_its_file_and_stops_when_told(schedules, tmp_path):
    due = THIRD | {"text": "total revenue", "out": str(tmp_path / "revenue-{date}.html")}
    schedules.put(Schedule(**due), now=at(6, 20))
    with process("worker") as worker:
        try:
            run = settled(until(lambda: schedules.all()[0].last_run))
        finally:
            worker.terminate()
    assert worker.returncode == 0
    assert (outcome_of(run).table.rows, deliveries(run.id)) == (((6818,),), 1)
    assert "6,818" in (tmp_path / f"revenue-{run.admitted.request.today}.html").read_text()
    with open_tenant() as tenant:
        assert Journal(tenant).run_ids() == [run.id]
