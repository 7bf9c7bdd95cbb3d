"""The guardian's review by a model, and a team's own hats and standing skills."""

import pytest

from milliner.memory import recall
from tests.grocer import BY_REGION, NORTH, answer, books, command, converse, load, overlay
from tests.reasoners.loopback import Http

COSTS = ("query", {"metrics": ["cost"], "dimensions": ["region"]})
COST = {**NORTH, "artifact": "a2", "metric": "cost"}
FAILED = ("check", {"passed": False, "reason": "They asked about cost.", "back_to": "extract"})
SCRIPT = (
    "write_code",
    {"task": "Add", "inputs": ["a1"], "code": "return sum(r['revenue'] for r in load_artifact('a1'))"},
)


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def test_a_new_tenants_answer_is_reviewed_afresh_and_may_be_sent_back(tmp_path):
    exchange = converse(books(tmp_path), BY_REGION, answer(NORTH), COSTS, answer(COST), verdicts=[FAILED])
    assert [figure.value for figure in exchange.outcome.figures] == [1200]
    first, _ = map(text_of, exchange.reviews)
    assert "# Now: review" in first and "Revenue for North was 2,010." in first and '"dimensions":["region"]' in first
    assert "# How you work" not in first
    assert "They asked about cost." in exchange.told(2) and "They asked" not in exchange.shown
    reviews = [step for step in load(exchange.outcome.run_id).steps if step.is_review]
    assert [step.decided.hat for step in reviews] == ["guardian"] * 2
    assert reviews[0].output.verdict.back_to == "extract"


def test_a_draft_that_is_always_sent_back_is_never_delivered(tmp_path):
    exchange = converse(books(tmp_path), BY_REGION, *[answer(NORTH)] * 9, verdicts=[FAILED] * 9)
    assert (exchange.outcome.status, exchange.outcome.figures) == ("declined", ())


@pytest.mark.parametrize("reply", ["Looks fine.", answer(NORTH), Http(400, {"error": {"message": "No."}})])
def test_a_review_with_no_verdict_is_disclosed(tmp_path, reply):
    outcome = converse(books(tmp_path), BY_REGION, answer(NORTH), verdicts=[reply]).outcome
    assert outcome.status == "answered"
    assert "not-reviewed" in [note.code for note in outcome.notes if note.level == "warning"]


def test_a_trusted_tenant_has_only_its_scripts_reviewed(tmp_path, monkeypatch):
    monkeypatch.setattr(recall, "TRUSTED_AT", 0)
    assert converse(books(tmp_path), BY_REGION, answer(NORTH)).reviews == []
    exchange = converse(books(tmp_path), BY_REGION, SCRIPT, answer({"kind": "level", "artifact": "a3"}))
    assert SCRIPT[1]["code"] in text_of(*exchange.reviews)


def test_the_journal_names_the_hat_whose_playbook_was_sent(tmp_path):
    exchange = converse(books(tmp_path), BY_REGION, SCRIPT, ("validate_result", {}), answer(NORTH))
    headings = {"planner": "# Now: plan", "communicator": "# Now: answer", "coder": "# Now: read the result"}
    hats = [step.decided.hat for step in load(exchange.outcome.run_id).model_steps if not step.is_review]
    assert hats[:3] == list(headings)
    assert all(headings.get(hat, "") in exchange.told(n) and hat != "guardian" for n, hat in enumerate(hats))


def skill(name, metadata):
    header = f"---\nname: {name}\ndescription: Ours.\nmetadata: {{{metadata}}}\n---\n"
    return {
        f"skills/{name}/SKILL.md": f"{header}# Be {name}\n\n## When to give up\n\nNever.\n",
        "agents/analyst.yaml": f"skills+: [{name}]",
    }


def test_a_teams_hat_is_worn_at_its_stage_when_its_trigger_is_said(tmp_path):
    overlay(tmp_path, skill("auditor", "kind: behavioural, triggers: shop, stages: narrate"))
    exchange = converse(books(tmp_path), BY_REGION, answer(NORTH))
    assert ["# Be auditor" in exchange.told(n) for n in (0, 1)] == [False, True]
    assert "auditor" in command("runs", "show", exchange.outcome.run_id).out
    assert "# Be auditor" not in converse(books(tmp_path), BY_REGION, answer(NORTH), question="How goes it?").told()


def test_a_standing_instruction_brings_on_a_skill(tmp_path):
    overlay(tmp_path, skill("haulage", "triggers: carriage"))
    assert "# Be haulage" not in converse(books(tmp_path), BY_REGION, answer(NORTH)).told()
    overlay(tmp_path, {"organisation.yaml": "instructions: [Always mind the carriage.]"})
    assert "# Be haulage" in converse(books(tmp_path), BY_REGION, answer(NORTH)).told()
