"""Workflows, their children, and what stops them."""

import json
import re
import threading

import pytest

import milliner
from milliner.errors import MillinerError
from milliner.notes import texts
from milliner.registry.access import Access
from milliner.runs.cancel import cancel
from milliner.runs.requests import prepare
from milliner.runs.results import outcome_of
from milliner.runs.runner import Runner
from milliner.server.workers.worker import fail
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.grocer import AMBIGUOUS_DATES, SALES, TODAY, ask, books, command, load, write
from tests.workflows.reviews import REQUEST, STEPS, files, install, values


class Crash(BaseException):
    pass


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(data, watch=lambda run: None, text=REQUEST, **settings):
    with open_tenant() as tenant:
        return Runner(tenant, watch).start(prepare(tenant, text, data, today=TODAY, **settings))


def run_ids():
    with open_tenant() as tenant:
        return Journal(tenant).run_ids()[::-1]


def at_a_childs_first_step(act):
    def watch(run):
        if run.admitted.request.parent and run.length == 2 and run.id == run_ids()[1]:
            act(run)

    return watch


def crash(run):
    raise Crash


def cancel_elsewhere(run_id):
    with open_tenant() as tenant:
        cancel(tenant, run_id)


def test_each_region_gets_a_pack_and_the_summary_reads_them_and_names_those_without(tmp_path):
    data = books(tmp_path, {"sales.csv": SALES.replace("West", "../W") + "2025-06-15,Isles,Medlars,900,100\n"})
    watch = at_a_childs_first_step(lambda isles: cancel_elsewhere(isles.id))
    outcome = outcome_of(start(data, watch, "a pack per region, then a summary", out=str(tmp_path / "june.html")))

    assert [row[:2] for row in outcome.table.rows] == [("East", 505), ("../W", 303)]
    assert values(outcome) == [1708, 505, 303]
    assert "There is no result for Isles: The run was cancelled." in texts(outcome.notes)
    assert any(
        re.fullmatch("There is no pack for South or North, .* revenue in June 2025.", g) for g in texts(outcome.notes)
    )
    assert sorted(path.name for path in tmp_path.glob("*.html")) == ["june-east.html", "june-w.html", "june.html"]
    assert "Region is East" in (tmp_path / "june-east.html").read_text()

    east = outcome.children[1].run_id
    assert (outcome_of(load(east)).parent, values(outcome_of(load(east)))[0]) == (outcome.run_id, 505)
    assert re.search(rf"{east} +East +answered", command("runs", "show", outcome.run_id).out)
    assert command("runs", "replay", outcome.run_id).code == 0


@pytest.mark.parametrize("question", ["a pack per planet", "a pack for each month", "pack per"])
def test_a_split_that_the_data_lacks_starts_nothing(tmp_path, question):
    outcome = ask(question, books(tmp_path))
    assert outcome.status in ("declined", "needs_input") and run_ids() == [outcome.run_id]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("run: question, ask: total cost", "run: audit, ask: total cost", "cannot run 'audit'"),
        ("run: question, ask: total cost", "run: pack-per-member, ask: total cost", "cannot run 'pack-per-member'"),
        ("run: question, ask: total cost", "agent: nobody, run: question, ask: total cost", "no agent 'nobody'"),
        ("run: question, ask: total cost", "agent: cost-analyst, run: pack, ask: total cost", "cannot run 'pack'"),
        ("$costs.findings", "$prices.findings", "nothing before it is named $prices.findings"),
        ("tool: answer", "tool: delegate", "cannot call 'delegate'"),
    ],
)
def test_an_unknown_name_is_refused_before_any_run(tmp_path, old, new, problem):
    synced = command("registry", "sync", write(tmp_path / "overlay", files(STEPS.replace(old, new))))
    assert synced.code == 2
    assert problem in synced.err


def test_a_child_sees_only_what_its_parent_may(tmp_path):
    install(tmp_path)
    access = Access(rows={"sales.region": ("North",)})
    assert values(outcome_of(start(books(tmp_path), access=access))) == [1010, 600]


def test_a_step_that_gives_nothing_stops_the_workflow_with_its_reason(tmp_path):
    install(tmp_path, STEPS.replace("total revenue", "total rainfall"))
    outcome = ask(REQUEST, books(tmp_path))
    assert (outcome.status, len(outcome.children)) == ("declined", 2)
    assert "rainfall" in outcome.text


