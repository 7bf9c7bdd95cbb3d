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
from milliner.registry.definitions import Budget, Library
from milliner.registry.workflows import is_workflow
from milliner.runs.admission import allowed_tools, definitions_of
from milliner.runs.cancel import cancel
from milliner.runs.kinds import kind_of
from milliner.runs.output_files import settle_file
from milliner.store.journal import Journal, RunTaken
from milliner.store.tenancy import Tenant
from milliner.tools.outputs import ChildRun, HandedOff
from milliner.workflows.child_results import gather

WITHHELD = re.compile("delegate|propose_(skill|rule|tool|workflow)")
LONGEST_SLUG = 40
SMALLEST_COST = Decimal("0.000001")


def carry_out(parent: Run, library: Library, tenant: Tenant, resume: Callable[[str], Run]) -> Run:
    """Rule: agents-never-call-agents. One child after another, each with what the earlier ones left of the budget."""
    handoff, journal = parent.handoff, Journal(tenant)
    assert handoff
    children: list[Run] = []
    for errand in handoff.errands:
        with tenant.database.transaction():
            if journal.length(parent.id) != parent.length:
                raise RunTaken(f"Run {parent.id} was cancelled, or another process is working on it.")
            if errand.run not in journal:
                admitted = _admitted(errand, parent, library, _share(parent, handoff, children, library))
                journal.begin(admitted.request.user, encode(admitted), errand.run)
        child = load_run(journal, errand.run)
        child = child if isinstance(child.ending, Failed) else resume(child.id)
        children.append(cancel(tenant, child.id) if child.awaited else child)
    returned = Executed(output=gather(handoff, children, parent.evidence))
    journal.append(parent.id, parent.length, encode(returned))
    return parent.after(returned)


def _admitted(errand: ChildRun, parent: Run, library: Library, budget: Budget) -> Admitted:
    """It keeps its parent's versions, models, sources, user and access, and has no memories or thread."""
    skill, above = library.skills[errand.outcome], parent.admitted
    is_report = kind_of(skill).makes_file
    order = {name: getattr(errand, name) for name in ("text", "outcome", "filters", "period", "audience")}
    own = {"parent": parent.id, "thread": None, "options": parent.options}
    out = _file(errand, parent) if is_report else None
    request = settle_file(above.request.model_copy(update=order | own | {"out": out}), errand.outcome, is_report)
    tools = allowed_tools(library.agents[above.agent], errand.outcome, library)
    changes = {
        "at": datetime.now(UTC),
        "request": request,
        "outcome": errand.outcome,
        "routed_by": f"run {parent.id} handed it over",
        "tools": tuple(t for t in tools if not WITHHELD.fullmatch(t) and (t != "start_runs" or is_workflow(skill))),
        "recall": Recall(cautious=above.recall.cautious),
        "budget": budget,
    }
    return above.model_copy(update=changes)


def _share(parent: Run, handoff: HandedOff, done: Sequence[Run], library: Library) -> Budget:
    """Of tokens and cost, with one share kept back for the parent. Steps are counted for each run apart."""
    whole = definitions_of(parent.admitted, library)[0].budget
    spent, shares = [Spending.of(run) for run in (parent, *done)], len(handoff.errands) - len(done) + 1
    tokens, cost = whole.tokens - sum(each.tokens for each in spent), whole.cost - sum(each.cost for each in spent)
    if tokens < shares or cost < 0:
        return whole.model_copy(update={"tokens": 1, "cost": Decimal()})
    share = {"tokens": tokens // shares, "cost": (cost / shares).quantize(SMALLEST_COST, ROUND_DOWN)}
    return whole.model_copy(update=share)


def _file(errand: ChildRun, parent: Run) -> str | None:
    """Beside the parent's. A member's name comes from the data, so only its letters and digits reach the path."""
    if parent.admitted.request.out is None:
        return None
    path, seen = Path(parent.admitted.request.out), Counter[str]()
    for _, label in parent.children[: [run for run, _ in parent.children].index(errand.run) + 1]:
        slug = "-".join(re.findall(r"[^\W_]+", label.casefold()))[:LONGEST_SLUG] or "member"
        seen[slug] += 1
    return str(path.with_stem(f"{path.stem}-{slug}{f'_{seen[slug]}' if seen[slug] > 1 else ''}"))
