"""The tools that hand work over. Neither starts anything: each returns a hand-off, which is journalled first."""

import secrets

from pydantic import Field

from milliner.evidence.artifacts import Grid
from milliner.evidence.bridges.latest import written
from milliner.evidence.collection import Evidence, row_name
from milliner.evidence.formats import format_member, inline, listed
from milliner.frozen import Frozen
from milliner.notes import warning
from milliner.registry.definitions import Applicability, Library, Skill
from milliner.registry.handlers import offered_when, tool
from milliner.registry.proposals import Name, WorkflowDraft
from milliner.registry.workflows import OWN_TOOLS, WorkflowStep, is_workflow, problems_of, workflow_of
from milliner.semantic.periods import parse_period
from milliner.semantic.query import Filter, Query
from milliner.semantic.results import Refusal
from milliner.tools.outputs import ChildRun, HandedOff, Proposed, Refused
from milliner.tools.propose import Reasoned, submit
from milliner.tools.scope import Scope

RULE = "agents-never-call-agents"
MOST_MEMBERS = 24
MOST_NAMED = 5
LONGEST_PLAN = 4


class MemberSelection(Frozen):
    workflow: str
    by: str | None = Field(None, description="The dimension to split by, if the workflow takes one.")
    period: str | None = None


class DelegationPlan(Frozen):
    plan: tuple[MemberSelection, ...] = Field(
        min_length=1, max_length=LONGEST_PLAN, description="Carried out in order."
    )


class WorkflowProposal(Reasoned):
    name: Name
    description: str = Field(min_length=1, max_length=1024)
    triggers: tuple[str, ...] = Field((), max_length=20, description="Words of a request that start it.")
    steps: tuple[WorkflowStep, ...] = Field(min_length=1, max_length=20)


class Runs(Frozen):
    outcome: str
    text: str
    each: str | None = None
    period: str | None = None
    audience: str | None = None


def _is_asked_for(library: Library, evidence: Evidence, request: str) -> bool:
    names = (name for name, skill in library.skills.items() if is_workflow(skill))
    occasions = (*library.rules[RULE].words.get("occasions", ()), *names)
    return Applicability(triggers=occasions).trigger_in(request) is not None


@offered_when(_is_asked_for)
@tool
def delegate(arguments: DelegationPlan, scope: Scope) -> HandedOff | Refused:
    """Have existing workflows, such as pack-per-member, carried out. Their results come back as artifacts, from which
    you then answer. A wrong name lists the right ones. Not for what a query can answer."""
    held = {name: skill for name in scope.agent.skills if is_workflow(skill := scope.library.skills[name])}
    errands = []
    for choice in arguments.plan:
        if choice.workflow not in held:
            known = " ".join(f"{name}: {skill.description}" for name, skill in held.items())
            return Refused.by("unknown-names-fail-early", f"There is no such workflow. {known}")
        errand = _errand(choice, held[choice.workflow], scope)
        if isinstance(errand, Refused):
            return errand
        errands.append(errand)
    return HandedOff(errands=tuple(errands))


@offered_when(_is_asked_for)
@tool
def propose_workflow(arguments: WorkflowProposal, scope: Scope) -> Proposed | Refused:
    """When no workflow fits: draft one. It does not run; a person decides on it. A step is a tool call (tool, with) or
    a run of an outcome (run, ask), and the last calls answer. "$name" is an earlier step's artifact."""
    tools = tuple(dict.fromkeys((*OWN_TOOLS, *(step.tool for step in arguments.steps if step.tool in scope.allowed))))
    draft = WorkflowDraft(**arguments.model_dump(exclude={"why", "steps"}), steps=arguments.steps, tools=tools)
    if problem := next(problems_of(draft.workflow, draft.tools, scope.library), None):
        return Refused.by("unknown-names-fail-early", f"The workflow cannot be followed: {problem}.")
    return submit(draft, arguments, scope)


@offered_when(lambda library, evidence, request: False)
@tool
def start_runs(arguments: Runs, scope: Scope) -> HandedOff | Refused:
    """For a workflow alone: have an outcome run once, or once for each row of an artifact."""
    if scope.by_model:
        return Refused.by(RULE, "Only a workflow can start a run.")
    order = arguments.model_dump(exclude={"each"})
    if arguments.each is None:
        return HandedOff(errands=(ChildRun(run=secrets.token_hex(6), label=arguments.outcome, **order),))
    grid = scope.evidence.grid(arguments.each)
    if problem := _why_unfit(grid):
        return Refused.by("ask-before-guessing", problem)
    errands = [
        ChildRun(run=secrets.token_hex(6), label=row_name(grid, row), filters=_filters(grid, row), **order)
        for row, line in enumerate(grid.lines)
        if None not in line.members
    ]
    left_out = [warning("members-left-out", f"Rows with no {_split(grid)} are in no {arguments.outcome}.")] * (
        len(errands) < len(grid.lines)
    )
    if idle := _idle(grid, scope):
        names = listed([*idle[:MOST_NAMED], *["others"] * (len(idle) > MOST_NAMED)], "or")
        lacking = f"{inline(grid.measures[0].label)} in {grid.period and grid.period.label}"
        left_out.append(
            warning("members-left-out", f"There is no {arguments.outcome} for {names}, which had no {lacking}.")
        )
    return HandedOff(errands=tuple(errands), dimensions=grid.dimensions, notes=tuple(left_out))


def _idle(grid: Grid, scope: Scope) -> list[str]:
    """Members that have rows at other times. A region that has stopped selling must not vanish without a word."""
    query = grid.lineage.query
    if not (query and grid.period and grid.measures) or query.having or query.limit:
        return []
    ever = scope.session.engine.run(query.model_copy(update={"period": None, "compare": None}))
    present = {line.members for line in grid.lines}
    absent = [] if isinstance(ever, Refusal) else [row.members for row in ever.rows if row.members not in present]
    return [", ".join(map(format_member, members, grid.dimensions)) for members in absent if None not in members]


def _errand(choice: MemberSelection, skill: Skill, scope: Scope) -> ChildRun | Refused:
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
        run=secrets.token_hex(6), label=text, outcome=skill.name, text=text, period=period and written(period)
    )


def _why_unfit(grid: Grid) -> str | None:
    if not grid.dimensions or any(heading.captions for heading in grid.dimensions):
        return "Name what to split by, such as region or department."
    if not grid.is_complete or len(grid.lines) > MOST_MEMBERS:
        return f"A split by {_split(grid)} has {grid.groups:,} members. A workflow takes up to {MOST_MEMBERS}."
    if len({line.members for line in grid.lines}) < len(grid.lines):
        return f"In a split by {_split(grid)}, several members have the same name."
    return None


def _filters(grid: Grid, row: int) -> tuple[Filter, ...]:
    """A member narrows a run as a filter, and never as words that would have to be read."""
    members = zip(grid.dimensions, grid.lines[row].members, strict=True)
    return tuple(Filter(field=heading.name, values=(member,)) for heading, member in members if member is not None)


def _split(grid: Grid) -> str:
    return listed([inline(heading.label) for heading in grid.dimensions])