def test_a_paused_workflow_and_its_children_keep_their_versions(tmp_path):
    install(tmp_path, STEPS.replace("total cost", "number of sales"))
    data = write(tmp_path / "vague", {"sales.csv": AMBIGUOUS_DATES})
    paused = ask(REQUEST, data)
    assert paused.status == "needs_input"
    install(tmp_path, STEPS.replace("total cost", "total rainfall"), agent="tools: [describe_data, answer]\n")

    outcome = milliner.reply(paused.run_id, "1")
    assert values(outcome) == [20, 1]
    assert [load(c.run_id).admitted.versions for c in outcome.children] == [load(paused.run_id).admitted.versions] * 2
    assert ask(REQUEST, data, dates="day-first").status != "answered"


def test_after_a_crash_no_child_starts_twice(tmp_path):
    install(tmp_path)
    with pytest.raises(Crash):
        start(books(tmp_path), at_a_childs_first_step(crash))
    resumed = json.loads(command("runs", "resume", run_ids()[0], "--json").out)
    assert [figure["value"] for figure in resumed["figures"]] == [3018, 2000]
    assert [child["run_id"] for child in resumed["children"]] == run_ids()[1:]


def test_a_worker_that_fails_a_run_leaves_no_child_running(tmp_path):
    install(tmp_path)
    with pytest.raises(Crash):
        start(books(tmp_path), at_a_childs_first_step(crash))
    with open_tenant() as tenant:
        fail(Runner(tenant), run_ids()[0], MillinerError("This user may no longer ask."))
    assert [outcome_of(load(run_id)).text for run_id in run_ids()[:2]] == ["This user may no longer ask."] * 2
    assert load(run_ids()[2]).ending


def test_cancelling_reaches_every_child(tmp_path):
    install(tmp_path)
    watch = at_a_childs_first_step(lambda child: cancel_elsewhere(child.admitted.request.parent))
    parent = start(books(tmp_path), watch)
    [_, child, other] = map(load, run_ids())
    assert (parent.is_cancelled, child.is_cancelled, child.length, other.status != "running") == (True, True, 3, True)
    assert command("runs", "resume", parent.id).err == "The run was cancelled.\n"
    assert len(run_ids()) == 3


def test_consecutive_runs_are_under_way_at_the_same_time(tmp_path):
    install(tmp_path)
    both = threading.Barrier(2, timeout=60)
    parent = start(books(tmp_path), lambda run: run.admitted.request.parent and run.length == 2 and both.wait())
    assert values(outcome_of(parent)) == [3018, 2000]


def test_a_question_is_asked_of_each_member(tmp_path):
    steps = """steps:
      - {name: members, tool: query, with: {metrics: [revenue], dimensions: [product], period: $period}}
      - {name: costs, run: question, ask: total cost in $period, each: members}
      - {name: summary, tool: answer, with: {items: [$costs.findings, {kind: table, artifact: $costs}]}}
    """
    install(tmp_path, steps)
    outcome = ask(REQUEST, books(tmp_path))
    assert outcome.table.rows == (("Quinces", 1500), ("Medlars", 500))
    assert "Quinces" in outcome.text.splitlines()[0]


def test_the_profit_review_reads_the_runs_of_two_agents(tmp_path):
    cheaper = SALES.replace("South,Quinces,1200,900", "South,Quinces,1200,500")
    outcome = ask("profit review for Q2 2025", books(tmp_path, {"sales.csv": cheaper}))
    assert [load(child.run_id).admitted.agent for child in outcome.children] == ["revenue-analyst", "cost-analyst"]
    assert {3018, -782, 1600, -400} <= set(values(outcome))


def test_the_command_cancels_a_paused_run_but_not_one_that_has_ended(tmp_path):
    paused = ask("revenue by month", write(tmp_path / "vague", {"sales.csv": AMBIGUOUS_DATES}))
    assert command("runs", "cancel", paused.run_id).code == 0
    assert milliner.reply(paused.run_id, "1").status == "invalid_input"
    assert command("runs", "cancel", ask("total revenue", books(tmp_path)).run_id).code == 2
