"""Carries out a hand-off. Its children's ids are journalled before any starts, so a crash never starts one twice."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from decimal import ROUND_DOWN, Decimal
from pathlib import Path

from milliner.agent.budgets import Spending
from milliner.agent.events import Admitted, Executed, Failed, encode
from milliner.agent.state import Run, load_run
from milliner.memory.recall import Recall
from milliner.registry.definitions import Budget, Library, Skill
from milliner.registry.workflows import is_workflow
from milliner.runs.admission import definitions_of, pins_of
from milliner.runs.cancel import cancel
from milliner.runs.kinds import kind_of
from milliner.runs.output_files import settle_file
from milliner.store.journal import Journal, RunTaken
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import ChildRun
from milliner.workflows.child_results import gather

WITHHELD = re.compile("delegate|propose_(skill|rule|tool|workflow)")
LONGEST_SLUG = 40
SMALLEST_COST = Decimal("0.000001")


def carry_out(parent: Run, library: Library, tenant: Tenant, attend: Callable[[Sequence[Run]], None]) -> Run:
    """Rule: agents-never-call-agents. `attend` returns once none of the runs that it is given is still running."""
    handoff, journal = parent.handoff, Journal(tenant)
    assert handoff
    with tenant.database.transaction():
        if journal.length(parent.id) != parent.length:
            raise RunTaken(f"Run {parent.id} was cancelled, or another process is working on it.")
        for order in (order for order in handoff.children if order.run not in journal):
            admitted = _admitted(order, parent, library, _share(parent, len(handoff.children), library))
            journal.begin(admitted.request.user, encode(admitted), order.run)
    begun = (load_run(journal, order.run) for order in handoff.children)
    attend([child for child in begun if not isinstance(child.ending, Failed)])
    children = [cancel(tenant, order.run) for order in handoff.children]  # One that waits for a reply will get none.
    returned = Executed(output=gather(handoff, children, parent.evidence))
    journal.append(parent.id, parent.length, encode(returned))
    return parent.after(returned)


def _admitted(order: ChildRun, parent: Run, library: Library, budget: Budget) -> Admitted:
    """It keeps its parent's versions, sources, user and access, and has no memories or thread."""
    skill, above = library.skills[order.outcome], parent.admitted
    agent, is_report = library.agent(order.agent or above.agent), kind_of(skill).makes_file
    asked = {name: getattr(order, name) for name in ("text", "outcome", "filters", "period", "audience")}
    own = {"parent": parent.id, "thread": None, "options": parent.options, "agent": agent.name}
    out = _file(order, parent) if is_report else None
    request = settle_file(above.request.model_copy(update=asked | own | {"out": out}), order.outcome, is_report)
    pins = pins_of(agent, order.outcome, request, library)
    limits = {"tokens": min(budget.tokens, agent.budget.tokens), "cost": min(budget.cost, agent.budget.cost)}
    changes = {
        "at": datetime.now(UTC),
        "request": request,
        "outcome": order.outcome,
        "routed_by": f"run {parent.id} handed it over",
        "tools": tuple(tool for tool in pins["tools"] if _is_left_to_a_child(tool, skill)),
        "recall": Recall(cautious=above.recall.cautious),
        "budget": agent.budget.model_copy(update=limits),
        "decisions": parent.decisions.all,
    }
    return above.model_copy(update=pins | changes)


def _is_left_to_a_child(tool: str, outcome: Skill) -> bool:
    return is_workflow(outcome) if tool == "start_runs" else not WITHHELD.fullmatch(tool)


def _share(parent: Run, children: int, library: Library) -> Budget:
    """Of the tokens and cost that are left, with one share kept back for the parent. Each run counts its own steps."""
    whole, spent = definitions_of(parent.admitted, library)[0].budget, Spending.of(parent)
    tokens, cost = (whole.tokens - spent.tokens) // (children + 1), (whole.cost - spent.cost) / (children + 1)
    share = {"tokens": max(tokens, 1), "cost": max(cost, Decimal()).quantize(SMALLEST_COST, ROUND_DOWN)}
    return whole.model_copy(update=share)


def _file(order: ChildRun, parent: Run) -> str | None:
    """Beside the parent's. A member's name comes from the data, so only its letters and digits reach the path."""
    if parent.admitted.request.out is None:
        return None
    path, seen = Path(parent.admitted.request.out), Counter[str]()
    for _, label in parent.children[: [run for run, _ in parent.children].index(order.run) + 1]:
        slug = "-".join(re.findall(r"[^\W_]+", label.casefold()))[:LONGEST_SLUG] or "member"
        seen[slug] += 1
    return str(path.with_stem(f"{path.stem}-{slug}{f'_{seen[slug]}' if seen[slug] > 1 else ''}"))
