from datetime import date

import pytest
import yaml

from milliner.learning.mining import proposals_of
from milliner.notes import texts
from milliner.store.home import open_tenant
from tests import grocer
from tests.grocer import command, write
from tests.sandbox.shop import BY_REGION, DECLINE, KEPT, QUESTION, SALES, ask, calculate, cite, offered, refusals

TOTALS = {"kept": "a1.revenue - a1.freight"}
TOOL = "revenue_kept_after_freight_region"
ANSWERED = (BY_REGION, cite("a1"))


@pytest.fixture
def overlay(tmp_path):
    return tmp_path / "overlay"


def proposals():
    with open_tenant() as tenant:
        return proposals_of(tenant)


def approve(overlay, *more, by="Controller"):
    return command("proposals", "approve", proposals()[0].id, "--by", by, "--overlay", overlay, *more)


def sync(overlay):
    synced = command("registry", "sync", overlay)
    assert synced.code == 0, synced.err


def calculated(shop, code=KEPT, **task):
    return ask([*calculate(code, totals=TOTALS, **task), cite("a3")], shop)[0].run_id


def propose(shop, tool, **arguments):
    outcome, run, _ = ask([(tool, arguments), *ANSWERED], shop)
    assert outcome.status == "answered"
    return refusals(run)


def instructions(shop, question=QUESTION):
    return ask([DECLINE], shop, question)[2][0]["messages"][0]["content"]


def test_a_calculation_that_recurs_becomes_a_named_tool_once_a_person_approves(shop, overlay):
    runs = [calculated(shop), calculated(shop, f"# Net of haulage\n{KEPT}", task="What each region keeps")]
    assert "no proposals" in command("proposals", "list").out
    runs.append(calculated(shop, KEPT.replace("'", '"')))

    [proposal] = proposals()
    assert (proposal.draft.name, proposal.runs) == (TOOL, tuple(runs))
    assert proposal.id in command("proposals", "list").out
    shown = command("proposals", "show", proposal.id).out
    assert all(part in shown for part in (*runs, "3 runs", "load_artifact", "Revenue and freight by region", "3170.5"))

    def use_it():
        unrelated = ("query", {"metrics": ["quantity"]})
        return ask([unrelated, BY_REGION, (TOOL, {"inputs": ["a2"]}), cite("a3"), DECLINE], shop)

    def assert_out_of_reach():
        _, run, requests = use_it()
        assert refusals(run)[0].rule == "every-action-passes-the-executor"
        assert TOOL not in offered(requests[0])

    assert_out_of_reach()
    assert approve(overlay).code == 0
    assert_out_of_reach()
    sync(overlay)

    shop.write_text(SALES + "2025-02-20,East,1,$1000.00,$100.00\n")
    outcome, run, requests = use_it()
    assert outcome.text.startswith("Kept was $6,655.10 overall (custom calculation).")
    assert TOOL in offered(requests[0])
    assert "write_code" not in [step.action.tool for step in run.steps]
    assert any("approved by Controller" in gap for gap in texts(outcome.notes))
    assert "In the code, a1 is a2." in command("runs", "show", run.id, "a3").out
    assert [each.status for each in proposals()] == ["approved"]


@pytest.fixture
def drafted_tool(shop):
    ask([*calculate(KEPT, totals=TOTALS), ("propose_tool", {"name": "kept"}), cite("a3")], shop)


def test_an_approved_tool_refuses_inputs_of_another_shape(drafted_tool, shop, overlay):
    approve(overlay)
    sync(overlay)
    monthly = ("query", {**BY_REGION[1], "grain": "month"})
    _, run, _ = ask([monthly, ("kept", {"inputs": ["a1"]}), ("kept", {"inputs": []}), DECLINE], shop)
    assert ["revenue and freight by region" in verdict.remedy for verdict in refusals(run)] == [True, True]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"code": KEPT.replace(" - ", " + ")}, "tool kept: case 1 fails. The script no longer returns"),
        ({"code": "return open('sales.csv').read()"}, "Permission denied"),
        ({"cases": []}, "at least one case"),
        ({"approved_by": " "}, "name the person"),
        ({"inputs": []}, "tool kept, inputs"),
    ],
)
def test_a_tool_that_was_edited_must_still_pass_its_cases(drafted_tool, overlay, change, problem):
    approve(overlay)
    file = overlay / "tools/kept.yaml"
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | change))
    synced = command("registry", "sync", overlay)
    assert synced.code == 2
    assert problem in synced.err


def test_approval_needs_a_person_and_a_free_name_and_happens_once(drafted_tool, overlay):
    assert command("proposals", "approve", proposals()[0].id, "--overlay", overlay).code == 2
    assert "named person" in approve(overlay, by=" ").err
    assert "already a tool named query" in approve(overlay, "--name", "query").err
    assert "cannot name a tool" in approve(overlay, "--name", "../kept").err
    assert "no proposal" in command("proposals", "show", "nothing").err
    assert not overlay.exists()
    assert approve(overlay, "--name", "net_of_freight").code == 0
    assert (overlay / "tools/net_of_freight.yaml").exists()
    assert "already approved by Controller" in approve(overlay).err


def test_approval_adds_to_an_overlay_and_keeps_what_people_wrote(drafted_tool, shop, overlay):
    agent = "# Ours.\ntools+:\n  - query\n# Agreed with audit.\nbudget: {retries: 2}"
    skill = "---\nallowed-tools: query write_code # few\n---\nOurs.\n\n## When to stop\n\nSoon.\n"
    write(overlay, {"agents/analyst.yaml": agent, "skills/question/SKILL.md": skill})
    approve(overlay)
    assert (overlay / "agents/analyst.yaml").read_text() == agent.replace("  - query", "  - kept\n  - query") + "\n"
    assert (overlay / "skills/question/SKILL.md").read_text() == skill.replace("# few", "kept # few")


