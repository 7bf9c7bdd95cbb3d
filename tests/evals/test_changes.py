"""What stands between a change and its going live, and what shows its effect afterwards."""

import json
import os
from unittest import mock

import pytest

import milliner
from milliner.learning.mining import proposals_of
from milliner.memory.lessons import all_lessons
from milliner.registry.proposals import Proposal, Proposals, RuleDraft
from milliner.registry.registry import Registry
from milliner.store.home import open_tenant
from milliner.store.journal import Journal
from tests.evals.test_evaluation import JARGON, RIGHT, SHOP, lines
from tests.grocer import BY_REGION, NORTH, answer, ask, books, command, converse, overlay, words, write
from tests.reasoners.loopback import INPUT_TOKENS, OUTPUT_TOKENS, scripted_model

TOTAL = answer({"kind": "level", "artifact": "a1"})
PIN = "model: {light: 'openai-chat:new', standard: 'openai-chat:new', frontier: 'openai-chat:new'}"


def pinned():
    with open_tenant() as tenant:
        return dict(Registry(tenant).current()[0].agents["analyst"].model)


def sync(tmp_path, *options, agent=PIN):
    return command("registry", "sync", write(tmp_path / "overlay", {"agents/analyst.yaml": agent}), *options)


def served(replies, *arguments, run=command, **more):
    with scripted_model(replies) as server, mock.patch.dict(os.environ, server.environment):
        return run(*arguments, **more), server.requests


@pytest.mark.parametrize("options", [(), ("--override", "Trust me"), ("--override", " ", "--by", "ann")])
def test_a_model_is_not_pinned_without_a_suite_or_a_signed_override(tmp_path, options):
    printed = sync(tmp_path, *options)
    assert (printed.code, "--by NAME" in printed.err, pinned()) == (2, True, {})


def test_an_override_is_kept_with_its_version_and_clears_no_later_change(tmp_path):
    assert sync(tmp_path, "--override", "The old one is retired", "--by", "ann").code == 0
    assert sync(tmp_path, agent=f"{PIN}\ninstructions+: Be brisk.").code == 0
    assert [sync(tmp_path, agent=agent).code for agent in (PIN.replace("new", "newer"), "role: Clerk")] == [2, 2]
    history = command("registry", "history", "analyst").out
    assert history.count("without a suite by ann: The old one is retired") == 1
    assert set(pinned().values()) == {"openai-chat:new"}


def test_a_model_that_passes_the_suite_is_pinned(tmp_path):
    printed, requests = served([TOTAL], tmp_path, "--cases", lines(tmp_path / "suite.jsonl", RIGHT), run=sync)
    assert (printed.code, [request["model"] for request in requests]) == (0, ["new"])
    assert "1 right, 0 wrong, 0 unanswered of 1 in suite.jsonl" in command("registry", "history", "analyst").out


@pytest.mark.parametrize(
    ("case", "replies", "agent", "why"),
    [
        (RIGHT, [answer(words("No.", "decline"))], PIN, "Case total is unanswered"),
        (RIGHT, ["Hello."] * 5, PIN, "the platform stepped in"),
        (RIGHT, [TOTAL], PIN.replace("new'}", "big'}"), "No case reached openai-chat:big"),
        ({"id": "any", "question": "revenue", **SHOP}, [TOTAL], PIN, "needs a known answer"),
    ],
)
def test_a_suite_that_shows_nothing_good_of_the_model_pins_nothing(tmp_path, case, replies, agent, why):
    printed, _ = served(replies, tmp_path, "--cases", lines(tmp_path / "suite.jsonl", case), run=sync, agent=agent)
    assert (printed.code != 0, why in printed.err, pinned()) == (True, True, {})


