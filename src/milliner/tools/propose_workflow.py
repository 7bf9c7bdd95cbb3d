"""The propose_workflow tool."""

from pydantic import Field

from milliner.registry.handlers import offered_when, tool
from milliner.registry.proposals import Name, Reasoned, WorkflowDraft
from milliner.registry.workflows import OWN_TOOLS, WorkflowStep, problems_of
from milliner.tools.delegate import is_asked_for
from milliner.tools.outputs import Proposed, Refused
from milliner.tools.scope import Scope


class WorkflowProposal(Reasoned):
    name: Name
    description: str = Field(min_length=1, max_length=1024)
    triggers: tuple[str, ...] = Field((), max_length=20, description="Words of a request that start it.")
    steps: tuple[WorkflowStep, ...] = Field(min_length=1, max_length=20)


@offered_when(is_asked_for)
@tool
def propose_workflow(arguments: WorkflowProposal, scope: Scope) -> Proposed | Refused:
    """When no workflow fits: draft one. It does not run; a person decides on it. A step is a tool call (tool, with) or
    a run of an outcome (run, ask), and the last calls answer. "$name" is an earlier step's artifact."""
    tools = tuple(dict.fromkeys((*OWN_TOOLS, *(step.tool for step in arguments.steps if step.tool in scope.allowed))))
    draft = WorkflowDraft(**arguments.model_dump(exclude={"why", "steps"}), steps=arguments.steps, tools=tools)
    if problem := next(problems_of(draft.workflow, draft.tools, scope.library), None):
        return Refused.by("unknown-names-fail-early", f"The workflow cannot be followed: {problem}.")
    return scope.propose(draft, arguments.why)
