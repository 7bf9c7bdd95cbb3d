"""The delegate tool."""

import secrets

from pydantic import Field

from milliner.evidence.collection import Evidence
from milliner.evidence.formats import inline
from milliner.frozen import Frozen
from milliner.registry.definitions import Applicability, Library, Skill
from milliner.registry.handlers import offered_when, tool
from milliner.registry.workflows import is_workflow, workflow_of
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Query
from milliner.semantic.results import Refusal
from milliner.tools.outputs import ChildRun, HandedOff, Refused
from milliner.tools.scope import Scope

RULE = "agents-never-call-agents"
LONGEST_PLAN = 4


class MemberSelection(Frozen):
    workflow: str
    by: str | None = Field(None, description="The dimension to split by, if the workflow takes one.")
    period: str | None = None


class DelegationPlan(Frozen):
    plan: tuple[MemberSelection, ...] = Field(
        min_length=1, max_length=LONGEST_PLAN, description="Carried out at the same time; results come in this order."
    )


def is_asked_for(library: Library, evidence: Evidence, request: str) -> bool:
    names = (name for name, skill in library.skills.items() if is_workflow(skill))
    occasions = (*library.rules[RULE].words.get("occasions", ()), *names)
    return Applicability(triggers=occasions).trigger_in(request) is not None


@offered_when(is_asked_for)
@tool
def delegate(arguments: DelegationPlan, scope: Scope) -> HandedOff | Refused:
    """Have existing workflows, such as pack-per-member, carried out. Their results come back as artifacts, from which
    you then answer. A wrong name lists the right ones. Not for what a query can answer."""
    held = {name: skill for name in scope.agent.skills if is_workflow(skill := scope.library.skills[name])}
    children = []
    for choice in arguments.plan:
        if choice.workflow not in held:
            known = " ".join(f"{name}: {skill.description}" for name, skill in held.items())
            return Refused.by("unknown-names-fail-early", f"There is no such workflow. {known}")
        child = _child_run(choice, held[choice.workflow], scope)
        if isinstance(child, Refused):
            return child
        children.append(child)
    return HandedOff(children=tuple(children))


def _child_run(choice: MemberSelection, skill: Skill, scope: Scope) -> ChildRun | Refused:
    """Worded from the definition and the catalog, so that none of a model's words reach the run."""
    period = parse_period(choice.period or "", scope.session.today, scope.session.catalog.calendar)
    if choice.period and not (period and period.bounded):
        return Refused.by(RULE, "Give a period with two ends, such as 2025-06, or none.")
    if workflow_of(skill).is_split != bool(choice.by):
        return Refused.by(RULE, f"{skill.name} {'takes no' if choice.by else 'needs'} `by`.")
    words = [next(iter(skill.metadata.triggers), skill.name)]
    if choice.by:
        found = scope.session.engine.run(Query(dimensions=(choice.by,), limit=1))
        if isinstance(found, Refusal):
            return Refused.of(found)
        words.append(inline(found.dimensions[0].label))
    text = " ".join(words)
    return ChildRun(
        run=secrets.token_hex(6), label=text, outcome=skill.name, text=text, period=period.dates if period else None
    )
