"""Any synced agent can be run, and has from the analyst whatever it leaves out."""

import json

import milliner
from tests.grocer import ask, books, command, load, overlay

CLERK = "role: Clerk\ninstructions+: Be brief.\nskills: [core-discipline]\ntools: [describe_data, query, check, answer]"
FRUIT = '---\nname: fruit\ndescription: About fruit.\nversion: "2.4"\n---\n## When to give up\n\nAt once.'


def test_a_named_agent_does_the_run_with_its_own_tools_and_the_analysts_defaults(tmp_path):
    overlay(tmp_path, {"agents/clerk.yaml": CLERK})
    printed = command("ask", "total revenue", "--data", books(tmp_path), "--agent", "clerk", "--json")
    outcome = json.loads(printed.out)
    admitted = load(outcome["run_id"]).admitted
    assert outcome["figures"][0]["value"] == 6818
    assert (admitted.agent, admitted.tools) == ("clerk", ("describe_data", "query", "check", "answer"))
    assert "Agent: clerk" in command("runs", "show", outcome["run_id"]).out
    assert "Be brief." in command("registry", "history", "agent/clerk").out
    assert "You are Milliner" in command("registry", "history", "agent/clerk").out


def test_an_agent_cannot_reach_an_outcome_that_it_lacks(tmp_path):
    overlay(tmp_path, {"agents/clerk.yaml": CLERK})
    outcome = milliner.pack(books(tmp_path), out=tmp_path / "pack.html", agent="clerk")
    assert (outcome.status, "lacks the outcome skill 'pack'" in outcome.text) == ("invalid_input", True)


def test_an_unknown_agent_is_refused_and_never_runs_as_the_analyst(tmp_path):
    outcome = ask("total revenue", books(tmp_path), agent="auditor")
    assert (outcome.status, outcome.run_id, "analyst" in outcome.text) == ("invalid_input", None, True)


def test_a_skills_own_version_is_journalled_and_listed(tmp_path):
    synced = overlay(tmp_path, {"skills/fruit/SKILL.md": FRUIT, "agents/analyst.yaml": "skills+: [fruit]"})
    assert ("skill/fruit v1  (version 2.4)" in synced.out, synced.err) == (True, "")
    assert load(ask("total revenue", books(tmp_path)).run_id).admitted.skill_versions["fruit"] == "2.4"