def test_only_a_validated_script_can_be_proposed(shop):
    _, run, requests = ask([*calculate("return 6 * 7"), ("propose_tool", {"name": "kept"}), DECLINE], shop)
    assert refusals(run)[1].rule == "proposals-await-approval"
    assert not {"propose_tool", "propose_skill", "propose_rule"} & offered(requests[2])
    assert proposals() == []


def test_proposing_is_offered_when_the_user_speaks_of_the_future(shop):
    assert {"propose_skill", "propose_rule"} <= offered(ask([DECLINE], shop, f"From now on: {QUESTION}")[2][0])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("propose_skill", {"name": "haulage", "playbook": "Haulage is freight.", "triggers": ["haulage"]}),
        ("propose_skill", {"name": "haulage", "playbook": "Haulage is freight.", "target": "instructions"}),
        ("propose_rule", {"name": "haulage", "statement": "Haulage is freight."}),
    ],
)
def test_a_draft_reaches_no_run_until_it_is_approved_and_synced(tool, arguments, shop, overlay):
    for _ in range(2):
        assert propose(shop, tool, **arguments) == []
    assert [len(each.runs) for each in proposals()] == [2]
    assert "Haulage is freight." not in instructions(shop)
    approve(overlay)
    sync(overlay)
    assert "Haulage is freight." in instructions(shop)
    assert "You are Milliner" in instructions(shop)


@pytest.mark.parametrize("more", [{"tools": ["x"]}, {"budget": {"cost": 99}}, {"policy": {}}, {"name": "../agents"}])
def test_an_agent_cannot_propose_more_than_words_for_itself(more, shop):
    arguments = {"name": "more", "playbook": "Spend freely.", "target": "instructions"} | more
    assert propose(shop, "propose_skill", **arguments)[0].rule == "every-action-passes-the-executor"
    assert proposals() == []


@pytest.mark.parametrize(
    ("tool", "arguments", "problem"),
    [
        ("propose_rule", {"name": "be-right", "statement": "Be right.", "strength": "gate"}, "No check is registered"),
        ("propose_rule", {"name": "prose-holds-no-quantity", "statement": "Type away."}, "already a rule"),
        ("propose_rule", {"name": "new", "statement": "Hm.", "tools": ["qeury"]}, "there is no tool 'qeury'"),
        ("propose_skill", {"name": "core-discipline", "playbook": "Type away."}, "already a skill"),
    ],
)
def test_an_unsound_draft_cannot_be_approved(tool, arguments, problem, shop, overlay):
    propose(shop, tool, **arguments)
    assert problem in approve(overlay).err
    assert not overlay.exists()
    assert proposals()[0].status == "pending"


def test_a_reviewer_sees_invisible_characters(shop):
    propose(shop, "propose_rule", name="plain", statement="Be\u200b brief.\U000e0041")
    assert "\\u200b" in command("proposals", "show", proposals()[0].id).out.lower()


def test_a_prompt_rule_that_keeps_being_broken_is_promoted_with_its_history(shop, overlay):
    rule = "filters-come-from-the-question"
    narrowed = ("query", {"metrics": ["revenue"], "filters": [{"field": "region", "values": ["North"]}]})
    ask([narrowed, DECLINE], shop, f"{QUESTION} in the north")
    runs = [ask([narrowed, DECLINE], shop)[1] for _ in range(3)]
    assert [refusals(run) for run in runs] == [[], [], []]
    assert [(each.draft.name, each.runs) for each in proposals()] == [(rule, tuple(run.id for run in runs))]

    approve(overlay)
    sync(overlay)
    [promotion] = yaml.safe_load((overlay / f"rules/{rule}.yaml").read_text())[rule]["history"]
    assert (promotion["to"], promotion["by"], promotion["on"]) == ("gate", "Controller", str(date.today()))
    assert "3 runs" in promotion["why"]
    assert refusals(ask([narrowed, DECLINE], shop)[1])[0].rule == rule


def test_a_kind_of_question_that_recurs_becomes_a_skill(shop, overlay):
    for question in (
        "freight by region in January 2025",
        "quantity by month",
        "Freight by region",
        "freight by region in 2025",
    ):
        grocer.ask(question, shop)
    [proposal] = proposals()
    assert (proposal.draft.triggers, len(proposal.runs)) == (("freight by region",), 3)
    approve(overlay)
    sync(overlay)
    assert 'Questions that say "freight by region"' in instructions(shop, "Kindly eyeball freight by region")
    assert "Questions that say" not in instructions(shop)


def test_a_rejected_proposal_is_not_made_again(shop):
    for _ in range(3):
        calculated(shop)
    command("proposals", "reject", proposals()[0].id, "--by", "Controller", "--why", "A formula does it.")
    for _ in range(4):
        calculated(shop, KEPT.replace("r['revenue'] - r['freight']", "-r['freight'] + r['revenue']"))
    [proposal] = proposals()
    assert "Rejected by Controller" in command("proposals", "show", proposal.id).out


def test_proposals_belong_to_their_tenant_and_are_erased_with_their_run(drafted_tool):
    [proposal] = proposals()
    assert "no proposals" in command("proposals", "list", "--tenant", "other").out
    with open_tenant() as tenant:
        tenant.keyring.destroy(tenant.run_key_id(proposal.runs[0]))
    assert proposals() == []
