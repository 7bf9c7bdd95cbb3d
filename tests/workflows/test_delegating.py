"""A model may choose among workflows. It cannot start a run, or make a workflow live."""

from decimal import Decimal

import pytest

from milliner.learning.mining import proposals_of
from milliner.store.home import open_tenant
from tests.grocer import answer, ask, books, command, converse, load, refusals
from tests.reasoners.loopback import INPUT_TOKENS, OUTPUT_TOKENS
from tests.sandbox.shop import DECLINE
from tests.workflows.reviews import install, values

QUESTION = "Is there a workflow that says how the shop is faring?"
REVIEW = {"workflow": "trading-review", "period": "2025-Q2"}
DELEGATE = ("delegate", {"plan": [REVIEW]})
LEVEL = answer({"kind": "level", "artifact": "a1"})
CALL = INPUT_TOKENS + OUTPUT_TOKENS


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    install(tmp_path, agent='budget: {tokens: 200000, cost: "1.20"}\n')
    return books(tmp_path)


def offered(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def test_children_share_the_budget_and_cannot_delegate(data):
    both = answer(*({"kind": "level", "artifact": name} for name in ("a1", "a2")))
    exchange = converse(data, DELEGATE, DELEGATE, LEVEL, LEVEL, both, question=QUESTION)
    assert values(exchange.outcome) == [3018, 2000]

    workflow = load(exchange.outcome.children[0].run_id)
    first, second = (load(run_id) for run_id, _ in workflow.children)
    assert refusals(first.id) + refusals(second.id) == ["every-action-passes-the-executor"]
    assert "delegate" in offered(exchange.requests[0])
    assert not {"delegate", "start_runs", "propose_workflow"} & {*first.admitted.tools, *offered(exchange.requests[1])}

    # Each parent keeps one share back.
    share = (200_000 - CALL) // 2
    shares = [run.admitted.budget.tokens for run in (workflow, first, second)]
    assert shares == [share, share // 3, share // 3]
    assert (workflow.admitted.budget.cost, first.admitted.budget.cost) == (Decimal("0.6"), Decimal("0.2"))
    assert f"Tokens: {8 * CALL:,}." in command("runs", "show", exchange.outcome.run_id).out


def test_a_plan_gives_its_results_in_order(data):
    plan = ("delegate", {"plan": [REVIEW | {"period": "2025-Q1"}, REVIEW]})
    revenues = answer(*({"kind": "level", "artifact": name} for name in ("a1", "a3")))
    exchange = converse(data, plan, *[LEVEL] * 4, revenues, question=QUESTION)
    assert values(exchange.outcome) == [3800, 3018]


def test_a_plan_with_one_unknown_name_starts_nothing(data):
    plan = ("delegate", {"plan": [REVIEW, {"workflow": "year-end-close"}]})
    direct = ("start_runs", {"outcome": "question", "text": "total revenue"})
    exchange = converse(data, plan, direct, DECLINE, question=QUESTION)
    assert exchange.refusals == ["unknown-names-fail-early", "every-action-passes-the-executor"]
    assert "trading-review" in exchange.told(1)
    assert load(exchange.outcome.run_id).children == []


def test_an_invented_workflow_runs_only_once_a_person_approves_it(data, tmp_path):
    steps = [
        {"name": "sales", "tool": "query", "with": {"metrics": ["revenue"], "period": "$period"}},
        {"name": "summary", "tool": "answer", "with": {"items": [{"kind": "level", "artifact": "$sales"}]}},
    ]
    draft = {"name": "flash", "description": "Revenue alone.", "triggers": ["flash note"], "steps": steps}
    use = ("delegate", {"plan": [{"workflow": "flash"}]})
    exchange = converse(data, ("propose_workflow", draft), use, DECLINE, question=QUESTION)
    assert exchange.refusals == ["unknown-names-fail-early"]
    assert ask("the flash note for Q2 2025", data).status != "answered"

    with open_tenant() as tenant:
        [proposal] = proposals_of(tenant)
    assert "$period" in command("proposals", "show", proposal.id).out
    assert command("proposals", "approve", proposal.id, "--by", "Controller", "--overlay", "overlay").code == 0
    assert command("registry", "sync", "overlay").code == 0
    assert values(ask("the flash note for Q2 2025", data)) == [3018]