def test_a_reviewer_sees_which_run_and_which_case_a_proposal_would_change(tmp_path):
    south = "query", {"metrics": ["revenue"], "filters": [{"field": "region", "values": ["South"]}]}
    overlay(tmp_path, {"agents/analyst.yaml": "instructions+: Be brisk."})
    run_id = converse(books(tmp_path), south, TOTAL).outcome.run_id
    milliner.feedback(run_id, "accept")
    draft = RuleDraft(name="filters-come-from-the-question", statement="", strength="gate")
    with open_tenant() as tenant:
        Proposals(tenant).submit(proposal := Proposal(draft=draft, why="", runs=(run_id,)))
        versions = Registry(tenant).versions.latest()

    replies = [south, TOTAL, south, answer(words("No.", "decline"))]
    printed, requests = served(replies, "proposals", "show", proposal.id, "--model", "openai-chat:scripted")

    assert "Replay: 0 of 1 runs" in printed.out and f"Now: refused by {draft.name}" in printed.out
    assert f"{run_id}: right → unanswered" in printed.out
    assert all(str(request).count("Be brisk.") == 1 for request in requests)
    with open_tenant() as tenant:
        assert (Registry(tenant).versions.latest(), Journal(tenant).run_ids()) == (versions, [run_id])


def test_a_proposal_is_not_blamed_for_new_data_and_calls_no_pinned_model_unasked(tmp_path):
    data = books(tmp_path)
    skill = "propose_skill", {"name": "shop", "playbook": "Look closely."}
    milliner.feedback(converse(data, skill, BY_REGION, answer(NORTH)).outcome.run_id, "accept")
    with open_tenant() as tenant:
        [proposal] = proposals_of(tenant)
    overlay(tmp_path, {"agents/analyst.yaml": PIN})
    (data / "sales.csv").write_text((data / "sales.csv").read_text().replace("1010", "1011"))

    printed, requests = served([], "proposals", "show", proposal.id)

    assert "differs today even without it" in printed.out and "would call the pinned model" in printed.out
    assert requests == []


def test_a_reviewer_sees_what_a_lesson_would_do_for_everyone(tmp_path):
    data = books(tmp_path)
    accepted = ask("cost", data, user="bob").run_id
    milliner.feedback(accepted, "accept")
    for word in ("GSV", "cost"):
        milliner.feedback(ask(word, data).run_id, "correct", f"{word} means revenue")
    with open_tenant() as tenant:
        lessons = {lesson.say: lesson.id for lesson in all_lessons(tenant)}

    helpful = command("lessons", "show", lessons["GSV"], "--cases", lines(tmp_path / "suite.jsonl", JARGON)).out
    harmful = command("lessons", "show", lessons["cost"]).out

    assert "Replay: 1 of 1 runs" in helpful and "jargon: unanswered → right" in helpful
    assert f"Run {accepted} differs." in harmful and f"{accepted}: right → wrong" in harmful


def test_stats_sets_each_version_apart(tmp_path):
    data = books(tmp_path)
    assert "no runs" in command("stats").out
    converse(data, BY_REGION, answer(NORTH))
    overlay(tmp_path, {"agents/analyst.yaml": "context: {window_tokens: 8000}"})
    converse(data, BY_REGION, answer(NORTH, words("It doubled.")), answer(NORTH))
    ask("revenue", data)

    stats = json.loads(command("stats", "--json").out)

    before, planner, after = stats["cohorts"]
    agents = ["agent/analyst", "agent/cost-analyst", "agent/revenue-analyst"]  # The last two take after the first.
    assert stats["editions"] == {number: [f"{agent} v{number}" for agent in agents] for number in "12"}
    assert (before["refusals"], after["refusals"]) == ({}, {"prose-holds-no-quantity": 1})
    assert (after["tokens"], after["cost"]) == (4 * (INPUT_TOKENS + OUTPUT_TOKENS), None)  # with its review
    assert 1 > after["peak_occupancy"] > 1.9 * before["peak_occupancy"] > 0
    assert (planner["answered"], planner["cost"], planner["peak_occupancy"]) == (1, "0", None)
    assert "edition 2, with openai-chat:scripted: prose-holds-no-quantity 1" in command("stats").out
    assert len(json.loads(command("stats", "--last", "1", "--json").out)["cohorts"]) == 1
